#include "harness/cli/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "harness/cli/text.hpp"

namespace opsweep {
namespace {

/// fmt pads by the columns that text takes on a terminal, so its padding tells how many those are.
std::size_t display_width(const std::string& text) {
  const std::size_t padding = fmt::formatted_size("{:<{}}", text, text.size()) - text.size();
  return text.size() - padding;
}

void append_column(std::vector<std::string>& lines, const TableColumn& column) {
  std::vector<std::string> texts{column.heading};
  for (const std::string& cell : column.cells) texts.push_back(printable(cell));
  std::size_t width = 0;
  for (const std::string& text : texts) width = std::max(width, display_width(text));

  lines.resize(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    lines[i] += column.align == TableColumn::Align::left ? fmt::format("  {:<{}}", texts[i], width)
                                                         : fmt::format("  {:>{}}", texts[i], width);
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
