// buffer {Name:backend_test.saxpy.x Offset:8 ElemSize:4 Read:true Written:false MinAccessBytes:4}
// buffer {Name:backend_test.saxpy.y Offset:32 ElemSize:4 Read:true Written:true MinAccessBytes:4}
// fault 0 at kernels_test.go:23, slot 0: runtime error: index out of range [%d] with length %d
// fault 1 at kernels_test.go:23, slot 0: runtime error: index out of range [%d] with length %d

#define WARP 32
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

// A kernel may view the same memory as several types.
#define AT(space, type, address) (((space struct __attribute__((may_alias)) { type x; } *)(address))->x)

#define PRIVATE_TAG 0x4100000000000000ul
#define SHARED_TAG 0x4200000000000000ul
#define ARGUMENT_TAG 0x4300000000000000ul
#define HAS_TAG(pointer, tag) ((pointer) >> 56 == (tag) >> 56)

// OpenCL 1.2 has no fence for the whole device. NVIDIA's mem_fence orders only within a group.
#if defined(__NV_CL_C_VERSION)
#define FENCE __asm__ volatile("membar.gl;" ::: "memory")
#elif __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_order_acq_rel) && defined(__opencl_c_atomic_scope_device)
#define FENCE atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)
#else
#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#endif

// membar.gl is sequentially consistent, and OpenCL 1.2 has nothing stronger than mem_fence.
#if !defined(__NV_CL_C_VERSION) && (__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_order_seq_cst) && defined(__opencl_c_atomic_scope_device))
#define SEQ_CST_FENCE atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device)
#else
#define SEQ_CST_FENCE FENCE
#endif

// PoCL 7.1 may abort while it compiles a barrier that a branch follows directly.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); __asm__ volatile("")
#else
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

typedef struct { uint failed, cancelled; ulong stoppedSequence, sequence, check, extent, item[3], details[16]; } Status;

#define VOLATILE_STATUS ((volatile global Status *)status)
#define MUST_EXIT(s) (s->failed | s->cancelled)

// RECORD_EXIT follows a MUST_EXIT that is true. Concurrent work-items store the same value, so it needs no atomic,
// which would keep a CPU runtime from vectorizing the kernel.
#define RECORD_EXIT(s) if (!s->failed && !s->stoppedSequence) s->stoppedSequence = BLOCK.sequence
#define POLL(s) if (MUST_EXIT(s)) { RECORD_EXIT(s); return; }

// PoCL 7.1 treats a load from a uniform address as uniform, and may then abort on a loop that polls. The offset is always 0.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define LOOP_STATUS (VOLATILE_STATUS + ((ulong)get_local_id(0) >> 32))
#else
#define LOOP_STATUS VOLATILE_STATUS
#endif

#define REPORT(number, storeDetails) \
	if (atomic_xchg(&status->failed, 1) == 0) { \
		status->sequence = BLOCK.sequence, status->check = BLOCK.firstCheck + (number), status->extent = BLOCK.extent[0]; \
		status->item[0] = POS0, status->item[1] = POS1, status->item[2] = POS2; \
		storeDetails; \
	}

#define FAULT(number, a, b, c) REPORT(number, (status->details[0] = a, status->details[1] = b, status->details[2] = c))

static uint reverse_uint(uint x) {
	x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
	x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
	x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
	return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

static ulong reverse_ulong(ulong x) { return (ulong)reverse_uint(x) << 32 | reverse_uint(x >> 32); }

// These two need no cl_khr_fp16.
static float from_half(ushort bits) { return vload_half(0, (private const half *)&bits); }

static uint to_half(float x) {
	ushort bits;
	vstore_half_rte(x, 0, (private half *)&bits);
	return bits;
}

#if defined(cl_khr_subgroup_shuffle) && defined(cl_khr_subgroup_ballot)
static ulong ballot(bool p) { return as_ulong(sub_group_ballot(p).xy); }

static ulong match(ulong x) {
	ulong equal = 0;
	for (uint lane = 0; lane < WARP; lane++) equal |= (ulong)(sub_group_shuffle(x, lane) == x) << lane;
	return equal;
}
#endif

#define ARGUMENTS private
#define BLOCK block
typedef struct { ulong sequence, firstCheck, extent[3], firstGroup[3], words[7]; } Block;
kernel void k_backend_test_saxpy(Block block, global Status *restrict status, global uchar *restrict tables, global uchar *restrict buffer0, global uchar *restrict buffer1) {
	local uchar shared[1] __attribute__((aligned(16)));
	uchar own[1] __attribute__((aligned(16)));
	ARGUMENTS uchar *arguments = (ARGUMENTS uchar *)BLOCK.words;
	ulong check, detail0 = 0, detail1 = 0, detail2 = 0;
	const ulong word2 = BLOCK.words[2];
	const ulong word1 = BLOCK.words[1];
	const ulong word5 = BLOCK.words[5];
	const ulong word4 = BLOCK.words[4];
	const ulong word0 = BLOCK.words[0];
	const ulong extent0 = BLOCK.extent[0], GROUP0 = get_group_id(0) + BLOCK.firstGroup[0];
#define LOCAL0 (get_local_id(0))
#define POS0 (GROUP0 * get_local_size(0) + LOCAL0)
	const ulong extent1 = BLOCK.extent[1], GROUP1 = get_group_id(1) + BLOCK.firstGroup[1];
#define LOCAL1 (get_local_id(1))
#define POS1 (GROUP1 * get_local_size(1) + LOCAL1)
	const ulong extent2 = BLOCK.extent[2], GROUP2 = get_group_id(2) + BLOCK.firstGroup[2];
#define LOCAL2 (get_local_id(2))
#define POS2 (GROUP2 * get_local_size(2) + LOCAL2)
	POLL(status);
	if ((GROUP0 + 1) * get_local_size(0) > extent0 && POS0 >= extent0) return;
	uint v1;
	uint v3;
	bool v4;
	ulong v6;
	global uchar * v8;
	uint v11;
	bool v12;
	global uchar * v15;
	float v9;
	float v16;
	float v18;
	float v19;
 	v1 = POS0;
	v3 = (ulong)(ulong)(word2 >> 0);
	v4 = v1 < v3;
	if (!v4) { check = 0; detail0 = POS0; detail1 = (ulong)(ulong)(word2 >> 0); detail2 = 0; goto fail; }
	v6 = v1;
	v8 = (buffer0 + word1) + v6 * 4ul;
	v11 = (ulong)(ulong)(word5 >> 0);
	v12 = v1 < v11;
	if (!v12) { check = 1; detail0 = POS0; detail1 = (ulong)(ulong)(word5 >> 0); detail2 = 0; goto fail; }
	v15 = (buffer1 + word4) + v6 * 4ul;
	v9 = AT(global, float, v8);
	v16 = AT(global, float, v15);
	v18 = as_float((uint)(word0 >> 0)) * v9;
	v19 = v16 + v18;
	AT(global, float, v15) = (float)(v19);
	return;
fail:
	FAULT(check, detail0, detail1, detail2);
}
