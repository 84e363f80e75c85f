#include "harness/module/names.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "harness/core/errors.hpp"

namespace opsweep {
namespace {

std::string demangled(const std::string& mangled) {
  // Otherwise a variable named `i` would be taken for the type int.
  if (!mangled.starts_with("_Z")) return mangled;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : mangled;
}

/// Where the parenthesis that ends `signature` opens.
std::size_t start_of_parameters(std::string_view signature) {
  int depth = 0;
  for (std::size_t i = signature.size(); signature.ends_with(')') && i-- > 0;) {
    if (signature[i] == ')') ++depth;
    if (signature[i] == '(' && --depth == 0) return i;
  }
  return std::string_view::npos;
}

std::vector<std::string> split_types(std::string_view list) {
  std::vector<std::string> types(1);
  int depth = 0;
  for (const char letter : list) {
    if (letter == '<' || letter == '(') ++depth;
    if (letter == '>' || letter == ')') --depth;
    if (letter == ',' && depth == 0) {
      types.emplace_back();
    } else if (letter != ' ' || !types.back().empty()) {
      types.back() += letter;
    }
  }
  return types;
}

ArgumentKind kind_of_type(std::string_view type, ArgumentKind otherwise) {
  if (type.ends_with('*') || type.ends_with("* restrict")) return ArgumentKind::pointer;
  if (type == "float" || type == "double") return ArgumentKind::floating;
  if (type.starts_with("unsigned ")) return ArgumentKind::integer;
  for (const char* integer : {"bool", "char", "signed char", "short", "int", "long", "long long"}) {
    if (type == integer) return ArgumentKind::integer;
  }
  return otherwise;
}

void complete(EntryInfo& entry) {
  entry.signature = demangled(entry.mangled);
  // Only a template's name has the return type in it.
  constexpr std::string_view kReturnType = "void ";
  if (entry.signature.starts_with(kReturnType)) entry.signature.erase(0, kReturnType.size());

  const std::size_t open = start_of_parameters(entry.signature);
  entry.name = without_abi_tags(entry.signature.substr(0, open));
  if (open == std::string::npos) return;
  const auto types = split_types(entry.signature.substr(open + 1, entry.signature.size() - open - 2));
  if (types.size() != entry.parameters.size()) return;
  for (std::size_t i = 0; i < types.size(); ++i) {
    entry.parameters[i].type = types[i];
    entry.parameters[i].kind = kind_of_type(types[i], entry.parameters[i].kind);
  }
}

/// nvcc puts a variable of internal linkage in a namespace of its own making.
std::string symbol_name(const std::string& mangled) {
  const std::string name = without_abi_tags(demangled(mangled));
  const std::size_t scope = name.find("::");
  return name.starts_with("_INTERNAL_") && scope != std::string::npos ? name.substr(scope + 2) : name;
}

/// String literals, and the objects that NVIDIA's headers define.
bool is_the_toolkits(const SymbolInfo& symbol) {
  constexpr std::array kPrefixes{
      "$", "__unnamed_", "__cudart_", "cuda::", "cub::", "thrust::", "cooperative_groups::"};
  return std::ranges::any_of(kPrefixes, [&](const char* prefix) { return symbol.name.starts_with(prefix); });
}

}  // namespace

std::string without_abi_tags(std::string name) {
  for (std::size_t tag = name.find("[abi:"); tag != std::string::npos; tag = name.find("[abi:", tag))
    name.erase(tag, std::min(name.find(']', tag), name.size() - 1) + 1 - tag);
  return name;
}

void complete_names(ModuleImage& image) {
  for (EntryInfo& entry : image.entries) complete(entry);
  std::erase_if(image.entries, [](const EntryInfo& entry) {
    return entry.name.starts_with("cub::") && entry.name.ends_with("EmptyKernel<void>");
  });
  if (image.entries.empty() &&
      std::ranges::count(image.symbols, kHostCodeMarker, &SymbolInfo::mangled) == 0) {
    throw InputError(
        image.name +
        " has no entry: it needs a __global__ function, and a template has to be instantiated, as "
        "in `template __global__ void fill<int>(int*);`");
  }
  for (SymbolInfo& symbol : image.symbols) symbol.name = symbol_name(symbol.mangled);
  std::erase_if(image.symbols, is_the_toolkits);
  std::ranges::sort(image.entries, {}, &EntryInfo::signature);
  std::ranges::sort(image.symbols, {}, &SymbolInfo::name);
}

}  // namespace opsweep
