// buffer {Name:backend_test.checksum.values Offset:0 ElemSize:4 Read:true Written:true MinAccessBytes:4}
// fault 0 at kernels_test.go:32, slot 0: runtime error: index out of range [%d] with length %d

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
typedef struct { ulong sequence, firstCheck, extent[3], firstGroup[3], words[3]; } Block;
kernel void k_backend_test_checksum(Block block, global Status *restrict status, global uchar *restrict tables, global uchar *restrict buffer0) {
	local uchar shared[1] __attribute__((aligned(16)));
	uchar own[1] __attribute__((aligned(16)));
	ARGUMENTS uchar *arguments = (ARGUMENTS uchar *)BLOCK.words;
	ulong check, detail0 = 0, detail1 = 0, detail2 = 0;
	const ulong word1 = BLOCK.words[1];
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
	uint v9;
	uint v72;
	uint v13;
	uint nextv13;
	uint v14;
	uint nextv14;
	uint v15;
	uint nextv15;
	bool v16;
	uint v21;
	ulong v22;
	global uchar * v24;
	uint v26;
	uint v27;
	uint v28;
	uint v29;
	bool v30;
	uint v34;
	ulong v35;
	global uchar * v36;
	uint v37;
	uint v38;
	uint v39;
	uint v40;
	bool v41;
	uint v45;
	ulong v46;
	global uchar * v47;
	uint v48;
	uint v49;
	uint v50;
	uint v51;
	bool v52;
	uint v56;
	ulong v57;
	global uchar * v58;
	uint v59;
	uint v60;
	uint v61;
	uint v62;
	uint v64;
	bool v65;
	uint v70;
 	v1 = POS0;
	v3 = (ulong)(ulong)(word1 >> 0);
	v4 = v1 < v3;
	if (!v4) { check = 0; detail0 = POS0; detail1 = (ulong)(ulong)(word1 >> 0); detail2 = 0; goto fail; }
	v6 = v1;
	v8 = (buffer0 + word0) + v6 * 4ul;
	v9 = AT(global, uint, v8);
	nextv13 = 0x0u;
	nextv14 = v9;
	nextv15 = 0x20000u;
loop12:;
	v13 = nextv13;
	v14 = nextv14;
	v15 = nextv15;
	v16 = (int)0x0u < (int)v14;
	if (!v16) goto else17;
	goto end17;
else17:;
	v72 = v13;
	goto end12;
end17:;
	v21 = v14 & 0x3u;
	v22 = v21;
	v24 = (tables + 0) + v22 * 4ul;
	v26 = mul_hi(v14, 0xcccccccdu);
	v27 = 0x3u < 32 ? v26 >> 0x3u : 0;
	v28 = AT(global, uint, v24);
	v29 = v13 + v28;
	v30 = (int)0x0u < (int)v27;
	if (!v30) goto else31;
	goto end31;
else31:;
	v72 = v29;
	goto end12;
end31:;
	v34 = v27 & 0x3u;
	v35 = v34;
	v36 = (tables + 0) + v35 * 4ul;
	v37 = mul_hi(v27, 0xcccccccdu);
	v38 = 0x3u < 32 ? v37 >> 0x3u : 0;
	v39 = AT(global, uint, v36);
	v40 = v29 + v39;
	v41 = (int)0x0u < (int)v38;
	if (!v41) goto else42;
	goto end42;
else42:;
	v72 = v40;
	goto end12;
end42:;
	v45 = v38 & 0x3u;
	v46 = v45;
	v47 = (tables + 0) + v46 * 4ul;
	v48 = mul_hi(v38, 0xcccccccdu);
	v49 = 0x3u < 32 ? v48 >> 0x3u : 0;
	v50 = AT(global, uint, v47);
	v51 = v40 + v50;
	v52 = (int)0x0u < (int)v49;
	if (!v52) goto else53;
	goto end53;
else53:;
	v72 = v51;
	goto end12;
end53:;
	v56 = v49 & 0x3u;
	v57 = v56;
	v58 = (tables + 0) + v57 * 4ul;
	v59 = mul_hi(v49, 0xcccccccdu);
	v60 = 0x3u < 32 ? v59 >> 0x3u : 0;
	v61 = AT(global, uint, v58);
	v62 = v51 + v61;
	v64 = v15 + 0xffffff98u;
	v65 = (int)v64 < (int)0x0u;
	if (!v65) goto else66;
	POLL(LOOP_STATUS);
	v70 = 0x20000u;
	goto end66;
else66:;
	v70 = v64;
	goto end66;
end66:;
	nextv13 = v62;
	nextv14 = v60;
	nextv15 = v70;
	goto loop12;
end12:;
	AT(global, uint, v8) = (uint)(v72);
	return;
fail:
	FAULT(check, detail0, detail1, detail2);
}
