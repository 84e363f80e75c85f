#pragma once

#include <filesystem>
#include <span>

#include "harness/experiment/case.hpp"

namespace opsweep {

/// Whether the user gave the data or the query. Only then can they know what the answer should be.
bool is_on_own_data(const Case& c);

/// Prints the first rows of each different answer that these cases have left in the results folder.
void print_answer_tables(std::span<const Case* const> cases, const std::filesystem::path& folder);

}  // namespace opsweep
