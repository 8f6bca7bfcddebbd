package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes"
)

// A program's operands are runs of whole blocks, in a few buffers of blockCount blocks each.
const (
	blockCount          = 6
	pinnedBufferIndex   = 2
	internalBufferIndex = 3 // the program allocates it
	programBufferCount  = 4
)

type programBuffers [programBufferCount]words

// operand is the blocks [first:end] of a buffer.
type operand struct{ buffer, first, end int }

type programCommandKind string

const (
	launchCommand programCommandKind = "launch" // of delayedStep, whose id is the command's index
	copyCommand   programCommandKind = "copy"
	allocCommand  programCommandKind = "alloc"
)

type programCommand struct {
	kind     programCommandKind
	dst, src operand
	delay    int
}

// program is a list of commands, with a model of their values and poison on the host.
type program struct {
	commands     []programCommand
	blockLength  int
	buffers      programBuffers
	faultOffsets words

	values     [programBufferCount][]uint32
	isPoisoned [programBufferCount][blockCount]bool
}

// newProgram returns a program whose commands are an allocCommand inserted in commands at allocIndex.
func newProgram(e *env, blockLength int, commands []programCommand, allocIndex int) *program {
	n := blockCount * blockLength
	p := &program{commands: slices.Insert(commands, allocIndex, programCommand{kind: allocCommand, dst: operand{internalBufferIndex, 0, blockCount}}), blockLength: blockLength}
	p.faultOffsets, p.values[internalBufferIndex] = lanes.Scratch[uint32](e.Queue, len(p.commands)), make([]uint32, n)
	for i := range internalBufferIndex {
		if p.values[i] = make([]uint32, n); i == pinnedBufferIndex {
			p.buffers[i], _ = lanes.Pinned[uint32](e.Queue, n)
		} else {
			p.buffers[i] = lanes.Scratch[uint32](e.Queue, n)
		}
		p.rewrite(e, operand{i, 0, blockCount})
	}
	return p
}

func (p *program) free() { freeAll(p.buffers[0], p.buffers[1], p.buffers[2], p.faultOffsets) }

func (p *program) getSlice(buffers *programBuffers, o operand) words {
	return buffers[o.buffer].Slice(o.first*p.blockLength, o.end*p.blockLength)
}

func (p *program) getValues(o operand) []uint32 {
	return p.values[o.buffer][o.first*p.blockLength : o.end*p.blockLength]
}

func (p *program) setPoison(o operand, isPoisoned bool) {
	for block := o.first; block < o.end; block++ {
		p.isPoisoned[o.buffer][block] = isPoisoned
	}
}

// rewrite writes random values to o, on the device and in the model.
func (p *program) rewrite(e *env, o operand) {
	values := p.getValues(o)
	copy(values, generateValues(e, len(values), generateInteger[uint32]))
	p.getSlice(&p.buffers, o).Write(e.Queue, values)
	p.setPoison(o, false)
}

// enqueue queues the commands on q, and returns their buffers. The caller frees the internal one.
func (p *program) enqueue(q *lanes.Queue) *programBuffers {
	buffers := p.buffers
	for id, c := range p.commands {
		switch c.kind {
		case allocCommand:
			buffers[internalBufferIndex] = lanes.Alloc[uint32](q, blockCount*p.blockLength)
		case copyCommand:
			p.getSlice(&buffers, c.dst).CopyFrom(q, p.getSlice(&buffers, c.src))
		case launchCommand:
			dst := p.getSlice(&buffers, c.dst)
			q.Launch(lanes.Over(dst.Len()), delayedStep{dst, p.getSlice(&buffers, c.src), p.faultOffsets, id, c.delay})
		}
	}
	return &buffers
}

// simulate applies runCount runs on one queue to the model. It returns a part of the queue's expected error, or "".
func (p *program) simulate(runCount int, faultOffsets []uint32) (failure string) {
	for range runCount {
		for id, c := range p.commands {
			dst, src := p.getValues(c.dst), p.getValues(c.src)
			if failure == "" && slices.Contains(p.isPoisoned[c.src.buffer][c.src.first:c.src.end], true) {
				failure = "poisoned by a failed or skipped command"
			} else if failure == "" && c.kind == launchCommand && faultOffsets[id] != 0 {
				failure = fmt.Sprintf("index out of range [%d] with length %d", faultOffsets[id], len(src))
			}
			switch {
			case failure != "":
				p.setPoison(c.dst, true)
			case c.kind == launchCommand: // a kernel does not clear poison
				for i := range dst {
					dst[i] = 3*src[i] + uint32(id)
				}
			default:
				clear(dst[copy(dst, src):])
				p.setPoison(c.dst, false)
			}
		}
	}
	return failure
}

