#include "harness/experiment/kernel_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "harness/core/content_hash.hpp"
#include "harness/core/nearest_word.hpp"

namespace opsweep {

bool ModuleFile::is_source() const { return lower_case(file.extension().native()) == ".cu"; }

std::vector<std::byte> Array::bytes() const {
  std::vector<std::byte> all(items.bits.rows * items.type.bytes);
  if (is_scalar) {  // Every case asks, and reading a column hashes it.
    std::memcpy(all.data(), items.bits.values.data(), all.size());
  } else {
    items.bits.read(all, items.type.bytes);
  }
  return all;
}

const BufferBinding* KernelBinding::buffer(std::string_view name) const {
  const auto found = std::ranges::find(buffers, lower_case(name),
                                       [](const BufferBinding& each) { return lower_case(each.name); });
  return found == buffers.end() ? nullptr : &*found;
}

const std::vector<Parameter>& launch_parameters() {
  const auto further = [](std::string name, std::string help, long double maximum) {
    return Parameter{.name = std::move(name),
                     .help = std::move(help),
                     .default_value = i64{1},
                     .min = 1,
                     .max = maximum,
                     .effect = Effect::tuning};
  };
  static const std::vector<Parameter> parameters{
      {.name = "grid",
       .help = "Blocks; by default, enough for a thread an item of the longest buffer",
       .default_value = "auto",
       .min = 1,
       .max = 0x7fffffff,
       .words = {"auto"},
       .effect = Effect::tuning},
      {.name = "block",
       .help = "Threads a block; by default the launch bound, or else 256",
       .default_value = "auto",
       .min = 1,
       .max = 1024,
       .words = {"auto"},
       .effect = Effect::tuning},
      {.name = "shared_bytes",
       .help = "Dynamic shared memory a block",
       .default_value = i64{0},
       .max = 1 << 20,
       .effect = Effect::tuning},
      further("grid_y", "The grid's height", 65535),
      further("grid_z", "The grid's depth", 65535),
      further("block_y", "A block's height", 1024),
      further("block_z", "A block's depth", 64)};
  return parameters;
}

void identify(Compound& value, std::string label, const std::string& facts) {
  value.label = std::move(label);
  value.content_hash = hash_of_bytes(facts);
}

}  // namespace opsweep
