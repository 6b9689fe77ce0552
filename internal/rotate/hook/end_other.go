//go:build !unix

package hook

import "os/exec"

// Only Unix can ask a process to end.
func endGently(*exec.Cmd) {}
