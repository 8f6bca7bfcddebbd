package bench

import "github.com/lanes/lanes"

type increment struct{ x floats }

func (k increment) Run(t lanes.Thread) { k.x.In(t)[t.Index()]++ }

// endlessLoop never returns if x is zero, since its state then stays even.
type endlessLoop struct{ x lanes.Buffer[uint32] }

func (k endlessLoop) Run(t lanes.Thread) {
	state := k.x.At(t, 0)
	for state != 1 {
		state = 3*state + 2
	}
	k.x.In(t)[t.Index()] = state
}
