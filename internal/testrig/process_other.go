//go:build !linux

package testrig

import "syscall"

// Only Linux can tie a process to its parent.
func dieWithParent() *syscall.SysProcAttr { return nil }

func notRoot() *syscall.SysProcAttr { return nil }
