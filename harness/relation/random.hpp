// Counter-based randomness in integers only, so that CPU and GPU agree bit for bit.
#pragma once

#include <vector_types.h>

#include "ptx/portable.hpp"

// cuRAND compiles its Philox for the device alone unless told otherwise.
#define QUALIFIERS static OPSWEEP_HOST_DEVICE
#include <curand_philox4x32_x.h>
#undef QUALIFIERS

namespace opsweep {

struct RandomBits {
  u64 first;
  u64 second;
};

OPSWEEP_HOST_DEVICE RandomBits philox(u64 seed, u64 stream, u64 counter) {
  const auto low = [](u64 word) { return static_cast<u32>(word); };
  const uint4 bits = curand_Philox4x32_10({low(counter), low(counter >> 32), low(stream), low(stream >> 32)},
                                          {low(seed), low(seed >> 32)});
  return {u64{bits.y} << 32 | bits.x, u64{bits.w} << 32 | bits.z};
}

/// A seeded shuffle of [0, last] that is computed one element at a time.
class Permutation {
 public:
  Permutation() = default;
  Permutation(u64 last, u64 seed, u64 stream) : last_(last) {
    u32 bits = 0;
    for (; mask_ < last; ++bits) mask_ = mask_ << 1 | 1;
    shift_ = bits / 2 + bits % 2 + (bits == 0 ? 1 : 0);
    for (u64 round = 0; round < kRounds; ++round) keys_[round] = philox(seed, stream, round);
  }

  OPSWEEP_HOST_DEVICE u64 operator()(u64 index) const {
    // Each step is a bijection on the masked bits. Repeating until in range keeps it one on [0, last].
    do {
      for (const RandomBits& key : keys_) {
        index = (index * (key.first | 1) + key.second) & mask_;
        index ^= index >> shift_;
      }
    } while (index > last_);
    return index;
  }

 private:
  static constexpr u64 kRounds = 4;
  u64 last_ = 0;
  u64 mask_ = 0;
  u32 shift_ = 1;
  RandomBits keys_[kRounds]{};
};

}  // namespace opsweep
