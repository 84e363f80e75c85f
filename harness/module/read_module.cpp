#include "harness/module/read_module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "harness/core/content_hash.hpp"
#include "harness/core/errors.hpp"
#include "harness/core/installation.hpp"
#include "harness/module/compile.hpp"
#include "harness/module/parsers.hpp"
#include "harness/module/source_files.hpp"
#include "harness/module/toolkit.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;
using Folders = std::vector<fs::path>;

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

IncludedHeaders own_headers(const std::string& text, const fs::path& name, Folders folders) {
  folders.insert(folders.begin(), name.parent_path());
  return included_headers(text, name, folders);
}

/// The headers that the source includes from beside it and from `folders`, and then the source.
std::string hash_of_source(const std::string& text, const fs::path& name, const Folders& folders) {
  std::vector<std::string> texts = own_headers(text, name, folders).texts;
  texts.push_back(text);
  return hash_of_parts(texts);
}

ModuleImage image_of_source(const std::string& source, const fs::path& name, const CompileOptions& options,
                            HostCode host_code) {
  const std::string text = plain_text(source, name);
  ModuleImage image = compile(text, name, options, host_code);
  image.content_hash = hash_of_source(text, name, options.include_folders);
  return image;
}

}  // namespace

fs::path device_library_folder() { return installed_path("share/opsweep/include"); }

ModuleImage compile_source(const std::string& source, const fs::path& name, const CompileOptions& options) {
  return image_of_source(source, name, options, HostCode::refused);
}

ModuleImage read_module(const fs::path& file, const CompileOptions& options) {
  const std::string extension = checked_extension(file);
  std::string bytes = read_module_file(file);
  if (extension == ".cu") return image_of_source(bytes, file, options, HostCode::allowed);
  if (!options.defines.empty()) {
    throw InputError(
        fmt::format("{} is already compiled, so defines cannot change it; give the .cu file", file.string()));
  }
  ModuleImage image = extension == ".ptx" ? parse_ptx(plain_text(std::move(bytes), file), file)
                                          : parse_cubin(std::move(bytes), file);
  image.content_hash = hash_of_parts({image.code});
  return image;
}

std::string hash_of_module(const fs::path& file, const Folders& include_folders) {
  const std::string extension = checked_extension(file);
  std::string bytes = read_module_file(file);
  if (extension == ".cubin") return hash_of_parts({bytes});
  const std::string text = plain_text(std::move(bytes), file);
  return extension == ".cu" ? hash_of_source(text, file, include_folders) : hash_of_parts({text});
}

std::vector<fs::path> files_of_module(const fs::path& file, const Folders& include_folders) {
  std::vector<fs::path> files;
  if (checked_extension(file) == ".cu")
    files = own_headers(read_module_file(file), file, include_folders).files;
  files.insert(files.begin(), file);
  return files;
}

bool names_macro(const fs::path& file, const Folders& include_folders, const std::string& macro) {
  const std::string source = read_module_file(file);
  const auto is_in_headers = [&](const Folders& folders) {
    return std::ranges::any_of(own_headers(source, file, folders).texts,
                               [&](const std::string& text) { return count_word(text, macro) != 0; });
  };
  if (count_word(source, macro) != 0 || is_in_headers(include_folders)) return true;
  // The toolkit's headers are many, so they come last. The compiler's own <assert.h> is in no folder here.
  Folders all = include_folders;
  all.push_back(device_library_folder());
  all.insert(all.end(), toolkit().include_folders.begin(), toolkit().include_folders.end());
  return macro == "NDEBUG" || is_in_headers(all);
}

}  // namespace opsweep
