#include <bit>
#include <mutex>

#include "harness/relation/table_walk.hpp"
#include "operators/common/column_settings.hpp"
#include "operators/common/cub_baseline.hpp"
#include "operators/common/key_settings.hpp"
#include "operators/common/partitioner/partition_plan.hpp"
#include "operators/partition/variants.hpp"

namespace opsweep {
namespace {

/// Each row draws one of as many keys as there are rows, or as the layout has.
Recipe partition_key_recipe(const Case& c) {
  Recipe keys = key_recipe(c, Pattern::drawn_keys, c.count("rows"));
  keys.selected_rows = keys.rows;
  keys.distinct_keys = std::min(keys.rows, std::max<u64>(last_key_number(keys), 1));
  keys.zipf = c.optional_real("zipf").value_or(0);
  if (keys.layout == KeyLayout::sparse && keys.zipf == 0) keys.pattern = Pattern::uniform;
  return keys;
}

void resolve(Case& c) {
  resolve_width(c, "key_bytes", {"key", "payload"});
  check_payload(c, "payload", "key");
  resolve_given_column(c, "key", "rows", {"keys", "stride", "zipf"});
  if (!c.has("key")) resolve_keys(c, partition_key_recipe(c), 0, "rows");
  if (!std::has_single_bit(c.count("fanout"))) throw SettingError("fanout", "it must be a power of two");
}

Description describe() {
  const auto tiled = [](std::string name, std::string help, Variant::Factory make = make_tiled_partition) {
    return Variant{std::move(name),
                   std::move(help),
                   make,
                   Processor::gpu,
                   {"passes", "scatter_block", "shared_memory_limit"},
                   {"scratch"}};
  };
  Description description{
      .name = "partition",
      .help = "Rows grouped by key bits or hash bits, densely, with offsets",
      .variants =
          {tiled("auto",
                 "write_combining where the GPU suits it, else reorder; cub if it has too many partitions",
                 make_auto_partition),
           tiled("direct", "Each thread writes its own rows"),
           tiled("reorder", "Tiles are ordered in shared memory and written in runs"),
           tiled("write_combining", "As reorder, but rows are held back until they fill a 32-byte sector"),
           {"cub",
            "CUB's radix sort on the same bits",
            cub_baseline<make_cub_partition>,
            Processor::gpu,
            {},
            {"scratch"}},
           {"cpu", "Write-combining, on many threads", make_cpu_partition, Processor::cpu, {}, {"scratch"}}},
      .roles = {{"input", "The rows", Role::input, {"key", "payload"}},
                {"output", "The partitioned rows", Role::output},
                {"scratch", "What the first of two passes writes", Role::scratch}},
      .parameters = {rows_parameter("rows", "Rows to generate", 1 << 24),
                     width_parameter("key_bytes", "Bytes a key, and a payload", {4, 8}),
                     {.name = "fanout",
                      .help = "Partitions; a power of two",
                      .default_value = i64{256},
                      .min = 2,
                      .max = 1 << 16},
                     word_parameter("by", "The key's low bits, or the top bits of its hash", {"key", "hash"}),
                     keys_parameter(),
                     stride_parameter(),
                     zipf_parameter("Skew of the generated keys"),
                     column_parameter("key", "Keys in place of generated ones"),
                     column_parameter("payload", "Payloads beside given keys")},
      .answers = {"rows"},
      .resolve = resolve,
  };
  std::ranges::copy(partition_parameters(), std::back_inserter(description.parameters));
  return description;
}

class Partition final : public Operator {
 public:
  Partition() : Operator(with_user_variant(describe(), partition_contract())) {}

  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& /*role*/) const override {
    return keyed_columns(c, "key", "payload", partition_key_recipe(c));
  }

  [[nodiscard]] Reference reference(const Case& c, const Inputs& inputs) const override {
    const u64 fanout = c.count("fanout");
    const bool by_hash = c.word("by") == "hash";
    const bool narrow = c.integer("key_bytes") == 4;
    // The documented rule, written out again so that a slip in the variants' version shows.
    const auto partition_of = [&](u64 key) {
      if (!by_hash) return key & (fanout - 1);
      return scale_to(narrow ? key * 0x9e3779b9 << 32 : key * 0x9e3779b97f4a7c15, fanout);
    };
    Result result{{{"rows", std::to_string(c.count("rows"))}}};
    std::mutex mutex;
    walk_table(inputs.front(), [&](const RowBlock& block) {
      Checksum mine;
      for (std::size_t i = 0; i < block.columns[0].size(); ++i) {
        const i64 key = block.columns[0][i];
        mine.add_row({static_cast<i64>(partition_of(key)), key, block.columns[1][i]});
      }
      const std::scoped_lock lock(mutex);
      result.output += mine;
    });
    return {result};
  }

  [[nodiscard]] std::vector<std::string> reference_settings() const override { return {"fanout", "by"}; }
};

}  // namespace

const Operator& partition_operator() {
  static const Partition partition;
  return partition;
}

}  // namespace opsweep
