# Self-managed nodes in an Auto Scaling group, replaced by surge. The group's launch template must
# already give the new version: the add command only starts machines.
version: 1
clusters:
  - name: prod
    platform: eks
    version: 1.34
    nodePools:
      - name: general
        selector: {pool: general}
        rotation:
          strategy: surge
          group: prod-general # the Auto Scaling group
          maxSurge: 2
          commands: {add: [./add.sh], remove: [./remove.sh]}
