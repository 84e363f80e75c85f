#include <algorithm>
#include <limits>
#include <mutex>

#include "harness/data/table_walk.hpp"
#include "harness/measure/column_settings.hpp"
#include "operators/scan/own_variant.hpp"
#include "operators/scan/scan_result.hpp"

namespace opsweep {
namespace {

constexpr i64 kLowest = std::numeric_limits<i64>::min();

void resolve(Case& c) {
  resolve_width(c, "value_bytes", {"column"});
  resolve_given_column(c, "column", "rows", {"selectivity", "spread"});
  for (const char* bound : {"low", "high"}) {
    if (c.has(bound) && !c.has("column")) {
      throw SettingError(bound, "it needs a given column; for generated data, set selectivity");
    }
    if (!c.has(bound) && c.has("column"))
      throw SettingError("column", "it needs both low and high beside it");
  }
}

Description describe() {
  const auto tiled = for_variants({"auto", "predicated", "branching"});
  Parameter block = knob_parameter("block", "Threads a block", 128, kMostScanThreads, tiled);
  block.allowed = {128, 256, 512};
  return {
      .name = "scan",
      .help = "Rows with low <= column <= high",
      .variants = {{"auto", "predicated"},
                   {"predicated", "Does the same work on every 16-byte vector, whether it matches or not"},
                   {"branching", "A warp branches around the vectors in which it has no match"},
                   {"cub", "CUB's transform-reduce, bulk loop or selection"},
                   {"cooperative", "CPU threads and the GPU share the column; for output: sum", true},
                   {"cpu", "Vectorised, on many threads"}},
      .roles = {{"input", "The column"}, {"output", "The bitmap, values or row ids", false}},
      .parameters = {rows_parameter("rows", "Rows to generate", 1 << 24),
                     width_parameter("value_bytes", "Bytes a value", {1, 2, 4, 8}),
                     share_parameter("selectivity", "Share of the generated rows that match", 0.5),
                     word_parameter("spread", "Matches lie anywhere, or in one run at the end",
                                    {"random", "clustered"}),
                     column_parameter("column", "Values to scan in place of generated ones"),
                     {.name = "low", .help = "Least value of a given column that matches", .min = kLowest},
                     {.name = "high",
                      .help = "Greatest value of a given column that matches",
                      .min = kLowest},
                     word_parameter("output", "What is produced",
                                    {"sum", "bitmap", "values", "values_unordered", "row_ids"}),
                     block,
                     knob_parameter("grid", "The most blocks to launch; values_unordered takes one a tile", 1,
                                    1 << 30, tiled)},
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
                 .selected_rows = share_of_rows(c.real("selectivity"), c.count("rows")),
                 .layout = c.word("spread") == "clustered" ? KeyLayout::sorted : KeyLayout::sparse});
}

std::pair<i64, i64> bounds_of(const Case& c) {
  if (c.has("column")) return {c.integer("low"), c.integer("high")};
  const i64 bound = split_bound(static_cast<int>(c.integer("value_bytes")));
  return {-bound, bound - 1};
}

bool lists_matches(const Case& c) { return c.word("output") != "sum" && c.word("output") != "bitmap"; }

class Scan final : public Operator {
 public:
  Scan() : Operator(with_own_variant(describe(), scan_contract())) {}

  [[nodiscard]] std::vector<Input> inputs(const Case& c) const override {
    return {{"input", {column_of(c)}}};
  }

  [[nodiscard]] Reference reference(const Case& c) const override {
    const auto [low, high] = bounds_of(c);
    const std::string& output = c.word("output");
    const bool summed = output == "sum";
    const bool ordered = output == "values" || output == "row_ids";
    const bool of_rows = output == "bitmap" || output == "row_ids";
    ScanSummary all;
    RunningTotal matches;
    std::mutex mutex;
    walk_table({column_of(c)}, [&](const RowBlock& block) {
      const std::vector<i64>& values = block.columns[0];
      const auto is_match = [&](i64 value) { return low <= value && value <= high; };
      u64 position = ordered ? matches.add(block, std::ranges::count_if(values, is_match)) : 0;
      ScanSummary mine;
      for (u64 i = 0; i < values.size(); ++i) {
        if (!is_match(values[i])) continue;
        if (summed) {
          mine.totals += {1, static_cast<u64>(values[i])};
        } else {
          mine.add(ordered ? position++ : 0, of_rows ? static_cast<i64>(block.first_row + i) : values[i],
                   values[i]);
        }
      }
      const std::scoped_lock lock(mutex);
      all += mine;
    });
    return {all.result(), {.output_rows = lists_matches(c) ? all.totals.matches : 0}};
  }

  [[nodiscard]] Catalogue planned_catalogue(const Case& c) const override {
    return {.output_rows = share_of_rows(c.optional_real("selectivity").value_or(1), c.count("rows"))};
  }

  [[nodiscard]] std::vector<std::string> reference_settings() const override {
    return {"low", "high", "output"};
  }

  [[nodiscard]] std::unique_ptr<Workload> prepare(const Case& c, const Catalogue& catalogue,
                                                  Workspace& workspace) const override {
    const auto [low, high] = bounds_of(c);
    const ScanJob job{c, workspace, low, high, catalogue.output_rows, column_of(c)};
    if (c.variant() == "module") return make_own_scan(job);
    if (c.variant() == "cpu") return make_cpu_scan(job);
    if (c.variant() == "cooperative") return make_cooperative_scan(job);
    return c.variant() == "cub" ? make_cub_scan(job) : make_tiled_scan(job);
  }
};

}  // namespace

const Operator& scan_operator() {
  static const Scan scan;
  return scan;
}

}  // namespace opsweep
