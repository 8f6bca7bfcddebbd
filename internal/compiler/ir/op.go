package ir

// Op is the operation of a Value. opTable has the properties of each op, and their numeric order has no meaning.
// A dump shows an op as its name, Aux in brackets, then the arguments:
//
//	v9 = offset.ptr [4] v2, v7 ; main.go:18
type Op uint8

// The ops.
const (
	OpInvalid Op = iota

	// Leaves have no arguments, belong to no block and are in scope everywhere.

	OpConst      // the bits in Aux
	OpArguments  // the address of the argument block
	OpParam      // the Mem at offset Aux of the argument block
	OpTable      // the address of Kernel.Tables[Aux]
	OpGlobalSize // the number of work-items along axis Aux
	OpGlobalID   // the work-item's global index along axis Aux; only without groups
	OpGroupID    // the group's index along axis Aux
	OpLocalID    // the work-item's index in its group along axis Aux

	// OpResult is one of the Results or Params of its Target, and belongs to no block.
	OpResult

	// Integer arithmetic wraps. The suffixes S and U mean signed and unsigned operands.

	OpAdd
	OpSub
	OpMul
	OpMulHighS // the upper half of the double-width product
	OpMulHighU
	OpDivS // undefined for a divisor of 0, and for the minimum integer divided by -1
	OpDivU
	OpRemS // has the sign of the dividend; undefined where OpDivS is
	OpRemU
	OpMinS
	OpMinU
	OpMaxS
	OpMaxU
	OpAnd // also on Bool, as are OpOr and OpXor
	OpOr
	OpXor
	OpShl // the count is an unsigned I32; from the operand's width on, all bits are shifted out
	OpShrS
	OpShrU
	OpOnesCount
	OpLeadingZeros
	OpReverse
	OpSignExtend // sign-extends the low Aux bits of an I32

	// Float arithmetic rounds each result to nearest even, and keeps subnormals.

	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFMA
	OpFMin // Go's min: NaN propagates, and -0 is less than +0
	OpFMax
	OpFNeg // changes only the sign bit, as does OpFAbs
	OpFAbs
	OpSqrt
	OpFloor
	OpCeil
	OpTrunc
	OpRoundEven

	// Approximate ops return an F32 within the bound that package approx documents. Their bits depend on the device, so they
	// are never folded. All but OpApproxTanh flush subnormal operands and results to zero.

	OpApproxExp2
	OpApproxLog2
	OpApproxRsqrt
	OpApproxReciprocal
	OpApproxTanh
	OpApproxSin
	OpApproxCos

	// Comparisons return a Bool. A float comparison is false if an operand is NaN.

	OpEq // on integers and pointers
	OpLessS
	OpLessU
	OpFEq
	OpFLess
	OpFLessEq
	OpNot
	OpSelect // Args[0] ? Args[1] : Args[2]

	// Conversions.

	OpNarrow // I64 to I32
	OpExtendS
	OpExtendU
	OpFloatToS // truncates and saturates; NaN converts to 0
	OpFloatToU
	OpSToFloat
	OpUToFloat
	OpFloatToFloat
	OpToHalf   // rounds an F32 to a 16-bit float with Aux exponent bits (5 or 8), held in an I32
	OpFromHalf // converts a 16-bit float with 5 exponent bits to an F32
	OpHalfFMA  // a*b + c on 16-bit floats with Aux exponent bits, rounded once
	OpBitcast  // between an integer and a float of one size
	OpAddress  // a pointer as an I64

	// OpOffset is the pointer Args[0] + Args[1]*Aux.
	OpOffset
	// OpAssumeRange returns its argument, which is known to be in [0, Aux].
	OpAssumeRange
	// OpAssumeAligned returns its argument, a pointer that is a multiple of Aux wherever it is dereferenced.
	// It also marks memory that is reinterpreted as words.
	OpAssumeAligned

	// OpAllocPrivate is the address of Aux new, uninitialized bytes of private memory, aligned to 16.
	// In a loop, their lifetime is one iteration.
	OpAllocPrivate
	// OpAllocShared is the address of Args[0]*Aux new, uninitialized bytes of shared memory, aligned to 16.
	// If Args[0] is 0, it is the start of the dynamic shared memory.
	OpAllocShared
	// OpMayBeShared is false only if Args[0] never points into shared memory. A pass replaces it with a constant.
	OpMayBeShared
	OpLoad        // the Mem at Args[0]
	OpStore       // stores Args[1] as a Mem at Args[0]
	OpLoadVector  // consecutive Mems as Results; Args[0] is aligned to their total size
	OpStoreVector // stores Args[1:] as consecutive Mems; Args[0] is aligned to their total size

	// Atomics operate on the word at Args[0], and return its old value. Value.Order returns their memory orders.

	OpAtomicAdd // also on floats
	OpAtomicMinS
	OpAtomicMinU
	OpAtomicMaxS
	OpAtomicMaxU
	OpAtomicAnd
	OpAtomicOr
	OpAtomicXor
	OpAtomicFMin
	OpAtomicFMax
	OpAtomicHalfAdd // on a 16-bit float with Aux exponent bits
	OpAtomicLoadRelaxed
	OpAtomicSwap
	OpAtomicCompareSwap // stores Args[2] if the word is Args[1]
	OpAtomicLoad
	OpAtomicStore // has no result

	// An asynchronous copy happens at any time between its OpAsyncCopy and the OpAsyncWait for its batch.

	OpAsyncCopy   // adds a copy of Aux bytes (at most 16) from Args[1] to Args[0] to the open batch; both are aligned to Aux
	OpAsyncCommit // closes the open batch, and returns its sequence number, from 1
	OpAsyncWait   // waits for the batch with the sequence number Args[0], if there is one

	// OpBarrier waits for the rest of the group, and orders memory within it. Aux is 1 if every work-item reaches it.
	OpBarrier
	// OpBarrierCount is a barrier that returns the number of work-items that reached it.
	OpBarrierCount
	// OpAssertUniform makes the interpreter check that its I64 arguments, which Fault names, are uniform in the group.
	// The other back ends ignore it.
	OpAssertUniform

	// Warp operations synchronize the lanes of the I64 mask Args[0], which must all exist.

	OpWarpSync   // orders memory among the lanes
	OpShuffle    // the I32 Args[1] of lane Args[2]; unspecified if that lane is not in the mask
	OpBallot     // the mask of the lanes whose Args[1] is true
	OpMatch      // the mask of the lanes whose integer Args[1] equals this lane's
	OpWarpReduce // all lanes' I32 Args[1], combined by the commutative Op in Aux

	// OpCheck terminates the work-item with Fault unless Args[0] is true. The other arguments, I64s, are formatted in the message.
	OpCheck
	// OpPoll terminates the work-item if its launch has failed or is canceled, and yields to other groups.
	OpPoll
	// OpFault and OpFailed replace OpCheck and OpPoll on lockstep targets, where no work-item may terminate early.
	// OpFault reports Fault with its arguments. OpFailed returns whether the launch has failed.
	OpFault
	OpFailed
	// OpStaticAssert rejects the kernel with Fault's text unless Args[0] folds to true.
	OpStaticAssert

	// Regions contain Blocks, and receive their Results from OpBreak. A region that no OpBreak targets is a terminator.

	OpIf    // runs Blocks[0] if Args[0] is true, else Blocks[1]
	OpBlock // runs Blocks[0]
	OpLoop  // runs Blocks[0] with Params set to Args

	// Terminators end a block.

	OpBreak    // leaves the enclosing region Target, with Args as its Results
	OpContinue // restarts the enclosing loop Target, with Args as its Params
	OpExit     // terminates the work-item

	opCount
)

// AssumeNormalRange is the Aux of an OpFDiv of 1, or of an OpSqrt, whose F32 operand is in the range that package intrinsics
// documents. Outside that range the result is unspecified, and Eval returns NaN.
const AssumeNormalRange = 1

// The Aux of an atomic can replace the memory order of its op. Each atomic of package sync/atomic has one of these.
const (
	// SequentiallyConsistent atomics acquire if they read and release if they write, and all have one total order.
	SequentiallyConsistent = 1
	// Unordered atomics are relaxed.
	Unordered = 2
)

// SpinHint is the Aux of an OpPoll at the start of a loop that may wait for another work-item. After some iterations, it yields to them.
const SpinHint = 1

// The Aux of an OpLoop is a set of these flags.
const (
	// SlowPath marks a loop that keeps its checks, and runs only if the guard of its unchecked version fails. It has no other flag.
	SlowPath = 1 << iota
	// BoundedByLength marks a loop whose guard has shown that it has no more iterations than a buffer has elements.
	BoundedByLength
	// Unrolled marks a loop that runs several iterations of a counted loop at once, while that many remain.
	Unrolled
	// Remainder marks the loop that runs the few iterations after an Unrolled one.
	Remainder
)
