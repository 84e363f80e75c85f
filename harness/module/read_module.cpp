#include "harness/module/read_module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/core/content_hash.hpp"
#include "harness/core/errors.hpp"
#include "harness/core/installation.hpp"
#include "harness/module/compile_cache.hpp"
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
  folders.push_back(device_library_folder());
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

bool has_line_with(const std::string& text, const std::string& name, std::string_view qualifier) {
  for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    const std::size_t line = text.rfind('\n', at) + 1;
    if (std::string_view(text).substr(line, at - line).find(qualifier) != std::string::npos) return true;
  }
  return false;
}

/// NVRTC makes a variable of every constant, though the code has its value built in and writing it would do
/// nothing. In the PTX it looks like an unused `__device__` variable.
void drop_folded_constants(ModuleImage& image, const std::vector<std::string>& texts) {
  std::erase_if(image.symbols, [&](const SymbolInfo& symbol) {
    if (symbol.space != SymbolSpace::device) return false;
    const std::string name = symbol.name.substr(symbol.name.rfind(':') + 1);
    const bool is_used = image.code.find(symbol.mangled) != image.code.rfind(symbol.mangled);
    return !is_used && std::ranges::none_of(texts, [&](const std::string& text) {
      return has_line_with(text, name, "__device__") || has_line_with(text, name, "__managed__");
    });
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

/// The headers beside the source that it includes, and then the source.
std::vector<std::string> own_texts(const std::string& text, const fs::path& name) {
  std::vector<std::string> texts = included_headers(text, name, {name.parent_path()}).texts;
  texts.push_back(text);
  return texts;
}

}  // namespace

fs::path device_library_folder() { return installed_path("share/opsweep/include"); }

ModuleImage compile_source(const std::string& source, const fs::path& name, const CompileOptions& options) {
  const std::string text = plain_text(source, name);
  Compiled compiled = compile_once(text, name, options);

  // The PTX says more about the parameters than the cubin that was made from it.
  ModuleImage image = parse_ptx(std::move(compiled.ptx), name);
  const std::vector<std::string> texts = own_texts(text, name);
  drop_folded_constants(image, texts);
  image.content_hash = hash_of_parts(texts);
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
  return hash_of_parts(extension == ".cu" ? own_texts(text, file) : std::vector{text});
}

std::vector<fs::path> files_of_module(const fs::path& file) {
  std::vector<fs::path> files;
  if (checked_extension(file) == ".cu") {
    files = included_headers(read_module_file(file), file, {file.parent_path()}).files;
  }
  files.insert(files.begin(), file);
  return files;
}

}  // namespace opsweep
