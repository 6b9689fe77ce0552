package rotate_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nextminor/nextminor/internal/rotate"
	"github.com/nextminor/nextminor/internal/rotate/cluster"
	"github.com/nextminor/nextminor/internal/rotate/rotatetest"
	"github.com/nextminor/nextminor/internal/testrig/kubelet"
)

// faults are the ways in which a plain drain blocks, or exits with 0 and does harm. The slowest go first.
func faults() []rotatetest.Case {
	return []rotatetest.Case{
		{Name: "fault 11 dead kubelet", Run: deadKubelet},
		{Name: "fault 19 pods never Ready on the new node", Run: brokenNewNode},
		{Name: "fault 01 maxUnavailable 0", Run: zeroBudget},
		{Name: "fault 02 disguised zero budgets", Run: disguisedBudgets},
		{Name: "fault 03 two budgets", Run: twoBudgets},
		{Name: "fault 04 unready pods under a budget", Run: brokenUnderBudget},
		{Name: "fault 05 AlwaysAllow", Run: unreadyFirst},
		{Name: "fault 06 bare pod", Run: barePod},
		{Name: "fault 07 emptyDir", Run: emptyDir},
		{Name: "fault 08 DaemonSet and mirror pods", Run: daemonsAndMirrors},
		{Name: "fault 09 finalizer", Run: finalizer},
		{Name: "fault 10 unschedulable replacement", Run: unschedulableReplacement},
		{Name: "fault 12 node deleted mid-drain", Run: nodeDeleted},
		{Name: "fault 13 single replica", Run: singleReplica},
		{Name: "fault 14 no room", Run: noRoom},
		{Name: "fault 15 pinned volume", Run: pinnedVolume},
		{Name: "fault 16 tolerates every taint", Run: toleratesAll},
		{Name: "fault 17 webhook down", Run: webhookDown},
		{Name: "fault 18 running Job", Run: runningJob},
		{Name: "fault 20 pods of a deleted node", Run: orphanedPods},
		{Name: "fault 21 eviction replayed by name", Run: replayByName},
		{Name: "fault 22 eviction replayed on resume", Run: noReplayOnResume},
		{Name: "fault 23 drainer killed", Run: markWithCordon},
		{Name: "fault 24 soft taint", Run: softTaint},
		{Name: "fault 25 dry run", Run: dryRun},
		{Name: "fault 26 skew", Run: skew},
	}
}

func zeroBudget(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.Deploy(app{Name: "web", Replicas: 3, Budget: "maxUnavailable: 0"}, app{Name: "one", Replicas: 1, Budget: "maxUnavailable: 0"})
	plan := s.refuses(settings{Rotation: `drain: {restartFirst: ["POOL/*"]}`}, "pdb-blocks", "POOL/web", "maxUnavailable is 0")
	s.has(plan.Blockers, "pdb-blocks", "POOL/one") // a restart would get past it, and is not offered for that
}

func disguisedBudgets(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.Deploy(
		app{Name: "one-of-one", Replicas: 1, Budget: "minAvailable: 1"},
		app{Name: "half-of-one", Replicas: 1, Budget: "minAvailable: 50%"},
		app{Name: "most-of-three", Replicas: 3, Budget: "minAvailable: 75%"},
		app{Name: "neither", Replicas: 2, Budget: "unhealthyPodEvictionPolicy: IfHealthyBudget"},
		app{Name: "bare", Kind: "Pod", Budget: "maxUnavailable: 1"},
		app{Name: "fine", Replicas: 3, Budget: "minAvailable: 66%"},
		app{Name: "rounded-up", Replicas: 2, Budget: "maxUnavailable: 1%"},
	)
	plan := s.plan(settings{Rotation: "drain: {allowBarePods: [POOL/bare]}"})
	for _, name := range []string{"one-of-one", "half-of-one", "most-of-three", "neither", "bare"} {
		s.has(plan.Blockers, "pdb-blocks", "POOL/"+name+" can never", "a dry run was refused")
	}
	if len(plan.Blockers) != 5 {
		t.Errorf("the blockers are %v, want those five", plan.Blockers)
	}
}

func twoBudgets(t *testing.T, r *rig) {
	const catchAll = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all}, spec: {selector: {}, maxUnavailable: 2}}"
	s := newScene(t, r, options{Nodes: 2})
	s.DeployOn(s.Node(1), app{Name: "web", Replicas: 3, Budget: "maxUnavailable: 2"})
	s.Apply(catchAll)
	s.refuses(settings{}, "pdb-overlap", "all and web", "more than one PodDisruptionBudget")

	// One that appears after preflight is no fault of the server's, and is not asked about again.
	s.must(s.Admin.PolicyV1().PodDisruptionBudgets(s.Name).Delete(t.Context(), "all", metav1.DeleteOptions{}))
	s.Before = func(rotatetest.Call) error {
		s.Apply(catchAll)
		s.AwaitReady("web", 3)
		return nil
	}
	job, _ := s.job(settings{Commands: "preDrain: " + s.Command("hook")})
	evictions := s.recordEvictions(&job)
	if s.halted(s.run(job), "cannot be evicted", "all and web"); len(evictions()) != 1 {
		t.Errorf("it asked for %v, want one request", evictions())
	}
	s.isClean()
}

