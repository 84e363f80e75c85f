#include "harness/experiment/description.hpp"

#include <algorithm>

#include "harness/experiment/case.hpp"

namespace opsweep {
namespace {

bool has_chunked_role(const Case& c) {
  return std::ranges::any_of(c.placements(), [](const auto& placed) { return placed.placement.chunked(); });
}

}  // namespace

const std::vector<Parameter>& common_parameters() {
  constexpr long double seconds_in_a_week = 7 * 24 * 3600;
  static const std::vector<Parameter> parameters{
      {.name = "seed", .help = "Seed of the generated columns", .default_value = std::int64_t{42}},
      {.name = "repetitions",
       .help = "Timed runs of a case",
       .default_value = std::int64_t{10},
       .min = 1,
       .max = 1'000'000},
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
       .help = "Threads of a CPU variant",
       .default_value = "auto",
       .min = 1,
       .max = 4096,
       .words = {"auto"},
       .applies = [](const Case& c) { return c.runs_on_cpu(); }},
      {.name = "chunk_bytes",
       .help = "Size of a chunk, for placements that move the input in chunks",
       .default_value = "auto",
       .min = 256,
       .max = std::int64_t{64} << 30,
       .words = {"auto"},
       .applies = has_chunked_role},
  };
  return parameters;
}

}  // namespace opsweep
