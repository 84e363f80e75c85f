#include "harness/measure/input_watch.hpp"

#include "ptx/fingerprint.hpp"

namespace opsweep {
namespace {

u64 columns_in(const std::vector<Input>& inputs) {
  u64 columns = 0;
  for (const Input& input : inputs) columns += input.table.size();
  return columns;
}

}  // namespace

InputWatch::InputWatch(Gpu& gpu, Run& run, const std::vector<Input>& inputs)
    : gpu_(gpu),
      run_(run),
      inputs_(inputs),
      sums_(MemoryKind::device, columns_in(inputs)),
      at_first_(fingerprints()) {}

std::vector<u64> InputWatch::fingerprints() {
  const auto kernel = gpu_.modules.kernel<FingerprintArguments>("fingerprint", "fingerprint");
  fill(gpu_.stream, sums_.launchable(), 0);
  std::ptrdiff_t next = 0;
  for (const Input& input : inputs_) {
    const Chunk whole = run_.whole_input(input.role);
    for (std::size_t i = 0; i < input.table.size(); ++i) {
      kernel.launch(gpu_.stream, {.grid = gpu_.device.limits.multiprocessors * 8, .block = 256},
                    {{whole.columns[i].cast<const u8>(), input.table[i].bytes()},
                     sums_.launchable().data().offset(next++)});
    }
  }
  gpu_.stream.synchronize();
  return sums_.read();
}

std::optional<std::string> InputWatch::changed_input() {
  const std::vector<u64> now = fingerprints();
  std::size_t next = 0;
  for (const Input& input : inputs_) {
    for (const std::size_t end = next + input.table.size(); next < end; ++next) {
      if (now[next] != at_first_[next]) return input.role;
    }
  }
  return std::nullopt;
}

}  // namespace opsweep
