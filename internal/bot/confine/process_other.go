//go:build !linux

package confine

import "syscall"

// DieWithParent can do nothing here: only Linux ties a process to its parent.
func DieWithParent() *syscall.SysProcAttr { return nil }

// Conceal does nothing here.
func Conceal() error { return nil }
