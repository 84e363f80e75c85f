// The join that the variants are checked against. It has its own hash and its own table on purpose.
#include "operators/join/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>

#include "harness/cuda/error.hpp"
#include "harness/memory/buffer.hpp"
#include "harness/relation/table_walk.hpp"
#include "operators/common/observe.hpp"

namespace opsweep {
namespace {

/// The build rows of one key. Host buffers start zeroed, which is an unused group.
struct Group {
  u64 rows;
  i64 key;
  u64 payload_sum;
};

i64 first_payload(const RowBlock& block, std::size_t row) {
  return block.columns.size() > 1 ? block.columns[1][row] : 0;
}

i64 digest_of(const RowBlock& block, std::size_t row) {
  return opsweep::digest_of(std::span(block.columns).subspan(1), row);
}

struct Member {
  i64 digest;
  u64 next;  ///< A row's number from 1, or 0.
};

/// A sparse index is quicker to search, where memory allows it.
u64 groups_for(u64 build_rows) {
  return build_rows + std::max(build_rows / 2, std::min<u64>(3 * build_rows, 1 << 25)) + 1;
}

class BuildIndex {
 public:
  BuildIndex(u64 rows, bool list_rows)
      : groups_(MemoryKind::host, groups_for(rows)),
        hits_(MemoryKind::host, groups_.size()),
        heads_(MemoryKind::host, list_rows ? groups_.size() : 0),
        members_(MemoryKind::host, list_rows ? rows : 0) {}

  /// Calls `visit(i)` for each of `keys`, fetching groups ahead of their use.
  template <class Visit>
  void for_each(const std::vector<i64>& keys, Visit visit) const {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const Group* ahead = &groups[first_place(keys[std::min(i + 16, keys.size() - 1)])];
      __builtin_prefetch(ahead);
      __builtin_prefetch(reinterpret_cast<const char*>(ahead) + 64);
      visit(i);
    }
  }

  /// Whether the key is new.
  bool add(const RowBlock& block, std::size_t i) {
    bool is_new = false;
    const u64 place = place_for(block.columns[0][i], is_new);
    const u64 row = block.first_row + i;
    if (!is_new) std::atomic_ref(groups[place].rows).fetch_add(1);
    std::atomic_ref(groups[place].payload_sum).fetch_add(first_payload(block, i));
    if (!members.empty())
      members[row] = {digest_of(block, i), std::atomic_ref(heads[place]).exchange(row + 1)};
    return is_new;
  }

  /// The place of the key's group, or of an unused one.
  [[nodiscard]] u64 find(i64 key) const {
    u64 place = first_place(key);
    while (groups[place].rows != 0 && groups[place].key != key) place = next_place(place);
    return place;
  }

 private:
  static constexpr u64 kBeingSetUp = std::numeric_limits<u64>::max();

  [[nodiscard]] u64 first_place(i64 key) const {
    auto bits = static_cast<u64>(key);
    bits = (bits ^ bits >> 33) * 0xff51afd7ed558ccd;
    bits = (bits ^ bits >> 33) * 0xc4ceb9fe1a85ec53;
    return scale_to(bits, groups.size());
  }
  [[nodiscard]] u64 next_place(u64 place) const { return place + 1 == groups.size() ? 0 : place + 1; }

  u64 place_for(i64 key, bool& is_new) {
    for (u64 place = first_place(key);; place = next_place(place)) {
      const std::atomic_ref rows(groups[place].rows);
      if (u64 unused = 0; rows.load() == 0 && rows.compare_exchange_strong(unused, kBeingSetUp)) {
        groups[place].key = key;
        rows.store(1, std::memory_order_release);
        is_new = true;
      }
      while (rows.load() == kBeingSetUp) {
      }
      if (groups[place].key == key) return place;
    }
  }

  Buffer<Group> groups_;
  Buffer<u8> hits_;
  Buffer<u64> heads_;
  Buffer<Member> members_;

