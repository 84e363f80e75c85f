#include "harness/cuda/loaded_module.hpp"

#include "harness/memory/buffer.hpp"
#include "tests/module/module_files.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

using ::testing::ElementsAre;

struct Pair {
  int key;
  double value;
};

class Loading : public ModuleFiles {
 protected:
  void SetUp() override {
    ModuleFiles::SetUp();
    OPSWEEP_NEEDS_GPU();
    device_ = Device::open();
  }

  [[nodiscard]] ModuleImage compiled(const std::string& source) const {
    return read("mine.cu", source, {.compute_capability = device_.limits.compute_capability});
  }

  Device device_;
};

TEST_F(Loading, ArgumentsAndSymbolsReachTheKernel) {
  const ModuleImage source = compiled(kSampleSource);
  for (const ModuleImage& image : {source, read("mine.cubin", source.code)}) {
    const LoadedModule module(image, device_);
    module.symbol("weights").write<float>(std::array{1.0F, 2.0F, 3.0F}, 1);
    Buffer<int> out(MemoryKind::device, 6);
    out.clear();
    const Stream stream;
    module.entry("fill<int>")
        .launch(stream, {.grid = 2, .block = 3}, out.launchable().data().offset(1), 5UL, 10.0F,
                Pair{100, 2000}, true, short{-1});
    stream.synchronize();
    EXPECT_THAT(out.read(), ElementsAre(0, 2099, 2109, 2119, 2129, 2099));
    EXPECT_THAT(module.symbol("calls").read<u64>(), ElementsAre(8));
    EXPECT_REFUSAL(module.symbol("calls").write<u64>(std::array{1UL, 2UL}), "has 8 bytes");
  }
}

TEST_F(Loading, PtxRunsAndItsEntryOutlivesTheModule) {
  const Entry store = LoadedModule(read("mine.ptx", R"(.version 7.8
.target sm_70
.address_size 64
.entry store(.param .u64 out, .param .u32 value) {
  .reg .u64 address;
  .reg .u32 word;
  ld.param.u64 address, [out];
  ld.param.u32 word, [value];
  st.u32 [address], word;
})"),
                                   device_)
                          .entry("store");
  Buffer<int> out(MemoryKind::pinned, 1);
  const Stream stream;
  store.launch(stream, {}, out.launchable().data(), 42);
  stream.synchronize();
  EXPECT_THAT(out.read(), ElementsAre(42));
  EXPECT_REFUSAL(store.launch(stream, {}, out.launchable().data()), "too few arguments");
}

TEST_F(Loading, AllDimensionsAndAllSharedMemoryCanBeUsed) {
  const Entry entry = LoadedModule(compiled(R"(__global__ void k(unsigned* out, unsigned last) {
  extern __shared__ unsigned char bytes[];
  if (threadIdx.x + threadIdx.y + threadIdx.z != 0) return;
  static_cast<volatile unsigned char*>(bytes)[last] = gridDim.y * gridDim.z * blockDim.y * blockDim.z;
  *out = static_cast<volatile unsigned char*>(bytes)[last];
})"),
                                   device_)
                          .entry("k");
  const u32 maximum = device_.limits.shared_bytes_per_block;
  Buffer<u32> out(MemoryKind::device, 1);
  const Stream stream;
  entry.launch(stream, {.grid = {1, 2, 3}, .block = {1, 5, 7}, .shared_bytes = maximum},
               out.launchable().data(), maximum - 1);
  stream.synchronize();
  EXPECT_THAT(out.read(), ElementsAre(210));
  EXPECT_EQ(entry.resident_blocks(32, maximum), 1);
  EXPECT_REFUSAL(entry.launch(stream, {.shared_bytes = maximum + 1}, out.launchable().data(), 0U),
                 "dynamic shared memory");
}

TEST_F(Loading, AModuleThatDoesNotSuitIsTheUsersMistake) {
  const auto load = [&](const std::string& header, const std::string& body) {
    return LoadedModule(read("mine.ptx", header + "\n.address_size 64\n.entry k() { " + body + " }"),
                        device_);
  };
  EXPECT_REFUSAL(load(".version 99.0 .target sm_70", "ret;"), "PTX 99.0, too new for the driver");
  EXPECT_REFUSAL(load(".version 8.0 .target sm_990", "ret;"), "is for sm_990");
  EXPECT_REFUSAL(load(".version 8.0\n.target sm_70", "frobnicate;"), "frobnicate");
  const int other = device_.limits.compute_capability / 10 == 8 ? 90 : 80;
  const std::string cubin = read("mine.cu", "__global__ void k() {}", {.compute_capability = other}).code;
  EXPECT_REFUSAL(LoadedModule(read("other.cubin", cubin), device_), "but the GPU is sm_");
}

}  // namespace
}  // namespace opsweep::testing
