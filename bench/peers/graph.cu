// The work of internal/suite/bench/graph.go. The peer of each "graph/" benchmark is a graph captured from one stream.
// "graph-launches/" is the same work without a graph, and "graph-dependent-launch/" is a graph with programmatic dependent launch.
#include <cub/cub.cuh>

#include "timing.cuh"

constexpr int kernel_count = 200, run_count = 50, group_count = 64, group_size = 256, length = group_count * group_size;

template <bool is_dependent_launch> __global__ void increment(float* x) {
#if __CUDA_ARCH__ >= 900
  if constexpr (is_dependent_launch) {
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();
  }
#endif
  x[blockIdx.x * group_size + threadIdx.x] += 1;
}

void launch_dependent(float* x) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeProgrammaticStreamSerialization};
  attribute.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {dim3(group_count), dim3(group_size), 0, stream(), &attribute, 1};
  check(cudaLaunchKernelEx(&config, increment<true>, x));
}

struct Graph {
  cudaGraphExec_t executable;
  template <class Work> explicit Graph(Work work) {
    cudaGraph_t graph;
    check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal));
    work();
    check(cudaStreamEndCapture(stream(), &graph));
    check(cudaGraphInstantiate(&executable, graph));
    check(cudaGraphDestroy(graph));
  }
  Graph(const Graph&) = delete;
  ~Graph() { cudaGraphExecDestroy(executable); }
  void operator()() const { check(cudaGraphLaunch(executable, stream())); }
};

double get_seconds() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

// Returns the wall-clock time of a call of work, which the stream then completes. If includes_wait is false, that wait is not timed.
template <class Work> double time_runs(const Work& work, bool includes_wait = true) {
  check(cudaDeviceSynchronize());
  return median([&] {
    double total = 0;
    for (int i = 0; i < run_count; i++) {
      double start = get_seconds();
      work();
      double queued = get_seconds();
      check(cudaStreamSynchronize(stream()));
      total += (includes_wait ? get_seconds() : queued) - start;
    }
    check(cudaGetLastError());
    return total / run_count;
  });
}

void time_increments(const std::string& name, int buffer_count) {
  DeviceArray<float> buffers(std::vector<float>(buffer_count * length));
  auto get_buffer = [&](int i) { return buffers.data + i % buffer_count * length; };
  auto launch_all = [&] {
    for (int i = 0; i < kernel_count; i++) increment<false><<<group_count, group_size, 0, stream()>>>(get_buffer(i));
  };
  report("graph-launches/" + name, time_runs(launch_all) / kernel_count);
  Graph graph(launch_all);
  report("graph/" + name, time_runs(graph) / kernel_count);
  report("graph/replay-host/" + name, time_runs(graph, false));

  int major;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
  if (major >= 9) {
    Graph dependent([&] {
      for (int i = 0; i < kernel_count; i++) launch_dependent(get_buffer(i));
    });
    report("graph-dependent-launch/" + name, time_runs(dependent) / kernel_count);
    report("graph-dependent-launch/replay-host/" + name, time_runs(dependent, false));
  }
  if (buffer_count > 1) return;
  report("graph/capture", median([&] {
    double start = get_seconds();
    Graph captured(launch_all);
    captured();
    check(cudaStreamSynchronize(stream()));
    return get_seconds() - start;
  }));
}

struct IsOdd {
  __device__ bool operator()(uint32_t sum) const { return sum % 2; }
};

void time_pipeline() {
  const int n = 1 << 12;
  std::vector<uint32_t> keys(n);
  SplitMix random{0};
  for (uint32_t& key : keys) key = random.next();
  DeviceArray<uint32_t> src(keys), sums(n), odd(n), sorted(n), total(1);
  DeviceArray<int> count(1);
  size_t sizes[4];
  auto enqueue = [&](void* scratch) {
    check(cub::DeviceReduce::Sum(scratch, sizes[0], src.data, total.data, n, stream()));
    check(cub::DeviceScan::ExclusiveSum(scratch, sizes[1], src.data, sums.data, n, stream()));
    check(cub::DeviceSelect::If(scratch, sizes[2], sums.data, odd.data, count.data, n, IsOdd(), stream()));
    check(cub::DeviceRadixSort::SortKeys(scratch, sizes[3], sums.data, sorted.data, n, 0, 32, stream()));
  };
  enqueue(nullptr);
  DeviceArray<char> scratch(*std::max_element(sizes, sizes + 4));
  auto work = [&] { enqueue(scratch.data); };
  report("graph/pipeline/direct", time_runs(work));
  report("graph/pipeline/replayed", time_runs(Graph(work)));
}

int main() {
  time_increments("chain", 1);
  time_increments("independent", kernel_count);
  time_pipeline();
}
