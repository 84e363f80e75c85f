#pragma once

#include "operators/common/pairs.hpp"
#include "ptx/groups.hpp"

namespace opsweep {

struct SampleCounts {
  u64 distinct_keys = 0;
  u64 repeated_keys = 0;
  u64 run_ends = 0;
};

/// Rows are drawn independently, so how often keys repeat does not depend on the order of the input.
OPSWEEP_HOST_DEVICE u64 sampled_row(u64 draw, u64 rows) {
  return scale_to(mixed_hash(static_cast<i64>(mixed_hash(static_cast<i64>(draw)))), rows);
}

constexpr u32 kSampleThreads = 256;

/// Each thread samples one row.
template <class T>
struct SampleArguments {
  LaunchableSpan<const T> keys;
  typename GroupTable<T, u64>::Table seen;
  LaunchablePtr<SampleCounts> counts;
};

constexpr u32 kSketchThreads = 512;
constexpr u32 kSketchVectorsPerThread = 4;
constexpr u32 kSketchBits = 11;
constexpr u32 kSketchRegisters = 1 << kSketchBits;

/// HyperLogLog: a register keeps the longest run of leading zeros, plus one, among its keys' hashes.
template <class T>
struct SketchArguments {
  LaunchableSpan<const T> keys;
  LaunchablePtr<u32> registers;
};

/// Of the last partition alone.
template <class T>
struct PartitionSketchArguments {
  PartitionedRows<T> source;
  LaunchablePtr<u32> registers;
};

}  // namespace opsweep
