apiVersion: v2
name: nextminor-bot
description: The GitHub App of nextminor
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
