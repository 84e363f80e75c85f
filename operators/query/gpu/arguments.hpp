#pragma once

#include "ptx/group_slots.hpp"
#include "ptx/launchable.hpp"

namespace opsweep::query {

constexpr u32 kCollectThreads = 256;
constexpr u32 kCollectSlotsPerThread = 4;

/// Groups one after another, each as its key words and then its state words.
struct GroupRows {
  LaunchablePtr<u64> words;
  u32 row_words = 0;
  u64 capacity = 0;
  LaunchablePtr<u64> count;
};

struct CollectArguments {
  GroupSlots slots;
  u32 presence;
  GroupRows output;
};

/// How a group's words give a number that rises with its place in the order, though it may make ties.
struct RankRule {
  enum class Kind : u8 { none, digit, maximum, sum };
  Kind kind = Kind::none;
  bool is_negated = false;
  u32 word = 0;
  /// Of a digit.
  u64 stride = 1;
  u64 count = 1;
  /// Of a sum. For an average, `count_word` is not 0.
  u32 parts = 1;
  u32 part_bits = 0;
  u32 count_word = 0;
};

constexpr u32 kLimitThreads = 1024;
constexpr u32 kRankDigitBits = 11;
constexpr u32 kRankDigits = 2;
constexpr u32 kRankHistogramWords = (kRankDigits << kRankDigitBits) / 2;

struct LimitArguments {
  GroupRows groups;
  RankRule rule;
  u64 limit;
  u32 digit;  ///< Of the ranks, from the top: the one to count.
  LaunchablePtr<u32> histograms;
  GroupRows candidates;
};

}  // namespace opsweep::query
