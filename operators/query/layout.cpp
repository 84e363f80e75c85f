#include "operators/query/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "harness/core/content_hash.hpp"
#include "ptx/pipeline.hpp"

namespace opsweep::query {
namespace {

constexpr u64 kMaxPositions = u64{1} << 31;

JoinLayout join_layout(const Pipeline& pipeline) {
  // With more gaps than this, a bitmap's carried values would take more room than a hash table.
  constexpr u64 kMaxKeysPerRow = 8;
  constexpr u64 kFewKeys = 1 << 17;
  const u64 rows = pipeline.table->rows();
  if (rows > kMaxPositions / 2)
    throw Unsupported(fmt::format("a joined table may have 2^30 rows, and {} has more", pipeline.alias));
  const i128 keys = pipeline.key.bounds.count();
  if (keys > std::clamp(kMaxKeysPerRow * rows, kFewKeys, kMaxPositions))
    return {false, table_size_above(2 * rows), rows};
  return {true, static_cast<u64>(keys), static_cast<u64>(keys)};
}

void add_keys(const Query& query, GroupLayout& layout) {
  constexpr i128 kMaxWordValues = i128{1} << 62;
  layout.key_words = {constant(0)};
  i128 stride = 1;
  const auto add_digit = [&](std::size_t key, int shift, const Term& digit, i128 count) {
    if (stride * count > kMaxWordValues) {
      layout.key_words.push_back(constant(0));
      stride = 1;
    }
    layout.key_words.back() = layout.key_words.back() + digit * constant(static_cast<i64>(stride));
    layout.digits.push_back({key, shift, static_cast<u32>(layout.key_words.size() - 1),
                             static_cast<u64>(stride), static_cast<u64>(count)});
    stride *= count;
  };
  for (std::size_t key = 0; key < query.keys.size(); ++key) {
    const Range bounds = query.keys[key].bounds;
    const Term offset = query.keys[key] - constant(bounds.low);
    if (bounds.count() <= kMaxWordValues) {
      add_digit(key, 0, offset, bounds.count());
      continue;
    }
    for (const int shift : {0, 32})
      add_digit(key, shift, low_bits(shifted_right(offset, shift), 32), i128{1} << 32);
  }
}

void add_aggregates(const Query& query, GroupLayout& layout) {
  const u64 rows = std::max<u64>(query.pipelines.front().table->rows(), 1);
  layout.part_bits = 63 - static_cast<int>(std::bit_width(rows));
  const auto can_be_summed = [&](const Term& term) {
    return std::max(-i128{term.bounds.low}, i128{term.bounds.high}) * rows <= Range().high;
  };
  std::vector<Term>& words = layout.state_words;
  std::optional<u32> presence;
  u64 maxima = 0;
  for (auto [kind, term] : query.aggregates) {
    GroupLayout::Parts& parts =
        layout.aggregates.emplace_back(GroupLayout::Parts{static_cast<u32>(words.size())});
    if (kind == Aggregate::Kind::min || kind == Aggregate::Kind::max) {
      maxima |= u64{1} << parts.first % 64;
      words.push_back(kind == Aggregate::Kind::max ? term - constant(term.bounds.low)
                                                   : constant(term.bounds.high) - term);
      continue;
    }
    for (; !can_be_summed(term); ++parts.count, term = shifted_right(term, layout.part_bits))
      words.push_back(low_bits(term, layout.part_bits));
    if (term.bounds.low > 0) presence = words.size();
    words.push_back(term);
  }
  layout.presence = presence.value_or(words.size());
  if (!presence) words.push_back(constant(1));
  if (words.size() > 32) throw Unsupported("the query's aggregates need more than 32 words for each group");
  layout.maxima = maxima;
}

void choose_table(const Query& query, u64 bytes, GroupLayout& layout) {
  constexpr double kFewSlots = 4096;
  constexpr double kMaxFirstSize = 1 << 24;
  const auto rows = static_cast<double>(query.pipelines.front().table->rows());
  double possible = 1;
  for (const GroupLayout::Digit& digit : layout.digits) possible *= static_cast<double>(digit.count);
  const double expected = std::min(possible, rows * query.pipelines.front().selectivity());
  const auto fitting = [&] {
    const u64 slots = bytes / (sizeof(u64) * layout.slot_words());
    return static_cast<double>(std::min(slots, kMaxPositions));
  };
  // Clearing and reading the slots should cost little beside reading the rows.
  layout.is_direct = possible <= std::max(kFewSlots, std::min(std::max(rows / 64, 4 * expected), fitting()));
  const double hashed = std::max(kFewSlots, std::min({2 * expected, kMaxFirstSize, fitting()}));
  layout.first_size = static_cast<u64>(layout.is_direct ? possible : hashed);
}

}  // namespace

std::vector<u64> GroupLayout::sizes(u64 groups) const {
  std::vector<u64> all{first_size};
  while (!is_direct && all.back() < groups + groups / 2) all.push_back(4 * all.back());
  if (all.back() > kMaxPositions) throw Unsupported("the query's groups need more than 2^31 slots");
  return all;
}

GroupSlots GroupLayout::slots(u64* words, u64 size, bool is_last_try, u64* overflowed) const {
  constexpr u32 kMaxProbes = 256;
  const auto count = static_cast<u32>(size);
  return {words,
          count,
          stored_key_words(),
          static_cast<u32>(state_words.size()),
          maxima,
          is_last_try ? count : kMaxProbes,
          overflowed};
}

Groups GroupLayout::decode(const Query& query, std::span<const u64> rows) const {
  Groups groups(rows.size() / row_words() * query.cells());
  for (i128* cells = groups.data(); !rows.empty(); rows = rows.subspan(row_words()), cells += query.cells()) {
    for (std::size_t key = 0; key < query.keys.size(); ++key) cells[key] = query.keys[key].bounds.low;
    for (const Digit& digit : digits)
      cells[digit.key] += i128{rows[digit.word] / digit.stride % digit.count} << digit.shift;
    for (std::size_t i = 0; i < aggregates.size(); ++i) {
      const auto& [kind, term] = query.aggregates[i];
      const std::span<const u64> words =
          rows.subspan(key_words.size() + aggregates[i].first, aggregates[i].count);
      i128& cell = cells[query.keys.size() + i];
      if (kind == Aggregate::Kind::min || kind == Aggregate::Kind::max) {
        cell = kind == Aggregate::Kind::max ? term.bounds.low + i128{words[0]}
                                            : term.bounds.high - i128{words[0]};
        continue;
      }
      for (std::size_t part = 0; part < words.size(); ++part)
        cell += i128{static_cast<i64>(words[part])} << part * part_bits;
    }
  }
  return groups;
}

Layout::Layout(const Query& query, u64 group_bytes) : joins(1) {
  for (const Pipeline& pipeline : std::span(query.pipelines).subspan(1)) {
    JoinLayout& join = joins.emplace_back(join_layout(pipeline));
    join.first_word = index_words;
    index_words += join.is_bitmap ? KeyBitmap::words_for(join.size) / 2
                                  : (join.size + 1) * (sizeof(KeyRows::Slot) / sizeof(u64));
    join.first_carried = carried.size();
    for (const std::size_t field : pipeline.carried) {
      const Range bounds = query.fields[field].bounds;
      carried.push_back({bytes_for(bounds.low, bounds.high), join.positions});
    }
  }
  if (carried.size() > kMaxCarriedColumns)
    throw Unsupported(
        fmt::format("the joined tables may carry {} columns, and the query needs more", kMaxCarriedColumns));
  add_keys(query, groups);
  add_aggregates(query, groups);
  choose_table(query, group_bytes, groups);
}

std::size_t Layout::carried_index(const Query& query, std::size_t pipeline, std::size_t field) const {
  const std::vector<std::size_t>& fields = query.pipelines[pipeline].carried;
  return joins[pipeline].first_carried + (std::ranges::find(fields, field) - fields.begin());
}

std::string layout_marker(const Query& query, const Layout& layout) {
  std::string facts;
  const auto add = [&](const auto&... numbers) { ((facts += fmt::format("{} ", numbers)), ...); };
  for (std::size_t i = 0; i < query.fields.size(); ++i) {
    const Field& field = query.fields[i];
    add(field.pipeline, field.stored->column.name, query.column_of(i), field.stored->column.value_bytes(),
        field.bounds.low, field.bounds.high);
  }
  for (const JoinLayout& join : layout.joins) add(join.size, join.positions, join.first_carried);
  for (const GroupLayout::Digit& digit : layout.groups.digits) add(digit.word, digit.stride, digit.count);
  add(layout.groups.slot_words(), layout.groups.maxima, layout.groups.part_bits, layout.groups.is_direct);
  return "opsweep_query_layout_" + hash_of_bytes(facts).substr(0, 8);
}

}  // namespace opsweep::query
