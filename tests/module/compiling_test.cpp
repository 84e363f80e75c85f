#include <future>

#include "tests/module/module_files.hpp"

namespace opsweep::testing {
namespace {

namespace fs = std::filesystem;

/// The size of `data` shows what the compiler saw.
constexpr const char* kSized =
    "__constant__ char data[SIZE];\n__global__ void k(char* out) { *out = data[0]; }\n";

class Compiling : public ModuleFiles {
 protected:
  [[nodiscard]] std::vector<fs::path> cached() const {
    return {fs::directory_iterator(folder_ / "cache/opsweep/modules"), {}};
  }
  static std::uint64_t size_in(const fs::path& file, const CompileOptions& options = {}) {
    return read_module(file, options).symbol("data").bytes;
  }
};

TEST_F(Compiling, AnErrorNamesItsFileAndLine) {
  EXPECT_REFUSAL(read("mine.cu", "__global__ void k() {\n\n  oops = 1;\n}\n"),
                 "mine.cu(3): error: identifier \"oops\"");
  write("part.cuh", "\nint broken(;\n");
  EXPECT_REFUSAL(read("mine.cu", "#include \"part.cuh\"\n"), "part.cuh(2): error");
  EXPECT_REFUSAL(
      read("mine.cu", "__global__ void k(int* i) { __shared__ int s[20000]; s[*i] = 1; *i = s[i[1]]; }"),
      "too much shared data");
  EXPECT_REFUSAL(read("mine.cu", kSized, {.defines = {{"A B", "1"}}}), "cannot define 'A B'");
}

TEST_F(Compiling, CubAndTheUsualHeadersCanBeIncluded) {
  const ModuleImage image = read("mine.cu", R"(
#include <assert.h>
#include <cuda_runtime.h>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <limits>
#include <type_traits>
#include <utility>
float root(float x) { return std::sqrt(x); }
__global__ void sum(std::uint64_t* total, uint32_t count) {
  using Reduce = cub::BlockReduce<std::conditional_t<true, std::uint64_t, int>, 128>;
  __shared__ Reduce::TempStorage storage;
  assert(count < UINT32_MAX && count != INT_MAX);
  *total = Reduce(storage).Sum(std::numeric_limits<int>::max() + root(count));
})");
  EXPECT_EQ(image.entry("").name, "sum");
  EXPECT_THAT(image.symbols, ::testing::IsEmpty());
}

TEST_F(Compiling, ASecondReadComesFromTheCacheWithItsWarnings) {
  const fs::path file = write("mine.cu", "__global__ void k() { int idle; }");
  const ModuleImage first = read_module(file);
  const auto long_ago = fs::last_write_time(file) - std::chrono::hours(1);
  fs::last_write_time(cached().at(0), long_ago);
  const ModuleImage second = read_module(file);
  EXPECT_EQ(fs::last_write_time(cached().at(0)), long_ago);
  EXPECT_EQ(second.code, first.code);
  EXPECT_THAT(second.compiler_log, ::testing::HasSubstr("idle"));
}

TEST_F(Compiling, DefinesAndTargetsChangeTheCodeButNotTheHash) {
  const fs::path file = write("mine.cu", kSized);
  EXPECT_EQ(size_in(file, {.defines = {{"SIZE", "3"}}}), 3);
  EXPECT_EQ(size_in(file, {.defines = {{"SIZE", "(2 + sizeof \"a b\")"}}}), 6);
  const ModuleImage older = read_module(file, {.defines = {{"SIZE", "3"}}, .compute_capability = 80});
  EXPECT_EQ(older.target, 80);
  EXPECT_EQ(older.content_hash, hash_of_module(file));
}

TEST_F(Compiling, AGpuNewerThanTheToolkitGetsPtx) {
  EXPECT_EQ(read("mine.cu", "__global__ void k() {}", {.compute_capability = 990}).format, CodeFormat::ptx);
}

TEST_F(Compiling, AnEditToAnyIncludedHeaderIsNoticed) {
  const fs::path file = write("mine.cu", std::string("#  include <parts/outer.cuh>\n") + kSized);
  write("parts/outer.cuh", "#pragma once\n#include \"outer.cuh\"\n#include \"inner.cuh\"\n");
  write("parts/inner.cuh", "#define SIZE 1\n");
  EXPECT_EQ(size_in(file), 1);
  const std::string hash = hash_of_module(file);
  write("parts/inner.cuh", "#define SIZE 2\n");
  EXPECT_EQ(size_in(file), 2);
  EXPECT_NE(hash_of_module(file), hash);
  const fs::path& folder = folder_;
  EXPECT_THAT(files_of_module(file), ::testing::ElementsAre(folder / "mine.cu", folder / "parts/outer.cuh",
                                                            folder / "parts/inner.cuh"));
}

TEST_F(Compiling, SoIsOneInAnIncludeFolderOrNamedByAMacro) {
  const fs::path plain = write("plain.cu", std::string("#include <size.h>\n") + kSized);
  const fs::path indirect = write("indirect.cu", std::string("#include HEADER\n") + kSized);
  const CompileOptions options{.defines = {{"HEADER", "<size.h>"}}, .include_folders = {folder_ / "far"}};
  for (const int size : {1, 2}) {
    write("far/size.h", "#define SIZE " + std::to_string(size));
    EXPECT_EQ(size_in(plain, options), size);
    EXPECT_EQ(size_in(indirect, options), size);
  }
}

TEST_F(Compiling, ADamagedOrUnwritableCacheOnlyCostsTime) {
  const fs::path file = write("mine.cu", "__global__ void k() {}");
  const std::string code = read_module(file).code;
  fs::resize_file(cached().at(0), fs::file_size(cached().at(0)) - 1);
  EXPECT_EQ(read_module(file).code, code);
  setenv("XDG_CACHE_HOME", file.c_str(), 1);
  EXPECT_EQ(read_module(file).code, code);
}

TEST_F(Compiling, ManyAtOnceLeaveOneWholeFile) {
  const fs::path file = write("mine.cu", kSized);
  std::vector<std::future<std::uint64_t>> sizes(6);
  for (auto& size : sizes)
    size = std::async(std::launch::async, [&] { return size_in(file, {.defines = {{"SIZE", "5"}}}); });
  for (auto& size : sizes) EXPECT_EQ(size.get(), 5);
  EXPECT_EQ(cached().size(), 1);
}

}  // namespace
}  // namespace opsweep::testing
