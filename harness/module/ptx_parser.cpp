#include <fmt/format.h>

#include <charconv>

#include "harness/core/errors.hpp"
#include "harness/module/names.hpp"
#include "harness/module/parsers.hpp"
#include "harness/module/ptx_tokens.hpp"

namespace opsweep {
namespace {

constexpr std::uint64_t kMaxSymbolBytes = std::uint64_t{1} << 48;
constexpr std::uint64_t kMaxParameterBytes = 32764;
constexpr std::uint64_t kMaxBlockThreads = 1U << 30;

/// Takes the digits at the front of `text`; 0 if there are none.
int take_digits(std::string_view& text) {
  std::uint16_t number = 0;
  text.remove_prefix(std::from_chars(text.begin(), text.end(), number).ptr - text.begin());
  return number;
}

std::uint64_t product(const PtxTokens& tokens, std::uint64_t a, std::uint64_t b, std::uint64_t maximum) {
  if (b != 0 && a > maximum / b) tokens.refuse("a size is too large");
  return a * b;
}

/// Of `.u32`, `.f16x2` and the like; 0 for any other directive.
std::uint64_t bytes_of_type(std::string_view type) {
  if (type.size() < 3 || std::string_view("bsuf").find(type[1]) == std::string_view::npos) return 0;
  type.remove_prefix(2);
  const std::uint64_t bytes = take_digits(type) / 8;
  return type == "x2" ? 2 * bytes : bytes;
}

/// The directives between a state space and a name.
struct Type {
  std::string_view scalar;
  std::uint64_t bytes = 0;  ///< 0 for a texture, sampler or surface.
  std::uint64_t alignment = 0;
  bool is_pointer = false;
};

Type take_type(PtxTokens& tokens) {
  Type type;
  std::uint64_t lanes = 1;
  while (tokens.peek().starts_with('.')) {
    std::string_view directive = tokens.take();
    if (directive == ".align") {
      const std::uint64_t alignment = product(tokens, tokens.take_number(), 1, kMaxBlockThreads);
      // After `.ptr` it is that of the memory pointed to.
      if (!type.is_pointer) type.alignment = alignment;
    } else if (directive == ".ptr") {
      type.is_pointer = true;
    } else if (directive == ".attribute") {
      tokens.expect("(");
      tokens.skip_group("(", ")");
    } else if (directive == ".v2" || directive == ".v4" || directive == ".v8") {
      lanes = directive[2] - '0';
    } else if (bytes_of_type(directive) != 0) {
      type.scalar = directive;
    }
  }
  type.bytes = lanes * bytes_of_type(type.scalar);
  if (type.alignment == 0) type.alignment = type.bytes;
  return type;
}

ArgumentKind kind_of(const Type& type) {
  if (type.is_pointer) return ArgumentKind::pointer;
  if (type.scalar[1] == 'f') return ArgumentKind::floating;
  if (type.scalar[1] == 'b') return ArgumentKind::unknown;
  return type.bytes == sizeof(void*) ? ArgumentKind::integer_or_pointer : ArgumentKind::integer;
}

ParameterInfo take_parameter(PtxTokens& tokens) {
  tokens.expect(".param");
  const Type type = take_type(tokens);
  tokens.take_name();
  if (type.bytes == 0) tokens.refuse("a parameter has no type that opsweep can pass");
  ParameterInfo parameter{.bytes = static_cast<std::uint32_t>(type.bytes),
                          .alignment = static_cast<std::uint32_t>(type.alignment),
                          .kind = kind_of(type),
                          .type = std::string(type.scalar)};
  while (tokens.take_if("[")) {
    const std::uint64_t length = tokens.take_number();
    parameter.bytes = product(tokens, parameter.bytes, length, kMaxParameterBytes);
    parameter.kind = ArgumentKind::unknown;
    parameter.type += fmt::format("[{}]", length);
    tokens.expect("]");
  }
  return parameter;
}

std::uint32_t take_threads(PtxTokens& tokens) {
  std::uint64_t threads = product(tokens, 1, tokens.take_number(), kMaxBlockThreads);
  while (tokens.take_if(",")) threads = product(tokens, threads, tokens.take_number(), kMaxBlockThreads);
  return threads;
}

void take_entry(PtxTokens& tokens, ModuleImage& image) {
  EntryInfo entry{.mangled = std::string(tokens.take_name())};
  if (tokens.take_if("(") && !tokens.take_if(")")) {
    entry.parameters.push_back(take_parameter(tokens));
    while (tokens.take_if(",")) entry.parameters.push_back(take_parameter(tokens));
    tokens.expect(")");
  }
  while (!tokens.take_if("{")) {
    const std::string_view token = tokens.take();
    if (token == ";") return;  // Only declared.
    if (token == ".maxntid") entry.max_block = take_threads(tokens);
    if (token == ".reqntid") entry.required_block = take_threads(tokens);
    if (token == ".pragma") {
      while (!tokens.take_if(";")) tokens.take();
    }
  }
  tokens.skip_group("{", "}");
  image.entries.push_back(std::move(entry));
}

/// Takes an initialiser, and counts the items of its outermost braces.
/// The compilers write a struct as a list of bytes, which is kept.
std::uint64_t take_initialiser(PtxTokens& tokens, const Type& type, std::string& bytes) {
  std::uint64_t items = 1;
  std::int64_t depth = 0;
  while (depth > 0 || (tokens.peek() != "," && tokens.peek() != ";")) {
    std::string_view token = tokens.take();
    if (token == "{" || token == "(") ++depth;
    if (token == "}" || token == ")") --depth;
    if (token == "," && depth == 1) ++items;
    if (type.bytes == 1 && depth == 1 && bytes.size() + 1 == items && items <= kMaxInitialBytes &&
        token != "{" && token != ",")
      bytes += static_cast<char>(take_digits(token));
  }
  return items;
}

SymbolInfo take_variable(PtxTokens& tokens, SymbolSpace space, const Type& type) {
  SymbolInfo symbol{.mangled = std::string(tokens.take_name()), .space = space, .bytes = type.bytes};
  bool is_sized_by_items = false;
  while (tokens.take_if("[")) {
    if (tokens.take_if("]")) {
      is_sized_by_items = true;
      continue;
    }
    symbol.bytes = product(tokens, symbol.bytes, tokens.take_number(), kMaxSymbolBytes);
    tokens.expect("]");
  }
  const std::uint64_t items = tokens.take_if("=") ? take_initialiser(tokens, type, symbol.initial_bytes) : 0;
  if (is_sized_by_items) symbol.bytes = product(tokens, symbol.bytes, items, kMaxSymbolBytes);
  return symbol;
}

void take_variables(PtxTokens& tokens, SymbolSpace space, bool is_visible, ModuleImage& image) {
  const Type type = take_type(tokens);
  for (bool more = true; more; more = tokens.take_if(",")) {
    SymbolInfo symbol = take_variable(tokens, space, type);
    symbol.is_visible = is_visible;
    if (symbol.bytes != 0) image.symbols.push_back(std::move(symbol));
  }
  tokens.expect(";");
}

void take_header(PtxTokens& tokens, ModuleImage& image) {
  if (tokens.at_end()) throw InputError(image.name + " is empty, or cut off after its comments");
  if (!tokens.take_if(".version")) tokens.refuse("this is not PTX, which starts with .version");
  std::string_view version = tokens.take();
  const int major = take_digits(version);
  if (major == 0 || version.size() != 2 || version[0] != '.') tokens.refuse("the .version is not like 8.7");
  version.remove_prefix(1);
  image.ptx_version = 10 * major + take_digits(version);

  tokens.expect(".target");
  for (bool more = true; more; more = tokens.take_if(",")) {
    std::string_view target = tokens.take_name();
    if (!target.starts_with("sm_") && !target.starts_with("compute_")) continue;
    target.remove_prefix(target.find('_') + 1);
    image.target = take_digits(target);
    image.target_suffix = target;
  }
  if (image.target == 0) tokens.refuse("the .target names no GPU, as sm_90 would");
}

/// Takes a declaration or definition that is of no interest.
void skip_statement(PtxTokens& tokens) {
  while (!tokens.take_if(";")) {
    if (tokens.take() == "{") return tokens.skip_group("{", "}");
  }
}

void take_statement(PtxTokens& tokens, ModuleImage& image) {
  const bool is_visible = tokens.take_if(".visible");
  const std::string_view token = tokens.take();
  if (token == ".entry") {
    take_entry(tokens, image);
  } else if (token == ".const" || token == ".global") {
    take_variables(tokens, token == ".const" ? SymbolSpace::constant : SymbolSpace::device, is_visible,
                   image);
  } else if (token == ".address_size") {
    if (tokens.take_number() != 64) tokens.refuse("the addresses do not have 64 bits");
  } else if (token == ".file") {
    tokens.take_number();
    tokens.take();
    while (tokens.take_if(",")) tokens.take_number();
  } else if (token == ".weak" || token == ".common") {
    if (tokens.at_end()) tokens.refuse_cut_off();
  } else if (token == "{") {
    tokens.skip_group("{", "}");
  } else if (token.starts_with('.')) {
    skip_statement(tokens);
  } else if (token != ";") {
    tokens.refuse(fmt::format("expected a directive in place of '{}'", token.substr(0, 40)));
  }
}

}  // namespace

ModuleImage parse_ptx(std::string text, const std::string& name) {
  ModuleImage image{.name = name, .format = CodeFormat::ptx, .code = std::move(text)};
  PtxTokens tokens(image.code, name);
  take_header(tokens, image);
  while (!tokens.at_end()) take_statement(tokens, image);
  complete_names(image);
  return image;
}

}  // namespace opsweep
