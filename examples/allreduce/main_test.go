package main

import (
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/collective"
	"github.com/lanes/lanes/lanestest"
)

func TestAverage(t *testing.T) {
	lanestest.Ranks(t, 2, func(t *testing.T, q *lanes.Queue, comm *collective.Comm) {
		gradient := lanestest.New(t, q, 1000, func(i int) float32 { return float32(i + comm.Rank()) })
		average(q, comm, gradient)
		lanestest.Verify(t, q, gradient, func(i int) float32 { return float32(i) + 0.5 })
	})
}
