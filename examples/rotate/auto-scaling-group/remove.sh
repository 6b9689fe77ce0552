#!/bin/sh
# Terminates a drained node's instance, shrinks the group by it, and returns once it is off. It is safe to run twice.
# The .nextminor.yaml beside this file wires it in.
set -eu

instance=${NEXTMINOR_PROVIDER_ID##*/} # aws:///ZONE/INSTANCE
case $instance in
i-*) ;;
*) echo "node $NEXTMINOR_NODE is no EC2 instance" >&2 && exit 1 ;;
esac

state=$(aws autoscaling describe-auto-scaling-instances --instance-ids "$instance" --query 'AutoScalingInstances[0].LifecycleState' --output text)
case $state in
None | Terminat*) ;;
*) aws autoscaling terminate-instance-in-auto-scaling-group --instance-id "$instance" --should-decrement-desired-capacity ;;
esac
aws ec2 wait instance-terminated --instance-ids "$instance"
