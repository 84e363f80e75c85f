#include "operators/join/description.hpp"

#include <fmt/core.h>

#include "harness/measure/column_settings.hpp"
#include "operators/join/inputs.hpp"
#include "operators/partition/partition_plan.hpp"

namespace opsweep {
namespace {

void check_generated_keys(const Case& c) {
  const Recipe probe = probe_key_recipe(c);
  const u64 needed = probe.distinct_keys + (probe.selected_rows < probe.rows ? 1 : 0);
  if (needed != 0 && needed - 1 > last_key_number(probe.layout, probe.value_bytes)) {
    throw SettingError("build_rows", fmt::format("there are not {} {} keys of {} bytes", needed,
                                                 c.word("keys"), probe.value_bytes));
  }
  if (probe.layout == KeyLayout::sorted && probe.zipf > 0)
    throw SettingError("zipf", "sorted keys cannot be skewed");
}

void resolve(Case& c) {
  resolve_width(c, "key_bytes", {"build_key", "build_payload", "probe_key", "probe_payload"});
  check_payload(c, "build_payload", "build_key");
  check_payload(c, "probe_payload", "probe_key");
  if (c.has("build_key") && !c.has("probe_key"))
    throw SettingError("build_key", "it needs probe_key beside it");
  if (c.has("probe_key") && !c.has("build_key"))
    throw SettingError("probe_key", "it needs build_key beside it");
  resolve_given_column(c, "build_key", "build_rows", {"keys", "duplicates"});
  resolve_given_column(c, "probe_key", "probe_rows", {"match_rate", "zipf"});
  if (!c.has("build_key")) check_generated_keys(c);
  // A module is promised room for its whole output.
  if (c.word("output") != "rows" || c.variant() == "module") c.drop("output_rows");
  if (c.optional_integer("block").value_or(0) % 32 != 0)
    throw SettingError("block", "it must be a multiple of 32");
}

std::vector<Parameter> data_parameters() {
  return {
      rows_parameter("build_rows", "Build rows to generate", 1 << 20),
      rows_parameter("probe_rows", "Probe rows to generate", 1 << 24),
      width_parameter("key_bytes", "Bytes a key, and a payload", {4, 8}),
      word_parameter("keys", "Over the whole range; 1 to N; 1 to N in order; multiples of 2^16",
                     {kKeyLayoutNames.begin(), kKeyLayoutNames.end()}),
      share_parameter("match_rate", "Share of the probe rows that find a partner", 1),
      zipf_parameter("Skew of the probe keys"),
      {.name = "duplicates",
       .help = "Copies of each build key, counted in build_rows",
       .default_value = i64{1},
       .min = 1,
       .max = u64{1} << 40},
      column_parameter("build_key", "Build keys in place of generated ones"),
      column_parameter("build_payload", "Payloads beside given build keys"),
      column_parameter("probe_key", "Probe keys in place of generated ones"),
      column_parameter("probe_payload", "Payloads beside given probe keys"),
      word_parameter("output", "The sum of payload products, or the key and both payloads", {"sum", "rows"}),
      knob_parameter("output_rows", "Room in the output; by default, as much as it needs", 0, i64{1} << 40,
                     {})};
}

std::vector<Parameter> tuning_parameters() {
  const auto with_launch_shape = for_variants({"linear_probing", "perfect", "shared_memory", "radix"});
  Parameter scatter = word_parameter("scatter", "How rows reach their partitions",
                                     {"auto", "direct", "reorder", "write_combining"});
  scatter.applies = for_variants({"radix"});
  std::vector<Parameter> knobs{
      {.name = "load_factor",
       .kind = ValueKind::real,
       .help = "Build rows over table slots",
       .default_value = "auto",
       .min = 0.01,
       .max = 1,
       .words = {"auto"},
       .applies = for_variants({"linear_probing", "cooperative", "cpu"})},
      knob_parameter("grid", "Blocks that build and probe", 1, 0x7fffffff, with_launch_shape),
      knob_parameter("block", "Threads in each of them", 32, 1024, with_launch_shape),
      knob_parameter("radix_bits", "Hash bits to partition by", 1, 18, for_variants({"radix", "cpu_radix"})),
      scatter};
  for (Parameter& knob : partition_parameters({"radix"}, {"auto", "shared_memory"}))
    knobs.push_back(std::move(knob));
  return knobs;
}

}  // namespace

Description describe_join() {
  Description description{
      .name = "join",
      .help = "Inner equi-join",
      .variants = {{"auto", "Chooses from the GPU's properties and the build keys' statistics"},
                   {"linear_probing", "One hash table in global memory"},
                   {"shared_memory", "Each block holds a small build side whole in shared memory"},
                   {"perfect", "Direct addressing, for dense unique keys"},
                   {"radix", "Partitioned in one pass or two, then joined in shared memory"},
                   {"sort_merge", "CUB's radix sort on both sides, then a merge"},
                   {"spilling", "Partitioned on the GPU; what does not fit waits in pinned memory"},
                   {"host_partitioned", "As spilling, but the CPU partitions while the GPU joins", true},
                   {"cooperative", "CPU threads and the GPU share the probe side, each with a table", true},
                   {"cpu", "One hash table, on many threads"},
                   {"cpu_radix", "Partitioned to fit the CPU's cache, on many threads"}},
      .roles = {{"build", "The build side's keys and payloads"},
                {"probe", "The probe side's keys and payloads"},
                {"table", "The one table", false,
                 for_variants(
                     {"auto", "linear_probing", "perfect", "cooperative", "spilling", "host_partitioned"})},
                {"scratch", "Partitioned or sorted rows", false,
                 for_variants({"auto", "radix", "sort_merge", "spilling"})},
                {"output", "The rows of output: rows", false}},
      .parameters = data_parameters(),
      .answers = {"matches", "sum"},
      .resolve = resolve,
  };
  for (Parameter& knob : tuning_parameters()) description.parameters.push_back(std::move(knob));
  return description;
}

}  // namespace opsweep
