// Compiles a kernel at run time, checks its answer, and times it on three kinds of memory.
#include <array>
#include <cstdio>
#include <opsweep/opsweep.hpp>
#include <vector>

namespace {

constexpr const char* kSource = R"(
__constant__ int coefficients[TERMS];

__global__ void __launch_bounds__(256) evaluate(const int* x, int* y, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int sum = 0;
  for (int term = 0; term < TERMS; ++term) sum = sum * x[i] + coefficients[term];
  y[i] = sum;
})";

constexpr unsigned kCount = 1 << 22;
constexpr std::array kCoefficients{2, -3, 5};

bool measure(const opsweep::Entry& evaluate, opsweep::MemoryKind kind, const char* label) {
  std::vector<int> inputs(kCount);
  std::vector<int> expected(kCount);
  for (unsigned i = 0; i < kCount; ++i) {
    const int x = inputs[i] = static_cast<int>(i % 1000);
    expected[i] = 2 * x * x - 3 * x + 5;
  }
  opsweep::Buffer<int> x(kind, kCount);
  opsweep::Buffer<int> y(opsweep::MemoryKind::device, kCount);
  x.write(inputs);
  y.clear();

  const opsweep::Times times = opsweep::Timer().time(
      [&](const opsweep::Stream& stream) {
        evaluate.launch(stream, {.grid = kCount / 256, .block = 256}, x.launchable().data(),
                        y.launchable().data(), kCount);
      },
      // Unified pages go back to the host before each repetition.
      {.reset = [&](const opsweep::Stream& stream) { x.allocation().restore(stream); }});

  const bool is_right = y.read() == expected;
  if (is_right) {
    std::printf("%-8s %.4f ms\n", label, times.median_ms);
  } else {
    std::printf("%-8s wrong result\n", label);
  }
  return is_right;
}

}  // namespace

int main() {
  try {
    // Compiling needs no GPU.
    opsweep::CompileOptions options{.defines = {{"TERMS", "3"}}};
    std::printf(
        "%s\n",
        opsweep::compile_source(kSource, "polynomial.cu", options).entry("evaluate").signature.c_str());

    const opsweep::Device device = opsweep::Device::open();
    options.compute_capability = device.limits.compute_capability;
    const opsweep::LoadedModule module(opsweep::compile_source(kSource, "polynomial.cu", options), device);
    module.symbol("coefficients").write<int>(kCoefficients);

    const opsweep::Entry evaluate = module.entry("evaluate");
    const bool all_right = measure(evaluate, opsweep::MemoryKind::device, "device") &&
                           measure(evaluate, opsweep::MemoryKind::pinned, "pinned") &&
                           measure(evaluate, opsweep::MemoryKind::unified, "unified");
    return all_right ? 0 : 1;
  } catch (const opsweep::Unsupported& error) {
    std::fprintf(stderr, "cannot run here: %s\n", error.what());
    return 3;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
