#pragma once

#include <memory>

#include "harness/measure/operator.hpp"
#include "operators/bandwidth/arguments.hpp"

namespace opsweep {

/// The accesses that a case asks for.
struct AccessPlan {
  explicit AccessPlan(const Case& c);

  [[nodiscard]] u64 bytes() const { return items * item_bytes; }
  [[nodiscard]] u32 word_bytes() const { return item_bytes == 4 ? 4 : 8; }
  [[nodiscard]] u64 accesses() const { return is_random ? random.count : items - first_item; }
  [[nodiscard]] u64 bytes_accessed() const { return accesses() * random.items_each * item_bytes; }
  /// The words that reads find.
  [[nodiscard]] Column column() const;

  Touch touch;
  bool is_random;
  u32 item_bytes;
  u64 items;
  u64 first_item;  ///< 1 if the accesses are misaligned, else 0.
  u64 seed;
  RandomAccesses random;
};

/// A word's factor in the sum that checks a buffer after writes, so that a word in the wrong place shows.
constexpr u64 weight_of(u64 word_index) {
  return (word_index ^ word_index >> 7) * 0xd6e8feb86659fd93 << 1 | 1;
}

Answers bandwidth_answers(Touch touch, Totals totals);
Answers expected_answers(const AccessPlan& plan, u64 runs);

std::unique_ptr<Workload> make_gpu_bandwidth(const Job& job);
std::unique_ptr<Workload> make_cpu_bandwidth(const Job& job);

}  // namespace opsweep
