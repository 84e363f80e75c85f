#include "operators/join/join_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "operators/join/tables.hpp"

namespace opsweep {

std::string JoinJob::kernel_name(const char* table) const {
  if (table == nullptr) table = folds() ? "folded" : lists_repeats() ? "lists" : "unique";
  return (kind() == JoinKind::inner && !is_wide() ? "" : "any_") + settings.word("output") + "_" + table;
}

u64 JoinJob::output_row_bytes() const {
  return settings.count("key_bytes") +
         (payloads("build") + payloads("probe")) * settings.count("payload_bytes") +
         (is_outer(kind()) ? sizeof(Missing) : 0);
}

std::optional<u64> JoinJob::narrow_key_range() const {
  constexpr u64 kMaxValuesPerKey = 64;
  constexpr u64 kMinKeys = 1 << 14;
  if (build_rows() == 0) return 0;
  const u64 span = static_cast<u64>(build_keys().max) - static_cast<u64>(build_keys().min);
  if (!build_keys().is_unique || span / kMaxValuesPerKey >= std::max<u64>(build_rows(), kMinKeys))
    return std::nullopt;
  return span + 1;
}

void JoinJob::check_handles(std::string_view role, u64 rows) const {
  if (is_wide() && payloads(role) != 0 && settings.count("key_bytes") == 4 && rows > u64{1} << 32) {
    throw Unsupported(
        fmt::format("{} cannot number so many wide {} rows in 4 bytes; set key_bytes: 8, or use spilling",
                    settings.variant().name, role));
  }
}

u64 JoinJob::slots(u64 slot_bytes) const {
  const u64 rows = build_rows();
  if (const auto load = settings.optional_real("load_factor"))
    return table_size_above(static_cast<u64>(rows / *load));
  // A sparser table takes fewer probes, which pays for as long as it stays in the GPU's cache.
  const u64 cache_slots = workspace.gpu().l2_bytes / slot_bytes;
  if (settings.runs_on_cpu() || 2 * rows > cache_slots) return table_size_above(2 * rows);
  const u64 like_input = 2 * (rows + probe_rows());
  return table_size_above(std::clamp(std::min(cache_slots * 2 / 5, like_input), rows * 15 / 8, 8 * rows));
}

}  // namespace opsweep
