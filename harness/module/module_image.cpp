#include "harness/module/module_image.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/core/errors.hpp"
#include "harness/module/names.hpp"

namespace opsweep {
namespace {

const std::string& full_name(const EntryInfo& entry) { return entry.signature; }
const std::string& full_name(const SymbolInfo& symbol) { return symbol.name; }

std::string without_spaces(std::string_view name) {
  std::string text(name);
  std::erase(text, ' ');
  return text;
}

template <class Info>
std::string listed(const std::vector<const Info*>& infos) {
  constexpr std::size_t kLongestList = 30;
  std::string text;
  for (std::size_t i = 0; i < std::min(infos.size(), kLongestList); ++i)
    text += "\n  " + full_name(*infos[i]);
  if (infos.size() > kLongestList) text += "\n  and more, which `opsweep inspect` lists";
  return text;
}

template <class Info>
const Info& find(const std::vector<Info>& infos, std::string_view wanted, std::string_view noun,
                 const std::string& module) {
  const std::string name = without_spaces(wanted);
  const std::string untagged = without_abi_tags(name);
  std::vector<const Info*> all;
  std::vector<const Info*> exact;
  std::vector<const Info*> partial;
  for (const Info& info : infos) {
    if (info.mangled == wanted) return info;
    const std::string plain = without_spaces(info.name);
    const std::string full = without_spaces(full_name(info));
    all.push_back(&info);
    if (name.empty() || plain == untagged || full == name) exact.push_back(&info);
    const std::string scoped = "::" + untagged;
    const std::string template_name = "::" + plain.substr(0, plain.find('<'));
    if (plain.ends_with(scoped) || full.ends_with("::" + name) || template_name.ends_with(scoped)) {
      partial.push_back(&info);
    }
  }
  const auto& matches = exact.empty() ? partial : exact;
  if (matches.size() == 1) return *matches.front();
  if (all.empty()) throw InputError(fmt::format("{} has no {} '{}', nor any other", module, noun, wanted));
  if (matches.empty()) {
    throw InputError(fmt::format("{} has no {} '{}'; it has:{}", module, noun, wanted, listed(all)));
  }
  throw InputError(fmt::format("{} has more than one {}{}; name one of these:{}", module, noun,
                               name.empty() ? "" : fmt::format(" '{}'", wanted), listed(matches)));
}

}  // namespace

const EntryInfo& ModuleImage::entry(std::string_view wanted) const {
  return find(entries, wanted, "entry", name);
}

const SymbolInfo& ModuleImage::symbol(std::string_view wanted) const {
  return find(symbols, wanted, "symbol", name);
}

std::string ModuleImage::target_name() const { return fmt::format("sm_{}{}", target, target_suffix); }

}  // namespace opsweep
