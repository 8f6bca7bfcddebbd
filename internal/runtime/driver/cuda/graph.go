package cuda

import (
	"runtime"
	"unsafe"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// graph is an executable graph. Its kernels find their stream's status through an abi.PTXReplay in its slot.
type graph struct {
	device *device
	slot
	executable uintptr
	binding    abi.PTXReplay // the contents of the slot, once the last replay has started
}

// graphBuilder adds nodes to a CUgraph.
type graphBuilder struct {
	device *device
	handle uintptr
	status uint64
	tails  []builtNode // for each driver.Node, the last of the driver's nodes
}

type builtNode struct {
	handle   uintptr
	isKernel bool
}

func (d *device) NewGraph(nodes []driver.Node) (_ driver.Graph, err error) {
	g := &graph{device: d}
	d.mutex.Lock()
	if g.slot, err = d.takeSlot(); err == nil {
		d.graphs[g] = struct{}{}
	}
	d.mutex.Unlock()
	if err != nil {
		return nil, err
	}
	if err := g.instantiate(nodes); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

func (g *graph) instantiate(nodes []driver.Node) error {
	d := g.device
	b := &graphBuilder{device: d, status: g.address}
	if err := d.call(cuGraphCreate, uintptr(unsafe.Pointer(&b.handle)), 0); err != nil {
		return err
	}
	defer d.callFast(cuGraphDestroy, b.handle)
	for i := range nodes {
		if err := b.addNode(&nodes[i]); err != nil {
			return err
		}
	}
	return d.call(cuGraphInstantiate, uintptr(unsafe.Pointer(&g.executable)), b.handle, 0)
}

func (b *graphBuilder) addNode(node *driver.Node) error {
	var predecessors []builtNode
	for _, index := range node.Predecessors {
		predecessors = append(predecessors, b.tails[index])
	}
	var added builtNode
	var err error
	switch {
	case node.Launch != nil:
		added, err = b.addLaunch(node.Launch, predecessors)
	case node.Src.Memory != nil:
		parameters := &memcpyParameters{src: newMemcpyOperand(node.Src), dst: newMemcpyOperand(node.Dst), width: node.Dst.Size, height: 1, depth: 1}
		added, err = b.add(cuGraphAddMemcpyNode, unsafe.Pointer(parameters), predecessors, false)
	default:
		parameters := &memsetParameters{dst: deviceAddress(node.Dst), elemSize: 1, width: node.Dst.Size, height: 1}
		added, err = b.add(cuGraphAddMemsetNode, unsafe.Pointer(parameters), predecessors, false)
	}
	b.tails = append(b.tails, added)
	return err
}

// addLaunch adds a chain with a node for each part of l's grid, and returns the last.
func (b *graphBuilder) addLaunch(l *driver.Launch, predecessors []builtNode) (last builtNode, err error) {
	p, block := l.Program.(*program), new(parameterBlock)
	block.Status, block.Position = b.status, uint64(l.Step)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pointers := &[1]unsafe.Pointer{unsafe.Pointer(block)}
	pinner.Pin(block)
	pinner.Pin(pointers)
	sharedSize := block.fill(p, l)
	group, grid := p.ComputeGrid(l.Extent)
	for first, count := range splitGrid(grid) {
		block.FirstGroup = [2]uint32{uint32(first[1]), uint32(first[2])}
		parameters := &kernelParameters{function: p.function, grid: toDimensions(count), group: toDimensions(group), sharedSize: uint32(sharedSize), parameters: pointers}
		if last, err = b.add(cuGraphAddKernelNode, unsafe.Pointer(parameters), predecessors, p.GraphNode.StartsEarly); err != nil {
			break
		}
		predecessors = []builtNode{last}
	}
	return last, err
}

// add creates a node with f, and its incoming edges. If startsEarly is set, those from kernels are programmatic.
func (b *graphBuilder) add(f function, parameters unsafe.Pointer, predecessors []builtNode, startsEarly bool) (builtNode, error) {
	node := builtNode{isKernel: f == cuGraphAddKernelNode}
	err := b.device.call(f, uintptr(unsafe.Pointer(&node.handle)), b.handle, 0, 0, uintptr(parameters), b.device.context) // a kernel node ignores the context
	for _, from := range predecessors {
		var edge edgeData
		if startsEarly && from.isKernel {
			edge = programmaticEdge
		}
		if err == nil {
			err = b.device.call(cuGraphAddDependencies, b.handle, uintptr(unsafe.Pointer(&from.handle)), uintptr(unsafe.Pointer(&node.handle)), uintptr(unsafe.Pointer(&edge)), 1)
		}
	}
	return node, err
}

// Replay writes only the words of the binding that have changed: usually the position, or none.
// Of the stream operations that write memory, a memset costs least.
func (g *graph) Replay(on driver.Stream, sequence, completed uint64) error {
	type words = [unsafe.Sizeof(abi.PTXReplay{}) / 4]uint32
	s := on.(*stream)
	binding := abi.PTXReplay{Status: s.address, Position: sequence << abi.NodeBits, ReportDistance: s.reportAddress - s.address}
	if s.lastKernel <= completed && g.binding.Position <= binding.Position && g.binding.Status != 0 { // the old position also precedes every kernel that can still fail
		binding.Position = g.binding.Position
		s.minSequence.Store(sequence)
	}
	s.lastKernel = sequence
	stored, isFirst := (*words)(unsafe.Pointer(&g.binding)), g.binding.Status == 0
	for i, word := range (*words)(unsafe.Pointer(&binding)) {
		if word != stored[i] || isFirst {
			if r := g.device.callFast(cuMemsetD32Async, uintptr(g.address)+uintptr(4*i), uintptr(word), 1, s.handle); r != 0 {
				g.binding.Status = 0
				return cuMemsetD32Async.wrap(r)
			}
			stored[i] = word
		}
	}
	return cuGraphLaunch.wrap(g.device.callFast(cuGraphLaunch, g.executable, s.handle))
}

func (g *graph) Close() {
	d := g.device
	d.mutex.Lock()
	_, isOpen := d.graphs[g]
	delete(d.graphs, g)
	d.slots = append(d.slots, g.slot)
	d.mutex.Unlock()
	if isOpen && g.executable != 0 {
		d.callFast(cuGraphExecDestroy, g.executable)
	}
}
