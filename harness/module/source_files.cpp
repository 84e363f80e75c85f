#include "harness/module/source_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <deque>
#include <fstream>
#include <set>

#include "harness/core/errors.hpp"
#include "harness/core/identifier.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxMebibytes = 256;

std::string without_editors_marks(std::string text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i];
  }
  text.resize(kept);
  return text;
}

std::string_view without_leading_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// What follows each `#include`, even in a comment: a header too many only costs a compilation.
std::vector<std::string_view> include_operands(std::string_view text) {
  constexpr std::string_view kInclude = "include";
  std::vector<std::string_view> operands;
  for (std::size_t hash = text.find('#'); hash != std::string_view::npos; hash = text.find('#', hash + 1)) {
    const std::string_view directive = without_leading_blanks(text.substr(hash + 1));
    if (!directive.starts_with(kInclude)) continue;
    const std::string_view operand = without_leading_blanks(directive.substr(kInclude.size()));
    operands.push_back(operand.substr(0, operand.find('\n')));
  }
  return operands;
}

}  // namespace

std::string read_module_file(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw InputError(fmt::format("cannot read {}: {}", file.string(), error.message()));
  if (size > kMaxMebibytes << 20U) {
    throw InputError(
        fmt::format("{} is larger than {} MiB, the most for a module", file.string(), kMaxMebibytes));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  }
  return bytes;
}

std::string plain_text(std::string bytes, const std::string& name) {
  std::string text = without_editors_marks(std::move(bytes));
  // Programs that save NVRTC's PTX often save the zero that ends it.
  if (text.ends_with('\0')) text.pop_back();
  if (text.find_first_not_of(" \t\n") == std::string::npos) throw InputError(name + " is empty");
  if (text.find('\0') != std::string::npos) {
    throw InputError(name + " is not text in ASCII or UTF-8: it has zero bytes, as a cubin or UTF-16 would");
  }
  return text;
}

std::size_t count_word(const std::string& code, const std::string& word) {
  std::size_t count = 0;
  for (std::size_t at = code.find(word); at != std::string::npos; at = code.find(word, at + 1))
    count +=
        (at == 0 || !is_in_identifier(code[at - 1])) && !is_in_identifier(code[at + word.size()]) ? 1 : 0;
  return count;
}

IncludedHeaders included_headers(const std::string& source, const fs::path& file,
                                 const std::vector<fs::path>& folders) {
  IncludedHeaders headers;
  std::set<fs::path> seen;
  std::deque<std::pair<fs::path, std::string>> unread{{file, source}};
  for (; !unread.empty(); unread.pop_front()) {
    const auto& [includer, text] = unread.front();
    std::vector<fs::path> places{includer.parent_path()};
    places.insert(places.end(), folders.begin(), folders.end());
    for (const std::string_view operand : include_operands(text)) {
      if (!operand.starts_with('"') && !operand.starts_with('<')) {
        headers.is_complete = false;
        continue;
      }
      const std::string_view name = operand.substr(1, operand.find_first_of("\">", 1) - 1);
      bool is_found = false;
      for (const fs::path& place : places) {
        const fs::path header = place / name;
        if (std::error_code ignored; !fs::is_regular_file(header, ignored)) continue;
        is_found = true;
        if (!seen.insert(fs::canonical(header)).second) continue;
        headers.files.push_back(header);
        headers.texts.push_back(without_editors_marks(read_module_file(header)));
        unread.emplace_back(header, headers.texts.back());
      }
      if (!is_found) headers.not_found.emplace_back(name);
    }
  }
  return headers;
}

}  // namespace opsweep
