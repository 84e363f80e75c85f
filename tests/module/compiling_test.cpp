#include <future>

#include "harness/module/compile_cache.hpp"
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
  fs::create_hard_link(cached().at(0), folder_ / "link");
  const ModuleImage second = read_module(file);
  EXPECT_EQ(fs::hard_link_count(cached().at(0)), 2) << "it was compiled and stored again";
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

TEST_F(Compiling, AFullCacheLosesWhatWasUsedLongestAgo) {
  const fs::path first = write("first.cu", "__global__ void k() {}");
  read_module(first);
  const fs::path used = cached().at(0);
  const fs::path large = write("cache/opsweep/modules/large", "");
  fs::resize_file(large, kMaxCacheBytes - fs::file_size(used));
  fs::last_write_time(used, fs::last_write_time(large) - std::chrono::hours(2));
  fs::last_write_time(large, fs::last_write_time(large) - std::chrono::hours(1));
  read_module(first);
  read("second.cu", "__global__ void k() {}");
  EXPECT_TRUE(fs::exists(used));
  EXPECT_FALSE(fs::exists(large));
  EXPECT_EQ(cached().size(), 2);
}

TEST_F(Compiling, OnlyVariablesThatCanBeWrittenAreSymbols) {
  const ModuleImage image = read("mine.cu", R"(#define SHARED_WITH_HOST __device__
SHARED_WITH_HOST int by_macro;
__device__
int on_the_next_line;
__device__ int f(int x) { return x; } constexpr int kBesideAQualifier = 3, kBeside = 0;
static __device__ int used;
__global__ void k() { used += kBesideAQualifier + kBeside; })");
  std::string names;
  for (const SymbolInfo& symbol : image.symbols) names += symbol.name + ' ';
  EXPECT_EQ(names, "by_macro on_the_next_line used ");
}

TEST_F(Compiling, AFileWithHostCodeIsCompiledWhateverItsPathAndDefinesHold) {
  write("it's \"$HOME\"; a,b/size.h", "#define SIZE sizeof TEXT\n");
  const fs::path file = write("it's \"$HOME\"; a,b/src/`main`.cu", R"(#include <cstdio>
#include <fstream>
#include "../size.h"
__constant__ char data[SIZE];
template <class T> __global__ void fill(T* out) { *out = data[0]; }
void elsewhere();
int main() { elsewhere(); fill<<<1, 1>>>(static_cast<int*>(nullptr)); })");
  const ModuleImage image = read_module(file, {.defines = {{"TEXT", "\"$PATH, `b`\""}}});
  EXPECT_EQ(image.entry("").name, "fill<int>");
  EXPECT_EQ(image.symbol("data").bytes, sizeof "$PATH, `b`");
  EXPECT_EQ(image.format, CodeFormat::cubin);
  EXPECT_REFUSAL(read("host.cu", "#include <cstdio>\n#include <new.h>\n"), "folder of new.h in `include");
}

TEST_F(Compiling, GeneratedSourceIsCompiledWhateverTheWorkingDirectoryIsCalled) {
  // This atomic is defined in NVRTC's own header.
  const std::string source = "__global__ void k(__int128* word) { atomicCAS(word, word[1], word[2]); }";
  const fs::path former = fs::current_path();
  fs::current_path(write("a \"quoted\" name/file", "").parent_path());
  EXPECT_NO_THROW(static_cast<void>(compile_source(source, folder_ / "k.cu", {.compute_capability = 90})));
  fs::current_path(former);
}

TEST_F(Compiling, TheFeaturesOfOneGpuNeedItsSuffix) {
  const fs::path file =
      write("mine.cu", R"(__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); })");
  EXPECT_REFUSAL(read_module(file), "does not compile for sm_90");
  EXPECT_EQ(read_module(file, {.target_suffix = "a"}).target_name(), "sm_90a");
}

TEST_F(Compiling, AStructsInitialiserIsReadFromPtxAndCubinAlike) {
  const ModuleImage image = read(
      "mine.cu",
      "struct S { char a[3]; int b, c; };\n__constant__ S none, s{\"hi\", 257};\n__global__ void k() {}");
  for (const ModuleImage& form : {image, read("mine.cubin", image.code)}) {
    EXPECT_EQ((form.symbol("s").initial_bytes + std::string(12, '\0')).substr(0, 12),
              std::string("hi\0\0\1\1\0\0\0\0\0\0", 12));
  }
}

TEST_F(Compiling, AnEntryIsFoundWithOrWithoutItsAbiTags) {
  const ModuleImage image =
      read("numba.ptx",
           ".version 8.0\n.target sm_80\n.entry _ZN8__main__4stepB2v1B3abcEPi(.param .u64 p) { ret; }\n");
  for (const char* name : {"step", "__main__::step", "step[abi:v1][abi:abc]", "step[abi:v1][abi:abc](int*)"})
    EXPECT_EQ(image.entry(name).name, "__main__::step");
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
