#include <mutex>

#include "harness/experiment/parameters.hpp"
#include "harness/relation/table_walk.hpp"
#include "operators/common/cub_baseline.hpp"
#include "operators/common/ordered_input.hpp"
#include "operators/common/partitioner/partition_plan.hpp"
#include "operators/sort/variants.hpp"

namespace opsweep {
namespace {

void resolve(Case& c) {
  resolve_ordered_input(c);
  // An output that would leave the budget no room to work in goes to the host, unless it was placed.
  const u64 bytes = c.count("rows") * (c.count("key_bytes") + c.count("payload_bytes"));
  const auto limit = c.optional_integer("device_memory_limit");
  const auto is_placed = [](const Case::Placed& placed) {
    return placed.role->kind == Role::output && placed.given;
  };
  if (limit && bytes + bytes / 4 > static_cast<u64>(*limit) &&
      std::ranges::none_of(c.placements(), is_placed))
    c.place("output", placements::pinned_direct);
}

Description describe() {
  Description description{
      .name = "sort",
      .help = "Rows in ascending order of their keys",
      .variants = {{.name = "auto",
                    .help = "Chooses by the memory, the keys' statistics and a timed sample",
                    .make = make_auto_sort,
                    .settings = {"shared_memory_limit"},
                    .roles = {"scratch"}},
                   {.name = "radix",
                    .help = "Partitions by the top bits, and sorts each bucket in shared memory",
                    .make = make_radix_sort,
                    .settings = {"radix_bits", "passes", "scatter_block", "shared_memory_limit"},
                    .roles = {"scratch"}},
                   {.name = "cub",
                    .help = "CUB's radix sort",
                    .make = cub_baseline<make_cub_sort>,
                    .roles = {"scratch"}},
                   {.name = "spilling",
                    .help = "Sorts pieces into pinned memory, and then one range of keys at a time",
                    .make = make_spilling_sort,
                    .is_paced_by_cpu = true},
                   {.name = "cpu",
                    .help = "A radix sort from the low bits, on many threads",
                    .make = make_cpu_sort,
                    .runs_on = Processor::cpu,
                    .roles = {"scratch"}}},
      .roles = {{"input", "The rows", Role::input, {"key", "payload"}},
                {"output", "The sorted keys and payloads", Role::output},
                {"scratch", "Partly sorted rows", Role::scratch}},
      .parameters = ordered_input_parameters(),
      .answers = {"rows", "first", "last"},
      .resolve = resolve,
  };
  description.parameters.push_back(
      auto_parameter("radix_bits", "Buckets, as a power of two", 1, kMaxSortBits, Effect::method));
  std::ranges::copy(partition_parameters(), std::back_inserter(description.parameters));
  return description;
}

class Sort final : public Operator {
 public:
  Sort() : Operator(with_user_variant(describe(), sort_contract())) {}

  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& /*role*/) const override {
    return ordered_input_columns(c);
  }

  /// An output is right if it has these rows and ascends, so there is no need to sort.
  [[nodiscard]] Reference reference(const Case& /*c*/, const Inputs& inputs) const override {
    KeyStatistics statistics(inputs.front());
    Checksum checksum;
    std::mutex mutex;
    walk_table(inputs.front(), [&](const RowBlock& block) {
      statistics.add(block);
      Checksum mine;
      for (std::size_t i = 0; i < block.columns[0].size(); ++i)
        mine.add_row({block.columns[0][i], block.columns.size() > 1 ? block.columns[1][i] : 0});
      const std::scoped_lock lock(mutex);
      checksum += mine;
    });
    const Statistics keys = statistics.of_all(false);
    return {{sort_answers(inputs.front().rows(), keys.min, keys.max), checksum},
            {.statistics = {{"input.key", keys}}}};
  }

  [[nodiscard]] DataProfile planned_profile(const Case& c) const override {
    return {.statistics = {{"input.key", planned_key_statistics(c)}}};
  }
};

}  // namespace

const Operator& sort_operator() {
  static const Sort sort;
  return sort;
}

}  // namespace opsweep
