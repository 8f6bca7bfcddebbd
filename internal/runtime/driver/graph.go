package driver

// MaxGraphNodes is the limit on the nodes of a Graph.
const MaxGraphNodes = 4096

// Node is a command of a Graph: a launch if Launch is set, or else a copy if Src is, or else a zero fill.
type Node struct {
	Launch   *Launch // of a program that was compiled with target.GraphNode
	Dst, Src Span
	// Predecessors are the indices of the earlier nodes that must complete first.
	Predecessors []int
}

// GraphDevice is a Device whose Target has HasGraphs.
type GraphDevice interface {
	// NewGraph keeps none of its argument. The caller keeps the programs and the memory until it closes the Graph.
	NewGraph(nodes []Node) (Graph, error)
}

// Graph is commands that a stream runs with one submission. If a launch fails, the earlier ones still complete, later kernels
// may do nothing, and Stream.Failure returns a *StepError.
type Graph interface {
	// Replay submits the graph as one command. Its replays on other streams must have completed.
	// The stream's commands up to completed have done so without a failure.
	Replay(stream Stream, sequence, completed uint64) error
	// Close is called once all replays have completed. It may wait for all running kernels.
	Close()
}

// StepError is the failure of the part of a command with this Launch.Step.
type StepError struct {
	Step int
	Err  error
}

func (e *StepError) Error() string { return e.Err.Error() }
