#include <algorithm>
#include <cstring>

#include "operators/query/cpu/morsel.hpp"
#include "operators/query/query_case.hpp"

namespace opsweep::query {
namespace {

/// One thread's latest groups, which spare it most of the atomics on the table that all threads share.
class GroupCache {
 public:
  GroupCache(const GroupLayout& layout, const GroupSlots& slots)
      : layout_(layout),
        slots_(slots),
        words_(layout.row_words()),
        key_(layout.key_words.size()),
        owners_(kEntries, GroupSlots::kNone),
        states_(kEntries * slots.state_words) {}

  void add(Morsel& morsel) {
    const std::size_t keys = key_.size();
    for (std::size_t i = 0; i < words_.size(); ++i)
      morsel.evaluate(i < keys ? layout_.key_words[i] : layout_.state_words[i - keys], words_[i].data());
    const GroupSlots slots = slots_;
    const Morsel::Vector* values = &words_[keys];
    for (u32 k = 0, rows = morsel.live_rows(); k < rows; ++k) {
      const u32 slot = layout_.is_direct ? static_cast<u32>(words_[0][k]) : find(k);
      if (slot == GroupSlots::kNone) return;
      const u32 entry = top_word(fibonacci_hash(static_cast<i32>(slot))) >> (32 - kEntryBits);
      if (owners_[entry] != slot) hand_over(entry, slot);
      u64* state = &states_[u64{entry} * slots.state_words];
      for (u32 word = 0; word < slots.state_words; ++word)
        state[word] = slots.combined(word, state[word], values[word][k]);
    }
  }

  void flush() {
    for (u32 entry = 0; entry < kEntries; ++entry) hand_over(entry, GroupSlots::kNone);
  }

 private:
  static constexpr u32 kEntryBits = 12;
  static constexpr u64 kEntries = 1 << kEntryBits;

  u32 find(u32 k) {
    for (std::size_t i = 0; i < key_.size(); ++i) key_[i] = words_[i][k];
    return slots_.find(key_.data());
  }

  void hand_over(u32 entry, u32 next_owner) {
    const u32 slot = std::exchange(owners_[entry], next_owner);
    for (u32 word = 0; word < slots_.state_words && slot != GroupSlots::kNone; ++word)
      slots_.merge(slots_.state(slot), word,
                   std::exchange(states_[u64{entry} * slots_.state_words + word], 0));
  }

  const GroupLayout& layout_;
  GroupSlots slots_;
  std::vector<Morsel::Vector> words_;
  std::vector<u64> key_;
  std::vector<u32> owners_;
  std::vector<u64> states_;
};

class CpuQuery final : public Workload {
 public:
  explicit CpuQuery(const Job& job)
      : query_(resolved_query(job.settings).query),
        layout_(query_, kAnyGroupBytes),
        sizes_(layout_.groups.sizes(job.output_rows)),
        threads_(job.workspace.threads()),
        tables_{query_, layout_},
        indexes_(job.workspace.allocate_on_host<u64>(Role::scratch, layout_.index_words)),
        slot_words_(
            job.workspace.allocate_on_host<u64>(Role::scratch, sizes_.back() * layout_.groups.slot_words())),
        rows_(job.workspace.allocate_on_host<u64>(Role::scratch,
                                                  job.output_rows * layout_.groups.row_words())) {
    tables_.indexes = indexes_.data();
    for (const auto [value_bytes, values] : layout_.carried)
      tables_.carried.push_back(
          job.workspace.allocate_on_host<u8>(Role::scratch, value_bytes * values).data());
    job.workspace.note("order", resolved_query(job.settings).order);
  }

  void run(Run& run) override {
    run.phase("build");
    tables_.columns.clear();
    for (std::size_t i = 0; i < query_.fields.size(); ++i) {
      const std::string& role = query_.pipelines[query_.fields[i].pipeline].table->name();
      tables_.columns.push_back(run.host_column<u8>(role, query_.column_of(i)).data());
    }
    clear(indexes_);
    for (std::size_t index = query_.pipelines.size() - 1; index > 0; --index) {
#pragma omp parallel num_threads(threads_)
      for_each_morsel(index, [](Morsel& morsel) { morsel.insert(); });
    }

    run.phase("scan");
    GroupSlots slots;
    u64 overflowed = 1;
    for (auto size = sizes_.begin(); size != sizes_.end() && std::exchange(overflowed, 0) != 0; ++size) {
      slots = layout_.groups.slots(slot_words_.data(), *size, size + 1 == sizes_.end(), &overflowed);
      clear(slot_words_.first(*size * layout_.groups.slot_words()));
#pragma omp parallel num_threads(threads_)
      {
        GroupCache cache(layout_.groups, slots);
        for_each_morsel(0, [&](Morsel& morsel) { cache.add(morsel); });
        cache.flush();
      }
    }

    run.phase("collect");
    collect(slots);
    if (!query_.limit) return;
    run.phase("limit");
    first_groups_ = groups();
    keep_first(query_, first_groups_);
  }

  [[nodiscard]] Result observe() const override {
    return result_of(query_, query_.limit ? first_groups_ : groups());
  }

 private:
  static constexpr u64 kBlockItems = 1 << 14;

  void clear(std::span<u64> words) const {
#pragma omp parallel for num_threads(threads_) schedule(static) if (words.size() > kBlockItems)
    for (u64 first = 0; first < words.size(); first += kBlockItems)
      std::ranges::fill(words.subspan(first, std::min(kBlockItems, words.size() - first)), 0);
  }

  /// All threads of a parallel region call it.
  template <class Take>
  void for_each_morsel(std::size_t pipeline, Take take) const {
    Morsel morsel(tables_, pipeline);
    const u64 rows = query_.pipelines[pipeline].table->rows();
#pragma omp for schedule(dynamic, 64) nowait
    for (u64 first = 0; first < rows; first += kMorselRows) {
      morsel.pass(first, std::min<u64>(kMorselRows, rows - first));
      if (morsel.live_rows() != 0) take(morsel);
    }
  }

  void collect(const GroupSlots& slots) {
    used_words_ = 0;
#pragma omp parallel for num_threads(threads_) schedule(static) if (slots.size > kBlockItems)
    for (u64 first = 0; first < slots.size; first += kBlockItems) {
      std::vector<u64> mine;
      for (u32 slot = first; slot < std::min<u64>(first + kBlockItems, slots.size); ++slot) {
        if (slots.state(slot)[layout_.groups.presence] == 0) continue;
        if (slots.key_words == 0) mine.push_back(slot);
        for (u32 word = 0; word < slots.key_words; ++word) mine.push_back(slots.keys(slot)[word] - 1);
        mine.insert(mine.end(), slots.state(slot), slots.state(slot) + slots.state_words);
      }
      if (const u64 start = atomic_add(&used_words_, mine.size()); start + mine.size() <= rows_.size())
        std::ranges::copy(mine, rows_.subspan(start).begin());
    }
    if (used_words_ > rows_.size())
      throw CaseFailure(Status::wrong_result, "it makes more groups than the reference");
  }

  [[nodiscard]] Groups groups() const { return layout_.groups.decode(query_, rows_.first(used_words_)); }

  const Query& query_;
  Layout layout_;
  std::vector<u64> sizes_;
  int threads_;
  HostTables tables_;
  std::span<u64> indexes_;
  std::span<u64> slot_words_;
  std::span<u64> rows_;
  u64 used_words_ = 0;
  Groups first_groups_;
};

}  // namespace

std::unique_ptr<Workload> make_cpu_query(const Job& job) { return std::make_unique<CpuQuery>(job); }

}  // namespace opsweep::query
