#include "harness/cli/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "harness/cli/text.hpp"

namespace opsweep {
namespace {

/// fmt pads by the columns that text takes on a terminal, so its padding tells how many those are.
std::size_t display_width(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text.size();
  const std::size_t padding = fmt::formatted_size("{:<{}}", text, text.size()) - text.size();
  return text.size() - padding;
}

std::size_t width_of(const TableColumn& column) {
  std::size_t width = display_width(column.heading);
  for (const std::string& cell : column.cells) width = std::max(width, display_width(printable(cell)));
  return width;
}

}  // namespace

void print_table(const std::vector<TableColumn>& columns) {
  std::vector<std::pair<const TableColumn*, std::size_t>> shown;
  for (const TableColumn& column : columns) {
    if (!std::ranges::all_of(column.cells, &std::string::empty))
      shown.emplace_back(&column, width_of(column));
  }
  if (shown.empty()) return;
  std::string line;
  for (std::size_t row = 0; row <= shown.front().first->cells.size(); ++row) {
    line.clear();
    for (const auto& [column, width] : shown) {
      const std::string text = row == 0 ? column->heading : printable(column->cells[row - 1]);
      const std::size_t padding = width - display_width(text);
      const std::size_t before = column->align == TableColumn::Align::right ? padding : 0;
      line.append(2 + before, ' ').append(text).append(padding - before, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    std::cout << line << '\n';
  }
}

}  // namespace opsweep
