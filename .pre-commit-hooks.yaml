# The hooks check the whole tree, since a changed values file or version can break any other file.
- id: nextminor
  name: nextminor
  description: Find what the commit adds that a cluster will refuse. Uses the nextminor on PATH.
  language: system
  entry: nextminor lint
  args: [--base, HEAD]
  pass_filenames: false
  files: &files (?i)\.(ya?ml|json|tf|tfvars|hcl|tpl|tftpl|gotmpl|tgz|rego|env)$|(^|/)Kustomization$

- id: nextminor-source
  name: nextminor
  description: The same, built from source on first use.
  language: golang
  entry: lint lint # go install names the binary after its directory, cmd/lint
  args: [--base, HEAD]
  pass_filenames: false
  files: *files
