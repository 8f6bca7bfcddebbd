package driver

import (
	"syscall"
	"time"
)

// sleep sleeps for less than the millisecond to which an idle Go runtime rounds its timers.
func sleep(d time.Duration) {
	length := syscall.NsecToTimespec(int64(d))
	_ = syscall.Nanosleep(&length, nil) // waking early does no harm
}

// Yield lets another process have the core.
func Yield() { _, _, _ = syscall.Syscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
