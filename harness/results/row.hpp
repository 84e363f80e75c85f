#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "harness/results/json.hpp"
#include "harness/results/outcome.hpp"

namespace opsweep {

/// A value in a table. Numbers and text stay apart because only text is guarded against spreadsheets.
using Cell = std::variant<std::string, std::int64_t, double>;

struct Field {
  std::string column;
  Cell value;
  bool operator==(const Field&) const = default;
};

/// The columns that say which case a row is. With them, results can be read without their experiment.
struct CaseLabel {
  std::string id;
  std::string benchmark;
  std::string operator_name;
  std::string variant;
  std::vector<Field> settings;  ///< Parameters, then placements.
  bool operator==(const CaseLabel&) const = default;

  /// The setting as text; empty if the case has none of that name.
  [[nodiscard]] std::string text_of(std::string_view column) const;
};

/// The machine that a case ran on. Without a GPU only `host` is filled.
struct Origin {
  std::string host;
  std::string gpu;
  std::string gpu_uuid;
};

struct Row {
  CaseLabel label;
  Outcome outcome;
  Origin origin{};
  /// Rises with each `--retry`. It orders a case's rows across journals, which the machines' clocks could
  /// not.
  int attempt = 1;
  /// In seconds since 1970; 0 if not known.
  double ended = 0;
};

std::string_view status_name(Status status);
std::optional<Status> status_named(std::string_view name);
/// Whether the case went wrong. One that is `unsupported` was never tried.
bool is_failure(Status status);

std::string cell_text(const Cell& cell);
bool is_placement_column(std::string_view column);

/// A label is one flat object, keyed like summary.csv.
Json cell_json(const Cell& cell);
void to_json(Json& json, const CaseLabel& label);
void from_json(const Json& json, CaseLabel& label);
void to_json(Json& json, const Outcome& outcome);
void from_json(const Json& json, Outcome& outcome);
/// A row is a line of a journal.
void to_json(Json& json, const Row& row);
void from_json(const Json& json, Row& row);

}  // namespace opsweep
