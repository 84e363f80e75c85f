#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace opsweep {

struct TableColumn {
  enum class Align : std::uint8_t { left, right };

  std::string heading;
  Align align = Align::left;
  std::vector<std::string> cells;
};

/// Prints columns of equal length side by side, indented, on standard output. An empty column is left out.
void print_table(const std::vector<TableColumn>& columns);

}  // namespace opsweep
