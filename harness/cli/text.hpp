#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace opsweep {

/// Users' text for a terminal: control characters, which could move the cursor or worse, are spelt out.
std::string printable(std::string_view text);
/// The same for a message that may have several lines.
std::string printable_lines(std::string_view text);

/// Prints a message on standard error.
void tell(std::string_view message);

/// "1 case", "2 cases".
std::string counted(std::size_t count, std::string_view noun);

/// Exact, as an experiment file would have it: 16Mi, 128M, 1000.
std::string human_integer(std::int64_t value);
/// These are rounded: "1.5 GiB", "12.3 µs", "4.56 G".
std::string human_bytes(std::uint64_t bytes);
std::string human_time(double ms);
std::string human_rate(double per_second);
/// "0.0123×", "1.23×", "123×".
std::string human_factor(double factor);
/// "1:02:03".
std::string clock_time(double seconds);

}  // namespace opsweep
