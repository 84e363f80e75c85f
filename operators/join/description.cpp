#include "operators/join/description.hpp"

#include <fmt/core.h>

#include "operators/common/column_settings.hpp"
#include "operators/common/cub_baseline.hpp"
#include "operators/common/key_settings.hpp"
#include "operators/common/partitioner/partition_plan.hpp"
#include "operators/join/inputs.hpp"
#include "operators/join/join_job.hpp"
#include "operators/join/payloads.hpp"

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

/// Adds the settings of the side's given payloads to `given`.
void resolve_payloads(Case& c, const JoinSide& side, Names& given) {
  const u32 count = side.payloads(c);
  // A semi or anti join may share a benchmark with other kinds, which need these settings.
  const bool is_counted = &side == &probe_side() || has_pairs(kind_of(c));
  for (u32 i = 0; i < kMaxPayloads; ++i) {
    const std::string& name = side.payload_settings[i];
    if (!c.has(name)) continue;
    check_payload(c, name, side.key_setting);
    if (i < count || !is_counted) {
      given.emplace_back(name);
    } else {
      c.warn(fmt::format("{} is not read where {} is {}", name, side.count_setting, count));
      c.drop(name);
    }
  }
  if (!is_counted) return c.drop(side.count_setting);
  if (count != c.count(side.count_setting)) c.derive(side.count_setting, i64{count});
  if (side.payloads_read(c) < count)
    c.warn("output: sum reads only the first payload of each side; output: rows writes them all");
}

void resolve_widths(Case& c) {
  Names keys{"build_key", "probe_key"};
  Names payloads;
  const bool are_alike = !c.given("payload_bytes");
  for (const JoinSide* side : {&build_side(), &probe_side()})
    resolve_payloads(c, *side, are_alike ? keys : payloads);
  resolve_width(c, "key_bytes", keys);
  resolve_width(c, "payload_bytes", payloads, static_cast<int>(c.integer("key_bytes")));
}

void resolve(Case& c) {
  resolve_widths(c);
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

std::vector<Parameter> payload_parameters() {
  std::vector<Parameter> parameters{{.name = "payload_bytes",
                                     .help = "Bytes a payload; by default, as many as a key",
                                     .allowed = {4, 8},
                                     .default_from = "key_bytes"}};
  for (const JoinSide* side : {&build_side(), &probe_side()}) {
    parameters.push_back({.name = side->count_setting,
                          .help = fmt::format("Payload columns of the {} side", side->role),
                          .default_value = i64{1},
                          .max = kMaxPayloads});
    for (u32 i = 0; i < kMaxPayloads; ++i) {
      parameters.push_back(column_parameter(
          side->payload_settings[i], fmt::format("Payload {} beside given {} keys", i + 1, side->role)));
    }
  }
  return parameters;
}

Role input_role(const JoinSide& side) {
  return {side.role, fmt::format("The {} side", side.role), Role::input, side.columns,
          [&side](const Case& c) { return 1 + side.payloads_read(c); }};
}

std::vector<Parameter> data_parameters() {
  return {
      rows_parameter("build_rows", "Build rows to generate", 1 << 20),
      rows_parameter("probe_rows", "Probe rows to generate", 1 << 24),
      width_parameter("key_bytes", "Bytes a key", {4, 8}),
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
      column_parameter("probe_key", "Probe keys in place of generated ones"),
      word_parameter("kind",
                     "Pairs; probe rows with a partner; without; pairs and those; and build rows without too",
                     kJoinKindNames),
      word_parameter("output", "The sum of the first payloads' products, or the key and all payloads",
                     {"sum", "rows"}),
      auto_parameter("output_rows", "Room in the output; by default, as much as it needs", 0, i64{1} << 40,
                     Effect::task)};
}

std::vector<Parameter> method_parameters() {
  return {
      {.name = "load_factor",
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
                     {"auto", "direct", "reorder", "write_combining"}, Effect::method),
      word_parameter("materialise", "Whether payloads move with their keys, or are gathered by row number",
                     {"auto", "move", "gather"}, Effect::method)};
}

std::vector<Variant> join_variants() {
  return {{.name = "auto",
           .help = "Chooses from the GPU's properties and the build keys' statistics",
           .make = make_auto_join,
           .settings = {"shared_memory_limit", "materialise"},
           .roles = {"table", "scratch"}},
          {.name = "linear_probing",
           .help = "One hash table in global memory",
           .make = make_linear_probing_join,
           .settings = {"load_factor", "grid", "block", "materialise"},
           .roles = {"table"}},
          {.name = "shared_memory",
           .help = "Each block holds a small build side whole in shared memory",
           .make = make_shared_memory_join,
           .settings = {"grid", "block", "shared_memory_limit"}},
          {.name = "perfect",
           .help = "Direct addressing, for unique keys that lie close together",
           .make = make_perfect_join,
           .settings = {"grid", "block", "materialise"},
           .roles = {"table"}},
          {.name = "radix",
           .help = "Partitioned in one pass or two, then joined in shared memory",
           .make = make_radix_join,
           .settings = {"grid", "block", "radix_bits", "scatter", "passes", "scatter_block",
                        "shared_memory_limit", "materialise"},
           .roles = {"scratch"}},
          {.name = "merge",
           .help = "Merges sides whose keys already ascend",
           .make = make_merge_join,
           .roles = {"scratch"}},
          {.name = "sort_merge",
           .help = "CUB's radix sort on both sides, then a merge",
           .make = cub_baseline<make_sort_merge_join>,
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
      .roles = {input_role(build_side()),
                input_role(probe_side()),
                {"table", "The one table", Role::scratch},
                {"scratch", "Partitioned or sorted rows", Role::scratch},
                {"output", "The rows of output: rows", Role::output}},
      .parameters = data_parameters(),
      .answers = {"matches", "sum"},
      .resolve = resolve,
  };
  for (const auto& more : {payload_parameters(), method_parameters(), partition_parameters()})
    std::ranges::copy(more, std::back_inserter(description.parameters));
  return description;
}

}  // namespace opsweep
