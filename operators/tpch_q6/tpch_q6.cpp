#include <fmt/core.h>

#include <mutex>

#include "harness/cuda/error.hpp"
#include "harness/relation/table_walk.hpp"
#include "operators/common/column_settings.hpp"
#include "operators/tpch_q6/lineitem.hpp"
#include "operators/tpch_q6/variants.hpp"

namespace opsweep {
namespace {

void resolve(Case& c) {
  const TableSource* given = c.table("lineitem");
  if (given == nullptr) return;
  if (c.given("scale_factor"))
    throw SettingError("scale_factor", "it shapes generated data, but lineitem is given");
  c.drop("scale_factor");
  for (const Q6Column column : {kShipDate, kDiscount, kQuantity, kPrice}) {
    const LogicalType::Kind kind = given->columns[column].type.kind;
    if (kind == LogicalType::Kind::text || kind == LogicalType::Kind::timestamp) {
      throw SettingError("lineitem", lineitem_column_names()[column] + " holds text or times of day");
    }
    const int maximum = column == kShipDate ? 0 : kMaxQ6Scale;
    if (given->columns[column].type.scale > maximum) {
      throw SettingError("lineitem", fmt::format("{} has {} decimal places, and may have at most {}",
                                                 lineitem_column_names()[column],
                                                 given->columns[column].type.scale, maximum));
    }
    try {
      given->columns[column].check_fits(sizeof(i32));
    } catch (const InputError& error) {
      throw SettingError("lineitem", error.what());
    }
  }
}

Description describe() {
  return {
      .name = "tpch_q6",
      .help = "TPC-H query 6, in exact decimals",
      .variants = {{"auto", "branching", make_gpu_q6, Processor::gpu, {"grid"}},
                   {"branching",
                    "Loads a later column's 16 bytes only if one of their rows is still a candidate",
                    make_gpu_q6,
                    Processor::gpu,
                    {"grid"}},
                   {"predicated", "Loads all four columns whole", make_gpu_q6, Processor::gpu, {"grid"}},
                   {"cpu", "Vectorised, on many threads", make_cpu_q6, Processor::cpu}},
      .roles = {{"input", "The table lineitem", Role::input, lineitem_column_names()}},
      .parameters = {{.name = "scale_factor",
                      .kind = ValueKind::real,
                      .help = "Generates 6,000,000 rows for each unit",
                      .default_value = 1.0,
                      .max = 100'000},
                     {.name = "lineitem",
                      .kind = ValueKind::table,
                      .help = "The table, in place of a generated one",
                      .words = lineitem_column_names()},
                     auto_parameter("grid", "The most blocks to launch", 1, 1 << 30, Effect::tuning)},
      .answers = {"matches", "revenue"},
      .resolve = resolve,
  };
}

class TpchQ6 final : public Operator {
 public:
  TpchQ6() : Operator(with_user_variant(describe(), tpch_q6_contract())) {}

  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& /*role*/) const override {
    return lineitem_of(c);
  }

  [[nodiscard]] Reference reference(const Case& /*c*/, const Inputs& inputs) const override {
    // The query is written out again, so that a slip in the variants' conditions shows.
    constexpr i64 kFirstDayOf1994 = 8766;
    const LineitemScales scales = LineitemScales::of(inputs.front());
    const i64 whole_discount = power_of_ten(scales.discount);
    const i64 one_item = power_of_ten(scales.quantity);
    u64 matches = 0;
    __int128 revenue = 0;
    std::mutex mutex;
    walk_table(inputs.front(), [&](const RowBlock& block) {
      u64 my_matches = 0;
      __int128 my_revenue = 0;
      for (std::size_t i = 0; i < block.columns[0].size(); ++i) {
        const i64 date = block.columns[kShipDate][i];
        const i64 discount = block.columns[kDiscount][i];
        if (date >= kFirstDayOf1994 && date < kFirstDayOf1994 + 365 && 100 * discount >= 5 * whole_discount &&
            100 * discount <= 7 * whole_discount && block.columns[kQuantity][i] < 24 * one_item) {
          ++my_matches;
          my_revenue += block.columns[kPrice][i] * discount;
        }
      }
      const std::scoped_lock lock(mutex);
      matches += my_matches;
      revenue += my_revenue;
    });
    if (revenue != static_cast<i64>(revenue)) {
      throw Unsupported("the revenue does not fit 64 bits; import the columns with fewer decimal places");
    }
    return {{scales.answers({matches, static_cast<u64>(revenue)})}};
  }

  [[nodiscard]] std::vector<std::string> reference_settings() const override { return {"lineitem"}; }

  void revise(Work& work, const Case& c, const Answers& /*answers*/) const override {
    work.skips_values = c.variant().name == "auto" || c.variant().name == "branching";
  }
};

}  // namespace

const Operator& tpch_q6_operator() {
  static const TpchQ6 tpch_q6;
  return tpch_q6;
}

}  // namespace opsweep
