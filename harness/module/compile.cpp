#include "harness/module/compile.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/core/content_hash.hpp"
#include "harness/core/errors.hpp"
#include "harness/core/identifier.hpp"
#include "harness/module/compile_cache.hpp"
#include "harness/module/parsers.hpp"
#include "harness/module/source_files.hpp"
#include "harness/module/toolkit.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

void check_define(const std::string& name, const std::string& value) {
  if (!is_identifier(name)) {
    throw InputError(fmt::format("cannot define '{}': a macro's name is like BLOCK_SIZE", name));
  }
  if (value.find_first_of(std::string_view("\n\r\0", 3)) != std::string::npos) {
    throw InputError(fmt::format("cannot define {}: its value has to be one line of text", name));
  }
}

/// The first messages are the ones to act on.
std::string shortened(const std::string& log) {
  constexpr int kMaxLines = 30;
  std::size_t end = 0;
  for (int line = 0; line < kMaxLines && end != std::string::npos; ++line) end = log.find('\n', end + 1);
  return end == std::string::npos ? log : log.substr(0, end) + "\n(and more)";
}

class SourceFile {
 public:
  SourceFile(const std::string& text, const fs::path& name, const CompileOptions& options)
      : compilation_{text, name, {fs::absolute(name).parent_path()}, options.defines}, options_(options) {
    for (const auto& [macro, value] : options.defines) check_define(macro, value);
    for (const fs::path& folder : options.include_folders)
      compilation_.include_folders.push_back(fs::absolute(folder));
    compilation_.include_folders.push_back(device_library_folder());
    headers_ = headers();
  }

  /// NVRTC goes first, since it is several times as quick.
  [[nodiscard]] Compiled compiled(HostCode host_code) const {
    return cached(host_code == HostCode::allowed ? "either" : "nvrtc", [&](const Compilation& compilation) {
      std::string logs;
      if (host_code == HostCode::refused || !includes_host_header()) {
        try {
          return compile_with_nvrtc(compilation);
        } catch (const CompileError& error) {
          if (host_code == HostCode::refused) refuse(shortened(error.what()));
          logs = shortened(error.what()) + "\nNor does it with nvcc, which takes host code too:\n";
        }
      }
      try {
        Compiled compiled = compile_with_nvcc(compilation);
        if (plain_text(read_module_file(compilation.name), compilation.name) != compilation.source)
          throw InputError(compilation.name.string() + " was saved while it was compiled; try again");
        return compiled;
      } catch (const CompileError& error) {
        refuse(logs + shortened(error.what()) + hint_at_folders(error.what()));
      }
    });
  }

  /// NVRTC makes a variable of every constant, though the code has its value built in and writing it would do
  /// nothing. Among the variables that no code uses, only their linkage tells those from `__device__` ones.
  void drop_folded_constants(ModuleImage& image) const {
    const auto is_unused = [&](const SymbolInfo& symbol) {
      return symbol.space == SymbolSpace::device && count_word(image.code, symbol.mangled) == 1;
    };
    if (std::ranges::none_of(image.symbols, is_unused)) return;
    const Compiled linkable = cached("linkable", [&](const Compilation& compilation) {
      try {
        return Compiled{.ptx = compile_with_nvrtc(compilation, true).ptx};
      } catch (const CompileError&) {
        return Compiled{};  // Then it was nvcc that compiled the file, which makes no such variables.
      }
    });
    if (linkable.ptx.empty()) return;
    const std::vector<SymbolInfo> symbols = parse_ptx(linkable.ptx, image.name).symbols;
    std::erase_if(image.symbols, [&](const SymbolInfo& symbol) {
      const auto twin = std::ranges::find(symbols, symbol.mangled, &SymbolInfo::mangled);
      return is_unused(symbol) && (twin == symbols.end() || !twin->is_visible);
    });
  }

 private:
  [[nodiscard]] IncludedHeaders headers() const {
    return included_headers(compilation_.source, compilation_.name, compilation_.include_folders);
  }

  [[nodiscard]] bool includes_host_header() const {
    return std::ranges::count(headers_.files, device_library_folder() / "ptx/contract/host.cuh") != 0;
  }

  template <class Compile>
  [[nodiscard]] Compiled cached(const std::string& kind, const Compile& compile) const {
    // The name is part of the result: warnings and line information hold it.
    std::vector<std::string> facts{kind,
                                   compilation_.source,
                                   hash_of_parts(headers_.texts),
                                   compilation_.name,
                                   std::to_string(options_.compute_capability) + options_.target_suffix,
                                   nvrtc_identity(),
                                   nvcc_identity()};
    facts.insert(facts.end(), compilation_.include_folders.begin(), compilation_.include_folders.end());
    for (const auto& [macro, value] : compilation_.defines) facts.insert(facts.end(), {macro, value});
    const std::string key = hash_of_parts(facts);
    if (auto found = find_in_cache(key)) return *std::move(found);

    // It is machine code where the toolkit knows the GPU, since a driver that is older refuses its PTX.
    Compilation compilation = compilation_;
    const int target = nearest_target(options_.compute_capability);
    compilation.target = target == options_.compute_capability
                             ? fmt::format("sm_{}{}", target, options_.target_suffix)
                             : fmt::format("compute_{}", target);
    Compiled compiled = compile(compilation);
    // The compilers read the headers themselves, and one may have been saved in the meantime.
    if (headers_.is_complete && headers() == headers_) store_in_cache(key, compiled);
    return compiled;
  }

  [[nodiscard]] std::string hint_at_folders(std::string_view log) const {
    const auto is_missed = [&](const std::string& header) {
      const auto holds_it = [&](const fs::path& folder) { return fs::exists(folder / header); };
      return log.find(header + ':') != std::string::npos &&
             std::ranges::none_of(toolkit().include_folders, holds_it);
    };
    const auto missed = std::ranges::find_if(headers_.not_found, is_missed);
    if (missed == headers_.not_found.end()) return {};
    return fmt::format("\nName the folder of {} in `include: [DIR]` beside `module`, or in --include DIR.",
                       *missed);
  }

  [[noreturn]] void refuse(const std::string& logs) const {
    throw InputError(fmt::format("{} does not compile for sm_{}{}:\n{}", compilation_.name.string(),
                                 options_.compute_capability, options_.target_suffix, logs));
  }

  Compilation compilation_;
  const CompileOptions& options_;
  IncludedHeaders headers_;
};

}  // namespace

ModuleImage compile(const std::string& source, const fs::path& name, const CompileOptions& options,
                    HostCode host_code) {
  const SourceFile file(source, name, options);
  Compiled compiled = file.compiled(host_code);
  // The PTX says more about the parameters than the cubin that was made from it.
  ModuleImage image = parse_ptx(std::move(compiled.ptx), name);
  if (!options.lists_constants && compiled.host_library.empty()) file.drop_folded_constants(image);
  image.compiler_log = std::move(compiled.log);
  image.host_library = std::move(compiled.host_library);
  if (!compiled.cubin.empty()) {
    image.format = CodeFormat::cubin;
    image.code = std::move(compiled.cubin);
  }
  return image;
}

}  // namespace opsweep
