#include "operators/bandwidth/access_plan.hpp"

#include <atomic>
#include <vector>

#include "harness/relation/generator.hpp"

namespace opsweep {
namespace {

Touch touch_named(const std::string& name) {
  if (name == "read") return Touch::read;
  if (name == "write") return Touch::write;
  return name == "cas" ? Touch::cas : Touch::add;
}

/// Adds up `of_word(index)` over every word of every access.
template <class OfWord>
Totals sum_over_accesses(const AccessPlan& plan, OfWord of_word) {
  const u64 words_per_item = plan.item_bytes / plan.word_bytes();
  const u64 accesses = plan.accesses();
  u64 matches = 0;
  u64 sum = 0;
#pragma omp parallel for reduction(+ : matches, sum)
  for (u64 access = 0; access < accesses; ++access) {
    const u64 first =
        (plan.is_random ? plan.random.first_item(access) : plan.first_item + access) * words_per_item;
    for (u64 word = first; word < first + plan.random.items_each * words_per_item; ++word) {
      const Totals one = of_word(word);
      matches += one.matches;
      sum += one.sum;
    }
  }
  return {matches, sum};
}

}  // namespace

AccessPlan::AccessPlan(const Case& c)
    : touch(touch_named(c.word("access"))),
      is_random(c.word("pattern") == "random"),
      item_bytes(c.count("item_bytes")),
      items(c.count("bytes") / item_bytes),
      first_item(c.word("alignment") == "misaligned" ? 1 : 0),
      seed(c.count("seed")) {
  if (!is_random) return;
  const auto items_each = static_cast<u32>(c.optional_integer("sharing_threads").value_or(1));
  random = {c.count("accesses"), (items - first_item) / items_each, seed, items_each,
            static_cast<u32>(first_item)};
}

Column AccessPlan::column() const {
  return Column(
      {.rows = bytes() / word_bytes(), .value_bytes = static_cast<int>(word_bytes()), .seed = seed});
}

Answers bandwidth_answers(Touch touch, Totals totals) {
  Answers answers{{"sum", std::to_string(static_cast<i64>(totals.sum))}};
  if (touch == Touch::cas) answers["swaps"] = std::to_string(totals.matches);
  return answers;
}

Answers expected_answers(const AccessPlan& plan, u64 runs) {
  const u64 word_mask = ~u64{0} >> (64 - 8 * plan.word_bytes());
  if (plan.touch == Touch::read) {
    const Generator value(plan.column().recipe(), nullptr, 0);
    return bandwidth_answers(plan.touch, sum_over_accesses(plan, [&](u64 word) {
                               return Totals{0, runs * (value(word) & word_mask)};
                             }));
  }
  if (plan.touch == Touch::add) {
    return bandwidth_answers(
        plan.touch, sum_over_accesses(plan, [&](u64 word) { return Totals{0, runs * weight_of(word)}; }));
  }
  // A word keeps one mark, however often it is drawn.
  std::vector<std::atomic<u64>> drawn(plan.is_random ? ceil_div<u64>(plan.column().rows(), 64) : 0);
  return bandwidth_answers(plan.touch, sum_over_accesses(plan, [&](u64 word) {
                             const u64 bit = u64{1} << word % 64;
                             if (plan.is_random && (drawn[word / 64].fetch_or(bit) & bit) != 0)
                               return Totals{};
                             return Totals{1, (mark_for<u64>(word) & word_mask) * weight_of(word)};
                           }));
}

}  // namespace opsweep
