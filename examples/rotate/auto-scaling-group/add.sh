#!/bin/sh
# Grows the group to NEXTMINOR_POOL_SIZE, which its maximum must allow. It never shrinks it, so it is safe to run twice.
# The .nextminor.yaml beside this file wires it in.
set -eu

desired=$(aws autoscaling describe-auto-scaling-groups --auto-scaling-group-names "$NEXTMINOR_GROUP" \
	--query 'AutoScalingGroups[0].DesiredCapacity' --output text)
if [ "$desired" -ge "$NEXTMINOR_POOL_SIZE" ]; then
	exit 0
fi
aws autoscaling set-desired-capacity --auto-scaling-group-name "$NEXTMINOR_GROUP" --desired-capacity "$NEXTMINOR_POOL_SIZE"
