#include "harness/experiment/description.hpp"

#include <algorithm>

#include "harness/experiment/case.hpp"

namespace opsweep {
namespace {

/// A rule that holds for a case if `test` holds for one of its placements.
template <class Test>
auto if_any_placement(Test test) {
  return [test](const Case& c) {
    return std::ranges::any_of(c.placements(), [&](const auto& placed) { return test(placed.placement); });
  };
}

}  // namespace

const Variant& Description::variant(std::string_view wanted) const {
  const auto found = std::ranges::find(variants, wanted, &Variant::name);
  if (found == variants.end()) throw std::logic_error(name + " has no variant " + std::string(wanted));
  return *found;
}

const Parameter& Description::parameter(std::string_view wanted) const {
  for (const auto* list : {&parameters, &common_parameters()}) {
    const auto found = std::ranges::find(*list, wanted, &Parameter::name);
    if (found != list->end()) return *found;
  }
  throw std::logic_error(name + " has no parameter " + std::string(wanted));
}

const std::vector<Parameter>& common_parameters() {
  constexpr long double seconds_in_a_week = 7 * 24 * 3600;
  static const auto chunked = if_any_placement([](const Placement& p) { return p.chunked(); });
  static const std::vector<Parameter> parameters{
      {.name = "seed", .help = "Seed of the generated columns", .default_value = std::int64_t{42}},
      {.name = "repetitions",
       .help = "Timed runs of a case; auto goes on until the interval is 1% or the budget is spent",
       .default_value = std::int64_t{10},
       .min = 1,
       .max = 1'000'000,
       .words = {"auto"}},
      {.name = "rounds",
       .help = "Times that the cases which share data take turns, in shuffled order and in new memory",
       .default_value = std::int64_t{1},
       .min = 1,
       .max = 1000},
      {.name = "budget",
       .kind = ValueKind::duration,
       .help = "Time that repetitions: auto may spend, untimed resets included",
       .default_value = 5.0,
       .min = 0.001,
       .max = seconds_in_a_week,
       .applies = [](const Case& c) { return !c.optional_integer("repetitions"); }},
      {.name = "cache",
       .kind = ValueKind::word,
       .help = "Whether the cache is flushed before each repetition",
       .default_value = "cold",
       .words = {"cold", "warm"}},
      {.name = "timeout",
       .kind = ValueKind::duration,
       .help = "Time allowed for a case once its data and reference are made",
       .default_value = 60.0,
       .min = 0.001,
       .max = seconds_in_a_week},
      {.name = "threads",
       .help = "CPU threads of a variant that has some",
       .default_value = "auto",
       .min = 1,
       .max = 4096,
       .words = {"auto"},
       .applies = [](const Case& c) { return c.uses_cpu(); },
       .effect = Effect::method},
      {.name = "chunk_bytes",
       .help = "Size of a chunk, where the input is moved or decoded in chunks",
       .default_value = "auto",
       .min = 256,
       .max = std::int64_t{64} << 30,
       .words = {"auto"},
       .applies =
           [](const Case& c) {
             return chunked(c) ||
                    (!c.runs_on_cpu() && (c.uses_cpu() || (c.packs_any() && !c.variant().reads_packed)));
           },
       .effect = Effect::method},
      {.name = "streams",
       .help = "Streams that move chunks at once",
       .default_value = std::int64_t{3},
       .min = 1,
       .max = 32,
       .applies = chunked,
       .effect = Effect::method},
      {.name = "staging_threads",
       .help = "CPU threads that fill pinned chunks for host+staged",
       .default_value = "auto",
       .min = 1,
       .max = 4096,
       .words = {"auto"},
       .applies = if_any_placement([](const Placement& p) { return p.access == Access::staged; }),
       .effect = Effect::method},
      {.name = "pages",
       .kind = ValueKind::word,
       .help = "Pages of host and pinned memory; by default transparent huge ones where there are any",
       .default_value = "default",
       .words = {kPagesNames.begin(), kPagesNames.end()},
       .applies = &Case::places_any_off_device,
       .effect = Effect::method},
      {.name = "numa_node",
       .help = "NUMA node of host memory",
       .default_value = "nearest",
       .max = 1023,
       .words = {"nearest", "interleave"},
       .applies = &Case::places_any_off_device,
       .effect = Effect::method},
      {.name = "device_share",
       .kind = ValueKind::real,
       .help =
           "Share of a hybrid buffer in GPU memory; by default half an input, and all that fits of the rest",
       .default_value = "auto",
       .max = 1,
       .words = {"auto"},
       .applies = if_any_placement([](const Placement& p) { return p.memory == MemoryKind::hybrid; }),
       .effect = Effect::method},
      {.name = "device_memory_limit",
       .help = "GPU memory that a case may hold; by default what is free",
       .default_value = "auto",
       .min = 1,
       .words = {"auto"},
       .applies = [](const Case& c) { return !c.runs_on_cpu(); }},
      {.name = "reuse",
       .help = "Runs of the operator in one repetition, on data that is moved once where it can be",
       .default_value = std::int64_t{1},
       .min = 1,
       .max = 10'000},
      {.name = "counters",
       .kind = ValueKind::word,
       .help = "Whether untimed runs count the bytes moved in GPU memory and over the link",
       .words = {"false", "true"},
       .applies = [](const Case& c) { return !c.runs_on_cpu() && c.word("counters") == "true"; },
       .effect = Effect::method},
      {.name = "label",
       .kind = ValueKind::name,
       .help = "What tables and figures call the benchmark or the variant",
       .effect = Effect::none},
  };
  return parameters;
}

}  // namespace opsweep
