#include "harness/cli/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <iostream>
#include <utility>

namespace opsweep {
namespace {

std::string with_controls_spelt_out(std::string_view text, bool keep_newlines) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool c0_control = (byte(i) < 0x20 || byte(i) == 0x7f) && !(keep_newlines && text[i] == '\n');
    const bool c1_control = byte(i) == 0xc2 && byte(i + 1) >= 0x80 && byte(i + 1) < 0xa0;
    if (c1_control) ++i;
    result += c0_control || c1_control ? fmt::format("\\x{:02x}", byte(i)) : std::string(1, text[i]);
  }
  return result;
}

/// About three digits of `value`, in the largest of `units`, each `step` times the last, that keeps it
/// above 1.
std::string scaled(double value, double step, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; value >= step && unit + 1 != units.end(); ++unit) value /= step;
  const int decimals = value >= 100 ? 0 : value >= 10 ? 1 : 2;
  return fmt::format("{:.{}f}{}", value, decimals, *unit);
}

}  // namespace

std::string printable(std::string_view text) { return with_controls_spelt_out(text, false); }

std::string printable_lines(std::string_view text) { return with_controls_spelt_out(text, true); }

void tell(std::string_view message) { std::cerr << "opsweep: " + printable_lines(message) + '\n'; }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string human_integer(std::int64_t value) {
  constexpr std::pair<std::int64_t, std::string_view> suffixes[]{
      {1LL << 30, "Gi"}, {1'000'000'000, "G"}, {1 << 20, "Mi"}, {1'000'000, "M"}, {1 << 10, "Ki"}};
  for (const auto& [factor, suffix] : suffixes) {
    if (value > 0 && value % factor == 0) return fmt::format("{}{}", value / factor, suffix);
  }
  return std::to_string(value);
}

std::string human_bytes(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  return scaled(static_cast<double>(bytes) / 1024, 1024, {" KiB", " MiB", " GiB", " TiB", " PiB"});
}

std::string human_time(double ms) { return scaled(ms * 1e6, 1000, {" ns", " µs", " ms", " s"}); }

std::string human_rate(double per_second) { return scaled(per_second, 1000, {"", " k", " M", " G", " T"}); }

std::string human_factor(double factor) {
  return factor < 1 ? fmt::format("{:#.3g}×", factor) : scaled(factor, 1000, {"×"});
}

std::string clock_time(double seconds) {
  const long whole = std::lround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace opsweep
