#include <atomic>
#include <functional>
#include <mutex>

#include "harness/relation/table_walk.hpp"
#include "operators/common/cub_baseline.hpp"
#include "operators/common/ordered_input.hpp"
#include "operators/top_k/variants.hpp"

namespace opsweep {
namespace {

void resolve(Case& c) {
  resolve_ordered_input(c);
  if (c.has("payload")) c.warn("top_k gives row numbers, so it does not read the payload");
  c.drop("payload");
  c.drop("payload_bytes");
}

Description describe() {
  Description description{
      .name = "top_k",
      .help = "The k greatest keys with their row numbers, in any order",
      .variants = {{.name = "auto",
                    .help = "Sifts the keys by bounds from a sample, or by the greatest so far",
                    .make = make_auto_top_k,

                    .roles = {"scratch"}},
                   {.name = "cub",
                    .help = "CUB's DeviceTopK if the toolkit has it, else its radix sort",
                    .make = cub_baseline<make_cub_top_k>,
                    .roles = {"scratch"}},
                   {.name = "cpu",
                    .help = "Narrows the keys' range with histograms, on many threads",
                    .make = make_cpu_top_k,
                    .runs_on = Processor::cpu,
                    .roles = {"scratch"}}},
      .roles = {{"input", "The keys", Role::input, {"key"}},
                {"output", "The keys and their row numbers", Role::output},
                {"scratch", "Rows that may be among the greatest", Role::scratch}},
      .parameters = {{.name = "k",
                      .help = "Rows to keep; all, if there are fewer",
                      .default_value = i64{1024},
                      .min = 1,
                      .max = i64{1} << 40}},
      .answers = {"kth", "sum"},
      .resolve = resolve,
  };
  std::ranges::copy(ordered_input_parameters(), std::back_inserter(description.parameters));
  return description;
}

u64 max_kept_keys(u64 k) { return 2 * k + (1 << 20); }

/// Keeps the keys above the k-th greatest so far, and thins them out whenever they have grown to twice as
/// many.
i64 kth_greatest(const Relation& input, u64 k, KeyStatistics& statistics) {
  std::vector<i64> kept;
  std::atomic<i64> bound = std::numeric_limits<i64>::min();
  const auto thin_out = [&] {
    if (kept.size() < k) return;
    std::ranges::nth_element(kept, kept.begin() + static_cast<i64>(k - 1), std::greater());
    kept.resize(k);
    bound = kept.back();
  };
  kept.reserve(std::min(input.rows(), max_kept_keys(k)));
  std::mutex mutex;
  walk_table(input, [&](const RowBlock& block) {
    statistics.add(block);
    std::vector<i64> mine;
    std::ranges::copy_if(block.columns.front(), std::back_inserter(mine),
                         [least = bound.load()](i64 key) { return key > least; });
    if (mine.empty()) return;
    const std::scoped_lock lock(mutex);
    if (kept.size() + mine.size() > max_kept_keys(k)) thin_out();
    kept.insert(kept.end(), mine.begin(), mine.end());
  });
  thin_out();
  return bound;
}

class TopK final : public Operator {
 public:
  TopK() : Operator(with_user_variant(describe(), top_k_contract())) {}

  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& /*role*/) const override {
    return ordered_input_columns(c);
  }

  [[nodiscard]] Reference reference(const Case& c, const Inputs& inputs) const override {
    const Relation& input = inputs.front();
    const u64 k = rows_to_keep(c);
    KeyStatistics statistics(input);
    const i64 kth = k != 0 ? kth_greatest(input, k, statistics) : 0;
    // Blocks start at multiples of 64 rows, so no two threads share a word.
    const auto is_tied = std::make_shared<std::vector<u64>>(input.rows() / 64 + 1);
    TopRows above;
    u64 places = k;
    std::mutex mutex;
    walk_table(input, [&](const RowBlock& block) {
      TopRows mine;
      u64 rows = 0;
      for (u64 row = block.first_row; const i64 key : block.columns.front()) {
        if (key == kth) (*is_tied)[row / 64] |= u64{1} << row % 64;
        if (key > kth) mine.add(key, row, kth);
        rows += key > kth ? 1 : 0;
        ++row;
      }
      const std::scoped_lock lock(mutex);
      above += mine;
      places -= rows;
    });
    return {{top_k_answers(kth, above.sum + places * static_cast<u64>(kth)), above.above},
            {.statistics = {{"input.key", statistics.of_all(false)}}},
            {places, [is_tied](u64 row) {
               return row / 64 < is_tied->size() && ((*is_tied)[row / 64] >> row % 64 & 1) != 0;
             }}};
  }
  [[nodiscard]] std::vector<std::string> reference_settings() const override { return {"k"}; }
  [[nodiscard]] u64 reference_bytes(const Case& c) const override {
    return std::min(c.count("rows"), max_kept_keys(rows_to_keep(c))) * sizeof(i64) + c.count("rows") / 8;
  }

  [[nodiscard]] DataProfile planned_profile(const Case& c) const override {
    return {.statistics = {{"input.key", planned_key_statistics(c)}}};
  }
};

}  // namespace

const Operator& top_k_operator() {
  static const TopK top_k;
  return top_k;
}

}  // namespace opsweep
