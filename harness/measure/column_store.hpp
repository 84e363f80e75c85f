#pragma once

#include <map>
#include <vector>

#include "harness/measure/operator.hpp"
#include "harness/measure/resources.hpp"
#include "harness/memory/allocation.hpp"
#include "harness/timing/cache_flush.hpp"
#include "harness/timing/gpu.hpp"

namespace opsweep {

/// Columns placed in memory, kept for as long as the cases in a row share them.
class ColumnStore {
 public:
  enum class Keep : bool {
    only_as_placed,
    /// Also copies in other kinds of memory, as the next case may only change the placement, and the other
    /// columns of its named tables. Unified copies go all the same: they would count against the GPU's
    /// memory.
    related_too,
  };

  /// Packs those columns that are to be stored so, unless that is already done, and gives them their true
  /// packing. Throws OutOfMemory if the host has no room for that.
  void pack(Inputs& inputs);

  /// Frees what the case does not need, and returns the bytes of what it needs and is here already.
  MemoryNeeds keep_for(const Case& c, const Inputs& inputs, const Resources& resources, Keep keep);

  /// Fills new memory with the column unless that is already done. `gpu` may be null for host memory.
  const Allocation& place(const Column& column, const MemorySpec& spec, Gpu* gpu);

  /// Empties the CPU's caches if it has filled a column since the last call. Copies to the GPU run at a third
  /// of their rate while their source is still in them.
  void flush_fresh_columns(CacheFlush& cache);

  /// The memory that all the columns here take.
  [[nodiscard]] MemoryNeeds bytes() const;
  void clear() { columns_.clear(); }

 private:
  struct Key {
    Column::Identity identity;
    bool is_packed;
    MemorySpec spec;

    Key(const Column& column, const MemorySpec& memory)
        : identity(column.identity()), is_packed(column.packing != nullptr), spec(memory) {}
    auto operator<=>(const Key&) const = default;
  };
  /// The host's copy of a packed column, from which it is placed.
  struct Packed {
    std::shared_ptr<const Packing> packing;
    Allocation bytes;
  };

  /// Whether the values are an input's, or belong to the table of one.
  [[nodiscard]] bool is_related(const Column::Identity& values, const Inputs& inputs, Keep keep) const;

  std::map<Column::Identity, const void*> tables_;
  std::map<Key, Allocation> columns_;
  std::map<Column::Identity, Packed> packed_;
  bool has_filled_on_host_ = false;
};

}  // namespace opsweep
