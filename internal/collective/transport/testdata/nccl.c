// A mock of NCCL. Wherever NCCL may load a plugin, it installs a fatal SIGSEGV handler, as UCX does.
#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void exit_on_signal(int number) { _exit(42); }

static int load_plugin(void) { return signal(SIGSEGV, exit_on_signal) == SIG_ERR; }

__attribute__((constructor)) static void load_dependencies(void) { load_plugin(); }

int ncclGetVersion(int *version) {
  *version = 21304;
  return 0;
}

int ncclGetUniqueId(void) { return load_plugin(); }

int ncclCommInitRank(void **comm) {
  *comm = comm;
  return load_plugin();
}

// The all-reduce of one rank, for float32 in the memory of the CUDA mock. It returns ncclInvalidUsage outside a CUDA context.
int ncclAllReduce(const float *src, float *dst, size_t count) {
  static int (*get_context)(void **);
  if (!get_context) get_context = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent");
  void *context;
  if (get_context(&context) || !context) return 5;
  memmove(dst, src, count * sizeof *dst);
  return 0;
}

#define NO_OP(name) long nccl##name(void) { return 0; }
NO_OP(GetErrorString) NO_OP(GetLastError) NO_OP(CommGetAsyncError) NO_OP(CommAbort) NO_OP(CommDestroy)
NO_OP(Reduce) NO_OP(Broadcast) NO_OP(AllGather) NO_OP(ReduceScatter)
NO_OP(Send) NO_OP(Recv) NO_OP(GroupStart) NO_OP(GroupEnd)
