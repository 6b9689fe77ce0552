package rotate_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/rotatetest"
	"github.com/nextminor/nextminor/internal/rotate/state"
	"github.com/nextminor/nextminor/internal/testrig/kubelet"
)

func unschedulableReplacement(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2, Machine: kubelet.Machine{CPU: "4"}})
	s.DeployOn(s.Node(1), app{Name: "web", Replicas: 2, CPU: "1", Budget: "minAvailable: 1"})
	s.Before = func(rotatetest.Call) error { // the room goes after preflight has seen it
		s.Deploy(app{Name: "hog", Replicas: 1, CPU: "4"})
		return nil
	}
	job, _ := s.job(settings{Rotation: "timeouts: {unschedulable: 2s}", Commands: "preDrain: " + s.Command("hook")})
	m := s.Monitor()
	s.halted(s.run(job), "Deployment POOL/web has 1 of its 2", "Insufficient cpu", "Uncordoned POOL-01")
	s.isClean()
	s.AwaitReady("web", 2)
	if s.atLeast(m, "web", 1); len(s.Calls("upgrade")) > 0 {
		t.Error("the node was upgraded all the same")
	}
}

func deadKubelet(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.DeployOn(s.Node(1), app{Name: "db", Kind: "StatefulSet", Replicas: 2})
	s.Before = func(call rotatetest.Call) error {
		if call.Action == "hook" {
			s.Kubelets.PowerOff(s.Node(1))
		}
		return nil
	}
	with := settings{Strategy: "surge", Commands: "preDrain: " + s.Command("hook")}
	job, _ := s.job(with)
	s.halted(s.run(job), "kubelet of node POOL-01 has not renewed its Lease", "make sure that the machine is off")
	if len(s.Calls("remove")) > 0 || s.Nodes()[0].Name != s.Node(1) {
		t.Error("the node was removed, though its pods may still run")
	}
	s.isClean()
	s.has(s.plan(with).Blockers, "node-unhealthy", "POOL-01")
}

func nodeDeleted(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 3, Machine: kubelet.Machine{CPU: "4"}})
	s.DeployOn(s.Node(1), app{Name: "web", Replicas: 2, CPU: "300m"})
	s.DeployOn(s.Node(2), app{Name: "large", Replicas: 1, CPU: "3"})
	s.Before = func(call rotatetest.Call) error {
		if call.Action == "hook" && call.Vars["NODE"] == s.Node(1) {
			return s.Kubelets.Terminate(t.Context(), s.Node(1))
		}
		return nil
	}
	s.rotates(settings{Commands: "preDrain: " + s.Command("hook")})
	if upgrades := s.Calls("upgrade"); len(upgrades) != 2 || upgrades[0].Vars["NODE"] != s.Node(2) {
		t.Errorf("the upgrades were %v, want the two nodes that are left", upgrades)
	}

	// With less to spare, the next wave finds that the lost node's room is missing.
	s = newScene(t, r, options{Nodes: 3, Machine: kubelet.Machine{CPU: "4"}})
	s.DeployOn(s.Node(2), app{Name: "large", Replicas: 1, CPU: "3"})
	s.DeployOn(s.Node(3), app{Name: "larger", Replicas: 1, CPU: "3500m"})
	s.Before = func(rotatetest.Call) error { return s.Kubelets.Terminate(t.Context(), s.Node(1)) }
	job, _ := s.job(settings{Rotation: "timeouts: {validate: 3s}", Commands: "preDrain: " + s.Command("hook")})
	s.halted(s.run(job), "Deployment POOL/large has nowhere to go")
	s.isClean()
}

func singleReplica(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.DeployOn(s.Node(1), app{Name: "solo", Replicas: 1, Start: time.Second, Budget: "minAvailable: 1"}, app{Name: "old", Replicas: 1, Spec: "strategy: {type: Recreate}"})
	plan := s.plan(settings{})
	s.has(plan.Warnings, "single-replica", "Deployment POOL/solo", "drain.restartFirst")
	s.has(s.plan(settings{Rotation: "drain: {restartFirst: [POOL/old]}"}).Blockers, "single-replica", "POOL/old", "Recreate")
	with := settings{Rotation: "drain: {restartFirst: [POOL/solo]}"}
	s.has(s.plan(with).Blockers, "rbac", "patch deployments solo")

	s = newScene(t, r, options{Nodes: 2, Name: s.Name + "b", Values: []string{"run.restartFirst={" + s.Name + "b/solo}"}})
	s.DeployOn(s.Node(1), app{Name: "solo", Replicas: 1, Start: time.Second, Budget: "minAvailable: 1"})
	m := s.Monitor()
	s.says(s.rotates(with), "restarting Deployment POOL/solo")
	s.atLeast(m, "solo", 1)
}

func noRoom(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 4, Machine: kubelet.Machine{CPU: "4"}})
	for i, cpu := range []string{"2", "3", "3", "3"} { // three cores are spare on the others, and no two together
		s.DeployOn(s.Node(i+1), app{Name: fmt.Sprint("app", i), Replicas: 1, CPU: cpu})
	}
	s.refuses(settings{}, "no-room", "Deployment POOL/app0", "room for its requests")
	if plan := s.plan(settings{Strategy: "surge"}); len(plan.Blockers) > 0 {
		t.Errorf("a new node has room, and yet: %v", plan.Blockers)
	}
}

