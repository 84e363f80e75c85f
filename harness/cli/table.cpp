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

void append_column(std::vector<std::string>& lines, const TableColumn& column) {
  std::vector<std::string> texts{column.heading};
  for (const std::string& cell : column.cells) texts.push_back(printable(cell));
  std::vector<std::size_t> widths(texts.size());
  std::ranges::transform(texts, widths.begin(), display_width);
  const std::size_t width = std::ranges::max(widths);

  lines.resize(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const std::size_t padding = width - widths[i];
    const std::size_t before = column.align == TableColumn::Align::right ? padding : 0;
    lines[i].append(2 + before, ' ').append(texts[i]).append(padding - before, ' ');
  }
}

}  // namespace

void print_table(const std::vector<TableColumn>& columns) {
  std::vector<std::string> lines;
  for (const TableColumn& column : columns) {
    if (!std::ranges::all_of(column.cells, &std::string::empty)) append_column(lines, column);
  }
  for (const std::string& line : lines) std::cout << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
}

}  // namespace opsweep
