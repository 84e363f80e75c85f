#include "harness/cli/option_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "harness/cli/text.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/results/row.hpp"
#include "harness/yaml/number.hpp"

namespace opsweep {
namespace {

constexpr std::size_t max_shards = 100'000;
constexpr std::size_t max_gpus = 64;

[[noreturn]] void refuse(std::string_view option, std::string_view text, std::string_view cause) {
  throw InputError(fmt::format("{} '{}': {}", option, text, cause));
}

std::vector<std::string> split(std::string_view list, std::string_view separators) {
  std::vector<std::string> items;
  for (std::size_t start = 0; (start = list.find_first_not_of(separators, start)) != std::string_view::npos;)
    start += items.emplace_back(list.substr(start, list.find_first_of(separators, start) - start)).size();
  return items;
}

std::optional<std::size_t> whole_number(std::string_view text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

double positive_number(std::string_view text, std::string_view option, reader::Quantity quantity,
                       const char* example) {
  std::optional<double> number;
  try {
    number = reader::parse_number(text, quantity).to_real();
  } catch (const InputError& error) {
    refuse(option, text, fmt::format("{}; write {}", error.what(), example));
  }
  if (!number || *number <= 0) refuse(option, text, "out of range; it must be above 0");
  return *number;
}

}  // namespace

std::vector<std::string> items_of(std::string_view list, std::string_view option) {
  std::vector<std::string> items = split(lower_case(list), ", \t\r\n");
  if (items.empty()) refuse(option, list, "the list is empty");
  return items;
}

double seconds_in(std::string_view text, std::string_view option) {
  return positive_number(text, option, reader::Quantity::seconds, "a time as 90s, 55m or 8h");
}

double rate_in(std::string_view text, std::string_view option) {
  return positive_number(text, option, reader::Quantity::real, "a rate as 450");
}

std::vector<std::uint64_t> sizes_in(std::string_view list, std::string_view option) {
  constexpr double kMinBytes = 1 << 16;
  constexpr double kMaxBytes = 0x1p50;
  std::set<std::uint64_t> sizes;
  for (const std::string& item : split(list, ",")) {
    const std::string text = fmt::format("{}", fmt::join(split(item, " \t"), ""));
    const double bytes = positive_number(text, option, reader::Quantity::bytes, "sizes as 512MiB,1.5GiB");
    // This also catches a unit that was left out, and a decimal comma.
    if (bytes < kMinBytes || bytes > kMaxBytes)
      refuse(option, text, "out of range; give each size its unit, as in 1.5GiB");
    sizes.insert(static_cast<std::uint64_t>(bytes));
  }
  if (sizes.empty()) refuse(option, list, "the list is empty");
  return {sizes.begin(), sizes.end()};
}

std::set<Status> statuses_to_retry(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const Status status :
       {Status::unsupported, Status::out_of_memory, Status::wrong_result, Status::fault, Status::timeout})
    names.emplace_back(status_name(status));
  std::set<Status> statuses;
  for (const std::string& list : lists) {
    for (const std::string& name : items_of(list, "--retry")) {
      const std::optional<Status> status = status_named(name);
      if (status == Status::ok)
        refuse("--retry", name, "a measurement is never replaced; to measure again, use another folder");
      if (!status) refuse("--retry", name, "unknown status; " + suggest(name, names));
      statuses.insert(*status);
    }
  }
  return statuses;
}

Shard shard_in(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto index = whole_number(text.substr(0, slash));
  const auto count = slash == std::string_view::npos ? std::nullopt : whole_number(text.substr(slash + 1));
  if (!index || !count) refuse("--shard", text, "write it as I/N, as in 0/4");
  if (*count < 1 || *count > max_shards)
    refuse("--shard", text, fmt::format("N goes from 1 to {}", max_shards));
  if (*index >= *count) refuse("--shard", text, fmt::format("I goes from 0 to {}", *count - 1));
  return {*index, *count};
}

std::size_t shard_count_in(std::string_view text) {
  const auto count = whole_number(text);
  if (!count || *count < 1 || *count > max_shards)
    refuse("--shards", text, fmt::format("give a whole number from 1 to {}", max_shards));
  return *count;
}

std::vector<std::size_t> gpu_numbers(std::string_view list) {
  const std::vector<std::string> items = items_of(list, "--gpus");
  std::vector<std::size_t> numbers;
  if (items.size() == 1 && items.front() == "all") return numbers;
  for (const std::string& item : items) {
    const auto number = whole_number(item);
    if (!number || *number >= max_gpus)
      refuse("--gpus", list, fmt::format("give numbers below {}, as in 0,1, or all", max_gpus));
    if (std::ranges::count(numbers, *number) != 0) refuse("--gpus", list, item + " is named twice");
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<std::string> visible_devices_for(const std::vector<std::size_t>& numbers) {
  const char* variable = std::getenv("CUDA_VISIBLE_DEVICES");
  std::vector<std::string> visible = split(variable != nullptr ? variable : "", ", ");
  // CUDA hides every GPU from the first invalid entry on, and -1 is how people write one.
  visible.erase(std::ranges::find_if(visible, [](const auto& entry) { return entry.starts_with('-'); }),
                visible.end());
  std::vector<std::string> devices;
  for (const std::size_t number : numbers) {
    if (variable != nullptr && number >= visible.size()) {
      refuse("--gpus", std::to_string(number),
             fmt::format("CUDA_VISIBLE_DEVICES={} leaves {}, numbered from 0", variable,
                         counted(visible.size(), "GPU")));
    }
    devices.push_back(variable != nullptr ? visible[number] : std::to_string(number));
  }
  return devices;
}

}  // namespace opsweep
