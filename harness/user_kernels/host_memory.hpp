#pragma once

#include <string>
#include <vector>

#include "harness/measure/workspace.hpp"

namespace opsweep {

/// The memory of a module's host code. A block comes from the workspace when it is first needed, so it is
/// counted, guarded and poisoned like any other, and later runs find it ready.
class HostMemory {
 public:
  explicit HostMemory(Workspace& workspace) : workspace_(workspace) {}

  /// Throws OutOfMemory beyond the budget.
  void* allocate(const std::string& name, u64 bytes);
  void release(const void* memory);
  void release_all();
  [[nodiscard]] bool has_any_named(const std::string& name) const;

 private:
  struct Block {
    std::string name;
    LaunchableSpan<std::byte> memory;
    bool is_free = false;
  };

  Workspace& workspace_;
  std::vector<Block> blocks_;  ///< The smallest come first.
};

}  // namespace opsweep
