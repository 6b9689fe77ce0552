apiVersion: v2
name: nextminor-rotate
description: Reports what a cluster runs, and rotates its nodes to the approved version
type: application
version: 0.1.0
appVersion: 0.1.0
# A Job's podFailurePolicy is what lets a run outlive the drain of its own node.
kubeVersion: ">=1.26.0-0"
