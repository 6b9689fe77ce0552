package testrig

import (
	"path/filepath"

	"github.com/nextminor/nextminor/internal/kube"
)

// ControlPlaneMinor is the newest minor that conda-forge has.
const ControlPlaneMinor kube.Minor = 34

const controllers = "deployment,replicaset,daemonset,statefulset,job,disruption,garbagecollector,podgc,nodelifecycle," +
	"taint-eviction-controller,persistentvolume-binder"

// ControlPlane is APIServer with the real controller manager and scheduler.
// Neither listens on a port. Package kubelet gives it nodes.
func ControlPlane(t T) Server {
	t.Helper()
	server := APIServer(t, ControlPlaneMinor)
	bin := filepath.Dir(Tool(t, Program("kubernetes-server="+ControlPlaneMinor.String())))
	common := []string{"--kubeconfig=" + server.Kubeconfig, "--secure-port=0", "--leader-elect=false", "--kube-api-qps=200", "--kube-api-burst=400"}
	for name, flags := range map[string][]string{
		"kube-controller-manager": {"--controllers=" + controllers},
		"kube-scheduler":          nil,
	} {
		if _, err := spawn(t, t.TempDir(), filepath.Join(bin, name), append(flags, common...)...); err != nil {
			t.Fatalf("start %s: %v", name, err)
		}
	}
	return server
}
