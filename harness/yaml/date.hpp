#pragma once

#include <optional>
#include <string_view>

#include "harness/yaml/decimal.hpp"

namespace opsweep::reader {

constexpr int kSecondsInADay = 86'400;

/// The seconds since 1970 of `1994-01-31`, after which a time such as `10:30:05.25` may follow. It is empty
/// for text that does not look like a date. Throws InputError, with the cause alone, for a date that it
/// cannot read.
std::optional<Decimal> parse_moment(std::string_view text);

}  // namespace opsweep::reader
