#include <mutex>

#include "harness/relation/table_walk.hpp"
#include "operators/common/column_settings.hpp"
#include "operators/common/cub_baseline.hpp"
#include "operators/prefix_sum/arguments.hpp"
#include "operators/prefix_sum/variants.hpp"

namespace opsweep {
namespace {

void resolve(Case& c) {
  resolve_width(c, "value_bytes", {"column"});
  resolve_given_column(c, "column", "rows", {});
}

Description describe() {
  return {
      .name = "prefix_sum",
      .help = "Exclusive prefix sum, as wide as its input",
      .variants = {{.name = "auto",
                    .help = "One pass; a block finishes each tile after it has loaded its next",
                    .make = make_chained_prefix_sum,
                    .settings = {"block", "grid"}},
                   {"cub", "CUB's exclusive sum", cub_baseline<make_cub_prefix_sum>},
                   {"cpu", "One pass over blocks that stay in the cache, on many threads",
                    make_cpu_prefix_sum, Processor::cpu}},
      .roles = {{"input", "The column", Role::input, {"value"}}, {"output", "The sums", Role::output}},
      .parameters = {rows_parameter("rows", "Rows to generate", 1 << 24),
                     width_parameter("value_bytes", "Bytes a value, and a sum", {4, 8}),
                     column_parameter("column", "Values to sum in place of generated ones"),
                     auto_parameter("block", "Threads a block", {128, 256, kMaxPrefixSumThreads},
                                    Effect::tuning),
                     auto_parameter("grid", "The most blocks to launch", 1, 1 << 30, Effect::tuning)},
      .answers = {"last"},
      .resolve = resolve,
  };
}

Column column_of(const Case& c) {
  const auto width = static_cast<int>(c.integer("value_bytes"));
  if (const ColumnSource* given = c.column("column")) return {*given, width};
  return Column(
      {.pattern = Pattern::uniform, .rows = c.count("rows"), .value_bytes = width, .seed = c.count("seed")});
}

class PrefixSum final : public Operator {
 public:
  PrefixSum() : Operator(with_user_variant(describe(), prefix_sum_contract())) {}

  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& /*role*/) const override {
    return {column_of(c)};
  }

  [[nodiscard]] Reference reference(const Case& c, const Inputs& inputs) const override {
    const bool narrow = c.integer("value_bytes") == 4;
    const u64 rows = c.count("rows");
    Result result{{{"last", "0"}}};
    RunningTotal total;
    std::mutex mutex;
    walk_table(inputs.front(), [&](const RowBlock& block) {
      const std::vector<i64>& values = block.columns[0];
      u64 in_block = 0;
      for (const i64 value : values) in_block += value;
      u64 sum = total.add(block, in_block);
      u64 row = block.first_row;
      i64 written = 0;
      Checksum mine;
      for (const i64 value : values) {
        written = narrow ? static_cast<i32>(sum) : static_cast<i64>(sum);
        mine.add_row({static_cast<i64>(row++), written});
        sum += value;
      }
      const std::scoped_lock lock(mutex);
      result.output += mine;
      if (row == rows) result.answers["last"] = std::to_string(written);
    });
    return {result};
  }
};

}  // namespace

const Operator& prefix_sum_operator() {
  static const PrefixSum prefix_sum;
  return prefix_sum;
}

}  // namespace opsweep
