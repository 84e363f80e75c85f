#include <algorithm>
#include <atomic>

#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "operators/bandwidth/weighted_sum.hpp"
#include "operators/common/cpu_clones.hpp"

namespace opsweep {
namespace {

constexpr u64 kBlockAccesses = 1 << 13;

/// Gives the word that was read, or 1 for a swap that succeeded. `kContended` threads may meet at a word.
template <Touch kTouch, bool kContended, class Word>
[[gnu::always_inline]] inline u64 touch(Word* words, u64 index) {
  const std::atomic_ref shared(words[index]);
  if constexpr (kTouch == Touch::read) return words[index];
  if constexpr (kTouch == Touch::write && !kContended) words[index] = mark_for<Word>(index);
  if constexpr (kTouch == Touch::write && kContended)
    shared.store(mark_for<Word>(index), std::memory_order_relaxed);
  if constexpr (kTouch == Touch::add) shared.fetch_add(1, std::memory_order_relaxed);
  if constexpr (kTouch == Touch::cas) {
    Word expected = 0;
    return shared.compare_exchange_strong(expected, mark_for<Word>(index), std::memory_order_relaxed);
  }
  return 0;
}

template <Touch kTouch, u32 kBytes>
[[gnu::always_inline]] inline u64 touch_items(const AccessPlan& plan, std::byte* buffer, u64 first_access,
                                              u64 end_access) {
  constexpr u32 kWords = Item<kBytes>::kWords;
  auto* words = reinterpret_cast<typename Item<kBytes>::Word*>(buffer);
  u64 proof = 0;
  if (!plan.is_random) {
    const u64 end = (plan.first_item + end_access) * kWords;
    for (u64 i = (plan.first_item + first_access) * kWords; i < end; ++i)
      proof += touch<kTouch, false>(words, i);
    return proof;
  }
  const RandomAccesses random = plan.random;
  for (u64 access = first_access; access < end_access; ++access) {
    const u64 first = random.first_item(access) * kWords;
    for (u32 i = 0; i < kWords; ++i) proof += touch<kTouch, true>(words, first + i);
  }
  return proof;
}

template <u32 kBytes>
[[gnu::always_inline]] inline u64 touch_items_of(const AccessPlan& plan, std::byte* buffer, u64 first,
                                                 u64 end) {
  if (plan.touch == Touch::read) return touch_items<Touch::read, kBytes>(plan, buffer, first, end);
  if (plan.touch == Touch::write) return touch_items<Touch::write, kBytes>(plan, buffer, first, end);
  if (plan.touch == Touch::cas) return touch_items<Touch::cas, kBytes>(plan, buffer, first, end);
  return touch_items<Touch::add, kBytes>(plan, buffer, first, end);
}

// The templates are inlined here, so that each clone vectorises them for its own CPU.
OPSWEEP_X86_CLONES("avx512f", "avx2")
u64 touch_block(const AccessPlan& plan, std::byte* buffer, u64 first_access, u64 end_access) {
  if (plan.item_bytes == 4) return touch_items_of<4>(plan, buffer, first_access, end_access);
  if (plan.item_bytes == 8) return touch_items_of<8>(plan, buffer, first_access, end_access);
  return touch_items_of<16>(plan, buffer, first_access, end_access);
}

class CpuBandwidth final : public Workload {
 public:
  CpuBandwidth(const Case& c, Workspace& workspace) : plan_(c), threads_(workspace.threads()) {
    if (plan_.touch != Touch::read)
      written_ = workspace.allocate_bytes(workspace.memory_for("input", plan_.column()), plan_.bytes());
  }

  void reset(const Stream* /*stream*/) override {
    proof_ = 0;
    if (written_ == nullptr) return;
    auto* words = reinterpret_cast<u32*>(written_);
    const u64 count = plan_.bytes() / sizeof(u32);
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (u64 i = 0; i < count; ++i) words[i] = 0;
  }

  void run(Run& run) override {
    std::byte* buffer = written_ != nullptr
                            ? written_
                            : const_cast<std::byte*>(run.host_column<std::byte>("input", 0).data());
    const u64 accesses = plan_.accesses();
    u64 proof = 0;
#pragma omp parallel for num_threads(threads_) schedule(static) reduction(+ : proof)
    for (u64 first = 0; first < accesses; first += kBlockAccesses) {
      proof += touch_block(plan_, buffer, first, std::min(accesses, first + kBlockAccesses));
    }
    proof_ += proof;
  }

  [[nodiscard]] Result observe() const override {
    if (written_ == nullptr) return {bandwidth_answers(plan_.touch, {.sum = proof_})};
    const u64 words = plan_.column().rows();
    const u64 sum = plan_.word_bytes() == 4
                        ? weighted_sum(std::span(reinterpret_cast<const u32*>(written_), words))
                        : weighted_sum(std::span(reinterpret_cast<const u64*>(written_), words));
    return {bandwidth_answers(plan_.touch, {proof_, sum})};
  }

 private:
  AccessPlan plan_;
  int threads_;
  std::byte* written_ = nullptr;
  u64 proof_ = 0;
};

}  // namespace

std::unique_ptr<Workload> make_cpu_bandwidth(const Job& job) {
  return std::make_unique<CpuBandwidth>(job.settings, job.workspace);
}

}  // namespace opsweep
