package transport

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/lanes/lanes/internal/ffi"
	"github.com/lanes/lanes/internal/runtime/driver"
	"github.com/lanes/lanes/internal/runtime/driver/mocklib"
)

// runWithMockLibrary runs test in a new process that loads the mock library, since a process loads each library once.
func runWithMockLibrary(t *testing.T, sourcePath, libraryName string, test func()) {
	if os.Getenv("LANES_TEST_MOCK_LIBRARY") == libraryName {
		test()
		return
	}
	libraryPath := mocklib.Build(t, sourcePath, libraryName)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "LANES_TEST_MOCK_LIBRARY="+libraryName, "LANES_MPI="+libraryPath, "LD_LIBRARY_PATH="+filepath.Dir(libraryPath))
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestMPIFinalizesOnItsMainThread(t *testing.T) {
	runWithMockLibrary(t, "testdata/mpi.c", "libmpi_abi.so.1", func() {
		runtime.LockOSThread() // so that no other goroutine initializes MPI on this thread
		defer runtime.UnlockOSThread()
		release, err := AcquireMPI(t.Context(), 0, 1)
		if err == nil {
			err = release()
		}
		if err != nil {
			t.Error(err)
		}
	})
}

type fakeGPU struct{ driver.Native }

func (fakeGPU) InContext(f func() error) error       { return f() }
func (fakeGPU) GetThreadContext() *ffi.ThreadContext { return nil }

var nilPointer *int

// expectRecoverableFault crashes the process unless Go's SIGSEGV handler is installed. err is the result of step.
func expectRecoverableFault(t *testing.T, step string, err error) {
	if err != nil {
		t.Fatalf("%s: %v", step, err)
	}
	defer func() {
		if recover() == nil {
			t.Errorf("after %s, a nil dereference did not panic", step)
		}
	}()
	*nilPointer = 1
}

func TestNCCLPreservesGoSignalHandlers(t *testing.T) {
	runWithMockLibrary(t, "testdata/nccl.c", "libnccl.so.2", func() {
		_, err := LoadNCCL()
		expectRecoverableFault(t, "LoadNCCL", err)
		id, err := NewNCCLID(fakeGPU{})
		expectRecoverableFault(t, "NewNCCLID", err)
		_, err = JoinNCCL(t.Context(), fakeGPU{}, 0, 1, id)
		expectRecoverableFault(t, "JoinNCCL", err)
	})
}