// run queues the program runCount times on a new queue, as replays of g or directly if g is nil, with faults in the launches
// at faultIndices. It compares the queue's error and every block with the model.
func (p *program) run(e *env, g *lanes.Graph, buffers *programBuffers, runCount int, faultIndices ...int) error {
	faultOffsets := make([]uint32, len(p.commands))
	for _, id := range faultIndices {
		faultOffsets[id] = uint32(faultOffset + id)
	}
	p.faultOffsets.Write(e.Queue, faultOffsets)
	expected, q := p.simulate(runCount, faultOffsets), e.Device().Queue(e.ctx)
	for range runCount {
		if g != nil {
			q.Replay(g)
		} else {
			buffers = p.enqueue(q)
			defer buffers[internalBufferIndex].Free()
		}
	}
	blocksErr := p.verifyBlocks(e, buffers) // before any wait on q, so that it depends on the ordering between queues
	err := q.Close()
	if (err == nil) != (expected == "") || err != nil && !strings.Contains(err.Error(), expected) {
		return fmt.Errorf("actual %w, expected %q", orNoError(err), cmp.Or(expected, "no error"))
	}
	if fault, isFault := errors.AsType[*lanes.Fault](err); isFault && fault.Caller().Function != "program.enqueue" {
		return fmt.Errorf("the fault's caller is %+v, expected program.enqueue", fault.Caller())
	}
	return blocksErr
}

func (p *program) verifyBlocks(e *env, buffers *programBuffers) error {
	for index := range programBufferCount * blockCount {
		o := operand{index / blockCount, index % blockCount, index%blockCount + 1}
		values := p.getValues(o)
		verifyValues := func(e *env) error {
			return expectElements(e, p.getSlice(buffers, o), func(i int) uint32 { return values[i] })
		}
		var err error
		if p.isPoisoned[o.buffer][o.first] {
			err = e.expectError("poisoned by", verifyValues)
		} else {
			err = verifyValues(e)
		}
		if err != nil {
			return fmt.Errorf("block %d of buffer %d: %w", o.first, o.buffer, err)
		}
	}
	return nil
}

// check captures p, and calls run for the program's direct run and then for each of roundCount rounds of replays.
func (p *program) check(e *env, roundCount int, run func(*lanes.Graph, *programBuffers) error) error {
	defer p.free()
	var buffers *programBuffers
	return e.withGraph(func(q *lanes.Queue) { buffers = p.enqueue(q) }, func(g *lanes.Graph) error {
		defer buffers[internalBufferIndex].Free()
		for round, graph := range append([]*lanes.Graph{nil}, slices.Repeat([]*lanes.Graph{g}, roundCount)...) {
			if err := run(graph, buffers); err != nil {
				return fmt.Errorf("round %d (0 is direct): %w\nblocks of %d elements, commands %v", round, err, p.blockLength, p.commands)
			}
		}
		return nil
	})
}

func generateOperand(e *env, bufferCount, length int) operand {
	first := e.random.IntN(blockCount - length + 1)
	return operand{e.random.IntN(bufferCount), first, first + length}
}

// generateCommand returns a launch or a copy within the first bufferCount buffers. Only a launch may have dst equal to src.
func generateCommand(e *env, bufferCount int) programCommand {
	for {
		length := 1 + e.random.IntN(1+e.random.IntN(blockCount))
		dst, src := generateOperand(e, bufferCount, length), generateOperand(e, bufferCount, length)
		isDisjoint := dst.buffer != src.buffer || dst.end <= src.first || src.end <= dst.first
		if isDisjoint && e.random.IntN(4) == 0 {
			return programCommand{copyCommand, dst, src, 0}
		} else if isDisjoint || dst == src {
			return programCommand{launchCommand, dst, src, e.random.IntN(3) / 2 * e.random.IntN(e.getDelay())}
		}
	}
}

// checkRandomPrograms compares random programs with the model. Between rounds it rewrites most inputs, so that some poison remains.
func checkRandomPrograms(e *env) error {
	blockLengths := []int{1, 4, 37, 1000, 20000}
	if e.info.Host {
		blockLengths = blockLengths[:3]
	}
	for range 5 + e.scaleSize(100) {
		commands := make([]programCommand, 1+e.random.IntN(24))
		allocIndex := e.random.IntN(len(commands))
		for i := range commands {
			if commands[i] = generateCommand(e, internalBufferIndex); i >= allocIndex {
				commands[i] = generateCommand(e, programBufferCount)
			}
		}
		p := newProgram(e, blockLengths[e.random.IntN(len(blockLengths))], commands, allocIndex)
		err := p.check(e, 3+e.scaleSize(30), func(g *lanes.Graph, buffers *programBuffers) error {
			for buffer := range internalBufferIndex {
				p.rewrite(e, operand{buffer, e.random.IntN(4) / 3, blockCount - e.random.IntN(4)/3})
			}
			faultIndices := generateValues(e, max(e.random.IntN(4)-1, 0), func(e *env) int { return e.random.IntN(len(p.commands)) })
			return p.run(e, g, buffers, 1+e.random.IntN(3), faultIndices...)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// checkIndependentFaults runs launches that share no memory, each of which ends sooner than those before it. The first fault in
// the order of the commands is the error, and the slower launches before it must complete.
func checkIndependentFaults(e *env) error {
	var commands []programCommand
	for block := range blockCount {
		commands = append(commands, programCommand{launchCommand, operand{0, block, block + 1}, operand{1, block, block + 1}, 16 * e.getDelay() >> (3 * block)})
	}
	p := newProgram(e, 40, commands, len(commands))
	return p.check(e, 1+e.scaleSize(64), func(g *lanes.Graph, buffers *programBuffers) error {
		for _, faultIndices := range [][]int{{1, 4}, {0, 5}, {5}, {}} {
			p.rewrite(e, operand{0, 0, blockCount})
			if err := p.run(e, g, buffers, 1+len(faultIndices)%2, faultIndices...); err != nil {
				return fmt.Errorf("faults in the launches %v: %w", faultIndices, err)
			}
		}
		return nil
	})
}
