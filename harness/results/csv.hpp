#pragma once

#include <span>
#include <string>

#include "harness/results/manifest.hpp"
#include "harness/results/row.hpp"

namespace opsweep {

/// A cell as RFC 4180 writes it. Text that a spreadsheet would run as a formula gets a leading `'`, and so
/// does text that looks as if it had got one, so that a reader can always take the guard off again.
std::string csv_cell(const Cell& cell);

/// The cells of each line that is not empty, without their quotes.
std::vector<std::vector<std::string>> csv_lines(std::string_view csv);

/// The text of summary.csv: a line a case.
std::string summary_csv(std::span<const Row* const> rows, const Labels& labels = {});

/// The text of samples.csv: a line a repetition and phase.
std::string samples_csv(std::span<const Row* const> rows);

}  // namespace opsweep
