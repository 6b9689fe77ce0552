# Machines of your own, upgraded in place over ssh. Copy this directory's files to the top of your repository.
version: 1
clusters:
  - name: metal
    platform: kubeadm
    version: 1.34.3
    rotation:
      controlPlane:
        commands:
          - [./upgrade.sh, apply, cp-1.example.com]
          - [./upgrade.sh, node, cp-2.example.com]
          - [./upgrade.sh, node, cp-3.example.com]
    nodePools:
      # Its nodes go first and one at a time, whatever the order here.
      - name: control-plane
        selector: {node-role.kubernetes.io/control-plane: ""}
        rotation: &in-place
          strategy: in-place
          commands: {upgrade: [./upgrade.sh, kubelet]}
      - name: workers
        selector: {pool: workers}
        rotation: *in-place
