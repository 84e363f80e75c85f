// How the variants keep a query's joined tables and groups in memory. It follows from the statistics alone.
#pragma once

#include <vector>

#include "operators/query/answer.hpp"
#include "ptx/group_slots.hpp"

namespace opsweep::query {

/// An index gives each key of a joined table a position, at which its carried values are found.
struct JoinLayout {
  bool is_bitmap = true;  ///< Otherwise it is a hash table.
  u64 size = 0;           ///< In bits or slots.
  u64 positions = 0;
  u64 first_word = 0;  ///< Among the words that a run clears.
  std::size_t first_carried = 0;
};

struct CarriedColumn {
  int value_bytes;
  u64 values;
};

/// A group is some words that hold its keys as digits, and some that its aggregates are merged in.
struct GroupLayout {
  struct Digit {
    std::size_t key;
    int shift;  ///< A key with too many values for one word has two digits.
    u32 word;
    u64 stride;
    u64 count;
  };
  /// The state words of an aggregate. A sum that may need more than 64 bits is added up in parts.
  struct Parts {
    u32 first;
    u32 count = 1;
  };

  std::vector<Term> key_words;
  std::vector<Digit> digits;
  std::vector<Term> state_words;
  std::vector<Parts> aggregates;
  int part_bits = 0;
  u32 maxima = 0;
  u32 presence = 0;  ///< A state word that is zero only in an empty slot.
  /// Whether the one key word is the slot. Otherwise it is hashed, and the table may turn out too small.
  bool is_direct = true;
  u64 first_size = 1;

  [[nodiscard]] u32 stored_key_words() const { return is_direct ? 0 : key_words.size(); }
  [[nodiscard]] u32 slot_words() const { return stored_key_words() + state_words.size(); }
  /// Of a compacted group, which has its key words in any case.
  [[nodiscard]] u32 row_words() const { return key_words.size() + state_words.size(); }

  /// The sizes to try in turn. The last holds `groups` for sure, so it is for allocation only.
  [[nodiscard]] std::vector<u64> sizes(u64 groups) const;
  [[nodiscard]] GroupSlots slots(u64* words, u64 size, bool is_last_try, u64* overflowed) const;
  [[nodiscard]] Groups decode(const Query& query, std::span<const u64> rows) const;
};

struct Layout {
  /// By pipeline; the first is not used.
  std::vector<JoinLayout> joins;
  std::vector<CarriedColumn> carried;
  u64 index_words = 0;
  GroupLayout groups;

  /// The groups start with at most `group_bytes`. Throws Unsupported for a query that is too large.
  Layout(const Query& query, u64 group_bytes);

  /// Where a joined table keeps a field among `carried`.
  [[nodiscard]] std::size_t carried_index(const Query& query, std::size_t pipeline, std::size_t field) const;
};

/// The name of a module's variable that says which memory its kernels expect.
std::string layout_marker(const Query& query, const Layout& layout);

}  // namespace opsweep::query
