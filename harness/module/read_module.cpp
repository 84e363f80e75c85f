#include "harness/module/read_module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/data/input_error.hpp"
#include "harness/module/compile_cache.hpp"
#include "harness/module/content_hash.hpp"
#include "harness/module/parsers.hpp"
#include "harness/module/source_files.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

std::string define_flag(const std::string& name, const std::string& value) {
  const auto is_in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (name.empty() || (name[0] >= '0' && name[0] <= '9') || !std::ranges::all_of(name, is_in_name)) {
    throw InputError(fmt::format("cannot define '{}': a macro's name is like BLOCK_SIZE", name));
  }
  if (value.find_first_of(std::string_view("\n\r\0", 3)) != std::string::npos) {
    throw InputError(fmt::format("cannot define {}: its value has to be one line of text", name));
  }
  return fmt::format("-D{}={}", name, value);
}

Compiled compile_once(const std::string& source, const fs::path& name, const CompileOptions& options) {
  std::vector<fs::path> folders{fs::absolute(name).parent_path()};
  folders.insert(folders.end(), options.include_folders.begin(), options.include_folders.end());
  std::vector<std::string> flags;
  flags.reserve(folders.size() + options.defines.size());
  for (const fs::path& folder : folders) flags.push_back("--include-path=" + fs::absolute(folder).string());
  for (const auto& [macro, value] : options.defines) flags.push_back(define_flag(macro, value));

  const IncludedHeaders headers = included_headers(source, name, folders);
  // The name is part of the result: warnings and line information hold it.
  const std::string key = hash_of_parts({source, hash_of_parts(headers.texts), name, hash_of_parts(flags),
                                         std::to_string(options.compute_capability), nvrtc_identity()});
  if (auto cached = find_in_cache(key)) return *std::move(cached);

  Compiled compiled = compile_with_nvrtc(source, name, flags, options.compute_capability);
  // NVRTC reads the headers itself, and one may have been saved in the meantime.
  if (headers.is_complete && included_headers(source, name, folders) == headers)
    store_in_cache(key, compiled);
  return compiled;
}

/// NVRTC makes a variable of every constexpr, though the code has its value built in and writing it does
/// nothing.
void drop_folded_constants(ModuleImage& image) {
  std::erase_if(image.symbols, [&ptx = image.code](const SymbolInfo& symbol) {
    return symbol.space == SymbolSpace::device && symbol.mangled.find("_INTERNAL_") != std::string::npos &&
           ptx.find(symbol.mangled) == ptx.rfind(symbol.mangled);
  });
}

/// In lower case.
std::string checked_extension(const fs::path& file) {
  std::string extension = file.extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (extension != ".cu" && extension != ".ptx" && extension != ".cubin") {
    throw InputError(
        fmt::format("{} is not a module, whose name ends in .cu, .ptx or .cubin", file.string()));
  }
  return extension;
}

std::string hash_of_source(const std::string& text, const fs::path& name) {
  std::vector<std::string> contents = included_headers(text, name, {name.parent_path()}).texts;
  contents.push_back(text);
  return hash_of_parts(contents);
}

}  // namespace

ModuleImage compile_source(const std::string& source, const fs::path& name, const CompileOptions& options) {
  const std::string text = plain_text(source, name);
  Compiled compiled = compile_once(text, name, options);

  // The PTX says more about the parameters than the cubin that was made from it.
  ModuleImage image = parse_ptx(std::move(compiled.ptx), name);
  drop_folded_constants(image);
  image.content_hash = hash_of_source(text, name);
  image.compiler_log = std::move(compiled.log);
  if (!compiled.cubin.empty()) {
    image.format = CodeFormat::cubin;
    image.code = std::move(compiled.cubin);
  }
  return image;
}

ModuleImage read_module(const fs::path& file, const CompileOptions& options) {
  const std::string extension = checked_extension(file);
  std::string bytes = read_module_file(file);
  if (extension == ".cu") return compile_source(bytes, file, options);
  if (!options.defines.empty()) {
    throw InputError(
        fmt::format("{} is already compiled, so defines cannot change it; give the .cu file", file.string()));
  }
  ModuleImage image = extension == ".ptx" ? parse_ptx(plain_text(std::move(bytes), file), file)
                                          : parse_cubin(std::move(bytes), file);
  image.content_hash = hash_of_parts({image.code});
  return image;
}

std::string hash_of_module(const fs::path& file) {
  const std::string extension = checked_extension(file);
  std::string bytes = read_module_file(file);
  if (extension == ".cubin") return hash_of_parts({bytes});
  const std::string text = plain_text(std::move(bytes), file);
  return extension == ".cu" ? hash_of_source(text, file) : hash_of_parts({text});
}

}  // namespace opsweep
