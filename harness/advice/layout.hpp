#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/core/encoding.hpp"
#include "harness/core/placement.hpp"
#include "ptx/portable.hpp"

namespace opsweep::advice {

/// Where a column lives and how it is stored.
struct Storage {
  Placement placement = placements::device;
  Encoding encoding = Encoding::plain;

  bool operator==(const Storage&) const = default;
};

/// A storage for each of a workload's columns, by `ROLE.COLUMN`.
using Layout = std::map<std::string, Storage>;

/// One case of the workload, by the columns that it reads.
struct Task {
  struct Column {
    std::string name;
    /// Equal for equal values. Columns of one name that differ in it are all kept, and stored alike.
    std::size_t data;
    u64 plain_bytes;
  };
  std::vector<Column> columns;
};

/// A task to measure.
struct Trial {
  std::size_t task;
  Layout layout;
  std::optional<u64> budget;
};

struct Measured {
  double ms;
  u64 working_bytes;  ///< The GPU memory that it held besides its inputs.
  std::map<std::string, u64> stored_bytes;
};

}  // namespace opsweep::advice
