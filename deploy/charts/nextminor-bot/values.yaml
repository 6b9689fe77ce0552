image:
  # Build it from deploy/Dockerfile, and push it to your registry.
  repository: nextminor
  # The default is the chart's appVersion.
  tag: ""
imagePullSecrets: []

# A Secret of yours, with the keys app-id, private-key and webhook-secret. With the key database-url too, jobs are kept in PostgreSQL.
secretName: nextminor-bot
# More than one needs database-url.
replicas: 1

githubURL: https://api.github.com
# Hosts from which charts and other sources may be downloaded, and the private ranges in which they may be.
allowHosts: []
allowAddresses: []
# More variables, as in a container's env. docs/operations.md lists them.
env: []

persistence:
  # With one replica, SQLite lives on a volume of this size. With more, each has an emptyDir for its cache.
  size: 12Gi
  storageClassName: ""

resources:
  requests: {cpu: 500m, memory: 1Gi}
  limits: {memory: 4Gi}

ingress:
  # With a host, /webhook and nothing else is exposed there.
  host: ""
  className: ""
  tlsSecretName: ""
  annotations: {}
