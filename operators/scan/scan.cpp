#include <algorithm>
#include <limits>
#include <mutex>

#include "harness/experiment/column_units.hpp"
#include "harness/relation/table_walk.hpp"
#include "operators/common/column_settings.hpp"
#include "operators/common/cub_baseline.hpp"
#include "operators/scan/scan_result.hpp"

namespace opsweep {
namespace {

void resolve(Case& c) {
  resolve_width(c, "value_bytes", {"column"});
  resolve_given_column(c, "column", "rows", {"selectivity", "spread", "value_bits"});
  if (c.optional_integer("value_bits") > 8 * c.integer("value_bytes"))
    throw SettingError("value_bits", "the values are not that wide; set a larger value_bytes");
  for (const char* bound : {"low", "high"}) {
    if (c.has(bound) && !c.has("column")) {
      throw SettingError(bound, "it needs a given column; for generated data, set selectivity");
    }
    if (!c.has(bound) && c.has("column"))
      throw SettingError("column", "it needs both low and high beside it");
  }
  if (const ColumnSource* column = c.column("column")) {
    resolve_bound(c, "low", Bound::lower, *column);
    resolve_bound(c, "high", Bound::upper, *column);
  }
}

Parameter bound_parameter(std::string name, const std::string& which) {
  return {.name = std::move(name),
          .help = which + " match in a given column; a date or a decimal if it is imported",
          .min = std::numeric_limits<i64>::min(),
          .takes_column_units = true};
}

Description describe() {
  const auto tiled = [](const char* name, const char* help) {
    return Variant{.name = name,
                   .help = help,
                   .make = make_tiled_scan,
                   .settings = {"block", "grid"},
                   .reads_packed = true};
  };
  return {
      .name = "scan",
      .help = "Rows with low <= column <= high",
      .variants = {tiled("auto", "predicated"),
                   tiled("predicated",
                         "Does the same work on every 16-byte vector, whether it matches or not"),
                   tiled("branching", "A warp branches around the vectors in which it has no match"),
                   {"cub", "CUB's transform-reduce, bulk loop or selection", cub_baseline<make_cub_scan>},
                   {.name = "cooperative",
                    .help = "CPU threads and the GPU share the column; for output: sum",
                    .make = make_cooperative_scan,
                    .runs_on = Processor::both,
                    .reads_packed = true},
                   {"cpu", "Vectorised, on many threads", make_cpu_scan, Processor::cpu}},
      .roles = {{"input", "The column", Role::input, {"value"}},
                {"output", "The bitmap, values or row ids", Role::output}},
      .parameters = {rows_parameter("rows", "Rows to generate", 1 << 24),
                     width_parameter("value_bytes", "Bytes a value", {1, 2, 4, 8}),
                     {.name = "value_bits",
                      .help = "Bits that the generated values span; by default all",
                      .min = 1,
                      .max = 64},
                     share_parameter("selectivity", "Share of the generated rows that match", 0.5),
                     word_parameter("spread", "Matches lie anywhere, or in one run at the end",
                                    {"random", "clustered"}),
                     column_parameter("column", "Values to scan in place of generated ones"),
                     bound_parameter("low", "Smallest"),
                     bound_parameter("high", "Largest"),
                     word_parameter("output", "What is produced",
                                    {"sum", "bitmap", "values", "values_unordered", "row_ids"}),
                     auto_parameter("block", "Threads a block", {128, 256, kMaxScanThreads}, Effect::tuning),
                     auto_parameter("grid", "The most blocks to launch; values_unordered takes one a tile", 1,
                                    1 << 30, Effect::tuning)},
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
                 .value_bits = static_cast<int>(c.optional_integer("value_bits").value_or(0)),
                 .layout = c.word("spread") == "clustered" ? KeyLayout::sorted : KeyLayout::sparse});
}

bool lists_matches(const Case& c) { return c.word("output") != "sum" && c.word("output") != "bitmap"; }

class Scan final : public Operator {
 public:
  Scan() : Operator(with_user_variant(describe(), scan_contract())) {}

  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& /*role*/) const override {
    return {column_of(c)};
  }

  [[nodiscard]] Reference reference(const Case& c, const Inputs& inputs) const override {
    const auto [low, high] = bounds_of(c);
    const std::string& output = c.word("output");
    const bool summed = output == "sum";
    const bool ordered = output == "values" || output == "row_ids";
    const bool of_rows = output == "bitmap" || output == "row_ids";
    ScanSummary all;
    RunningTotal matches;
    std::mutex mutex;
    walk_table(inputs.front(), [&](const RowBlock& block) {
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

  [[nodiscard]] DataProfile planned_profile(const Case& c) const override {
    return {.output_rows = share_of_rows(c.optional_real("selectivity").value_or(1), c.count("rows"))};
  }

  [[nodiscard]] std::vector<std::string> reference_settings() const override {
    return {"low", "high", "output"};
  }
};

}  // namespace

Between<i64> bounds_of(const Case& c) {
  if (c.has("column")) return {c.integer("low"), c.integer("high")};
  return split_range(bits_of_values(column_of(c).recipe()));
}

const Operator& scan_operator() {
  static const Scan scan;
  return scan;
}

}  // namespace opsweep
