#include "harness/cuda/module.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "harness/cuda/error.hpp"
#include "harness/module/read_module.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(ModuleFolder, IsTheNewestThatTheGpuCanRun) {
  EXPECT_EQ(module_folder_for(modules(), 120).filename(), "compute_90");
  EXPECT_EQ(module_folder_for(modules(), 90).filename(), "compute_90");
  EXPECT_THAT(module_folder_for(modules(), 86).filename(), ::testing::StartsWith("compute_7"));
  EXPECT_THROW(module_folder_for(modules(), 61), Unsupported);
  EXPECT_EQ(module_folder_for(modules() / "compute_90", 75), modules() / "compute_90");
}

TEST(BadModule, FailsWithTheDriversLog) {
  OPSWEEP_NEEDS_GPU();
  const std::string file = ::testing::TempDir() + "opsweep-" + std::to_string(getpid()) + ".ptx";
  std::ofstream(file) << ".version 8.0\n.target sm_75\n.address_size 64\n.entry broken() { frobnicate; }\n";
  EXPECT_THAT([&] { return load_if_supported(read_module(file), Device::open()); },
              ThrowsMessage<InputError>(HasSubstr("frobnicate")));
  std::filesystem::remove(file);
}

TEST(BadModule, NamesAMissingEntryAndAParameterOfAnotherSize) {
  OPSWEEP_NEEDS_GPU();
  ModuleFolder folder(modules(), Device::open());
  EXPECT_THAT([&] { folder.kernel<u64>("noop", "absent"); }, ThrowsMessage<InputError>(HasSubstr("absent")));
  EXPECT_THAT([&] { folder.kernel<u32>("noop", "noop"); }, ThrowsMessage<CudaError>(HasSubstr("of 4 bytes")));
}

}  // namespace
}  // namespace opsweep::testing
