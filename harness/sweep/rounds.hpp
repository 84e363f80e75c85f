#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "harness/results/outcome.hpp"
#include "harness/sweep/sharing.hpp"

namespace opsweep {

/// The cases that share data and a number of rounds above 1, and each other case by itself. They come in the
/// order of their first cases.
std::vector<Cases> batches_of(const Cases& cases);

struct RoundSteps {
  std::function<void()> free_memory;
  std::function<Outcome(const Case&)> measure;
  std::function<void(const Case&, Outcome)> finished;
};

/// Has a batch's cases take turns, in an order that is shuffled anew for each round. A case that is not `ok`
/// is finished at once. The others are finished after the last round, with all their samples and the same
/// `detail.interleaved`, which names this batch.
void run_in_rounds(const Cases& batch, std::uint64_t seed, const RoundSteps& steps);

}  // namespace opsweep
