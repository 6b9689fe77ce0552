package testrig

import "syscall"

// dieWithParent covers a test binary that times out, and so runs no cleanup.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}

// notRoot is dieWithParent for a program that refuses to run as root. In a user
// namespace it is nobody, and can still read what root has installed.
func notRoot() *syscall.SysProcAttr {
	attributes := dieWithParent()
	if syscall.Geteuid() == 0 {
		nobody := []syscall.SysProcIDMap{{ContainerID: 65534, HostID: 0, Size: 1}}
		attributes.Cloneflags, attributes.UidMappings, attributes.GidMappings = syscall.CLONE_NEWUSER, nobody, nobody
	}
	return attributes
}
