# GKE drains its own nodes. After an hour it removes pods whatever their budgets say, so mind the plan's blockers.
version: 1
clusters:
  - name: prod
    platform: gke
    version: 1.34
    rotation:
      controlPlane:
        commands: [[./upgrade.sh, europe-west1]]
    nodePools:
      - name: general
        rotation:
          strategy: managed
          provider: command
          commands: {upgrade: [./upgrade.sh, europe-west1]}
