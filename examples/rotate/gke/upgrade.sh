#!/bin/sh
# Upgrades the pool that nextminor-rotate names, or else the control plane, and waits for it. The argument is the cluster's location.
# The .nextminor.yaml beside this file wires it in.
set -eu

if [ -n "${NEXTMINOR_GROUP:-}" ]; then
	subject="--node-pool=$NEXTMINOR_GROUP"
else
	subject=--master
fi

# An upgrade goes on after a run is killed, and GKE takes no second one meanwhile.
running=$(gcloud container operations list --location="$1" --format='value(name)' --filter="status=RUNNING AND targetLink~'/clusters/$NEXTMINOR_CLUSTER(/|\$)'")
for operation in $running; do
	gcloud container operations wait "$operation" --location="$1"
done
gcloud container clusters upgrade "$NEXTMINOR_CLUSTER" --location="$1" "$subject" --cluster-version="$NEXTMINOR_VERSION" --quiet
