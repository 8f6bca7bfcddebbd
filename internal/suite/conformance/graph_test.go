package conformance_test

import (
	"context"
	"errors"
	"slices"
	"sort"
	"strings"
	"sync"
	"testing"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/compiler/target"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/driver/faultinject"
	"github.com/lanes/lanes/internal/runtime/driver/host"
	"github.com/lanes/lanes/internal/suite/conformance"
)

// graphDevice adds graphs to a host device, so that the engine treats replays as it does on cuda.
type graphDevice struct {
	driver.Device
	changeNodes func([]driver.Node) // injects a fault
}

func (d graphDevice) GetTarget() target.Target {
	t := d.Device.GetTarget()
	t.HasGraphs = true
	return t
}

func (d graphDevice) NewStream(ctx context.Context) (driver.Stream, error) {
	stream, err := d.Device.NewStream(ctx)
	return &graphStream{Stream: stream}, err
}

func (d graphDevice) NewGraph(nodes []driver.Node) (driver.Graph, error) {
	nodes = slices.Clone(nodes)
	d.changeNodes(nodes)
	return sequentialGraph(nodes), nil
}

// graphStream numbers the commands of the host's stream anew, since those of a replay share a sequence number.
type graphStream struct {
	driver.Stream
	mutex    sync.Mutex
	commands []commandStep // by the host's sequence number, less 1
}

type commandStep struct {
	sequence uint64
	step     int
}

func (s *graphStream) addCommand(sequence uint64, step int) (hostSequence uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.commands = append(s.commands, commandStep{sequence, step})
	return uint64(len(s.commands))
}

func (s *graphStream) Launch(sequence uint64, l *driver.Launch) error {
	return s.Stream.Launch(s.addCommand(sequence, l.Step), l)
}

func (s *graphStream) Copy(sequence uint64, dst, src driver.Span) error {
	return s.Stream.Copy(s.addCommand(sequence, 0), dst, src)
}

func (s *graphStream) Zero(sequence uint64, dst driver.Span) error {
	return s.Stream.Zero(s.addCommand(sequence, 0), dst)
}

func (s *graphStream) Failure(done uint64) (uint64, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	hostSequence, err := s.Stream.Failure(uint64(sort.Search(len(s.commands), func(i int) bool { return s.commands[i].sequence > done })))
	if err == nil {
		return 0, nil
	}
	failed := s.commands[hostSequence-1]
	if failed.step > 0 {
		err = &driver.StepError{Step: failed.step, Err: err}
	}
	return failed.sequence, err
}

type sequentialGraph []driver.Node

func (g sequentialGraph) Replay(stream driver.Stream, sequence, _ uint64) (err error) {
	for _, node := range g {
		switch {
		case node.Launch != nil:
			err = errors.Join(err, stream.Launch(sequence, node.Launch))
		case node.Src.Memory != nil:
			err = errors.Join(err, stream.Copy(sequence, node.Dst, node.Src))
		default:
			err = errors.Join(err, stream.Zero(sequence, node.Dst))
		}
	}
	return err
}

func (sequentialGraph) Close() {}

// openGraphDevice opens check as a graphDevice until the test ends.
func openGraphDevice(t *testing.T, changeNodes func([]driver.Node)) *lanes.Device {
	faultinject.Install(t, faultinject.Faults{})
	driver.All[0].Open = func(index int) (driver.Device, error) {
		inner, err := host.Check.Open(index)
		return graphDevice{inner, changeNodes}, err
	}
	device, err := lanes.Open(faultinject.Name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = device.Close() })
	return device
}

func TestSuitesOnADriverWithGraphs(t *testing.T) {
	graphCount := 0
	device := openGraphDevice(t, func([]driver.Node) { graphCount++ })
	for _, name := range []string{
		"graph/random-programs", "graph/independent-faults", "graph/many-queues", "graph/free-and-close", "graph/cancel/replayed",
		"language/fault/index", "buffers/between-queues", "buffers/poison/unwritten-scratch",
	} {
		t.Run(name, func(t *testing.T) {
			settings, countBefore := quickSettings, graphCount
			settings.UsesGraphs = !strings.HasPrefix(name, "graph/")
			if result := findTest(name).Run(t.Context(), device, settings); result.Status != conformance.Pass || graphCount == countBefore {
				t.Errorf("actual %s (%s) with %d graphs, expected a pass with at least one", result.Status, result.Reason, graphCount-countBefore)
			}
		})
	}
}

func TestInjectedGraphFaultsAreDetected(t *testing.T) {
	for name, changeNodes := range map[string]func([]driver.Node){
		"graph/random-programs":    slices.Reverse[[]driver.Node],
		"graph/independent-faults": func(nodes []driver.Node) { nodes[1], nodes[4] = nodes[4], nodes[1] },
		"graph/chain":              func(nodes []driver.Node) { nodes[7], nodes[8] = nodes[8], nodes[7] },
	} {
		t.Run(name, func(t *testing.T) {
			result := findTest(name).Run(t.Context(), openGraphDevice(t, changeNodes), quickSettings)
			if t.Logf("%.200q", result.Reason); result.Status != conformance.Fail || !strings.Contains(result.Reason, "expected") {
				t.Errorf("actual %s (%s), expected a failed check", result.Status, result.Reason)
			}
		})
	}
}

func TestSoakDetectsALeak(t *testing.T) {
	var leaked sync.Map
	expectDetected(t, "graph/soak", faultinject.OnLaunch(func(_ *driver.Launch, launch func() error) error {
		leaked.Store(new([64 << 10]byte), nil)
		return launch()
	}))
}
