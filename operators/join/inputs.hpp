#pragma once

#include "harness/experiment/case.hpp"
#include "harness/relation/column.hpp"
#include "operators/join/kind.hpp"

namespace opsweep {

/// In the order of JoinKind.
inline const std::vector<std::string> kJoinKindNames{"inner", "semi", "anti", "left", "full"};
JoinKind kind_of(const Case& c);

/// One of the two inputs, with the names of its settings.
class JoinSide {
 public:
  explicit JoinSide(std::string name);

  /// How many payloads the case has here. `semi` and `anti` have none on the build side.
  [[nodiscard]] u32 payloads(const Case& c) const;
  /// Those that it reads: a sum needs only the first.
  [[nodiscard]] u32 payloads_read(const Case& c) const;

  std::string role;
  std::string key_setting;
  std::string count_setting;
  std::vector<std::string> payload_settings;
  std::vector<std::string> columns{"key"};
};

const JoinSide& build_side();
const JoinSide& probe_side();

/// Whether the rows are anything but pairs whose payloads move with their keys.
bool is_wide(const Case& c);

Recipe build_key_recipe(const Case& c);
Recipe probe_key_recipe(const Case& c);
std::vector<Column> input_columns(const Case& c, const JoinSide& side);

}  // namespace opsweep
