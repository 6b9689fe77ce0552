#!/usr/bin/env bash
# Runs the generators of policies/ against upstream. A source that fails is named at the end, and the others still count.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/genaddons" ./tools/genaddons || exit
failed=()

go generate ./policies || failed+=(apis)

while read -r addon index; do
	chart=$(sed -n 's/^# Versions of the chart \([a-z0-9-]*\).*/\1/p' "policies/addons/charts/$addon.tsv")
	"$work/genaddons" charts "$addon" "$chart" "$index/index.yaml" || failed+=("charts/$addon")
done <<'END'
amazon-vpc-cni https://aws.github.io/eks-charts
argo-cd https://argoproj.github.io/argo-helm
aws-ebs-csi-driver https://kubernetes-sigs.github.io/aws-ebs-csi-driver
aws-load-balancer-controller https://aws.github.io/eks-charts
cilium https://helm.cilium.io
cloudnative-pg https://cloudnative-pg.github.io/charts
cluster-autoscaler https://kubernetes.github.io/autoscaler
coredns https://coredns.github.io/helm
descheduler https://kubernetes-sigs.github.io/descheduler
external-dns https://kubernetes-sigs.github.io/external-dns
external-secrets https://charts.external-secrets.io
flux https://fluxcd-community.github.io/helm-charts
gatekeeper https://open-policy-agent.github.io/gatekeeper/charts
ingress-nginx https://kubernetes.github.io/ingress-nginx
keda https://kedacore.github.io/charts
kube-state-metrics https://prometheus-community.github.io/helm-charts
kured https://kubereboot.github.io/charts
kyverno https://kyverno.github.io/kyverno
longhorn https://charts.longhorn.io
metrics-server https://kubernetes-sigs.github.io/metrics-server
prometheus-operator https://prometheus-community.github.io/helm-charts
traefik https://traefik.github.io/charts
velero https://vmware-tanzu.github.io/helm-charts
END

# Only CRDs whose place is the same in every release can be read unattended: one that is absent counts as removed.
repo=external-secrets/external-secrets
{ git clone --quiet --bare --filter=blob:none "https://github.com/$repo.git" "$work/clone" &&
	"$work/genaddons" crds -source "$repo" -git "$work/clone" external-secrets deploy/crds/bundle.yaml; } || failed+=(crds/external-secrets)

# A new date alone is no news.
git diff --name-only -- policies | while read -r file; do
	if cmp -s <(git show ":$file" | grep -v '^# date: ') <(grep -v '^# date: ' "$file"); then
		git restore -- "$file"
	fi
done

if [ ${#failed[@]} -gt 0 ]; then
	echo "regenerate: not refreshed: ${failed[*]}" >&2
	exit 1
fi
