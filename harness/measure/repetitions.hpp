#pragma once

#include <functional>
#include <string_view>

namespace opsweep {

/// Has Google Benchmark call `repetition` exactly `count` times. It is given the repetition's number and
/// returns the milliseconds that it measured.
void repeat(int count, const std::function<double(int)>& repetition);

/// Repeats until the median's interval is within 1% of it, or `budget_seconds` have passed on the wall
/// clock. Returns what ended it: `interval`, `budget`, or `count` for the most repetitions that it takes.
std::string_view repeat_until_sure(double budget_seconds, const std::function<double()>& repetition);

}  // namespace opsweep
