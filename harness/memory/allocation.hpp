#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "harness/cuda/stream.hpp"
#include "harness/experiment/placement.hpp"

namespace opsweep {

std::string_view name_of(MemoryKind kind);

/// Owns untyped memory of one kind, aligned to at least 256 bytes. Host memory needs no CUDA.
class Allocation {
 public:
  Allocation(MemoryKind kind, std::uint64_t bytes);

  [[nodiscard]] MemoryKind kind() const { return data_.get_deleter().kind; }
  [[nodiscard]] std::uint64_t bytes() const { return data_ ? data_.get_deleter().bytes : 0; }
  [[nodiscard]] std::byte* data() const { return data_.get(); }

  /// Moves unified pages to the host. Other kinds of memory stay where they are.
  void send_to_host(const Stream& stream) const;

 private:
  struct Release {
    MemoryKind kind;
    std::uint64_t bytes;
    void operator()(std::byte* data) const;
  };
  std::unique_ptr<std::byte, Release> data_;
};

}  // namespace opsweep