 public:
  std::span<Group> groups = groups_.on_host();
  std::span<u8> hits = hits_.on_host();  ///< For a full join: whether a probe row has the key.
  std::span<u64> heads = heads_.on_host();
  std::span<Member> members = members_.on_host();
};

Statistics index_build_side(const Relation& build, BuildIndex& index) {
  KeyStatistics statistics(build);
  std::atomic<bool> is_unique = true;
  walk_table(build, [&](const RowBlock& block) {
    bool all_new = true;
    index.for_each(block.columns[0], [&](std::size_t i) { all_new &= index.add(block, i); });
    if (!all_new) is_unique = false;
    statistics.add(block);
  });
  return statistics.of_all(is_unique);
}

/// Whether a probe row with so many partners is written on its own.
bool keeps_alone(JoinKind kind, u64 partners) {
  return kind != JoinKind::inner && (partners != 0) == (kind == JoinKind::semi);
}

/// Gives the totals, and notes what else a walk over the probe side shows.
Totals count_matches(const Relation& probe, const BuildIndex& index, JoinKind kind, bool list_rows,
                     Reference& reference) {
  const u64 sector_rows = kSectorBytes / probe.columns.back().value_bytes();
  KeyStatistics statistics(probe);
  Totals totals;
  u64 sectors = 0;
  walk_table(probe, [&](const RowBlock& block) {
    Totals mine;
    u64 my_sectors = 0;
    u64 sector_end = 0;
    index.for_each(block.columns[0], [&](std::size_t i) {
      const u64 place = index.find(block.columns[0][i]);
      const Group& group = index.groups[place];
      const auto payload = static_cast<u64>(first_payload(block, i));
      const bool is_kept = keeps_alone(kind, group.rows);
      if (has_pairs(kind)) mine += {group.rows, group.payload_sum * payload};
      if (is_kept) mine += {1, is_outer(kind) ? 0 : payload};
      if (kind == JoinKind::full) std::atomic_ref(index.hits[place]).store(1, std::memory_order_relaxed);
      const bool needs_payload = has_pairs(kind) ? (group.rows != 0) | (is_kept & list_rows) : is_kept;
      const bool needs_sector = needs_payload & (i >= sector_end);
      my_sectors += needs_sector ? 1 : 0;
      sector_end = needs_sector ? (i | (sector_rows - 1)) + 1 : sector_end;
    });
    accumulate(&totals, mine);
    accumulate(&sectors, my_sectors);
    statistics.add(block);
  });
  reference.profile.statistics["probe.key"] = statistics.of_all(false);
  for (const Column& payloads : std::span(probe.columns).subspan(1))
    reference.needed_bytes["probe." + payloads.name] = std::min(sectors * kSectorBytes, payloads.bytes());
  return totals;
}

Checksum checksum_of_rows(const Relation& build, const Relation& probe, const BuildIndex& index,
                          JoinKind kind) {
  const bool has_one_payload = build.columns.size() == 2;
  Checksum all;
  std::mutex mutex;
  walk_table(probe, [&](const RowBlock& block) {
    Checksum mine;
    index.for_each(block.columns[0], [&](std::size_t i) {
      const i64 key = block.columns[0][i];
      const i64 digest = digest_of(block, i);
      const u64 place = index.find(key);
      if (keeps_alone(kind, index.groups[place].rows)) mine.add_row({key, 0, digest, is_outer(kind) ? 1 : 0});
      if (!has_pairs(kind)) return;
      // A single row's payload is its group's sum, which spares two cache misses.
      if (has_one_payload && index.groups[place].rows == 1)
        return mine.add_row({key, static_cast<i64>(index.groups[place].payload_sum), digest, 0});
      for (u64 row = index.heads[place]; row != 0; row = index.members[row - 1].next) {
        mine.add_row({key, index.members[row - 1].digest, digest, 0});
      }
    });
    const std::scoped_lock lock(mutex);
    all += mine;
  });
  return all;
}

/// Adds the build rows of a full join that have no partner.
void add_unmatched(const Relation& build, const BuildIndex& index, Totals& totals, Checksum& checksum) {
  std::mutex mutex;
  walk_table(build, [&](const RowBlock& block) {
    Checksum mine;
    u64 rows = 0;
    index.for_each(block.columns[0], [&](std::size_t i) {
      if (index.hits[index.find(block.columns[0][i])] != 0) return;
      mine.add_row({block.columns[0][i], digest_of(block, i), 0, 2});
      ++rows;
    });
    const std::scoped_lock lock(mutex);
    checksum += mine;
    totals.matches += rows;
  });
}

}  // namespace

i64 digest_of(std::span<const std::vector<i64>> payloads, std::size_t row) {
  u64 digest = 0;
  for (const std::vector<i64>& column : payloads) {
    digest *= 0x9fb21c651e98df25;
    digest = (digest ^ digest >> 29) + column[row];
  }
  return static_cast<i64>(digest);
}

Reference reference_join(const Relation& build, const Relation& probe, JoinKind kind, bool list_rows) {
  const auto index = std::make_shared<BuildIndex>(build.rows(), list_rows);
  Reference reference;
  reference.profile.statistics["build.key"] = index_build_side(build, *index);
  Totals totals = count_matches(probe, *index, kind, list_rows, reference);
  Checksum unmatched;
  if (kind == JoinKind::full) add_unmatched(build, *index, totals, unmatched);
  reference.result.answers = answers_of(totals);
  if (!list_rows) return reference;

  reference.profile.output_rows = totals.matches;
  reference.checksum_output = [index, kind, unmatched, rows = totals.matches](const Case& c,
                                                                              const Inputs& inputs) {
    check_output_room(rows, c.optional_integer("output_rows").value_or(rows));
    return checksum_of_rows(inputs.front(), inputs.back(), *index, kind) += unmatched;
  };
  return reference;
}

void check_output_room(u64 rows, u64 room) {
  if (rows > room)
    throw OutOfMemory(fmt::format("the output needs {} rows, but has room for {}", rows, room));
}

u64 reference_join_bytes(u64 build_rows, bool list_rows) {
  const u64 lists = groups_for(build_rows) * sizeof(u64) + build_rows * sizeof(Member);
  return groups_for(build_rows) * (sizeof(Group) + 1) + (list_rows ? lists : 0);
}

}  // namespace opsweep
