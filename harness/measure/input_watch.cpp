#include "harness/measure/input_watch.hpp"

#include "harness/measure/arguments.hpp"

namespace opsweep {
namespace {

u64 columns_in(const Inputs& inputs) {
  u64 columns = 0;
  for (const Relation& input : inputs) columns += input.columns.size();
  return columns;
}

LaunchableSpan<const u8> stored_values(const Chunk& chunk, const ColumnView& column) {
  const auto [value_bytes, packing] = column.layout;
  return {column.data.cast<const u8>(), packing == nullptr
                                            ? chunk.rows * value_bytes
                                            : packing->offset_bytes_before(chunk.first_row + chunk.rows) -
                                                  packing->offset_bytes_before(chunk.first_row)};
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
    run_.for_each_chunk(input.name, [&](const Chunk& chunk) {
      for (std::ptrdiff_t i = 0; i < std::ssize(chunk.columns); ++i) {
        kernel.launch(gpu_.stream, {.grid = gpu_.device.limits.multiprocessors * 8, .block = 256},
                      {stored_values(chunk, chunk.columns[i]), sums_.launchable().data().offset(next + i)});
      }
    });
    next += std::ssize(input.columns);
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
