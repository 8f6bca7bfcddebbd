package lanes_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/lanestest"
)

func ExampleDevice_Capture() {
	q := newQueue()
	x, y := lanes.Alloc[float32](q, 3), lanes.Alloc[float32](q, 3)
	graph, err := q.Device().Capture(func(q *lanes.Queue) {
		for range 100 {
			q.Launch(lanes.Over(3), saxpy{2, x, y})
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	defer graph.Close()
	for _, input := range [][]float32{{1, 2, 3}, {0, 0, 1}} {
		x.Write(q, input)
		q.Replay(graph)
		fmt.Println(y.Read(q))
	}
	// Output:
	// [200 400 600] <nil>
	// [200 400 800] <nil>
}

func capture(t *testing.T, q *lanes.Queue, record func(*lanes.Queue)) *lanes.Graph {
	t.Helper()
	graph, err := q.Device().Capture(record)
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

func TestCaptureNamesTheCallThatItRejects(t *testing.T) {
	q := openDevice(t, "go").Queue(t.Context())
	b, freed := lanes.From(q, []int32{7}), lanes.Alloc[int32](q, 1)
	freed.Free()
	inUse, _ := q.Device().Usage()
	for expected, call := range map[string]func(*lanes.Queue){
		"Queue.Wait cannot be recorded":      func(q *lanes.Queue) { _ = q.Wait() },
		"Queue.Close cannot be recorded":     func(q *lanes.Queue) { _ = q.Close() },
		"Queue.Mark cannot be recorded":      func(q *lanes.Queue) { q.Mark() },
		"Buffer.Read cannot be recorded":     func(q *lanes.Queue) { _, _ = b.Read(q) },
		"Buffer.ReadInto cannot be recorded": func(q *lanes.Queue) { _ = b.ReadInto(q, []int32{0}) },
		"Buffer.Write cannot be recorded":    func(q *lanes.Queue) { b.Write(q, []int32{0}) },
		"lanes.From cannot be recorded":      func(q *lanes.Queue) { lanes.From(q, []int32{0}).Free() },
		"used after Free":                    add{b, freed, 1}.launchOn,
		"has a negative size":                func(q *lanes.Queue) { q.Launch(lanes.Over(-1), add{b, b, 1}) },
		"g is nil":                           func(q *lanes.Queue) { q.Replay(nil) },
	} {
		_, err := q.Device().Capture(func(q *lanes.Queue) {
			lanes.Alloc[int32](q, 1<<10).Free()
			add{b, b, 1}.launchOn(q)
			call(q)
		})
		expectError(t, err, expected)
		expectError(t, err, "graph_test.go:")
	}
	expectContents(t, q, b, 7)
	if actual, _ := q.Device().Usage(); actual > inUse {
		t.Errorf("%d bytes are in use after the failed captures, expected at most %d", actual, inUse)
	}
}

func TestRecordedAllocationsAreNewInEachReplay(t *testing.T) {
	lanestest.Each(t, func(t *testing.T, q *lanes.Queue) {
		var zeroed, input lanes.Buffer[int32]
		var leaked *lanes.Queue
		graph := capture(t, q, func(q *lanes.Queue) {
			zeroed, input, leaked = lanes.Alloc[int32](q, 2), lanes.Scratch[int32](q, 1), q
			_, err := zeroed.Read(newSiblingQueue(t, q))
			expectError(t, err, "has not been replayed")
			add{zeroed.Slice(0, 1), zeroed.Slice(0, 1), 5}.launchOn(q)
			add{zeroed.Slice(1, 2), input, 1}.launchOn(q)
		})
		for value := range int32(2) {
			input.Write(q, []int32{value})
			q.Replay(graph)
			expectContents(t, q, zeroed, 5, value+1)
		}
		if (add{input, input, 1}).launchOn(leaked); !errors.Is(leaked.Wait(), lanes.ErrClosed) {
			t.Errorf("a launch after Capture returned %v, expected ErrClosed", leaked.Wait())
		}
		q = newSiblingQueue(t, q)
		q.Replay(graph)
		expectError(t, q.Wait(), "are poisoned")
	})
}

func TestLargeTemporariesShareMemory(t *testing.T) {
	lanestest.Each(t, func(t *testing.T, q *lanes.Queue) {
		const length = 1 << 18
		b := lanes.Alloc[int32](q, 1)
		before, _ := q.Device().Usage()
		graph := capture(t, q, func(q *lanes.Queue) {
			for range 10 {
				first, second := lanes.Scratch[int32](q, length), lanes.Scratch[int32](q, length)
				add{first.Slice(0, 1), b, 1}.launchOn(q)
				add{second.Slice(0, 1), b, 100}.launchOn(q)
				b.CopyFrom(q, first.Slice(0, 1))
				first.Free()
				second.Free()
			}
		})
		q.Replay(graph)
		expectContents(t, q, b, 10)
		if actual, _ := q.Device().Usage(); actual-before != 2*4*length {
			t.Errorf("the graph holds %d bytes, expected %d", actual-before, 2*4*length)
		}
	})
}

func TestNestedAndInvalidReplays(t *testing.T) {
	otherDevice := openDevice(t, "go")
	lanestest.Each(t, func(t *testing.T, q *lanes.Queue) {
		b, freed := lanes.Alloc[int32](q, 1), lanes.Alloc[int32](q, 1)
		inner := capture(t, q, func(q *lanes.Queue) {
			add{freed, b, 1}.launchOn(q)
			add{b, freed, 1}.launchOn(q)
		})
		freed.Free()
		outer := capture(t, q, func(q *lanes.Queue) {
			q.Replay(inner)
			q.Replay(inner)
		})
		_ = inner.Close()
		lanes.Alloc[int32](q, 1) // it would take the memory of freed
		q.Replay(outer)
		expectContents(t, q, b, 4)

		_, err := otherDevice.Capture(func(q *lanes.Queue) { add{b, b, 1}.launchOn(q) })
		expectError(t, err, "is used on another")
		expectContents(t, q, b, 4)

		newSiblingQueue(t, q).Replay(inner)
		if _, err := b.Read(newSiblingQueue(t, q)); !errors.Is(err, lanes.ErrClosed) {
			t.Errorf("reading the output of a replay after Close returned %v, expected ErrClosed", err)
		}
		b.Write(q, []int32{0})
		otherDevice.Queue(context.Background()).Replay(outer)
		_, err = b.Read(newSiblingQueue(t, q))
		expectError(t, err, "is replayed on another")
	})
}
