#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

using ::testing::HasSubstr;

const std::string kSource = R"(#ifndef FLAW
#define FLAW none
#endif
enum { none, writes_nothing, drops_last_row, changes_input, writes_past_output, right_once };
__device__ int runs;
__device__ int step = 1;

__global__ void plain(const int* in, int* out, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] + step;
}
__global__ void tuned(int* in, int* out, unsigned n) {
  if (blockIdx.x != 0 || threadIdx.x != 0 || FLAW == writes_nothing || (FLAW == right_once && runs++ > 0)) return;
  for (unsigned i = 0; i < n - (FLAW == drops_last_row); ++i) out[i] = in[i] + step;
  if (FLAW == changes_input) in[n - 1] ^= 1;
  if (FLAW == writes_past_output) out[n] = 0;
}
__global__ void count(unsigned long long* threads) {
  extern __shared__ int spare[];
  spare[20000] = 0;
  atomicAdd(threads, 1);
}
struct Halves { const float* low; char sign; const float* high; float* out; };
__global__ void subtract(Halves halves, const int* unused) {
  if (unused == nullptr) halves.out[threadIdx.x] = halves.sign * (halves.high[threadIdx.x] - halves.low[threadIdx.x]);
})";

class AnyKernel : public ::testing::Test {
 protected:
  void SetUp() override {
    OPSWEEP_NEEDS_GPU();
    write_user_file("any.cu", kSource);
  }

  static std::string kernel(const std::string& keys) { return "operator: kernel, module: any.cu, " + keys; }
  static std::string add(const std::string& keys, int items = 1001) {
    return kernel(fmt::format(
        "args: [{{name: in, type: i32, length: n, fill: sequence}}, {{name: out, type: i32, length: n}}, "
        "{{name: n, type: u32, value: {}}}], {}",
        items, keys));
  }
};

TEST_F(AnyKernel, RunsEveryShippedExample) {
  for (const char* name : {"kernel/polynomial.yaml", "kernel/fill_half.yaml", "templates/kernel.yaml"}) {
    std::vector<std::string> overrides{"repetitions=2"};
    if (text_of(example(name)).find("name: n,") != std::string::npos) overrides.emplace_back("args.n=100003");
    EXPECT_TRUE(all_verify(read_experiment(example(name), operator_descriptions(), overrides)));
  }
}

TEST_F(AnyKernel, GivesAWrongKernelNoTimeAndSparesTheNextCase) {
  std::vector<i32> right(1001);
  std::iota(right.begin(), right.end(), 1);
  write_npy("right.npy", "<i4", "(1001,)", right);
  for (const std::string expected : {"right.npy", "{entry: plain}"}) {
    for (const auto& [flaw, message] :
         {std::pair{"writes_nothing",
                    "before timing, out[0] is unwritten, but 1 is expected; wrong items: 1001 of"},
          {"drops_last_row",
           "before timing, out[1000] is unwritten, but 1001 is expected; wrong items: 1 of"},
          {"changes_input", "before timing, it has changed the input `in`"},
          {"writes_past_output", "before timing, it has written byte 1 past the end of out"},
          {"right_once", "after timing, out[0] is unwritten"}}) {
      const Outcome outcome = run_benchmark(
          add(fmt::format("entry: tuned, expect: {{out: {}}}, defines.FLAW: {}", expected, flaw)));
      EXPECT_EQ(outcome.status, Status::wrong_result) << flaw;
      EXPECT_THAT(outcome.message, HasSubstr(message));
      EXPECT_TRUE(outcome.phases.empty());
      EXPECT_TRUE(all_verify(read_benchmark(add("entry: tuned, expect: {out: right.npy}"))));
    }
  }
}

TEST_F(AnyKernel, IsUnverifiedWithoutAnotherToCompareWith) {
  EXPECT_EQ(run_benchmark(add("entry: plain")).details["unverified"], "it has no expect");
  EXPECT_EQ(run_benchmark(add("entry: plain, expect: {out: {entry: plain}}")).details["unverified"],
            "it is its own reference");
  EXPECT_EQ(run_benchmark(add("entry: tuned, defines.FLAW: changes_input")).status, Status::wrong_result);
}

TEST_F(AnyKernel, DoesNotTrustAReferenceThatIsWrongItself) {
  EXPECT_THAT(run_benchmark(add("entry: plain, grid: 1, expect: {out: {entry: plain}}")).message,
              HasSubstr("stays unwritten"));
  EXPECT_THAT(
      run_benchmark(add("entry: plain, defines.FLAW: changes_input, expect: {out: {entry: tuned}}")).message,
      HasSubstr("in the kernel that `expect` names, it has changed the input"));
}

TEST_F(AnyKernel, TakesEveryPlacement) {
  for (const Placement& placement : placements::all) {
    const std::string_view out = placement.chunked() ? "device" : placement.name;
    for (const int items : {0, 5003}) {
      EXPECT_TRUE(
          all_verify(read_benchmark(add(fmt::format("entry: plain, chunk_bytes: 4096, placement: {{in: {}, "
                                                    "out: {}}}, expect: {{out: {{entry: tuned}}}}",
                                                    placement.name, out),
                                        items))));
    }
  }
}

TEST_F(AnyKernel, SweepsADeviceSymbolBesideWhatItShouldGive) {
  EXPECT_TRUE(
      all_verify(read_benchmark(add("entry: plain, constants.step: {type: i32, value: [-5, 7]}, "
                                    "expect: [{out: {values: [-5, -4]}}, {out: {values: [7, 8]}}], "
                                    "together: [constants.step, expect]",
                                    2))));
}

TEST_F(AnyKernel, RefillsAnOutputBeforeEachRunInThreeDimensions) {
  const Outcome outcome =
      run_benchmark(kernel("entry: count, args: [{name: Threads, type: u64, length: 1, fill: 1000}], grid: "
                           "2, grid_y: 3, grid_z: 5, "
                           "block: 7, block_y: 4, block_z: 2, shared_bytes: 90k, expect: {Threads: 2680}"));
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(outcome.answers.at("Threads"), "2680");
}

TEST_F(AnyKernel, IsUnsupportedWithMoreSharedMemoryThanTheGpuHas) {
  EXPECT_EQ(run_benchmark(add("entry: plain, shared_bytes: 1MiB")).status, Status::unsupported);
}

TEST_F(AnyKernel, TakesAStructWithTwoPointersIntoOneBuffer) {
  EXPECT_TRUE(
      all_verify(read_benchmark(kernel("entry: subtract, block: 2, grid: 1, expect: {out: {values: [-2.0001, "
                                       "-4], tolerance: 1e-4}}, args: [{struct: ["
                                       "{name: both, type: f32, fill: {values: [1, 2, 3, 6]}}, {type: i8, "
                                       "value: -1}, {buffer: both, offset: 2}, "
                                       "{name: out, type: f32, length: 2}]}, nullptr]"))));
}

}  // namespace
}  // namespace opsweep::testing
