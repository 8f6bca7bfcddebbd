package accuracy

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/algo"
	"github.com/lanes/lanes/ulp"
)

// Inputs selects the inputs of a sweep. The default is every value of the type or the range, or a sample if there are over 2^32.
type Inputs struct {
	Range     string // A:B
	Samples   int
	Seed      uint64
	Path      string // a file, or a directory of FUNCTION.txt files
	BothSigns bool   // also use the negation of each input in Path
}

// defaultSamples is the sample count if there are over 2^32 inputs.
const defaultSamples = 10_000_000

var errNoInputFile = errors.New("the --inputs directory has no file for this function")

// inputPlan holds the inputs that are uploaded, followed by those that the device computes.
type inputPlan[T ulp.Float] struct {
	listed   []T
	computed algo.Seq[T]
}

func (p inputPlan[T]) upload(q *lanes.Queue) (inputs algo.Seq[T], free func()) {
	switch listed := lanes.From(q, p.listed); {
	case p.computed == nil:
		return listed, listed.Free
	case len(p.listed) > 0:
		return ulp.Join(listed, p.computed), listed.Free
	}
	return p.computed, func() {}
}

func planInputs[T ulp.Float](in Inputs, function string) (p inputPlan[T], err error) {
	samples := cmp.Or(in.Samples, defaultSamples)
	switch {
	case in.Path != "":
		if p.listed, err = ReadInputs[T](in, function); err != nil && !errors.Is(err, errNoInputFile) {
			err = fmt.Errorf("--inputs: %w", err)
		}
	case in.Range != "":
		a, b, err := parseRange[T](in.Range)
		if err != nil {
			return p, fmt.Errorf("--range %q: %w", in.Range, err)
		}
		if p.computed = ulp.Between(a, b); in.Samples > 0 || p.computed.Len() > 1<<32 {
			p = inputPlan[T]{[]T{a, b}[:min(samples, 2)], ulp.SampleBetween(a, b, max(samples-2, 0), in.Seed)}
		}
	default:
		if p.computed = ulp.All[T](); in.Samples > 0 || p.computed.Len() > 1<<32 {
			special := ulp.Special[T]()
			for i := range min(len(special), samples/2) { // special values are at most half of the samples
				p.listed = append(p.listed, special[i*(len(special)-1)/max(min(len(special), samples/2)-1, 1)])
			}
			p.computed = ulp.Sample[T](samples-len(p.listed), in.Seed)
		}
	}
	return p, err
}

func parseRange[T ulp.Float](text string) (a, b T, err error) {
	first, last, ok := strings.Cut(text, ":")
	if !ok {
		return a, b, errors.New("must have the form A:B")
	}
	a, errA := ulp.Parse[T](first)
	b, errB := ulp.Parse[T](last)
	if err = cmp.Or(errA, errB); err == nil && !(ulp.Widen(a) <= ulp.Widen(b)) {
		err = fmt.Errorf("requires A <= B, got A = %v and B = %v", a, b)
	}
	return a, b, err
}

// ReadInputs returns the inputs for function in the file or directory in.Path.
func ReadInputs[T ulp.Float](in Inputs, function string) ([]T, error) {
	path := in.Path
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, function+".txt")
	}
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) && path != in.Path {
		return nil, errNoInputFile
	} else if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	inputs, err := ulp.Read[T](file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	} else if len(inputs) == 0 {
		return nil, fmt.Errorf("%s has no inputs", path)
	}
	if in.BothSigns {
		for _, x := range inputs {
			inputs = append(inputs, ulp.Nearest[T](-ulp.Widen(x)))
		}
	}
	return inputs, nil
}
