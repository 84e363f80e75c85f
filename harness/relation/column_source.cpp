#include "harness/relation/column_source.hpp"

#include <fmt/core.h>
#define XXH_STATIC_LINKING_ONLY  // for a hash state on the stack
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <functional>
#include <limits>
#include <mutex>
#include <set>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "harness/core/content_hash.hpp"
#include "harness/core/errors.hpp"
#include "harness/relation/npy_header.hpp"
#include "harness/relation/typed_column.hpp"

namespace opsweep {
namespace {

static_assert(std::endian::native == std::endian::little, "Column files are read without swapping bytes");

using Bytes = std::span<const std::byte>;

/// Calls `action` with a zero of the signed type of that width.
int stored_bytes(const ColumnSource& column) { return column.file.empty() ? 8 : column.file_value_bytes; }

std::ifstream open(const std::filesystem::path& file) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error)) {
    throw InputError(
        fmt::format("cannot read {}: {}", file.string(), error ? error.message() : "it is not a plain file"));
  }
  std::ifstream in(file, std::ios::binary);
  if (!in) {
    throw InputError(
        fmt::format("cannot read {}: {}", file.string(), std::generic_category().message(errno)));
  }
  return in;
}

/// Hands over the stored values in blocks of whole rows, and returns the hash of their bytes and type.
std::string read_blocks(const ColumnSource& column, const std::function<void(Bytes)>& on_block) {
  XXH3_state_t state{};
  XXH3_128bits_reset_withSeed(
      &state, static_cast<XXH64_hash_t>(column.is_unsigned ? -stored_bytes(column) : stored_bytes(column)));
  const auto take = [&](Bytes block) {
    XXH3_128bits_update(&state, block.data(), block.size());
    on_block(block);
  };
  if (column.file.empty()) {
    take(std::as_bytes(std::span(column.values)));
  } else {
    constexpr std::uint64_t block_bytes = std::uint64_t{1} << 18U;
    std::ifstream in = open(column.file);
    in.seekg(static_cast<std::streamoff>(column.data_offset));
    std::vector<char> block;
    for (auto left = column.rows * static_cast<unsigned>(column.file_value_bytes); left > 0;
         left -= block.size()) {
      block.resize(std::min(left, block_bytes));
      if (!in.read(block.data(), static_cast<std::streamsize>(block.size()))) {
        throw InputError(fmt::format("{} ends before its {} rows do", column.file.string(), column.rows));
      }
      take(std::as_bytes(std::span(block)));
    }
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return hash_text(hash.high64, hash.low64);
}

std::string hash_content(const ColumnSource& column) {
  return read_blocks(column, [](Bytes) {});
}

/// Hands over every value with its row, and refuses a file that is no longer the one that was hashed.
template <typename OnValue>
void read_values(const ColumnSource& column, const OnValue& on_value) {
  std::uint64_t row = 0;
  const std::string hash = read_blocks(column, [&](Bytes block) {
    const auto take_as = [&](auto value) {
      for (std::size_t offset = 0; offset < block.size(); offset += sizeof value) {
        std::memcpy(&value, &block[offset], sizeof value);
        on_value(row++, value);
      }
    };
    with_integer_type(stored_bytes(column), [&]<class T>(T zero) {
      column.is_unsigned ? take_as(std::make_unsigned_t<T>{}) : take_as(zero);
    });
  });
  if (hash != column.content_hash) {
    throw InputError(fmt::format("{} has changed since the experiment was read", column.file.string()));
  }
}

ColumnSource from_file(const std::filesystem::path& file, const NpyHeader& layout) {
  ColumnSource column{.file = std::filesystem::absolute(file),
                      .label = file.string(),
                      .rows = layout.rows,
                      .data_offset = layout.data_offset,
                      .file_value_bytes = layout.value_bytes,
                      .is_unsigned = layout.is_unsigned};
  column.content_hash = hash_content(column);
  return column;
}

ColumnSource from_npy_file(const std::filesystem::path& file, const NpyHeader& header) {
  const std::uint64_t data_bytes = std::filesystem::file_size(file) - header.data_offset;
  const auto width = static_cast<unsigned>(header.value_bytes);
  if (data_bytes / width < header.rows) {
    throw InputError(fmt::format("{} is cut off: it holds {} of its {} rows; copy or save it again",
                                 file.string(), data_bytes / width, header.rows));
  }
  if (data_bytes != header.rows * width) {
    throw InputError(fmt::format("{} has {} bytes after its {} rows; save one array a file", file.string(),
                                 data_bytes - (header.rows * width), header.rows));
  }
  return from_file(file, header);
}

}  // namespace

ColumnSource ColumnSource::from_values(std::vector<std::int64_t> values) {
  ColumnSource column{.values = std::move(values)};
  column.rows = column.values.size();
  column.content_hash = hash_content(column);
  constexpr std::size_t max_shown = 6;
  std::string shown;
  const bool is_long = column.rows > max_shown;
  for (const std::int64_t value : std::span(column.values).first(is_long ? 3 : column.rows))
    shown += fmt::format("{}{}", shown.empty() ? "" : " ", value);
  // The hash tells apart long columns that begin alike.
  if (is_long) shown += fmt::format(" ... {} values #{:.6}", column.rows, column.content_hash);
  column.label = fmt::format("[{}]", shown);
  return column;
}

