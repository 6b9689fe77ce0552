package testrig

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// process is a server that runs until its test ends.
type process struct {
	name, log string
	exited    chan struct{}
}

func spawn(t T, dir, path string, args ...string) (*process, error) {
	return spawnAs(t, dieWithParent(), dir, path, args...)
}

func spawnAs(t T, attributes *syscall.SysProcAttr, dir, path string, args ...string) (*process, error) {
	name := filepath.Base(path)
	p := &process{name: name, log: filepath.Join(dir, name+".log"), exited: make(chan struct{})}
	log, err := os.Create(p.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	// An empty environment keeps proxies and ETCD_* settings out.
	cmd.Env = []string{}
	cmd.SysProcAttr = attributes
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // the log says more than the exit status
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // fails only if it has already exited
		<-p.exited
	})
	return p, nil
}

// failure gives the end of the log, since the test's directory is about to go.
func (p *process) failure(what string) error {
	const tail = 4000
	log, err := os.ReadFile(p.log)
	if err != nil {
		return fmt.Errorf("%s %s: %w", p.name, what, err)
	}
	if bytes.Contains(log, []byte("address already in use")) {
		return fmt.Errorf("%s %s: %w", p.name, what, errPortTaken)
	}
	return fmt.Errorf("%s %s; its log ends:\n%s", p.name, what, log[max(0, len(log)-tail):])
}
