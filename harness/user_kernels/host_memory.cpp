#include "harness/user_kernels/host_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace opsweep {

void* HostMemory::allocate(const std::string& name, u64 bytes) {
  auto block = std::ranges::find_if(blocks_, [&](const Block& kept) {
    return kept.is_free && kept.name == name && kept.memory.size() >= bytes;
  });
  if (block == blocks_.end()) {
    if (!workspace_.would_fit([&](Workspace& trial) { trial.allocate_named(name, bytes); })) {
      throw OutOfMemory(
          fmt::format("its host code asks for {} bytes of `{}`, and {} are left of the GPU's budget", bytes,
                      name, workspace_.device_bytes_left()));
    }
    const auto place =
        std::ranges::upper_bound(blocks_, bytes, {}, [](const Block& kept) { return kept.memory.size(); });
    block = blocks_.insert(place, {name, workspace_.allocate_named(name, bytes)});
  }
  block->is_free = false;
  return block->memory.data().address();
}

void HostMemory::release(const void* memory) {
  for (Block& block : blocks_) block.is_free |= block.memory.data().address() == memory;
}

void HostMemory::release_all() {
  for (Block& block : blocks_) block.is_free = true;
}

bool HostMemory::has_any_named(const std::string& name) const {
  return std::ranges::count(blocks_, name, &Block::name) != 0;
}

}  // namespace opsweep
