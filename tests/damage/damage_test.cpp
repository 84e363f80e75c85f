#include <random>

#include "tests/module/module_files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace opsweep::testing {
namespace {

std::string damaged(std::string bytes, std::mt19937& random) {
  for (unsigned edits = 1 + random() % 4; edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random() % bytes.size();
    const std::size_t length = 1 + random() % 8;
    switch (random() % 5) {
      case 0:
        bytes[at] = static_cast<char>(random());
        break;
      case 1:
        bytes.replace(at, length, length, '\xff');
        break;
      case 2:
        bytes.replace(at, length, bytes.substr(random() % bytes.size(), length));
        break;
      case 3:
        bytes.insert(at, 3 * length, '9');
        break;
      default:
        bytes.erase(at, length);
    }
  }
  return bytes;
}

void expect_survives_damage(const std::string& sample) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure has to repeat.
  for (int attempt = 0; attempt < 3000; ++attempt) {
    const std::string bytes = damaged(sample, random);
    ASSERT_NO_THROW(LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()))
        << "attempt " << attempt;
  }
}

TEST(Sanitizers, StopAReadPastTheEnd) {
  const std::vector<char> bytes(3);
  const volatile char* data = bytes.data();
  EXPECT_DEATH(static_cast<void>(data[bytes.size()]), "heap-buffer-overflow");
}

using Damage = ModuleFiles;

TEST_F(Damage, ToPtxIsReadOrRefused) { expect_survives_damage(kSamplePtx); }

TEST_F(Damage, ToACubinIsReadOrRefused) { expect_survives_damage(read("sample.cu", kSampleSource).code); }

TEST_F(Damage, ToAnNpyHeaderIsReadOrRefused) {
  const std::string dictionary = "{'descr': '<i4', 'fortran_order': False, 'shape': (3,), }\n";
  expect_survives_damage("\x93NUMPY\x01" + std::string{'\0', static_cast<char>(dictionary.size()), '\0'} +
                         dictionary + "three values");
}

}  // namespace
}  // namespace opsweep::testing
