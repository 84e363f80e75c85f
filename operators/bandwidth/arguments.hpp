#pragma once

#include "ptx/aggregates.hpp"
#include "ptx/launchable.hpp"

namespace opsweep {

enum class Touch : u8 { read, write, cas, add };

/// What one thread accesses at once: a word of 4 or 8 bytes, or two of 8.
template <u32 kBytes>
struct alignas(kBytes) Item {
  using Word = std::conditional_t<kBytes == 4, u32, u64>;
  static constexpr u32 kWords = kBytes / sizeof(Word);
  Word words[kWords];
};

/// What a write or a CAS leaves in a word. Never 0, which every word starts as.
template <class Word>
OPSWEEP_HOST_DEVICE Word mark_for(u64 word_index) {
  return static_cast<Word>(word_index) * static_cast<Word>(0x9e3779b97f4a7c15) << 1 | 1;
}

/// Independent draws from `places` runs of `items_each` items, which start `offset` items into the buffer.
struct RandomAccesses {
  u64 count = 0;
  u64 places = 0;
  u64 seed = 0;
  u32 items_each = 1;
  u32 offset = 0;

  /// SplitMix64: far cheaper than the access that it addresses.
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 first_item(u64 access) const {
    u64 bits = seed + access * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return scale_to(bits ^ bits >> 31, places) * items_each + offset;
  }
};

constexpr u32 kBandwidthBlock = 512;
constexpr u32 kBandwidthBytesPerThread = 64;
constexpr u32 kBandwidthTileBytes = kBandwidthBlock * kBandwidthBytesPerThread;

struct BandwidthArguments {
  LaunchablePtr<std::byte> buffer;
  u64 first_item = 0;  ///< With `end_item`, the range of a sequential pass.
  u64 end_item = 0;
  u32 warp_items = 0;  ///< For the entries in which each warp takes a stretch of its own.
  RandomAccesses random;
  LaunchablePtr<Totals> totals;  ///< The sum of the words read; as `matches`, the swaps that succeeded.
};

}  // namespace opsweep
