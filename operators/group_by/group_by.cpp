#include <fmt/core.h>

#include "harness/measure/column_settings.hpp"
#include "operators/group_by/group_job.hpp"
#include "operators/group_by/own_variant.hpp"
#include "operators/group_by/reference.hpp"
#include "operators/partition/partition_plan.hpp"

namespace opsweep {
namespace {

void resolve(Case& c) {
  resolve_width(c, "key_bytes", {"key", "value"});
  check_payload(c, "value", "key");
  resolve_given_column(c, "key", "rows", {"groups", "keys", "zipf"});
  if (c.has("key")) return;
  const u64 rows = c.count("rows");
  if (!c.given("groups")) c.derive("groups", std::min(c.integer("groups"), c.integer("rows")));
  const u64 groups = c.count("groups");
  if (groups > rows || (groups == 0 && rows != 0)) {
    throw SettingError("groups", fmt::format("{} rows cannot make {} groups", rows, groups));
  }
  const KeyLayout layout = c.word("keys") == "dense" ? KeyLayout::dense : KeyLayout::sparse;
  if (groups != 0 && groups - 1 > last_key_number(layout, static_cast<int>(c.integer("key_bytes")))) {
    throw SettingError("groups", "there are not so many keys of that width; set a larger key_bytes");
  }
}

Description describe() {
  const auto hashing = for_variants({"auto", "shared_memory", "global", "partitioned"});
  Description description{
      .name = "group_by",
      .help = "The 64-bit sum of value for each key",
      .variants = {{"auto", "shared_memory or partitioned, by a timed estimate of the groups"},
                   {"shared_memory",
                    "A table in each multiprocessor; what does not fit goes to a global one"},
                   {"global", "One table in global memory"},
                   {"partitioned", "Partitions the rows until their groups fit shared memory"},
                   {"cub", "CUB's radix sort and reduction by key"},
                   {"cpu", "A table for each thread, or partitions if the groups outgrow the cache"}},
      .roles = {{"input", "Keys and values"},
                {"output", "A key and a sum for each group", false},
                {"table", "The global table", false, hashing},
                {"scratch", "Partitioned or sorted rows", false,
                 for_variants({"auto", "partitioned", "cub", "cpu"})}},
      .parameters = {rows_parameter("rows", "Rows to generate", 1 << 24),
                     width_parameter("key_bytes", "Bytes a key, and a value", {4, 8}),
                     rows_parameter("groups", "Distinct keys to generate; by default no more than rows",
                                    1 << 12),
                     word_parameter("keys", "Generated keys span the whole range, or count from 1",
                                    {"sparse", "dense"}),
                     zipf_parameter("Skew of the generated keys"),
                     column_parameter("key", "Keys in place of generated ones"),
                     column_parameter("value", "Values beside given keys"),
                     knob_parameter("radix_bits", "Partitions, as a power of two", 1, 20,
                                    for_variants({"partitioned"}))},
      .answers = {"groups", "sum"},
      .resolve = resolve,
  };
  for (Parameter& knob : partition_parameters({"partitioned"}, {"auto", "shared_memory"})) {
    description.parameters.push_back(std::move(knob));
  }
  return description;
}

Table table_of(const Case& c) {
  Recipe keys{.pattern = Pattern::covering_keys,
              .rows = c.count("rows"),
              .value_bytes = static_cast<int>(c.integer("key_bytes")),
              .seed = c.count("seed")};
  if (!c.has("key")) {
    keys.layout = c.word("keys") == "dense" ? KeyLayout::dense : KeyLayout::sparse;
    keys.distinct_keys = c.count("groups");
    keys.zipf = keys.rows != 0 ? c.real("zipf") : 0;
  }
  return keyed_table(c, "key", "value", keys);
}

template <class T>
std::unique_ptr<Workload> make_group_by(const GroupJob& job) {
  if (job.settings.variant() == "cpu") return make_cpu_group_by<T>(job);
  return job.settings.variant() == "cub" ? make_cub_group_by<T>(job) : make_hash_group_by<T>(job);
}

class GroupBy final : public Operator {
 public:
  GroupBy() : Operator(with_own_variant(describe(), group_by_contract())) {}

  [[nodiscard]] std::vector<Input> inputs(const Case& c) const override { return {{"input", table_of(c)}}; }

  [[nodiscard]] Reference reference(const Case& c) const override { return group_by_reference(table_of(c)); }
  [[nodiscard]] u64 reference_bytes(const Case& c) const override {
    return group_by_reference_bytes(c.count("rows"));
  }

  [[nodiscard]] Catalogue planned_catalogue(const Case& c) const override {
    return {.output_rows = c.count(c.has("groups") ? "groups" : "rows")};
  }

  [[nodiscard]] std::unique_ptr<Workload> prepare(const Case& c, const Catalogue& catalogue,
                                                  Workspace& workspace) const override {
    const GroupJob job{c, workspace, catalogue.output_rows};
    if (c.variant() == "module") return make_own_group_by(job);
    return c.integer("key_bytes") == 4 ? make_group_by<i32>(job) : make_group_by<i64>(job);
  }
};

}  // namespace

const Operator& group_by_operator() {
  static const GroupBy group_by;
  return group_by;
}

}  // namespace opsweep
