#include "harness/memory/movers.hpp"

#include <algorithm>
#include <cstring>

#include "harness/cuda/error.hpp"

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

/// Pieces start on page boundaries, so no two of them pin the same page.
class Registrar final : public Mover {
 public:
  explicit Registrar(const FeedShape& shape) : pinned_(shape.pieces_in_flight()) {}

  [[nodiscard]] bool holds_slots() const override { return true; }

  void prepare(u64 slot, std::vector<Span>& piece) override {
    for (const Span& span : piece) {
      void* source = const_cast<std::byte*>(span.source);
      // One column may serve as both key and payload.
      if (std::ranges::count(pinned_[slot], source, &Pinned::get) != 0) continue;
      check(cudaHostRegister(source, span.bytes, cudaHostRegisterDefault), "pin a chunk");
      pinned_[slot].emplace_back(source, cudaHostUnregister);
    }
  }

  void release(u64 slot) override { pinned_[slot].clear(); }

 private:
  using Pinned = std::unique_ptr<void, decltype(&cudaHostUnregister)>;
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
