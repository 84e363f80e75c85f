#pragma once

#include <functional>

namespace opsweep {

/// Has Google Benchmark call `repetition` exactly `count` times. It is given the repetition's number and
/// returns the milliseconds that it measured.
void repeat(int count, const std::function<double(int)>& repetition);

}  // namespace opsweep
