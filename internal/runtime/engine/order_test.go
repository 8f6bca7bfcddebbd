package engine_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/compiler/target"
)

func TestCommandsOfOneQueueAreSubmittedInOrderWithoutWaiting(t *testing.T) {
	runTest(t, func(f *fixture) {
		q := f.newPausedQueue()
		a, start := f.keep(lanes.Alloc[byte](q.Queue, 2)), q.Mark()
		b := f.keep(lanes.From(q.Queue, []byte{5, 6}))
		q.increment(a, a)
		b.Slice(1, 2).CopyFrom(q.Queue, a.Slice(0, 1))
		q.increment(a.Slice(0, 0), a.Slice(0, 0))
		end := q.Mark()
		f.expectSubmitted(q, "1:zero 3:copy 4:launch 5:copy")

		wait := f.startBlocked(q.Wait)
		q.step(3)
		f.expectBlocked(wait)
		q.step(1)
		f.expectReturned(wait, nil)
		f.expectContents(b, 5, 1)
		elapsed, err := end.Since(start)
		f.expectError(err, nil)
		f.expectEqual("the elapsed time", elapsed, 3*time.Millisecond)
	})
}

func TestOnlyHazardsDeferCommands(t *testing.T) {
	type access struct {
		isWrite  bool
		from, to int
	}
	for name, c := range map[string]struct {
		earlier  []access
		later    access
		isHazard bool
	}{
		"read after read":        {[]access{{false, 0, 4}}, access{false, 0, 4}, false},
		"read after write":       {[]access{{true, 0, 4}}, access{false, 0, 4}, true},
		"write after read":       {[]access{{false, 0, 4}}, access{true, 0, 4}, true},
		"write after write":      {[]access{{true, 0, 4}}, access{true, 0, 4}, true},
		"one common byte":        {[]access{{true, 0, 3}}, access{false, 2, 4}, true},
		"adjacent above":         {[]access{{true, 0, 2}}, access{true, 2, 4}, false},
		"adjacent below":         {[]access{{true, 2, 4}}, access{true, 0, 2}, false},
		"first of two writes":    {[]access{{true, 0, 1}, {true, 3, 4}}, access{false, 0, 1}, true},
		"write, then read":       {[]access{{true, 0, 4}, {false, 0, 4}}, access{false, 0, 4}, true},
		"read beside other data": {[]access{{true, 0, 2}, {false, 2, 4}}, access{false, 2, 4}, false},
	} {
		t.Run(name, func(t *testing.T) {
			runTest(t, func(f *fixture) {
				shared, first, second := f.newBuffer(0, 0, 0, 0), f.newPausedQueue(), f.newQueue()
				launch := func(q *queue, a access) {
					dst, src := f.newBuffer(make([]byte, a.to-a.from)...), shared.Slice(a.from, a.to)
					if a.isWrite {
						dst, src = src, dst
					}
					q.increment(dst, src)
				}
				for _, a := range c.earlier {
					launch(first, a)
				}
				launch(second, c.later)
				f.expectEqual("isDeferred", len(second.getOperations()) == 0, c.isHazard)
				first.resume()
				f.expectSubmitted(second, "1:launch")
			})
		})
	}
}

func TestWriterWaitsForAllReadersAndDefersLaterCommands(t *testing.T) {
	runTest(t, func(f *fixture) {
		shared, unrelated, outputs := f.newBuffer(5), f.newBuffer(0), f.newBuffer(0, 0)
		readers, writer := []*queue{f.newPausedQueue(), f.newPausedQueue()}, f.newQueue()
		for i, reader := range readers {
			reader.increment(outputs.Slice(i, i+1), shared)
			f.expectSubmitted(reader, "1:launch")
		}
		shared.Write(writer.Queue, []byte{100})
		writer.increment(unrelated, unrelated)
		for _, reader := range readers {
			f.expectSubmitted(writer, "")
			reader.step(1)
		}
		f.expectSubmitted(writer, "1:copy 2:launch")
		f.expectContents(outputs, 6, 6)
	})
}

func TestDependencyExcludesLaterCommandsOfItsQueue(t *testing.T) {
	runTest(t, func(f *fixture) {
		shared, unrelated := f.newBuffer(0), f.newBuffer(0)
		producer, consumer := f.newPausedQueue(), f.newQueue()
		producer.increment(shared, shared)
		producer.increment(unrelated, unrelated)
		consumer.increment(shared, shared)
		producer.step(1)
		f.expectSubmitted(consumer, "1:launch")
	})
}

// The second queue is created after the upload, which therefore needs a fence although the device has one queue.
func TestUploadOnTheOnlyQueueHasItsOwnFence(t *testing.T) {
	runTest(t, func(f *fixture) {
		shared, unrelated, producer := f.newBuffer(0), f.newBuffer(0), f.newPausedQueue()
		shared.Write(producer.Queue, []byte{1})
		producer.increment(unrelated, unrelated)
		consumer := f.newQueue()
		consumer.increment(shared, shared)
		producer.step(1)
		f.expectSubmitted(consumer, "1:launch")
	})
}

// Whatever order the streams run in, the result must be that of executing the commands in issue order.
func TestRandomSchedulesMatchSequentialModel(t *testing.T) {
	const half, commandCount = 8, 600
	runTest(t, func(f *fixture) {
		random, model := rand.New(rand.NewPCG(1, 2)), make([]byte, 2*half)
		b, queues := f.newBuffer(model...), []*queue{f.newPausedQueue(), f.newPausedQueue(), f.newPausedQueue()}
		stepRandomQueue := func() {
			if q := queues[random.IntN(len(queues))]; len(q.getOperations()) > q.stream.doneCount {
				q.step(1)
			}
		}
		var snapshots [][]byte
		history := f.newBuffer(make([]byte, commandCount*2)...)
		for i := range commandCount {
			q, to, from := queues[random.IntN(len(queues))], random.IntN(half-1), half+random.IntN(half-1)
			if random.IntN(2) == 0 {
				to, from = from, to
			}
			if random.IntN(4) == 0 {
				model[to], model[to+1] = byte(i), byte(i+1)
				b.Slice(to, to+2).Write(q.Queue, model[to:to+2])
			} else {
				model[to], model[to+1] = model[from]+1, model[from+1]+1
				q.increment(b.Slice(to, to+2), b.Slice(from, from+2))
			}
			history.Slice(2*i, 2*i+2).CopyFrom(q.Queue, b.Slice(to, to+2))
			snapshots = append(snapshots, slices.Clone(model[to:to+2]))
			for range random.IntN(8) {
				stepRandomQueue()
			}
		}
		for _, q := range queues {
			q.resume()
		}
		f.expectContents(history, slices.Concat(snapshots...)...)
		f.expectContents(b, model...)
	})
}

func TestUploadOfPinnedMemoryWaitsForItsOwnQueuesWrite(t *testing.T) {
	runTestOnTarget(t, target.Target{Backend: target.NoCode, UploadsPinnedMemory: true}, func(f *fixture) {
		a, b, q := f.newBuffer(1, 2), f.newBuffer(0), f.newPausedQueue()
		pinned, _ := lanes.Pinned[byte](q.Queue, 2)
		q.increment(pinned.Slice(0, 1), pinned.Slice(1, 2))
		pinned.CopyFrom(q.Queue, a)
		b.CopyFrom(q.Queue, pinned.Slice(1, 2))
		f.expectSubmitted(q, "1:launch")
		q.step(1)
		f.expectSubmitted(q, "1:launch 2:copy")
		q.resume()
		f.expectContents(b, 2)
	})
}
