package main

import (
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/lanestest"
)

func TestSaxpy(t *testing.T) {
	lanestest.Each(t, func(t *testing.T, q *lanes.Queue) {
		x := lanestest.New(t, q, 1000, func(i int) float32 { return float32(i) })
		y := lanestest.New[float32](t, q, 1000, nil)
		q.Launch(lanes.Over(1000), saxpy{2, x, y})
		lanestest.Verify(t, q, y, func(i int) float32 { return float32(2 * i) })
	})
}

func Example() {
	main()
	// Output: [12 24 36] <nil>
}
