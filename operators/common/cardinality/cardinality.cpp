#include "operators/common/cardinality/cardinality.hpp"

#include <algorithm>
#include <cmath>

#include "harness/memory/copy.hpp"
#include "operators/common/variant.hpp"

namespace opsweep {
namespace {

constexpr u64 kSeenSlots = 4 * KeySample::kRows;
constexpr auto kDraws = static_cast<double>(KeySample::kRows);

/// How many equally likely keys, up to `maximum`, would show `distinct` of them in a sample.
double keys_showing(double distinct, double maximum) {
  double minimum = 1;
  while (maximum - minimum > 0.01) {
    const double middle = (minimum + maximum) / 2;
    (-middle * std::expm1(-kDraws / middle) < distinct ? minimum : maximum) = middle;
  }
  return maximum;
}

}  // namespace

u64 KeySample::max_groups(u64 rows) const {
  return std::min(rows, distinct_keys + static_cast<u64>(missed_share() * static_cast<double>(rows)));
}

std::optional<u64> KeySample::even_groups(u64 rows) const {
  const auto distinct = static_cast<double>(distinct_keys);
  const double groups = keys_showing(distinct, static_cast<double>(rows));
  const double expected_singles = kDraws * std::exp(-kDraws / groups);
  const double error = std::sqrt(std::min(expected_singles, kDraws - distinct + 1));
  if (std::abs(static_cast<double>(single_keys) - expected_singles) > 4 * error + 2) return std::nullopt;
  // Too large a table costs less than too small a one.
  return std::llround(keys_showing(distinct + 2 * error, static_cast<double>(rows)));
}

// Flajolet, Fusy, Gandouet and Meunier's estimator, with linear counting while registers are empty.
u64 groups_in_sketch(std::span<const u32> registers) {
  const auto size = static_cast<double>(registers.size());
  double inverse_sum = 0;
  for (const u32 run : registers) inverse_sum += 1 / static_cast<double>(u64{1} << run);
  const double groups = 0.7213 / (1 + 1.079 / size) * size * size / inverse_sum;
  const auto empty = static_cast<double>(std::ranges::count(registers, 0));
  return std::llround(groups < 2.5 * size && empty > 0 ? size * std::log(size / empty) : groups);
}

template <class T>
CardinalityEstimator<T>::CardinalityEstimator(Workspace& workspace)
    : multiprocessors_(workspace.gpu().multiprocessors),
      seen_(workspace.allocate_on_device<Slot<T, u64>>(kSeenSlots + 3)),
      registers_(workspace.allocate_on_device<u32>(kSketchRegisters)),
      sampled_(workspace, 1),
      sketched_(workspace, kSketchRegisters),
      sample_(workspace.kernel<SampleArguments<T>>("estimate_keys", entry_for<T>("sample"))),
      sketch_(workspace.kernel<SketchArguments<T>>("estimate_keys", entry_for<T>("sketch"))),
      sketch_partition_(
          workspace.kernel<PartitionSketchArguments<T>>("estimate_keys", entry_for<T>("sketch_partition"))) {}

template <class T>
void CardinalityEstimator<T>::start_sample(const Stream& stream, LaunchableSpan<const T> keys) const {
  const auto counts = LaunchableSpan(seen_.subspan(kSeenSlots + 1).data().template cast<SampleCounts>(), 1);
  fill(stream, seen_, 0);
  sample_.launch(stream, {KeySample::kRows / kSampleThreads, kSampleThreads},
                 {keys, {address_of(seen_), kSeenSlots}, counts.data()});
  sampled_.post(stream, counts);
}

template <class T>
KeySample CardinalityEstimator<T>::finish_sample() const {
  const SampleCounts counted = sampled_.wait().front();
  return {counted.distinct_keys, counted.distinct_keys - counted.repeated_keys, counted.run_ends};
}

template <class T>
u64 CardinalityEstimator<T>::sketch(const Stream& stream, LaunchableSpan<const T> keys) const {
  fill(stream, registers_, 0);
  sketch_.launch(stream, {3 * multiprocessors_, kSketchThreads}, {keys, registers_.data()});
  return groups_in_sketch(sketched_.read(stream, registers_));
}

template <class T>
u64 CardinalityEstimator<T>::sketch_one(const Stream& stream, const PartitionedRows<T>& partitions) const {
  fill(stream, registers_, 0);
  sketch_partition_.launch(stream, {multiprocessors_, kSketchThreads}, {partitions, registers_.data()});
  return groups_in_sketch(sketched_.read(stream, registers_));
}

template class CardinalityEstimator<i32>;
template class CardinalityEstimator<i64>;

}  // namespace opsweep
