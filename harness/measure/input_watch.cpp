#include "harness/measure/input_watch.hpp"

#include "harness/measure/arguments.hpp"

namespace opsweep {
namespace {

u64 columns_in(const Inputs& inputs) {
  u64 columns = 0;
  for (const Relation& input : inputs) columns += input.columns.size();
  return columns;
}

}  // namespace

InputWatch::InputWatch(Gpu& gpu, Run& run, const Inputs& inputs)
    : gpu_(gpu),
      run_(run),
      inputs_(inputs),
      sums_(MemoryKind::device, columns_in(inputs)),
      at_first_(fingerprints()) {}

std::vector<u64> InputWatch::fingerprints() {
  const auto kernel = gpu_.modules.kernel<FingerprintArguments>("columns", "fingerprint");
  fill(gpu_.stream, sums_.launchable(), 0);
  std::ptrdiff_t next = 0;
  for (const Relation& input : inputs_) {
    const Chunk whole = run_.whole_input(input.name);
    for (std::size_t i = 0; i < input.columns.size(); ++i) {
      kernel.launch(gpu_.stream, {.grid = gpu_.device.limits.multiprocessors * 8, .block = 256},
                    {{whole.columns[i].data.cast<const u8>(), input.columns[i].bytes()},
                     sums_.launchable().data().offset(next++)});
    }
  }
  gpu_.stream.synchronize();
  return sums_.read();
}

std::optional<std::string> InputWatch::changed_input() {
  const std::vector<u64> now = fingerprints();
  std::size_t next = 0;
  for (const Relation& input : inputs_) {
    for (const std::size_t end = next + input.columns.size(); next < end; ++next) {
      if (now[next] != at_first_[next]) return input.name;
    }
  }
  return std::nullopt;
}

}  // namespace opsweep