func (s scene) recordEvictions(job *rotate.Job) func() []string {
	var mu sync.Mutex
	var pods []string
	s.through(job, func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if isEviction(r) {
			mu.Lock()
			pods = append(pods, evicted(r))
			mu.Unlock()
		}
		forward.ServeHTTP(w, r)
	})
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(pods)
	}
}

func brokenUnderBudget(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.Deploy(app{Name: "web", Replicas: 3, Budget: "minAvailable: 2"})
	for _, pod := range s.Pods("web")[:2] {
		s.Behave(pod.Name, kubelet.Unready)
	}
	s.AwaitReady("web", 1)
	s.refuses(settings{}, "pdb-unhealthy", "has 1 of 3", "already broken", "AlwaysAllow")
}

func unreadyFirst(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.DeployOn(s.Node(1), app{Name: "web", Replicas: 3, Budget: "minAvailable: 2, unhealthyPodEvictionPolicy: AlwaysAllow"})
	pods := s.Pods("web")
	s.Behave(pods[1].Name, kubelet.Unready)
	s.Behave(pods[2].Name, kubelet.Unready)
	s.AwaitReady("web", 1)
	job, _ := s.job(settings{})
	evictions, m := s.recordEvictions(&job), s.Monitor()
	s.must(s.run(job))
	if first := evictions()[:2]; !slices.Equal(first, []string{pods[1].Name, pods[2].Name}) {
		t.Errorf("it evicted %v first, and only %s was ready", first, pods[0].Name)
	}
	s.atLeast(m, "web", 1)
	s.isRotated()
}

func barePod(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.Deploy(app{Name: "debug", Kind: "Pod"})
	s.refuses(settings{}, "bare-pod", "Pod POOL/debug", "drain.allowBarePods")
	if s.rotates(settings{Rotation: "drain: {allowBarePods: [POOL/debug]}"}); len(s.Pods("debug")) != 0 {
		t.Error("the pod is still there")
	}
}

func emptyDir(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.Deploy(
		app{Name: "cache", Replicas: 2, PodSpec: "volumes: [{name: disk, emptyDir: {}}, {name: memory, emptyDir: {medium: Memory}}]"},
		app{Name: "other", Replicas: 2, PodSpec: "volumes: [{name: tmp, emptyDir: {}}]"},
	)
	plan := s.refuses(settings{Rotation: "drain: {allowEmptyDir: [POOL/other]}"}, "empty-dir", "Deployment POOL/cache", "disk, memory")
	if len(plan.Blockers) != 1 {
		t.Errorf("the blockers are %v, want one for the workload without an opt-in", plan.Blockers)
	}
	s.Before = func(call rotatetest.Call) error { // a backup needs its pods, and a node that gets no more
		for pod := range strings.FieldsSeq(call.Vars["PODS"]) {
			live, err := s.Admin.CoreV1().Pods(s.Name).Get(t.Context(), strings.TrimPrefix(pod, s.Name+"/"), metav1.GetOptions{})
			if err != nil || live.DeletionTimestamp != nil || !s.View.Snapshot().Node(call.Vars["NODE"]).Spec.Unschedulable {
				t.Errorf("the hook ran too late or too soon for %s: %v", pod, err)
			}
		}
		return nil
	}
	s.rotates(settings{Rotation: `drain: {allowEmptyDir: ["POOL/*"]}`, Commands: "preDrain: " + s.Command("backup")})
	if calls := s.Calls("backup"); len(calls) != 2 || !strings.Contains(calls[1].Vars["PODS"], "/cache-") {
		t.Errorf("the hook's runs were %v", calls)
	}
}

func daemonsAndMirrors(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.Deploy(app{Name: "agent", Kind: "DaemonSet", Start: 2 * time.Second}, app{Name: "web", Replicas: 2})
	s.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: mirror, annotations: {kubernetes.io/config.mirror: x}}, spec: {nodeName: POOL-01, containers: [{name: a, image: a}]}}`)
	job, _ := s.job(settings{Strategy: "surge"})
	s.through(&job, func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if isEviction(r) {
			if !strings.HasPrefix(evicted(r), "web-") {
				t.Errorf("it evicted %s", evicted(r))
			}
			now, err := cluster.Read(t.Context(), s.Admin)
			s.must(err)
			if ready := now.ReadyOf(cluster.Owner{Kind: "DaemonSet", Namespace: s.Name, Name: "agent"}); ready != 3 {
				t.Errorf("a drain began with the DaemonSet ready on %d of 3 nodes", ready)
			}
		}
		forward.ServeHTTP(w, r)
	})
	s.must(s.run(job))
	s.isRotated()
}

func finalizer(t *testing.T, r *rig) {
	s := newScene(t, r, options{Nodes: 2})
	s.DeployOn(s.Node(1), app{Name: "web", Replicas: 2, PodMeta: "finalizers: [example.com/keep]"})
	s.has(s.plan(settings{}).Warnings, "finalizer", "example.com/keep")
	first := s.Pods("web")[0].Name
	s.says(s.rotates(settings{}), first+" has stopped, and stays until its finalizer example.com/keep")
	if pod, err := s.Admin.CoreV1().Pods(s.Name).Get(t.Context(), first, metav1.GetOptions{}); err != nil || len(pod.Finalizers) != 1 {
		t.Errorf("the finalizer was removed: %v", err)
	}
}
