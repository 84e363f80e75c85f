#include <fmt/core.h>

#include "operators/common/column_settings.hpp"
#include "operators/common/cub_baseline.hpp"
#include "operators/common/key_settings.hpp"
#include "operators/common/partitioner/partition_plan.hpp"
#include "operators/group_by/reference.hpp"
#include "operators/group_by/variants.hpp"

namespace opsweep {
namespace {

Recipe group_key_recipe(const Case& c) {
  Recipe keys = key_recipe(c, Pattern::covering_keys, c.count("rows"));
  if (c.has("key")) return keys;
  keys.distinct_keys = c.count("groups");
  keys.extra_rows = share_of_rows(c.real("burst"), keys.rows);
  keys.zipf = keys.distinct_keys != 0 ? c.real("zipf") : 0;
  return keys;
}

void resolve(Case& c) {
  resolve_width(c, "key_bytes", {"key", "value"});
  check_payload(c, "value", "key");
  resolve_given_column(c, "key", "rows", {"groups", "keys", "stride", "zipf", "burst"});
  if (c.has("key")) return;
  const u64 burst_rows = group_key_recipe(c).extra_rows;
  const u64 rows = c.count("rows") - burst_rows;
  if (!c.given("groups")) c.derive("groups", static_cast<i64>(std::min(c.count("groups"), rows)));
  const u64 groups = c.count("groups");
  if (groups > rows || (groups == 0 && rows != 0)) {
    throw SettingError("groups", fmt::format("{} rows{} cannot make {} groups", rows,
                                             burst_rows != 0 ? " before the burst" : "", groups));
  }
  resolve_keys(c, group_key_recipe(c), groups + burst_rows, "groups");
}

Description describe() {
  Description description{
      .name = "group_by",
      .help = "The 64-bit sum of value for each key",
      .variants =
          {{"auto",
            "Chooses by the placement, the memory and a timed estimate of the groups",
            make_auto_group_by,
            Processor::gpu,
            {"shared_memory_limit"},
            {"table", "scratch"}},
           {"shared_memory",
            "A table in each multiprocessor; what does not fit goes to a global one",
            make_hash_group_by,
            Processor::gpu,
            {"shared_memory_limit"},
            {"table"}},
           {"global", "One table in global memory", make_hash_group_by, Processor::gpu, {}, {"table"}},
           {"partitioned",
            "Partitions the rows until their groups fit shared memory",
            make_hash_group_by,
            Processor::gpu,
            {"radix_bits", "passes", "scatter_block", "shared_memory_limit"},
            {"table", "scratch"}},
           {"streaming",
            "Takes the rows as they arrive, and spills them if the groups do not fit",
            make_streaming_group_by,
            Processor::gpu,
            {"shared_memory_limit"},
            {"table"}},
           {"cub",
            "CUB's radix sort and reduction by key",
            cub_baseline<make_cub_group_by>,
            Processor::gpu,
            {},
            {"scratch"}},
           {"cpu",
            "A table for each thread, or partitions if the groups outgrow the cache",
            make_cpu_group_by,
            Processor::cpu,
            {},
            {"scratch"}}},
      .roles = {{"input", "The rows", Role::input, {"key", "value"}},
                {"output", "A key and a sum for each group", Role::output},
                {"table", "The global table", Role::scratch},
                {"scratch", "Partitioned or sorted rows", Role::scratch}},
      .parameters = {rows_parameter("rows", "Rows to generate", 1 << 24),
                     width_parameter("key_bytes", "Bytes a key, and a value", {4, 8}),
                     rows_parameter("groups", "Distinct keys to generate; by default no more than rows",
                                    1 << 12),
                     keys_parameter(), stride_parameter(), zipf_parameter("Skew of the generated keys"),
                     share_parameter("burst", "Share of the rows that come last, each a further group", 0),
                     column_parameter("key", "Keys in place of generated ones"),
                     column_parameter("value", "Values beside given keys"),
                     auto_parameter("radix_bits", "Partitions, as a power of two", 1, 20, Effect::method)},
      .answers = {"groups", "sum"},
      .resolve = resolve,
  };
  std::ranges::copy(partition_parameters(), std::back_inserter(description.parameters));
  return description;
}

class GroupBy final : public Operator {
 public:
  GroupBy() : Operator(with_user_variant(describe(), group_by_contract())) {}

  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& /*role*/) const override {
    return keyed_columns(c, "key", "value", group_key_recipe(c));
  }

  [[nodiscard]] Reference reference(const Case& /*c*/, const Inputs& inputs) const override {
    return group_by_reference(inputs.front());
  }
  [[nodiscard]] u64 reference_bytes(const Case& c) const override {
    return group_by_reference_bytes(c.count("rows"));
  }

  [[nodiscard]] DataProfile planned_profile(const Case& c) const override {
    const Recipe keys = group_key_recipe(c);
    return {.output_rows = c.has("key") ? keys.rows : keys.distinct_keys + keys.extra_rows};
  }
};

}  // namespace

const Operator& group_by_operator() {
  static const GroupBy group_by;
  return group_by;
}

}  // namespace opsweep
