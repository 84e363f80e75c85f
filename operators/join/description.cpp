#include "operators/join/description.hpp"

#include <fmt/core.h>

#include "operators/common/column_settings.hpp"
#include "operators/common/key_settings.hpp"
#include "operators/common/partitioner/partition_plan.hpp"
#include "operators/join/inputs.hpp"
#include "operators/join/join_job.hpp"

namespace opsweep {
namespace {

void resolve_generated_keys(Case& c) {
  const Recipe probe = probe_key_recipe(c);
  // One key is for the rows that match nothing, and another for the sentinel.
  const u64 further_keys =
      (probe.selected_rows < probe.rows ? 1 : 0) + (build_key_recipe(c).extra_rows != 0 ? 1 : 0);
  resolve_keys(c, probe, probe.distinct_keys + further_keys, "build_rows");
}

void warn_of_unlike_keys(Case& c, const ColumnSource& build, const ColumnSource& probe) {
  using Kind = LogicalType::Kind;
  const bool has_text = build.type.kind == Kind::text || probe.type.kind == Kind::text;
  if ((has_text && build.file != probe.file) || build.type.scale != probe.type.scale) {
    c.warn(fmt::format("the join compares the stored integers of {} and {}, though each has its own {}",
                       build.label, probe.label, has_text ? "dictionary" : "scale"));
  }
}

void resolve(Case& c) {
  resolve_width(c, "key_bytes", {"build_key", "build_payload", "probe_key", "probe_payload"});
  check_payload(c, "build_payload", "build_key");
  check_payload(c, "probe_payload", "probe_key");
  if (c.has("build_key") && !c.has("probe_key"))
    throw SettingError("build_key", "it needs probe_key beside it");
  if (c.has("probe_key") && !c.has("build_key"))
    throw SettingError("probe_key", "it needs build_key beside it");
  resolve_given_column(c, "build_key", "build_rows", {"keys", "stride", "duplicates", "sentinel_rate"});
  resolve_given_column(c, "probe_key", "probe_rows", {"match_rate", "zipf"});
  if (c.has("build_key")) {
    warn_of_unlike_keys(c, *c.column("build_key"), *c.column("probe_key"));
  } else {
    resolve_generated_keys(c);
  }
  // A module is promised room for its whole output.
  if (c.word("output") != "rows" || c.variant().name == "module") c.drop("output_rows");
  if (c.optional_integer("block").value_or(0) % 32 != 0)
    throw SettingError("block", "it must be a multiple of 32");
}

std::vector<Parameter> data_parameters() {
  return {
      rows_parameter("build_rows", "Build rows to generate", 1 << 20),
      rows_parameter("probe_rows", "Probe rows to generate", 1 << 24),
      width_parameter("key_bytes", "Bytes a key, and a payload", {4, 8}),
      keys_parameter(),
      stride_parameter(),
      share_parameter("match_rate", "Share of the probe rows that find a partner", 1),
      zipf_parameter("Skew of the probe keys"),
      {.name = "duplicates",
       .help = "Copies of each build key, counted in build_rows",
       .default_value = i64{1},
       .min = 1,
       .max = u64{1} << 40},
      share_parameter("sentinel_rate", "Share of the build rows that hold one key, which no probe row has",
                      0),
      column_parameter("build_key", "Build keys in place of generated ones"),
      column_parameter("build_payload", "Payloads beside given build keys"),
      column_parameter("probe_key", "Probe keys in place of generated ones"),
      column_parameter("probe_payload", "Payloads beside given probe keys"),
      word_parameter("kind",
                     "Pairs; probe rows with a partner; without; pairs and those; and build rows without too",
                     kJoinKindNames),
      word_parameter("output", "The sum of payload products, or the key and both payloads", {"sum", "rows"}),
      auto_parameter("output_rows", "Room in the output; by default, as much as it needs", 0, i64{1} << 40,
                     Effect::task)};
}

std::vector<Parameter> method_parameters() {
  return {{.name = "load_factor",
           .kind = ValueKind::real,
           .help = "Build rows over table slots",
           .default_value = "auto",
           .min = 0.01,
           .max = 1,
           .words = {"auto"},
           .effect = Effect::method},
          auto_parameter("grid", "Blocks that build and probe", 1, 0x7fffffff, Effect::tuning),
          auto_parameter("block", "Threads in each of them", 32, 1024, Effect::tuning),
          auto_parameter("radix_bits", "Hash bits to partition by", 1, 18, Effect::method),
          word_parameter("scatter", "How rows reach their partitions",
                         {"auto", "direct", "reorder", "write_combining"}, Effect::method)};
}

std::vector<Variant> join_variants() {
  return {{.name = "auto",
           .help = "Chooses from the GPU's properties and the build keys' statistics",
           .make = make_auto_join,
           .settings = {"shared_memory_limit"},
           .roles = {"table", "scratch"}},
          {.name = "linear_probing",
           .help = "One hash table in global memory",
           .make = make_linear_probing_join,
           .settings = {"load_factor", "grid", "block"},
           .roles = {"table"}},
          {.name = "shared_memory",
           .help = "Each block holds a small build side whole in shared memory",
           .make = make_shared_memory_join,
           .settings = {"grid", "block", "shared_memory_limit"}},
          {.name = "perfect",
           .help = "Direct addressing, for unique keys that lie close together",
           .make = make_perfect_join,
           .settings = {"grid", "block"},
           .roles = {"table"}},
          {.name = "radix",
           .help = "Partitioned in one pass or two, then joined in shared memory",
           .make = make_radix_join,
           .settings = {"grid", "block", "radix_bits", "scatter", "passes", "scatter_block",
                        "shared_memory_limit"},
           .roles = {"scratch"}},
          {.name = "merge",
           .help = "Merges sides whose keys already ascend",
           .make = make_merge_join,
           .roles = {"scratch"}},
          {.name = "sort_merge",
           .help = "CUB's radix sort on both sides, then a merge",
           .make = make_sort_merge_join,
           .roles = {"scratch"}},
          {.name = "spilling",
           .help = "Partitioned on the GPU; what does not fit waits in pinned memory",
           .make = make_spilling_join,
           .roles = {"table", "scratch"},
           .is_paced_by_cpu = true},
          {.name = "host_partitioned",
           .help = "As spilling, but the CPU partitions while the GPU joins",
           .make = make_host_partitioned_join,
           .runs_on = Processor::both,
           .roles = {"table"}},
          {.name = "cooperative",
           .help = "CPU threads and the GPU share the probe side, each with a table",
           .make = make_cooperative_join,
           .runs_on = Processor::both,
           .settings = {"load_factor"},
           .roles = {"table"}},
          {.name = "cpu",
           .help = "One hash table, on many threads",
           .make = make_cpu_join,
           .runs_on = Processor::cpu,
           .settings = {"load_factor"}},
          {.name = "cpu_radix",
           .help = "Partitioned to fit the CPU's cache, on many threads",
           .make = make_cpu_radix_join,
           .runs_on = Processor::cpu,
           .settings = {"radix_bits"}}};
}

}  // namespace

Description describe_join() {
  Description description{
      .name = "join",
      .help = "Equi-join: inner, semi, anti, left or full",
      .variants = join_variants(),
      .roles = {{"build", "The build side", Role::input, {"key", "payload"}},
                {"probe", "The probe side", Role::input, {"key", "payload"}},
                {"table", "The one table", Role::scratch},
                {"scratch", "Partitioned or sorted rows", Role::scratch},
                {"output", "The rows of output: rows", Role::output}},
      .parameters = data_parameters(),
      .answers = {"matches", "sum"},
      .resolve = resolve,
  };
  std::ranges::copy(method_parameters(), std::back_inserter(description.parameters));
  std::ranges::copy(partition_parameters(), std::back_inserter(description.parameters));
  return description;
}

}  // namespace opsweep
