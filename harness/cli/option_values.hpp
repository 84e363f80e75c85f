#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/results/outcome.hpp"
#include "harness/sweep/sharing.hpp"

/// Readers of what follows an option. Each throws InputError that names the option and the cause.
namespace opsweep {

/// The items between commas or spaces, in lower case. There must be one at least.
std::vector<std::string> items_of(std::string_view list, std::string_view option);

double seconds_in(std::string_view text, std::string_view option);
/// Counts of bytes, in ascending order and each once.
std::vector<std::uint64_t> sizes_in(std::string_view list, std::string_view option);
double rate_in(std::string_view text, std::string_view option);
std::set<Status> statuses_to_retry(const std::vector<std::string>& lists);

/// "I/N".
Shard shard_in(std::string_view text);
std::size_t shard_count_in(std::string_view text);

/// Empty for "all".
std::vector<std::size_t> gpu_numbers(std::string_view list);
/// For each number, the CUDA_VISIBLE_DEVICES that shows only the GPU which has that number here.
std::vector<std::string> visible_devices_for(const std::vector<std::size_t>& numbers);

}  // namespace opsweep
