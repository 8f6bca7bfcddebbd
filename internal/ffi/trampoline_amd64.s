//go:build linux || darwin || freebsd

#include "go_asm.h"
#include "textflag.h"

TEXT ·getContextTrampoline(SB), NOSPLIT, $0-8
	LEAQ callInContext<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

// Offsets from SP, for the System V ABI. The frame starts with the function's five stack arguments,
// and its size leaves the stack aligned for a call.
#define PREVIOUS 40
#define STATUS 48
#define CALL_POINTER 56
#define FRAME_SIZE 72

#define LOAD_CONTEXT MOVQ CALL_POINTER(SP), R10; MOVQ contextCall_context(R10), R10
#define ARGUMENT(index) (contextCall_arguments+8*index)(R10)
#define COPY_STACK_ARGUMENT(index) MOVQ ARGUMENT(index), AX; MOVQ AX, (8*(index-6))(SP)

TEXT callInContext<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP $FRAME_SIZE
	MOVQ  DI, CALL_POINTER(SP)

	LOAD_CONTEXT
	MOVQ  ThreadContext_Get(R10), R11
	LEAQ  PREVIOUS(SP), DI
	CALL  R11
	TESTL AX, AX
	JNE   done

	LOAD_CONTEXT
	MOVQ  ThreadContext_Handle(R10), DI
	CMPQ  DI, PREVIOUS(SP)
	JEQ   call
	MOVQ  ThreadContext_Set(R10), R11
	CALL  R11
	TESTL AX, AX
	JNE   done

	LOAD_CONTEXT
	CMPQ PREVIOUS(SP), $0
	JNE  call
	CMPB ThreadContext_IsDefault(R10), $0
	JEQ  call
	MOVQ ThreadContext_Handle(R10), AX
	MOVQ AX, PREVIOUS(SP)

call:
	MOVQ CALL_POINTER(SP), R10
	COPY_STACK_ARGUMENT(6)
	COPY_STACK_ARGUMENT(7)
	COPY_STACK_ARGUMENT(8)
	COPY_STACK_ARGUMENT(9)
	COPY_STACK_ARGUMENT(10)
	MOVQ ARGUMENT(0), DI
	MOVQ ARGUMENT(1), SI
	MOVQ ARGUMENT(2), DX
	MOVQ ARGUMENT(3), CX
	MOVQ ARGUMENT(4), R8
	MOVQ ARGUMENT(5), R9
	MOVQ contextCall_function(R10), R11
	CALL R11

	LOAD_CONTEXT
	MOVQ PREVIOUS(SP), DI
	CMPQ DI, ThreadContext_Handle(R10)
	JEQ  done
	MOVQ AX, STATUS(SP)
	MOVQ ThreadContext_Set(R10), R11
	CALL R11
	MOVQ STATUS(SP), AX

done:
	ADJSP $-FRAME_SIZE
	RET
