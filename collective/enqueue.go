package collective

import (
	"context"
	"sync/atomic"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/collective/control"
	"github.com/lanes/lanes/internal/collective/transport"
	"github.com/lanes/lanes/internal/kernel/intrinsics"
	"github.com/lanes/lanes/internal/runtime/engine"
)

// callCommand is the engine.ExternalSource of the calls with equal requests, and the engine.ExternalCommand of all but the first.
type callCommand struct {
	comm      *Comm
	request   transport.Request
	wasIssued *atomic.Bool // shared by the commands with the same signature
}

// firstCommand is the first call with a signature that is issued, as opposed to recorded in a graph. It is matched across ranks
// before it starts, since the library may then block to set up connections. Later calls are matched in the background.
type firstCommand struct{ *callCommand }

func enqueueCall[T any](q *lanes.Queue, c *Comm, r transport.Request, dst, src lanes.Buffer[T]) {
	operands := engine.Operands{Dst: intrinsics.GetView(dst), Src: intrinsics.GetView(src), Token: intrinsics.GetView(c.orderingToken), ElemSize: r.Element.Size()}
	engine.GetQueue(q).EnqueueExternal(c.getCommand(r), operands)
}

func (c *Comm) getCommand(r transport.Request) *callCommand {
	const maxCacheSize = 4096
	if last := c.lastCommand.Load(); last != nil && last.request == r {
		return last
	}
	signature := r.Call
	if signature.Kind == control.SendRecv { // its connections do not depend on the size
		signature.Count, signature.Received = min(signature.Count, 1), min(signature.Received, 1)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	command := c.commandCache[signature]
	switch {
	case command == nil:
		if len(c.commandCache) == maxCacheSize {
			clear(c.commandCache)
		}
		command = &callCommand{c, r, new(atomic.Bool)}
		c.commandCache[signature] = command
	case command.request != r:
		command = &callCommand{c, r, command.wasIssued}
	}
	c.lastCommand.Store(command)
	return command
}

func (command *callCommand) NewCommand() (_ engine.ExternalCommand, isBlocking bool) {
	if !command.wasIssued.Load() && !command.wasIssued.Swap(true) {
		return firstCommand{command}, true
	}
	return command, command.comm.communicator.IsBlocking()
}

func (command *callCommand) Start(execution engine.ExecutionContext) error {
	return command.start(execution, false)
}

func (command firstCommand) Start(execution engine.ExecutionContext) error {
	return command.start(execution, true)
}

func (command *callCommand) start(execution engine.ExecutionContext, isFirst bool) error {
	client := command.comm.client
	if client.Context.Err() != nil {
		return context.Cause(client.Context)
	}
	callNumber := client.RecordCall(command.request.Call, control.Command{Queue: execution.Queue(), Sequence: execution.Sequence()})
	if isFirst {
		if err := client.WaitMatched(execution.Context(), callNumber); err != nil || command.request.Kind == control.Close {
			return err
		}
	}
	if err := command.comm.communicator.Run(client.Context, execution, command.request, isFirst); err != nil {
		client.Fail(err)
		return context.Cause(client.Context) // an earlier failure may have caused err
	}
	execution.AddGuard(client, callNumber)
	return nil
}

func (command *callCommand) OnAbort(cause error) { command.comm.client.Fail(cause) }
