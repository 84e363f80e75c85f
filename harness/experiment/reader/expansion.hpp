#pragma once

#include <functional>

#include "harness/experiment/case.hpp"
#include "harness/experiment/reader/column_reader.hpp"
#include "harness/experiment/reader/grid.hpp"
#include "harness/experiment/reader/outline.hpp"

namespace opsweep::reader {

/// Hands over the resolved case of each point that is not excluded; equal cases may come more than once.
/// An `exclude` entry that matches nothing is refused, or removed if `--set` changed one of its keys.
void expand(Benchmark& benchmark, const Grid& grid, ColumnReader& columns,
            const std::function<void(Case)>& on_case);

}  // namespace opsweep::reader
