// What a module says of itself. Each is a `__constant__` variable, whose initialiser opsweep reads without a
// GPU.
#pragma once

#include "ptx/contract/input.hpp"

namespace opsweep::v2 {

/// The variable `opsweep_OPERATOR_v2`.
struct Module {
  /// Whether it takes packed columns as they are. Otherwise they are unpacked for it, on the clock.
  bool reads_packed = false;
  /// Whether it may leave some values unread, which `share_of_limit` must then allow for.
  bool skips_bytes = false;
  /// For a join: whether it does every `kind`, and any number of payloads. Otherwise such cases are
  /// unsupported.
  bool joins_any_kind = false;
  bool joins_wide_rows = false;
  /// For host code: the inputs that it reads with `for_each_chunk`, as in "build probe".
  char streams[128] = "";
  u32 int_bytes = sizeof(OPSWEEP_INT);
  u32 payload_bytes = sizeof(OPSWEEP_PAYLOAD);
};

/// A variable in the namespace `buffers`, which an experiment places by that name.
struct Buffer {
  /// It has `bytes_per_row` for each row of this input, and `bytes` more.
  char rows_of[64] = "";
  double bytes_per_row = 0;
  u64 bytes = 0;  ///< The harness replaces it with the whole size.
  /// Whether only the rows of the input's longest chunk count.
  bool is_per_chunk = false;
  /// Whether each run first fills it with zeros, as the phase `clear`. Otherwise it starts as garbage.
  bool is_cleared = false;
  void* data = nullptr;  ///< The harness sets it. It is aligned to 256 bytes.

  template <class T>
  [[nodiscard]] OPSWEEP_HOST_DEVICE T* as() const {
    return static_cast<T*>(data);
  }
  template <class T>
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 count() const {
    return bytes / sizeof(T);
  }
};

/// A variable in the namespace `launches`, named after its step. What it leaves at 0 is up to the experiment.
struct Launch {
  /// The step runs once for each chunk of this input. Neighbouring steps that name it share one pass over it.
  char each_chunk_of[64] = "";
  u32 grid = 0;
  u32 rows_per_block = 0;  ///< In place of `grid`, it gives a block to so many rows of the chunk.
  u32 block = 0;
  u32 shared_bytes = 0;
  u32 cluster = 0;  ///< Blocks in a cluster.
  bool is_cooperative = false;
};

}  // namespace opsweep::v2
