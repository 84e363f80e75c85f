#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <optional>

#include "harness/core/errors.hpp"
#include "harness/module/read_module.hpp"

namespace opsweep::testing {

inline constexpr const char* kSampleSource = R"(#include <cstdint>
#include <cstdio>
struct Pair { int key; double value; };
constexpr int kFolded = 4;
__device__ int unused_counter;
namespace ns {
__constant__ float weights[8];
__device__ std::uint64_t calls = 7;
template <class T>
__global__ void __launch_bounds__(256) fill(T* out, std::size_t count, float scale, Pair pair, bool add, short bias) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) ++calls;
  if (i < count) out[i] = weights[i % 8] * scale + pair.key + pair.value + (add ? bias : kFolded);
}
template __global__ void fill<int>(int*, std::size_t, float, Pair, bool, short);
template __global__ void fill<double>(double*, std::size_t, float, Pair, bool, short);
}
extern "C" __global__ void plain(const int* in, double x) { printf("%d %f", *in, x); }
__global__ void nothing() {}
)";

inline constexpr const char* kSamplePtx = R"(// .entry commented(
.version 7.8
.target sm_75, debug
.address_size 64
.file 1 "a // } .entry.cu", 1, 2
.extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 values);
.extern .shared .align 16 .b8 dynamic[];
.extern .global .u32 elsewhere;
.const .align 8 .f64 table[2][0x3] = {{1.0, 2.0, 3.0}, {4.0, 5.0, 6.0}};
.visible .global .v2.u16 first, second[010];
.global .u32 counted[] = {1, 2, 3};
.func helper() { { ret; } }
.visible .entry typed(.param.u64 .ptr.global.align 16 in, /* ) */ .param .f32 x, .param .align 8 .b8 pair[16])
.reqntid 32, 2
.pragma "nounroll";
{ ret; }
.entry bare .maxntid 16, 4, 2 { ret; }
.section .debug_str { .b8 0 }
)";

/// A folder for modules, with a cache of its own.
class ModuleFiles : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = ::testing::TempDir() + "/opsweep module-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
    if (const char* cache = std::getenv("XDG_CACHE_HOME")) former_cache_ = cache;
    setenv("XDG_CACHE_HOME", (folder_ / "cache").c_str(), 1);
  }

  void TearDown() override {
    former_cache_ ? setenv("XDG_CACHE_HOME", former_cache_->c_str(), 1) : unsetenv("XDG_CACHE_HOME");
    std::filesystem::remove_all(folder_);
  }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    const std::filesystem::path file = folder_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
  }

  ModuleImage read(const std::string& name, const std::string& bytes,
                   const CompileOptions& options = {}) const {
    return read_module(write(name, bytes), options);
  }

  std::filesystem::path folder_;

 private:
  std::optional<std::string> former_cache_;
};

/// The message of the InputError that `attempt` throws.
template <class Attempt>
std::string input_error_of(const Attempt& attempt) {
  try {
    attempt();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace opsweep::testing

#define EXPECT_REFUSAL(statement, text)                                                \
  EXPECT_THAT(opsweep::testing::input_error_of([&] { static_cast<void>(statement); }), \
              ::testing::HasSubstr(text))