func volume(name, key, value string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: POOL-%[1]s}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], local: {path: /data},
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %[2]s, operator: In, values: [%[3]s]}]}]}}, claimRef: {namespace: POOL, name: %[1]s}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %[1]s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: POOL-%[1]s, storageClassName: ""}}`, name, key, value)
}

func pinnedVolume(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2, Zones: []string{"a", "b"}})
	s.Apply(volume("disk", "kubernetes.io/hostname", "POOL-01"))
	s.Apply(volume("zonal", "topology.kubernetes.io/zone", "b"))
	s.Deploy(
		app{Name: "db", Kind: "StatefulSet", Replicas: 1, PodSpec: "volumes: [{name: data, persistentVolumeClaim: {claimName: disk}}]"},
		app{Name: "queue", Kind: "StatefulSet", Replicas: 1, PodSpec: "volumes: [{name: data, persistentVolumeClaim: {claimName: zonal}}]"},
	)
	if plan := s.refuses(settings{Strategy: "surge"}, "pinned-volume", "POOL-disk", "would go with the node"); len(plan.Blockers) != 1 {
		t.Errorf("a new node in the same zone can mount the other volume, and yet: %v", plan.Blockers)
	}
	plan := s.refuses(settings{}, "pinned-volume", "StatefulSet POOL/queue", "can mount its volumes", "drain.allowPending")
	s.has(plan.Warnings, "pinned-volume", "POOL-disk", "until the node is back")
	s.rotates(settings{Rotation: "drain: {allowPending: [POOL/queue]}"})
	for _, name := range []string{"db", "queue"} {
		if now, err := cluster.Read(t.Context(), s.Admin); err != nil || now.ReadyOf(cluster.Owner{Kind: "StatefulSet", Namespace: s.Name, Name: name}) != 1 {
			t.Errorf("the run ended before %s was back: %v", name, err)
		}
	}
}

func toleratesAll(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.Deploy(app{Name: "sticky", Replicas: 1, PodSpec: `tolerations: [{operator: Exists}], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution:
  [{weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [POOL-01]}]}}]}}`})
	s.has(s.plan(settings{}).Warnings, "tolerates-cordon", "Deployment POOL/sticky")
	job, _ := s.job(settings{Strategy: "surge"})
	if s.halted(s.run(job), "POOL/sticky keeps putting pods on the cordoned node POOL-01"); len(s.Calls("remove")) > 0 {
		t.Error("the node was removed with the pod on it")
	}
	s.isClean()
	// The node that was added for the halted wave is used, and not added again.
	if s.rotates(settings{Strategy: "surge", Rotation: "drain: {leave: [POOL/sticky]}"}); len(s.Nodes()) != 2 || len(s.Calls("add")) != 2 {
		t.Errorf("the pool has %d nodes after %d adds, want 2 and 2", len(s.Nodes()), len(s.Calls("add")))
	}
}

func webhookDown(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.DeployOn(s.Node(1), app{Name: "web", Replicas: 3})
	down := httptest.NewServer(http.NotFoundHandler()) // it speaks no TLS, so each call fails
	defer down.Close()
	s.Apply(fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: POOL}, webhooks: [{name: down.example.com,
  clientConfig: {url: %q}, failurePolicy: Fail, sideEffects: None, admissionReviewVersions: [v1], namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: POOL}},
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]}`, strings.Replace(down.URL, "http:", "https:", 1)))
	defer func() {
		s.must(s.Admin.AdmissionregistrationV1().ValidatingWebhookConfigurations().Delete(t.Context(), s.Name, metav1.DeleteOptions{}))
	}()
	job, _ := s.job(settings{Rotation: "timeouts: {validate: 8s}"})
	m := s.Monitor()
	s.halted(s.run(job), "Deployment POOL/web has 2 of its 3", "ReplicaFailure", "down.example.com")
	s.atLeast(m, "web", 2)
	s.isClean()
}

func runningJob(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.DeployOn(s.Node(1), app{Name: "backup", Kind: "Job", Behaviour: kubelet.FailsOnStop})
	s.has(s.plan(settings{}).Warnings, "running-job", "Job POOL/backup")
	job, _ := s.job(settings{Rotation: "timeouts: {drain: 2s}"})
	s.halted(s.run(job), "has not finished", "drain.evictJobs")

	job, _ = s.job(settings{})
	wait, _ := s.start(job)
	s.awaitStep(s.Node(1), state.Draining)
	s.Behave(s.Pods("backup")[0].Name, kubelet.Completes)
	s.must(wait())
	s.isRotated()
	if live, err := s.Admin.BatchV1().Jobs(s.Name).Get(t.Context(), "backup", metav1.GetOptions{}); err != nil || live.Status.Failed > 0 || s.Pods("backup")[0].Status.Phase != "Succeeded" {
		t.Errorf("the Job did not get to finish: %v", err)
	}
}
