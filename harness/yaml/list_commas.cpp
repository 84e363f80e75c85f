#include "harness/yaml/list_commas.hpp"

#include <algorithm>
#include <span>

namespace opsweep::reader {
namespace {

/// Items with only commas between them.
using Run = std::span<const std::shared_ptr<const Node>>;

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

bool is_digits(std::string_view text) { return !text.empty() && leading_digits(text) == text.size(); }

std::string_view without_sign(std::string_view text) {
  return text.starts_with('-') || text.starts_with('+') ? text.substr(1) : text;
}

/// As 1,000 or -16,777,216 or 1,500M.
bool reads_as_thousands(Run run) {
  const std::string_view first = without_sign(run.front()->text);
  const Run middle = run.subspan(1, run.size() - 2);
  return is_digits(first) && first.size() <= 3 && first[0] != '0' && leading_digits(run.back()->text) == 3 &&
         std::ranges::all_of(
             middle, [](const auto& item) { return is_digits(item->text) && item->text.size() == 3; });
}

/// As 1,000,2,000 or 1,00,000: nobody pads one item of a list of plain numbers with zeros.
bool has_padded_group(Run run) {
  return std::ranges::adjacent_find(run, [](const auto& before, const auto& item) {
           return is_digits(without_sign(before->text)) && item->text.starts_with('0') &&
                  leading_digits(item->text) == 3;
         }) != run.end();
}

/// As 0,5 or 12,5%.
bool reads_as_decimal(Run run) {
  return run.size() == 2 && is_digits(without_sign(run[0]->text)) && leading_digits(run[1]->text) > 0 &&
         run[1]->text.find('.') == std::string::npos;
}

/// As 128,256,512, which is how sizes are listed and hardly how one is written.
bool rises_in_three_digits(Run run) {
  return std::ranges::all_of(
             run, [](const auto& item) { return item->text.size() == 3 && item->text[0] > '0'; }) &&
         std::ranges::is_sorted(run, {}, [](const auto& item) { return item->text; });
}

}  // namespace

void refuse_ambiguous_commas(const Field& list, bool of_reals) {
  const Run items = list.value->items;
  for (std::size_t begin = 0, end = 1; begin < items.size(); begin = end++) {
    while (end < items.size() && items[end]->touches_previous) {
      ++end;
    }
    const Run run = items.subspan(begin, end - begin);
    if (run.size() == 1 || (run.size() == items.size() && rises_in_three_digits(run))) {
      continue;
    }
    if (reads_as_thousands(run) || has_padded_group(run) || (of_reals && reads_as_decimal(run))) {
      const Node shown{.kind = Node::Kind::list, .items = {run.begin(), run.end()}};
      Field{.key = list.key,
            .location = list.item(begin).location,
            .value = std::make_shared<const Node>(shown)}
          .refuse(
              "a comma between digits could part two values or belong to one; put a space after it, or write "
              "1_000 or 0.5");
    }
  }
}

}  // namespace opsweep::reader
