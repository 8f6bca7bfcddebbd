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
