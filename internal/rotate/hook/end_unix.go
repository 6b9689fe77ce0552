//go:build unix

package hook

import (
	"os/exec"
	"syscall"
)

// endGently gives a script and all that it started SIGTERM, once: Terraform takes a second signal as leave to drop its state.
func endGently(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
