#pragma once

#include <cstdint>
#include <string_view>

#include "harness/yaml/decimal.hpp"

namespace opsweep::reader {

/// What a number measures, which decides its units: `5m` is five million rows, or five minutes.
enum class Quantity : std::uint8_t { count, bytes, real, seconds };

/// Reads any spelling of a number exactly. Throws InputError with the cause alone.
Decimal parse_number(std::string_view text, Quantity quantity);

/// Throws InputError with the cause alone if the number is not whole, or needs more than 64 bits.
std::int64_t require_integer(const Decimal& number);

}  // namespace opsweep::reader