ColumnSource ColumnSource::from_npy(const std::filesystem::path& file) {
  std::ifstream in = open(file);
  return from_npy_file(file, read_npy_header(in, file.string()));
}

TypedColumn TypedColumn::from_npy(const std::filesystem::path& file) {
  std::ifstream in = open(file);
  const auto [header, type] = read_npy_array_header(in, file.string());
  return {type, from_npy_file(file, header)};
}

ColumnSource ColumnSource::from_raw(const std::filesystem::path& file, int value_bytes, bool is_unsigned,
                                    std::uint64_t skip_bytes) {
  std::string start(npy_magic.size(), '\0');
  open(file).read(start.data(), static_cast<std::streamsize>(start.size()));
  if (start == npy_magic) {
    throw InputError(
        fmt::format("{} is a .npy file, which knows its type; give its path alone", file.string()));
  }
  const std::uint64_t file_bytes = std::filesystem::file_size(file);
  if (file_bytes < skip_bytes) {
    throw InputError(fmt::format("{} has only {} bytes, fewer than skip_bytes", file.string(), file_bytes));
  }
  const std::uint64_t bytes = file_bytes - skip_bytes;
  const auto width = static_cast<unsigned>(value_bytes);
  if (bytes % width != 0) {
    throw InputError(
        fmt::format("{} has {} bytes{}, which is no whole number of {}-byte values; it is cut off, is "
                    "of another type, or has a header for skip_bytes to pass over",
                    file.string(), bytes, skip_bytes != 0 ? " after skip_bytes" : "", width));
  }
  return from_file(file, {bytes / width, skip_bytes, value_bytes, is_unsigned});
}

std::optional<int> ColumnSource::count_header_bytes() const {
  if (file.empty() || data_offset != 0) return std::nullopt;
  for (const int bytes : {8, 4}) {
    std::uint64_t count = 0;
    const bool is_read = open(file).read(reinterpret_cast<char*>(&count), bytes).good();
    if (is_read && count > 0 && bytes >= file_value_bytes && count == rows - bytes / file_value_bytes)
      return bytes;
  }
  return std::nullopt;
}

void ColumnSource::check_fits(int value_bytes) const {
  if (value_bytes >= stored_bytes(*this) + int{is_unsigned}) {
    return;
  }
  // Every case of a sweep asks, and the answer depends on the content alone.
  static std::mutex mutex;
  static std::set<std::pair<std::string, int>> known_to_fit;
  const std::scoped_lock lock(mutex);
  if (known_to_fit.contains({content_hash, value_bytes})) {
    return;
  }
  const std::int64_t max = std::numeric_limits<std::int64_t>::max() >> (64 - 8 * value_bytes);
  read_values(*this, [&](std::uint64_t row, auto value) {
    if (std::cmp_less(value, -max - 1) || std::cmp_greater(value, max)) {
      throw InputError(
          fmt::format("row {} of {} is {}, which does not fit a signed {}-byte integer ({} to {})", row + 1,
                      label, value, value_bytes, -max - 1, max));
    }
  });
  known_to_fit.emplace(content_hash, value_bytes);
}

void ColumnSource::read(std::span<std::byte> out, int value_bytes) const {
  if (out.size() != rows * static_cast<unsigned>(value_bytes)) {
    throw std::logic_error(
        fmt::format("{} bytes are not {} values of {} bytes", out.size(), rows, value_bytes));
  }
  check_fits(value_bytes);
  with_integer_type(value_bytes, [&](auto zero) {
    read_values(*this, [&](std::uint64_t row, auto value) {
      const auto resized = static_cast<decltype(zero)>(+value);
      std::memcpy(&out[row * sizeof resized], &resized, sizeof resized);
    });
  });
}

Statistics ColumnSource::statistics() const {
  if (rows == 0) return {};
  check_fits(sizeof(i64));
  Statistics found{std::numeric_limits<i64>::max(), std::numeric_limits<i64>::min()};
  bool ascends = true;
  std::vector<i64> first(std::min<u64>(rows, 1 << 16));
  read_values(*this, [&](u64 row, auto stored) {
    const auto value = static_cast<i64>(+stored);
    ascends &= row == 0 || value > found.max;
    found.min = std::min(found.min, value);
    found.max = std::max(found.max, value);
    if (row < first.size()) first[row] = value;
  });
  const auto has_repeats = [](std::vector<i64>& some) {
    std::ranges::sort(some);
    return std::ranges::adjacent_find(some) != some.end();
  };
  found.is_unique =
      static_cast<u64>(found.max) - static_cast<u64>(found.min) >= rows - 1 && !has_repeats(first);
  if (ascends || !found.is_unique) return found;
  std::vector<i64> all(rows);
  read(std::as_writable_bytes(std::span(all)), sizeof(i64));
  found.is_unique = !has_repeats(all);
  return found;
}

}  // namespace opsweep
