#include <limits>
#include <mutex>

#include "harness/data/table_walk.hpp"
#include "harness/measure/column_settings.hpp"
#include "harness/measure/totals_answers.hpp"
#include "operators/scan/variants.hpp"

namespace opsweep {
namespace {

constexpr i64 kLowest = std::numeric_limits<i64>::min();

void resolve(Case& c) {
  resolve_width(c, "value_bytes", {"column"});
  resolve_given_column(c, "column", "rows", {"selectivity"});
  for (const char* bound : {"low", "high"}) {
    if (c.has(bound) && !c.has("column")) {
      throw SettingError(bound, "it needs a given column; for generated data, set selectivity");
    }
    if (!c.has(bound) && c.has("column"))
      throw SettingError("column", "it needs both low and high beside it");
  }
}

Description describe() {
  return {
      .name = "scan",
      .help = "Rows with low <= column <= high",
      .variants = {{"auto", "Tiles of 16-byte loads"},
                   {"cub", "CUB's transform-reduce"},
                   {"cpu", "Vectorised, on many threads"}},
      .roles = {{"input", "The column"}},
      .parameters = {rows_parameter("rows", "Rows to generate", 1 << 24),
                     width_parameter("value_bytes", "Bytes a value", {4, 8}),
                     share_parameter("selectivity", "Share of the generated rows that match", 0.5),
                     column_parameter("column", "Values to scan in place of generated ones"),
                     {.name = "low", .help = "Least value of a given column that matches", .min = kLowest},
                     {.name = "high",
                      .help = "Greatest value of a given column that matches",
                      .min = kLowest},
                     word_parameter("output", "What is produced", {"sum"})},
      .answers = {"matches", "sum"},
      .resolve = resolve,
  };
}

Column column_of(const Case& c) {
  const auto width = static_cast<int>(c.integer("value_bytes"));
  if (const ColumnSource* given = c.column("column")) return {*given, width};
  return Column({.pattern = Pattern::split,
                 .rows = c.count("rows"),
                 .value_bytes = width,
                 .seed = c.count("seed"),
                 .selected_rows = share_of_rows(c.real("selectivity"), c.count("rows"))});
}

std::pair<i64, i64> bounds_of(const Case& c) {
  if (c.has("column")) return {c.integer("low"), c.integer("high")};
  const i64 bound = split_bound(static_cast<int>(c.integer("value_bytes")));
  return {-bound, bound - 1};
}

class Scan final : public Operator {
 public:
  Scan() : Operator(describe()) {}

  [[nodiscard]] std::vector<Input> inputs(const Case& c) const override {
    return {{"input", {column_of(c)}}};
  }

  [[nodiscard]] Reference reference(const Case& c) const override {
    const auto [low, high] = bounds_of(c);
    Totals totals;
    std::mutex mutex;
    walk_table({column_of(c)}, [&](const RowBlock& block) {
      Totals mine;
      for (const i64 value : block.columns[0]) {
        if (low <= value && value <= high) mine += {1, static_cast<u64>(value)};
      }
      const std::scoped_lock lock(mutex);
      totals += mine;
    });
    return {{answers_of(totals)}};
  }

  [[nodiscard]] std::vector<std::string> reference_settings() const override {
    return {"low", "high", "output"};
  }

  [[nodiscard]] std::unique_ptr<Workload> prepare(const Case& c, const Catalogue& /*catalogue*/,
                                                  Workspace& workspace) const override {
    const auto [low, high] = bounds_of(c);
    return make_scan(c, low, high, workspace);
  }
};

}  // namespace

const Operator& scan_operator() {
  static const Scan scan;
  return scan;
}

}  // namespace opsweep
