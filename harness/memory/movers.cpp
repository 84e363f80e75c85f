#include "harness/memory/movers.hpp"

#include <algorithm>
#include <cstring>

#include "harness/cuda/error.hpp"
#include "harness/memory/host_system.hpp"

namespace opsweep {
namespace {

class Stager final : public Mover {
 public:
  Stager(const FeedShape& shape, const MemorySpec& staging)
      : threads_(shape.staging_threads),
        slot_bytes_(shape.staged_piece_bytes()),
        staging_(staging, shape.pieces_in_flight() * slot_bytes_) {}

  [[nodiscard]] bool holds_slots() const override { return true; }

  void prepare(u64 slot, std::vector<Span>& piece) override {
    constexpr u64 kBlockBytes = 64 << 10;
    std::byte* stage = staging_.data() + slot * slot_bytes_;
    for (Span& span : piece) {
#pragma omp parallel for num_threads(threads_) schedule(dynamic) if (span.bytes > kBlockBytes)
      for (u64 offset = 0; offset < span.bytes; offset += kBlockBytes) {
        std::memcpy(stage + offset, span.source + offset, std::min(kBlockBytes, span.bytes - offset));
      }
      span.source = stage;
      stage += span.bytes;
    }
  }

 private:
  int threads_;
  u64 slot_bytes_;
  Allocation staging_;
};

/// No two pieces may pin the same page. Plain ones start on the boundaries of 4 KiB pages. With packed ones
/// or larger pages, the ends go unpinned.
class Registrar final : public Mover {
 public:
  explicit Registrar(const FeedShape& shape)
      : shares_pages_(shape.is_packed() || HostSystem::here().page_bytes > kPageRows),
        pinned_(shape.pieces_in_flight()) {}

  [[nodiscard]] bool holds_slots() const override { return true; }

  void prepare(u64 slot, std::vector<Span>& piece) override {
    const std::vector<Span> ends = shares_pages_ ? cut_to_pages(piece) : std::vector<Span>{};
    for (const Span& span : piece) {
      void* source = const_cast<std::byte*>(span.source);
      // One column may serve as both key and payload.
      if (std::ranges::count(pinned_[slot], source, &Pinned::get) != 0) continue;
      check(cudaHostRegister(source, span.bytes, cudaHostRegisterDefault), "pin a chunk");
      pinned_[slot].emplace_back(source, cudaHostUnregister);
    }
    piece.insert(piece.end(), ends.begin(), ends.end());
  }

  void release(u64 slot) override { pinned_[slot].clear(); }

 private:
  using Pinned = std::unique_ptr<void, decltype(&cudaHostUnregister)>;

  /// Leaves each span its whole pages, and gives what it cuts off.
  static std::vector<Span> cut_to_pages(std::vector<Span>& piece) {
    const u64 page = HostSystem::here().page_bytes;
    std::vector<Span> ends;
    for (Span& span : piece) {
      const u64 head = std::min(span.bytes, -reinterpret_cast<u64>(span.source) % page);
      const u64 tail = span.bytes - (span.bytes - head) % page;
      ends.push_back({span.source, span.target, head});
      ends.push_back({span.source + tail, span.target + tail, span.bytes - tail});
      span = {span.source + head, span.target + head, tail - head};
    }
    for (auto* spans : {&piece, &ends})
      std::erase_if(*spans, [](const Span& span) { return span.bytes == 0; });
    return ends;
  }

  bool shares_pages_;
  std::vector<std::vector<Pinned>> pinned_;
};

class Prefetcher final : public Mover {
  void queue(const Stream& stream, const Span& span) override {
    prefetch(stream, span.source, span.bytes, Side::gpu);
  }
};

}  // namespace

void Mover::queue(const Stream& stream, const Span& span) {
  copy_bytes(stream, span.target, span.source, span.bytes);
}

std::unique_ptr<Mover> make_mover(Access access, const FeedShape& shape, const MemorySpec& staging) {
  if (access == Access::staged) return std::make_unique<Stager>(shape, staging);
  if (access == Access::registered) return std::make_unique<Registrar>(shape);
  if (access == Access::prefetch) return std::make_unique<Prefetcher>();
  return std::make_unique<Mover>();
}

}  // namespace opsweep
