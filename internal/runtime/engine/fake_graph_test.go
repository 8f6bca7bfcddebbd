package engine_test

import (
	"math/rand/v2"
	"slices"

	"github.com/lanes/lanes/internal/compiler/backend/abi"
	"github.com/lanes/lanes/internal/runtime/driver"
)

// fakeGraph submits its nodes in a random topological order, as operations that share the replay's sequence number.
type fakeGraph struct {
	device   *fakeDevice
	nodes    []driver.Node
	random   *rand.Rand
	streams  []*fakeStream // that have replayed it
	isClosed bool
}

func (d *fakeDevice) NewGraph(nodes []driver.Node) (driver.Graph, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, node := range nodes {
		d.require(node.Launch == nil || node.Launch.Program.(*abi.Artifact).GraphNode.IsNode, "a node's program is not compiled for a graph")
	}
	g := &fakeGraph{device: d, nodes: nodes, random: rand.New(rand.NewPCG(uint64(len(d.graphs)), 1))}
	d.graphs = append(d.graphs, g)
	return g, nil
}

// requireIdle is stricter than the contract: each stream that has replayed g, except for current, must be idle.
func (g *fakeGraph) requireIdle(current *fakeStream, violation string) {
	for _, s := range g.streams {
		g.device.require(s == current || s.doneCount == len(s.operations), violation)
	}
}

func (g *fakeGraph) Replay(stream driver.Stream, sequence, _ uint64) (err error) {
	s := stream.(*fakeStream)
	g.device.mutex.Lock()
	g.requireIdle(s, "replays of a graph overlap")
	g.device.require(!g.isClosed, "a closed graph is replayed")
	g.streams = append(g.streams, s)
	g.device.mutex.Unlock()
	isDone := make([]bool, len(g.nodes))
	for slices.Contains(isDone, false) && err == nil {
		i := g.random.IntN(len(g.nodes))
		node := g.nodes[i]
		if isDone[i] || slices.ContainsFunc(node.Predecessors, func(j int) bool { return !isDone[j] }) {
			continue
		}
		switch isDone[i] = true; {
		case node.Launch != nil:
			err = s.Launch(sequence, node.Launch)
		case node.Src.Memory != nil:
			err = s.Copy(sequence, node.Dst, node.Src)
		default:
			err = s.Zero(sequence, node.Dst)
		}
	}
	return err
}

func (g *fakeGraph) Close() {
	g.device.mutex.Lock()
	defer g.device.mutex.Unlock()
	g.requireIdle(nil, "a graph is closed during a replay")
	g.isClosed = true
}
