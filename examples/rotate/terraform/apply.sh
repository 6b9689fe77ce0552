#!/bin/sh
# Plans the change to one resource, and applies just that plan. It refuses one that destroys anything.
# The .nextminor.yaml beside this file wires it in.
set -eu

plan=$(mktemp)
trap 'rm -f "$plan"' EXIT

terraform init -input=false
terraform plan -input=false -lock-timeout=10m -var-file=prod.tfvars -target="$1" -out="$plan"
changes=$(terraform show -json "$plan")
case $changes in
*'"actions":["delete"'* | *'"actions":["create","delete"'*) echo "the plan destroys a resource; apply it by hand" >&2 && exit 1 ;;
esac
terraform apply -input=false -lock-timeout=10m "$plan"
