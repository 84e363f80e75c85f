#pragma once

#include "ptx/group_slots.hpp"
#include "ptx/hash_table.hpp"
#include "ptx/key_bitmap.hpp"
#include "ptx/packed/column.hpp"

namespace opsweep {

/// The index for keys that are too sparse for a KeyBitmap. A key's position is its row.
using KeyRows = HashTable<i64, u32, TableOptions{.mixes_hash = true}>;

constexpr u32 kMaxPipelines = 12;
constexpr u32 kMaxPipelineColumns = 32;
constexpr u32 kMaxCarriedColumns = 64;

/// What each kernel of a query takes. Its source knows what stands at each index.
struct PipelineArguments {
  /// A chunk of the kernel's table, of at most 2^31 rows.
  u64 first_row = 0;
  u32 rows = 0;
  const void* columns[kMaxPipelineColumns]{};
  /// For each joined table: the bitmap or the hash table that gives a key its position. They start as zeros.
  void* indexes[kMaxPipelines]{};
  /// The values of joined tables that are used later, by those positions.
  void* carried_columns[kMaxCarriedColumns]{};
  GroupSlots group_slots;

#ifdef __CUDACC__
  template <class T>
  __device__ const T* column(u32 i) const {
    return static_cast<const T*>(columns[i]);
  }
  template <class T>
  __device__ T* index(u32 i) const {
    return static_cast<T*>(indexes[i]);
  }
  template <class T>
  __device__ T* carried(u32 i) const {
    return static_cast<T*>(carried_columns[i]);
  }

  /// Restates the shape of the groups as constants, so that the loops over their words are unrolled.
  __device__ GroupSlots groups(u32 key_words, u32 state_words, u32 maxima) const {
    const GroupSlots& all = group_slots;
    return {all.words, all.size, key_words, state_words, maxima, all.max_probes, all.overflowed};
  }
#endif
};

/// What they take if any column is packed. Such a column has a view here, at its index.
struct PackedPipelineArguments : PipelineArguments {
  PackedView views[kMaxPipelineColumns]{};

  template <class T, u32 kMaxBytes>
  [[nodiscard]] OPSWEEP_HOST_DEVICE PackedColumn<T, kMaxBytes> packed(u32 i) const {
    return {views[i]};
  }
};

}  // namespace opsweep
