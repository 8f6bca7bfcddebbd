package conformance

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/group"
	"github.com/lanes/lanes/half"
)

// copyCase launches plannedCopies for one element type. It passes the elements as bytes.
type copyCase struct {
	element reflect.Type
	run     func(e *env, r lanes.Range, plans lanes.Buffer[copyPlan], dst, src []byte) error
}

// listCopyCases returns a row for each scalar type. The quick level tests the arrays of only the first three.
// A generic function for one row would make Go compile each array's kernel and Buffer twice.
func listCopyCases() [][]copyCase {
	return [][]copyCase{
		{newCopyCase[int8](), newCopyCase[[2]int8](), newCopyCase[[3]int8](), newCopyCase[[4]int8](), newCopyCase[[8]int8](), newCopyCase[[16]int8]()},
		{newCopyCase[half.Float16](), newCopyCase[[2]half.Float16](), newCopyCase[[3]half.Float16](), newCopyCase[[4]half.Float16](), newCopyCase[[8]half.Float16](), newCopyCase[[16]half.Float16]()},
		{newCopyCase[float32](), newCopyCase[[2]float32](), newCopyCase[[3]float32](), newCopyCase[[4]float32](), newCopyCase[[8]float32](), newCopyCase[[16]float32]()},
		{newCopyCase[bool](), newCopyCase[[2]bool](), newCopyCase[[3]bool](), newCopyCase[[4]bool](), newCopyCase[[8]bool](), newCopyCase[[16]bool]()},
		{newCopyCase[uint8](), newCopyCase[[2]uint8](), newCopyCase[[3]uint8](), newCopyCase[[4]uint8](), newCopyCase[[8]uint8](), newCopyCase[[16]uint8]()},
		{newCopyCase[int16](), newCopyCase[[2]int16](), newCopyCase[[3]int16](), newCopyCase[[4]int16](), newCopyCase[[8]int16](), newCopyCase[[16]int16]()},
		{newCopyCase[uint16](), newCopyCase[[2]uint16](), newCopyCase[[3]uint16](), newCopyCase[[4]uint16](), newCopyCase[[8]uint16](), newCopyCase[[16]uint16]()},
		{newCopyCase[half.BFloat16](), newCopyCase[[2]half.BFloat16](), newCopyCase[[3]half.BFloat16](), newCopyCase[[4]half.BFloat16](), newCopyCase[[8]half.BFloat16](), newCopyCase[[16]half.BFloat16]()},
		{newCopyCase[int32](), newCopyCase[[2]int32](), newCopyCase[[3]int32](), newCopyCase[[4]int32](), newCopyCase[[8]int32](), newCopyCase[[16]int32]()},
		{newCopyCase[uint32](), newCopyCase[[2]uint32](), newCopyCase[[3]uint32](), newCopyCase[[4]uint32](), newCopyCase[[8]uint32](), newCopyCase[[16]uint32]()},
		{newCopyCase[int64](), newCopyCase[[2]int64](), newCopyCase[[3]int64](), newCopyCase[[4]int64](), newCopyCase[[8]int64](), newCopyCase[[16]int64]()},
		{newCopyCase[uint64](), newCopyCase[[2]uint64](), newCopyCase[[3]uint64](), newCopyCase[[4]uint64](), newCopyCase[[8]uint64](), newCopyCase[[16]uint64]()},
		{newCopyCase[int](), newCopyCase[[2]int](), newCopyCase[[3]int](), newCopyCase[[4]int](), newCopyCase[[8]int](), newCopyCase[[16]int]()},
		{newCopyCase[uint](), newCopyCase[[2]uint](), newCopyCase[[3]uint](), newCopyCase[[4]uint](), newCopyCase[[8]uint](), newCopyCase[[16]uint]()},
		{newCopyCase[float64](), newCopyCase[[2]float64](), newCopyCase[[3]float64](), newCopyCase[[4]float64](), newCopyCase[[8]float64](), newCopyCase[[16]float64]()},
	}
}

func listAsyncTests(level Level) (tests []Test) {
	for i, types := range listCopyCases() {
		if level == Quick && i >= 3 {
			types = types[:1]
		}
		for _, c := range types {
			shapes := []int{len(tests) % 6}
			if level == Full {
				shapes = append(shapes, (len(tests)+3)%6)
			}
			name := strings.NewReplacer("[", "", "]", "x", "half.", "").Replace(c.element.String())
			tests = append(tests, Test{"async/" + name, func(e *env) error { return c.check(e, shapes) }})
		}
	}
	return append(tests, listInFlightTests()...)
}

func newCopyCase[T any]() copyCase { return copyCase{reflect.TypeFor[T](), runPlannedCopies[T]} }

func runPlannedCopies[T any](e *env, r lanes.Range, plans lanes.Buffer[copyPlan], dst, src []byte) error {
	const n = plannedGroups * tileLength
	dstElements, srcElements := (*[n]T)(unsafe.Pointer(&dst[0]))[:], (*[n]T)(unsafe.Pointer(&src[0]))[:]
	k := plannedCopies[T]{plans, lanes.From(e.Queue, dstElements), lanes.From(e.Queue, srcElements)}
	e.Launch(r, k)
	dstErr, srcErr := k.dst.ReadInto(e.Queue, dstElements), k.src.ReadInto(e.Queue, srcElements)
	k.dst.Free()
	k.src.Free()
	return errors.Join(dstErr, srcErr)
}

