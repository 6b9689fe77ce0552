package worker

import "syscall"

// CapMemory sets RLIMIT_DATA. RLIMIT_AS would count the address space that Go reserves and never uses.
func CapMemory(bytes int64) error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	limit.Cur = min(uint64(bytes), limit.Cur)
	limit.Max = limit.Cur
	return syscall.Setrlimit(syscall.RLIMIT_DATA, &limit)
}
