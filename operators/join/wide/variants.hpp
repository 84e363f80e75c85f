#pragma once

#include "operators/join/join_job.hpp"

namespace opsweep {

/// How a side's payloads reach the output.
enum class Materialise : u8 {
  automatic,
  move,    ///< They are copied along with their keys, so that a match finds them side by side.
  gather,  ///< They stay in their columns, where each match fetches them by row number.
};

inline Materialise materialise_setting(const Job& job) {
  const std::string& word = job.settings.word("materialise");
  return word == "auto" ? Materialise::automatic : word == "move" ? Materialise::move : Materialise::gather;
}

std::unique_ptr<Workload> make_wide_auto_join(const Job& job);
std::unique_ptr<Workload> make_wide_linear_probing_join(const Job& job, Materialise materialise);
std::unique_ptr<Workload> make_wide_perfect_join(const Job& job, Materialise materialise);
std::unique_ptr<Workload> make_wide_radix_join(const Job& job, Materialise materialise);
std::unique_ptr<Workload> make_wide_spilling_join(const Job& job);

}  // namespace opsweep
