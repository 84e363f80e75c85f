// Whatever the bytes, each parser gives a sound result or an InputError. The tests call this with seeded
// damage. For libFuzzer, from the top of the checkout:
//
//   clang++ -std=c++20 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I. -lfmt
//     tests/damage/fuzz_target.cpp harness/module/{*_parser,ptx_tokens,names,module_image}.cpp
//     harness/relation/{npy_header,element_type}.cpp && ./a.out -max_total_time=60 FOLDER_OF_SAMPLES
#include <sstream>

#include "harness/core/errors.hpp"
#include "harness/module/parsers.hpp"
#include "harness/relation/npy_header.hpp"

namespace opsweep {
namespace {

void require(bool holds) {
  if (!holds) throw std::logic_error("a parser gave an unsound result");
}

void use(const ModuleImage& image) {
  require(!image.entries.empty());
  require(image.entry(image.entries.back().mangled).mangled == image.entries.back().mangled);
  require(!image.symbol("no such name").mangled.empty());
}

void use_npy(const std::string& bytes) {
  std::istringstream in(bytes);
  const NpyHeader header = read_npy_header(in, "fuzzed");
  require(header.data_offset <= bytes.size() && header.value_bytes >= 1 && header.value_bytes <= 8);
}

void use_npy_array(const std::string& bytes) {
  std::istringstream in(bytes);
  const auto [header, type] = read_npy_array_header(in, "fuzzed");
  require(header.data_offset <= bytes.size() && header.value_bytes == type.bytes);
}

template <class Attempt>
void allow_refusal(const Attempt& attempt) {
  try {
    attempt();
  } catch (const InputError& error) {
    require(std::string_view(error.what()).starts_with("fuzzed"));
  }
}

}  // namespace
}  // namespace opsweep

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace opsweep;
  const std::string bytes(data, data + size);
  allow_refusal([&] { use(parse_ptx(bytes, "fuzzed")); });
  allow_refusal([&] { use(parse_cubin(bytes, "fuzzed")); });
  allow_refusal([&] { use_npy(bytes); });
  allow_refusal([&] { use_npy_array(bytes); });
  return 0;
}
