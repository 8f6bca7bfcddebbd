//go:build !linux

package driver

import (
	"runtime"
	"time"
)

func sleep(d time.Duration) { time.Sleep(d) }

// Yield lets another goroutine run.
func Yield() { runtime.Gosched() }
