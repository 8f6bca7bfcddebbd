package cuda_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/runtime/driver/mocklib"
)

// captureRoundTrip records three launches of k, and copies of the first half of host to its second, through a zeroed buffer.
func captureRoundTrip(t *testing.T, q *lanes.Queue, k increment, host lanes.Buffer[int32]) *lanes.Graph {
	t.Helper()
	graph, err := q.Device().Capture(func(q *lanes.Queue) {
		temporary := lanes.Alloc[int32](q, 2)
		defer temporary.Free()
		temporary.Slice(0, 1).CopyFrom(q, host.Slice(0, 1))
		host.Slice(2, 4).CopyFrom(q, temporary)
		for range 3 {
			q.Launch(lanes.Over(8), k)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

func TestReplayOnEachDriverAndArchitecture(t *testing.T) {
	for name, c := range map[string]struct {
		version, architecture                   int
		flags                                   []string
		graphLaunchCount, programmaticEdgeCount int
	}{
		"sm_90":     {version: 12030, architecture: 90, graphLaunchCount: 2, programmaticEdgeCount: 2},
		"sm_80":     {version: 13000, architecture: 80, graphLaunchCount: 2},
		"CUDA 12.2": {version: 12020, architecture: 90, flags: []string{"-DWITHOUT_GRAPHS"}},
	} {
		t.Run(name, func(t *testing.T) {
			mocklib.RunWithGPUs(t, func() {
				library.Set("device_count", 1)
				library.Set("driver_version", c.version)
				library.Set("architecture", c.architecture)
				q, k := openQueue(t, "cuda")
				pinned, host := lanes.Pinned[int32](q, 4)
				graph := captureRoundTrip(t, q, k, pinned)
				for _, q := range []*lanes.Queue{q, q.Device().Queue(t.Context())} {
					copy(host, []int32{5, 6, 7, 8})
					if q.Replay(graph); q.Wait() != nil || !slices.Equal(host, []int32{5, 6, 5, 0}) {
						t.Errorf("the pinned memory is %v with error %v, expected [5 6 5 0]", host, q.Wait())
					}
				}
				_ = q.Device().Close()
				for variable, expected := range map[string]int{
					"launch_count": 7, "graph_launch_count": c.graphLaunchCount, "programmatic_edge_count": c.programmaticEdgeCount, "object_count": 0,
				} {
					waitForValue(t, variable, expected)
				}
			}, c.flags...)
		})
	}
}

func waitForValue(t *testing.T, variable string, expected int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); library.Get(variable, 0) != expected; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s = %d, expected %d", variable, library.Get(variable, 0), expected)
		}
	}
}

func TestCancellationPoisonsOnlyWhatItStops(t *testing.T) {
	mocklib.RunWithGPUs(t, func() {
		library.Set("device_count", 1)
		reader, finished := openQueue(t, "cuda")
		_, stopped := launchIncrement(t, reader.Device())
		pinned, _ := lanes.Pinned[int32](reader, 4)
		graph := captureRoundTrip(t, reader, stopped, pinned)
		for _, submit := range []func(*lanes.Queue){
			func(q *lanes.Queue) { q.Launch(lanes.Over(8), stopped) },
			func(q *lanes.Queue) { q.Replay(graph) },
		} {
			ctx, cancel := context.WithCancel(t.Context())
			q := reader.Device().Queue(ctx)
			if stopped.y.Write(reader, make([]int32, 8)); reader.Wait() != nil {
				t.Fatal(reader.Wait())
			}
			q.Launch(lanes.Over(8), finished)
			library.Set("block_launch", 1)
			done := make(chan error)
			go func() {
				submit(q)
				done <- q.Close()
			}()
			waitForValue(t, "block_launch", 2)
			library.Set("word_fill_count", 0)
			cancel()
			waitForValue(t, "word_fill_count", 1)
			library.Set("block_launch", 0)
			if err := <-done; !errors.Is(err, context.Canceled) {
				t.Errorf("Close returned %v", err)
			}
			if _, err := stopped.y.Read(reader.Device().Queue(t.Context())); !errors.Is(err, context.Canceled) {
				t.Errorf("reading the output of the stopped kernel returned %v", err)
			}
			if _, err := finished.y.Read(reader); err != nil {
				t.Errorf("reading the output of the finished kernel returned %v", err)
			}
			if _, err := pinned.Read(reader); err != nil {
				t.Errorf("reading the output of the graph's copies returned %v", err)
			}
		}
		for range 10 { // one of them reuses a cancelled stream
			launchIncrement(t, reader.Device())
		}
	})
}
