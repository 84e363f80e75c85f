#include <fmt/format.h>

#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/table.hpp"
#include "harness/cli/text.hpp"
#include "harness/module/read_module.hpp"

namespace opsweep {
namespace {

using Align = TableColumn::Align;

void print_entry(const EntryInfo& entry) {
  std::cout << "\nentry " << printable(entry.name) << '\n';
  if (entry.mangled != entry.name) std::cout << "  mangled: " << printable(entry.mangled) << '\n';
  if (entry.max_block != 0) std::cout << "  launch bound: " << counted(entry.max_block, "thread") << '\n';
  if (entry.required_block != 0)
    std::cout << "  required block: " << counted(entry.required_block, "thread") << '\n';
  if (entry.parameters.empty()) {
    std::cout << "  no parameters\n";
    return;
  }
  TableColumn positions{"parameter", Align::right};
  TableColumn bytes{"bytes", Align::right};
  TableColumn alignments{"alignment", Align::right};
  TableColumn types{"type"};
  for (const ParameterInfo& parameter : entry.parameters) {
    positions.cells.push_back(std::to_string(positions.cells.size() + 1));
    bytes.cells.push_back(std::to_string(parameter.bytes));
    alignments.cells.push_back(parameter.alignment == 0 ? "" : std::to_string(parameter.alignment));
    types.cells.push_back(parameter.type);
  }
  print_table({positions, bytes, alignments, types});
}

void print_symbols(const std::vector<SymbolInfo>& symbols) {
  std::cout << (symbols.empty() ? "\nno symbols\n" : "\nsymbols\n");
  if (symbols.empty()) return;
  TableColumn names{"name"};
  TableColumn spaces{"space"};
  TableColumn bytes{"bytes", Align::right};
  for (const SymbolInfo& symbol : symbols) {
    names.cells.push_back(symbol.name);
    spaces.cells.emplace_back(symbol.space == SymbolSpace::constant ? "__constant__" : "__device__");
    bytes.cells.push_back(std::to_string(symbol.bytes));
  }
  print_table({names, spaces, bytes});
}

void print_module(const ModuleImage& image) {
  std::cout << printable(image.name) << "\n  target: " << printable(image.target_name()) << '\n';
  if (image.ptx_version != 0) {
    std::cout << fmt::format("  PTX version: {}.{}\n", image.ptx_version / 10, image.ptx_version % 10);
  }
  std::cout << "  content hash: " << image.content_hash << '\n';
  for (const EntryInfo& entry : image.entries) print_entry(entry);
  print_symbols(image.symbols);
}

}  // namespace

ExitStatus inspect_command(const Arguments& arguments) {
  namespace po = boost::program_options;
  CommandLine line("opsweep inspect MODULE [--define NAME=VALUE]... [--target NN]",
                   "Lists the entries, parameters, symbols and target of a .cu, .ptx or .cubin file.");
  std::vector<std::string> defines;
  CompileOptions options;
  line.add_options()("define,D", po::value(&defines)->value_name("NAME=VALUE"),
                     "define a macro for a .cu file")(
      "target", po::value(&options.compute_capability)->value_name("NN"),
      "compile a .cu file for sm_NN (default: 90)");
  if (!line.parse(arguments)) return ExitStatus::success;
  const std::optional<std::string> file = line.operand();
  if (!file) line.refuse("name a module");
  if (options.compute_capability < 70) line.refuse("--target is 70 or more, as in 90 for sm_90");

  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    options.defines[define.substr(0, equals)] = equals == std::string::npos ? "1" : define.substr(equals + 1);
  }
  const ModuleImage image = read_module(*file, options);
  if (!image.compiler_log.empty()) tell(image.compiler_log);
  print_module(image);
  return ExitStatus::success;
}

}  // namespace opsweep
