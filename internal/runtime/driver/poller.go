package driver

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A library's own waits would hold an OS thread each, and cannot be cancelled. So a few goroutines
// may spin for a short while, and the rest park until one poller for the device wakes them.
const (
	spinTime            = 200 * time.Microsecond
	minPollInterval     = 10 * time.Microsecond
	maxPollInterval     = time.Millisecond
	pollIntervalDivisor = 32 // the poll interval is the age of the newest wait over this
)

// Poller waits for the fences of one device.
type Poller struct {
	NoSpinning bool // the device needs the cores
	spinners   atomic.Int32

	mutex   sync.Mutex
	waits   []*wait
	running bool
}

type wait struct {
	fence Fence
	since time.Time
	done  chan error
}

// Wait is Fence.Wait, for a fence that has Done.
func (p *Poller) Wait(ctx context.Context, f Fence) error {
	since := time.Now()
	maySpin := int(p.spinners.Add(1)) <= runtime.GOMAXPROCS(0)/4+1 && !p.NoSpinning
	done, err := f.Done()
	for !done && maySpin && time.Since(since) < spinTime {
		done, err = f.Done()
	}
	if p.spinners.Add(-1); done {
		return err
	}
	w := &wait{f, since, make(chan error, 1)}
	p.add(w)
	select {
	case err := <-w.done:
		return err
	case <-ctx.Done():
		p.remove(w)
		return context.Cause(ctx)
	}
}

func (p *Poller) add(w *wait) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.waits = append(p.waits, w)
	if !p.running {
		p.running = true
		go p.run()
	}
}

func (p *Poller) remove(w *wait) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.waits = slices.DeleteFunc(p.waits, func(other *wait) bool { return other == w })
}

func (p *Poller) run() {
	for {
		p.mutex.Lock()
		p.waits = slices.DeleteFunc(p.waits, func(w *wait) bool {
			done, err := w.fence.Done()
			if done {
				w.done <- err
			}
			return done
		})
		if p.running = len(p.waits) > 0; !p.running {
			p.mutex.Unlock()
			return
		}
		newest := p.waits[len(p.waits)-1].since
		p.mutex.Unlock()
		runtime.Gosched() // the goroutines just woken would otherwise wait for the sleep
		sleep(min(max(time.Since(newest)/pollIntervalDivisor, minPollInterval), maxPollInterval))
	}
}
