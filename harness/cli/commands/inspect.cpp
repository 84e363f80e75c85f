#include <fmt/format.h>

#include <charconv>
#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/table.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/user_kernels/user_module.hpp"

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
  if (!image.host_library.empty()) std::cout << "  it has a host entry point\n";
  for (const EntryInfo& entry : image.entries) print_entry(entry);
  print_symbols(image.symbols);
}

/// Says whether the text is a target.
bool read_target(const std::string& written, CompileOptions& options) {
  std::string text = lower_case(written);
  for (const std::string_view prefix : {"sm_", "compute_"}) {
    if (text.starts_with(prefix)) text.erase(0, prefix.size());
  }
  const auto [rest, error] =
      std::from_chars(text.data(), text.data() + text.size(), options.compute_capability);
  const std::string& suffix = options.target_suffix = rest;
  return error == std::errc() && options.compute_capability >= 70 &&
         (suffix.empty() || suffix == "a" || suffix == "f");
}

}  // namespace

ExitStatus inspect_command(const Arguments& arguments) {
  namespace po = boost::program_options;
  CommandLine line("opsweep inspect MODULE [--define NAME=VALUE]... [--include DIR]... [--target NN]",
                   "Lists the entries, parameters, symbols and target of a .cu, .ptx or .cubin file.");
  std::vector<std::string> defines;
  std::vector<std::string> folders;
  std::optional<std::string> target;
  line.add_options()("define,D", po::value(&defines)->value_name("NAME=VALUE"),
                     "define a macro for a .cu file");
  line.add_options()("include,I", po::value(&folders)->value_name("DIR"),
                     "look for headers in this folder too");
  line.add_options()("target", optional_value(target, "NN"),
                     "compile a .cu file for this GPU, as in 80 or sm_90a; by default, the one at hand");
  if (!line.parse(arguments)) return ExitStatus::success;
  const std::optional<std::string> file = line.operand();
  if (!file) line.refuse("name a module");
  CompileOptions options;
  if (target && !read_target(*target, options))
    line.refuse("--target is 70 or more, as in 90, sm_90a or sm_100");
  for (const std::string& folder : folders) {
    if (std::error_code absent; !std::filesystem::is_directory(folder, absent))
      line.refuse(fmt::format("--include: there is no folder {}", folder));
    options.include_folders.emplace_back(folder);
  }
  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    options.defines[define.substr(0, equals)] = equals == std::string::npos ? "1" : define.substr(equals + 1);
  }
  const ModuleImage image = target ? read_module(*file, options) : read_for_any_gpu(*file, options);
  if (!image.compiler_log.empty()) tell(image.compiler_log);
  print_module(image);
  return ExitStatus::success;
}

}  // namespace opsweep