const plannedGroups, tileLength = 64, 96

var copyShapes = [6]lanes.Range{
	lanes.Groups(64).Of(1), lanes.Groups(8, 8).Of(1, 1), lanes.Groups(4, 4, 4).Of(1, 1, 1),
	lanes.Groups(8, 8).Of(9, 4), lanes.Groups(4, 4, 4).Of(3, 2, 2), lanes.Groups(64).Of(32),
}

// copyPlan describes one group's copy, between its tile in shared memory and its section of a buffer.
type copyPlan struct {
	IsToShared                                  bool
	To, From, DstStride, SrcStride, Width, Rows int // Rows == 0 selects Copy instead of Copy2D
}

// plannedCopies mirrors one operand in shared memory with ordinary loads and stores, and copies to or from the mirror.
type plannedCopies[T any] struct {
	plans    lanes.Buffer[copyPlan]
	dst, src lanes.Buffer[T]
}

func (k plannedCopies[T]) Run(t lanes.Thread) {
	id := group.ID(t)
	number := id.X + id.Y*8 + id.Z%2*4 + id.Z/2*32
	p, tile := k.plans.At(t, number), group.Scratch[T](t, tileLength)
	dst, src := k.dst.In(t)[number*tileLength:][:tileLength], k.src.In(t)[number*tileLength:][:tileLength]
	start := func(dst, src []T) group.Pending {
		if p.Rows == 0 {
			return group.Copy(t, dst[p.To:][:p.Width], src[p.From:])
		}
		return group.Copy2D(t, dst[p.To:], p.DstStride, src[p.From:], p.SrcStride, p.Width, p.Rows)
	}
	mirrored := src
	if p.IsToShared {
		mirrored = dst
	}
	for i := group.Index(t); i < tileLength; i += group.Size(t) {
		tile[i] = mirrored[i]
	}
	if p.IsToShared {
		group.Sync(t)
		group.Wait(t, start(tile, src))
	} else {
		group.Wait(t, start(dst, tile))
	}
	for i := group.Index(t); i < tileLength; i += group.Size(t) {
		mirrored[i] = tile[i]
	}
}

// planCopy covers both directions for contiguous copies, strides of 2 to 5 on either side, and wider rows.
func (e *env) planCopy(number int) copyPlan {
	p := copyPlan{IsToShared: number%2 == 0, DstStride: 1, SrcStride: 1, Width: 1, Rows: 1 + e.random.IntN(18)}
	if number%8 >= 4 {
		p.To, p.From = e.random.IntN(5), e.random.IntN(5)
	}
	switch stride := 2 + number/2%4; number / 16 {
	case 0:
		p.Width, p.Rows = [...]int{80, 64, e.random.IntN(90), number % 2}[number/2%4], 0
	case 1:
		p.SrcStride = stride
		if number%16 >= 8 {
			p.DstStride, p.SrcStride = stride, 1
		}
	case 2:
		p.DstStride, p.SrcStride = stride, e.random.IntN(6)
	default:
		p.Width, p.Rows = [...]int{16, 4, 3, 8}[number/2%4], 1+e.random.IntN(3)
		p.DstStride, p.SrcStride = p.Width*(1+e.random.IntN(2)), 32-number%16/8*e.random.IntN(9)
	}
	return p
}

func (c copyCase) check(e *env, shapes []int) error {
	size, isBool := int(c.element.Size()), strings.HasSuffix(c.element.String(), "bool")
	for _, shape := range shapes {
		dst, src, plans := make([]byte, plannedGroups*tileLength*size), make([]byte, plannedGroups*tileLength*size), make([]copyPlan, plannedGroups)
		for i := range dst {
			if dst[i], src[i] = byte(e.random.Uint32()), byte(e.random.Uint32()); isBool {
				dst[i], src[i] = dst[i]&1, src[i]&1
			}
		}
		expectedDst, expectedSrc := slices.Clone(dst), slices.Clone(src)
		for number := range plans {
			p, at := e.planCopy(number), func(i int) int { return (number*tileLength + i) * size }
			for row := range max(p.Rows, 1) {
				copy(expectedDst[at(p.To+row*p.DstStride):], src[at(p.From+row*p.SrcStride):][:p.Width*size])
			}
			plans[number] = p
		}
		if err := c.run(e, copyShapes[shape], lanes.From(e.Queue, plans), dst, src); err != nil {
			return err
		}
		for i := range dst {
			if element := i / size; dst[i] != expectedDst[i] || src[i] != expectedSrc[i] {
				return fmt.Errorf("after %+v, byte %d of element %d: actual %#x in dst and %#x in src, expected %#x and %#x",
					plans[element/tileLength], i%size, element%tileLength, dst[i], src[i], expectedDst[i], expectedSrc[i])
			}
		}
	}
	return nil
}
