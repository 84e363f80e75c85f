// How a module sees its inputs, in version 2 of the contracts. Users' compiled modules rely on the layout of
// everything in this folder, so it never changes.
#pragma once

#include "ptx/packed/column.hpp"

#ifndef OPSWEEP_INT
#define OPSWEEP_INT int
#endif
#ifndef OPSWEEP_PAYLOAD
#define OPSWEEP_PAYLOAD OPSWEEP_INT
#endif

namespace opsweep::v2 {

using namespace opsweep;

#ifdef __CUDACC__
using Int = OPSWEEP_INT;          ///< The type of keys and values.
using Payload = OPSWEEP_PAYLOAD;  ///< The type of a join's or a sort's payloads.
#else
// The harness fills the same structs for every width.
using Int = void;
using Payload = void;
#endif

struct Column {
  const void* values = nullptr;  ///< Aligned to 64 bytes. It is null if the column is packed.
  PackedView packed{};
  /// What is known of the whole column. Where nothing is, these are the limits of its width, and false.
  i64 min = 0;
  i64 max = 0;
  bool is_unique = false;
  bool is_sorted = false;
  u32 value_bytes = 0;
};

/// A column whose values are read as T, which must have their width.
template <class T>
struct ColumnOf {
  const T* values;
  PackedColumn<T> packed;

  [[nodiscard]] OPSWEEP_HOST_DEVICE bool is_packed() const { return packed.blocks != nullptr; }

  OPSWEEP_HOST_DEVICE T operator[](u64 row) const {
    if (!is_packed()) return values[row];
    const PackedBlock block = packed.blocks[row / kPackedBlockRows];
    return static_cast<T>(block.base +
                          offset_at<sizeof(T)>(packed.words_of(block), block.bits, row % kPackedBlockRows));
  }
};

/// The rows at hand. For an input that is streamed they are one chunk, and none outside its pass.
struct Rows {
  u64 rows = 0;
  u64 first_row = 0;  ///< Where they start among all rows. It is a multiple of 64.
  u64 all_rows = 0;
  u32 column_count = 0;
  u32 number = 0;  ///< Tells the harness which input this is.
};

template <u32 kMaxColumns>
struct Input : Rows {
  Column columns[kMaxColumns];

  /// Row 0 of the column is the first of the rows at hand.
  template <class T = Int>
  [[nodiscard]] OPSWEEP_HOST_DEVICE ColumnOf<T> column(u32 index) const {
    return {static_cast<const T*>(columns[index].values), {columns[index].packed}};
  }
};

}  // namespace opsweep::v2
