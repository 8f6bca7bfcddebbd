// buffer {Name:backend_test.reverseSum.values Offset:0 ElemSize:4 Read:true Written:false MinAccessBytes:4}
// buffer {Name:backend_test.reverseSum.total Offset:24 ElemSize:4 Read:true Written:true MinAccessBytes:4}
// fault 0 at kernels_test.go:43, slot 0: runtime error: index out of range [%d] with length %d
// fault 1 at kernels_test.go:46, slot 0: runtime error: index out of range [%d] with length %d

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
typedef struct { ulong sequence, firstCheck, extent[3], firstGroup[3], words[6]; } Block;
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k_backend_test_reverseSum(Block block, global Status *restrict status, global uchar *restrict tables, global uchar *restrict buffer0, global uchar *buffer1) {
	local uchar shared[768] __attribute__((aligned(16)));
	uchar own[1] __attribute__((aligned(16)));
	ARGUMENTS uchar *arguments = (ARGUMENTS uchar *)BLOCK.words;
	ulong check, detail0 = 0, detail1 = 0, detail2 = 0;
	const ulong word1 = BLOCK.words[1];
	const ulong word0 = BLOCK.words[0];
	const ulong word4 = BLOCK.words[4];
	const ulong word3 = BLOCK.words[3];
	const ulong extent0 = BLOCK.extent[0], GROUP0 = get_group_id(0) + BLOCK.firstGroup[0];
#define LOCAL0 (get_local_id(0))
#define POS0 (GROUP0 * get_local_size(0) + LOCAL0)
	const ulong extent1 = BLOCK.extent[1], GROUP1 = get_group_id(1) + BLOCK.firstGroup[1];
#define LOCAL1 (get_local_id(1))
#define POS1 (GROUP1 * get_local_size(1) + LOCAL1)
	const ulong extent2 = BLOCK.extent[2], GROUP2 = get_group_id(2) + BLOCK.firstGroup[2];
#define LOCAL2 (get_local_id(2))
#define POS2 (GROUP2 * get_local_size(2) + LOCAL2)
	bool v14;
	uint v17;
	local uchar * v19;
	local uchar * v20;
	local uchar * v22;
	uint v48;
	ulong v29;
	uint v32;
	uint v33;
	ulong v34;
	uint v36;
	bool v37;
	global uchar * v43;
	local uchar * v44;
	uint v45;
	bool v50;
	uint v65;
	ulong v52;
	uint v54;
	ulong v55;
	local uchar * v56;
	uint v60;
	local uchar * v61;
	uint v85;
	uint v68;
	uint v69;
	ulong v70;
	uint v72;
	ulong v73;
	local uchar * v74;
	ulong v75;
	local uchar * v76;
	uint v77;
	uint v78;
	local uchar * v81;
	uint v104;
	uint v88;
	ulong v89;
	uint v90;
	uint v91;
	ulong v92;
	local uchar * v93;
	local uchar * v94;
	ulong v95;
	local uchar * v96;
	uint v97;
	uint v98;
	uint v123;
	uint v107;
	uint v108;
	uint v109;
	ulong v110;
	local uchar * v111;
	ulong v112;
	local uchar * v113;
	ulong v114;
	local uchar * v115;
	uint v116;
	uint v117;
	uint v142;
	uint v126;
	uint v127;
	uint v128;
	ulong v129;
	local uchar * v130;
	ulong v131;
	local uchar * v132;
	ulong v133;
	local uchar * v134;
	uint v135;
	uint v136;
	uint v145;
	uint v146;
	uint v147;
	ulong v148;
	local uchar * v149;
	ulong v150;
	local uchar * v151;
	uint v152;
	uint v153;
	bool v154;
	uint v157;
	bool v158;
	uint v165;
 	v14 = MUST_EXIT(status); if (v14) RECORD_EXIT(status);
	v17 = v14 ? 0x1u : 0x0u;
	v19 = shared + 0;
	v20 = shared + 256;
	v22 = shared + 512;
	if (!v14) goto else26;
	v48 = v17;
	goto end26;
else26:;
	v29 = LOCAL0;
	v32 = 0x6u < 32 ? (uint)GROUP0 << 0x6u : 0;
	v33 = (uint)LOCAL0 + v32;
	v34 = v33;
	v36 = (ulong)(ulong)(word1 >> 0);
	v37 = v33 < v36;
	if (!v37) goto else38;
	goto end38;
else38:;
	FAULT(0, v34, (ulong)(ulong)(word1 >> 0), 0);
	v48 = 0x1u;
	goto end26;
end38:;
	v43 = (buffer0 + word0) + v34 * 4ul;
	v44 = v22 + v29 * 4ul;
	v45 = AT(global, uint, v43);
	AT(local, uint, v44) = (uint)(v45);
	v48 = v17;
	goto end26;
end26:;
	BARRIER;
	v50 = v48 == 0x0u;
	if (!v50) goto else51;
	v52 = LOCAL0;
	v54 = 0x3fu - (uint)LOCAL0;
	v55 = v54;
	v56 = v22 + v55 * 4ul;
	v60 = AT(local, uint, v56);
	v61 = v19 + v52 * 4ul;
	AT(local, uint, v61) = (uint)(v60);
	v65 = v60;
	goto end51;
else51:;
	v65 = 0x0u;
	goto end51;
end51:;
	BARRIER;
	if (!v50) goto else67;
	v68 = (uint)LOCAL0 & 0x1fu;
	v69 = v68 ^ 0x1u;
	v70 = LOCAL0;
	v72 = (uint)LOCAL0 & 0xffffffe0u;
	v73 = v72;
	v74 = v19 + v73 * 4ul;
	v75 = v69;
	v76 = v74 + v75 * 4ul;
	v77 = AT(local, uint, v76);
	v78 = v65 + v77;
	v81 = v20 + v70 * 4ul;
	AT(local, uint, v81) = (uint)(v78);
	v85 = v78;
	goto end67;
else67:;
	v85 = 0x0u;
	goto end67;
end67:;
	BARRIER;
	if (!v50) goto else87;
	v88 = (uint)LOCAL0 & 0xffffffe0u;
	v89 = v88;
	v90 = (uint)LOCAL0 & 0x1fu;
	v91 = v90 ^ 0x2u;
	v92 = LOCAL0;
	v93 = v19 + v92 * 4ul;
	v94 = v20 + v89 * 4ul;
	v95 = v91;
	v96 = v94 + v95 * 4ul;
	v97 = AT(local, uint, v96);
	v98 = v85 + v97;
	AT(local, uint, v93) = (uint)(v98);
	v104 = v98;
	goto end87;
else87:;
	v104 = 0x0u;
	goto end87;
end87:;
	BARRIER;
	if (!v50) goto else106;
	v107 = (uint)LOCAL0 & 0x1fu;
	v108 = v107 ^ 0x4u;
	v109 = (uint)LOCAL0 & 0xffffffe0u;
	v110 = v109;
	v111 = v19 + v110 * 4ul;
	v112 = LOCAL0;
	v113 = v20 + v112 * 4ul;
	v114 = v108;
	v115 = v111 + v114 * 4ul;
	v116 = AT(local, uint, v115);
	v117 = v104 + v116;
	AT(local, uint, v113) = (uint)(v117);
	v123 = v117;
	goto end106;
else106:;
	v123 = 0x0u;
	goto end106;
end106:;
	BARRIER;
	if (!v50) goto else125;
	v126 = (uint)LOCAL0 & 0x1fu;
	v127 = v126 ^ 0x8u;
	v128 = (uint)LOCAL0 & 0xffffffe0u;
	v129 = v128;
	v130 = v20 + v129 * 4ul;
	v131 = LOCAL0;
	v132 = v19 + v131 * 4ul;
	v133 = v127;
	v134 = v130 + v133 * 4ul;
	v135 = AT(local, uint, v134);
	v136 = v123 + v135;
	AT(local, uint, v132) = (uint)(v136);
	v142 = v136;
	goto end125;
else125:;
	v142 = 0x0u;
	goto end125;
end125:;
	BARRIER;
	if (!v50) goto else144;
	v145 = (uint)LOCAL0 & 0x1fu;
	v146 = v145 ^ 0x10u;
	v147 = (uint)LOCAL0 & 0xffffffe0u;
	v148 = v147;
	v149 = v19 + v148 * 4ul;
	v150 = v146;
	v151 = v149 + v150 * 4ul;
	v152 = AT(local, uint, v151);
	v153 = v142 + v152;
	v154 = v145 == 0x0u;
	if (!v154) goto else155;
	v157 = (ulong)(ulong)(word4 >> 0);
	v158 = 0x0u < v157;
	if (!v158) goto else159;
	goto end159;
else159:;
	FAULT(1, 0x0ul, 0x0ul, 0);
	goto end144;
end159:;
	v165 = atomic_add((volatile global uint *)((buffer1 + word3)), (uint)v153);
	goto end155;
else155:;
	goto end155;
end155:;
	goto end144;
else144:;
	goto end144;
end144:;
	return;
}
