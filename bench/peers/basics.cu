// Launches, saxpy and transfers in CUDA C++, with no bounds checks.
#include "timing.cuh"

__global__ void saxpy(float a, const float* x, size_t x_length, float* y, size_t y_length) {
  size_t i = blockIdx.x * 256ull + threadIdx.x;
  if (i < y_length) y[i] += a * x[i];
}

int main() {
  const size_t large = 1 << 28, transfer = 256 << 20;
  DeviceArray<float> x(large), y(large);
  auto run = [&](size_t n) { saxpy<<<(n + 255) / 256, 256, 0, stream()>>>(2, x.data, n, y.data, n); };
  auto copy = [](void* to, const void* from, size_t size) { check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream())); };

  on_host("launch/queued", 5000, [&] { run(32); });
  on_host("launch/waited", 5000, [&] {
    run(32);
    check(cudaStreamSynchronize(stream()));
  });
  on_device("memory/copy", [&] { copy(y.data, x.data, 4 * large); });
  on_device("saxpy/1Mi", [&] { run(1 << 20); });
  on_device("saxpy/256Mi", [&] { run(large); });

  void* pinned;
  check(cudaMallocHost(&pinned, transfer));
  std::vector<char> pageable(transfer, 1);
  on_device("transfer/pinned-up", [&] { copy(x.data, pinned, transfer); });
  on_device("transfer/pinned-down", [&] { copy(pinned, x.data, transfer); });
  on_host("transfer/pageable-up", 1, [&] { copy(x.data, pageable.data(), transfer); });
  on_host("transfer/pageable-down", 1, [&] { copy(pageable.data(), x.data, transfer); });
}
