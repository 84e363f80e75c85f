#include "harness/yaml/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/core/nearest_word.hpp"

namespace opsweep::reader {
namespace {

constexpr std::size_t longest_shown = 80;

/// Flow-style YAML. It stops once there is more than a message will show.
void append_yaml(std::string& out, const Node& node) {
  if (node.kind == Node::Kind::scalar || node.kind == Node::Kind::empty) {
    out += node.text;
    return;
  }
  const bool is_list = node.kind == Node::Kind::list;
  out += is_list ? '[' : '{';
  const std::size_t size = is_list ? node.items.size() : node.fields.size();
  for (std::size_t i = 0; i < size && out.size() <= longest_shown; ++i) {
    const Node& child = is_list ? *node.items[i] : *node.fields[i].value;
    if (i > 0) {
      out += is_list && child.touches_previous ? "," : ", ";
    }
    out += is_list ? "" : node.fields[i].key + ": ";
    append_yaml(out, child);
  }
  out += is_list ? ']' : '}';
}

std::string shortened(std::string text) {
  if (text.size() <= longest_shown) {
    return text;
  }
  std::size_t end = longest_shown;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) {  // inside a UTF-8 character
    --end;
  }
  return text.substr(0, end) + "...";
}

}  // namespace

std::string Location::text() const { return line == 0 ? *source : fmt::format("{}:{}", *source, line); }

bool Field::is_scalar() const { return value->kind == Node::Kind::scalar; }
bool Field::is_list() const { return value->kind == Node::Kind::list; }
bool Field::is_map() const { return value->kind == Node::Kind::map; }

const std::string& Field::scalar() const {
  if (!is_scalar()) {
    refuse(value->kind == Node::Kind::empty
               ? "has no value"
               : fmt::format("expected a single value, not a {}", is_list() ? "list" : "map"));
  }
  return value->text;
}

Field Field::item(std::size_t index) const {
  const std::shared_ptr<const Node>& node = value->items[index];
  return {.key = key, .location = {.source = location.source, .line = node->line}, .value = node};
}

std::vector<Field> Field::items() const {
  if (!is_list()) {
    return {*this};
  }
  std::vector<Field> all;
  all.reserve(value->items.size());
  for (std::size_t i = 0; i < value->items.size(); ++i) {
    all.push_back(item(i));
  }
  return all;
}

const Field* Field::find(std::string_view name) const {
  const auto found = std::ranges::find(value->fields, name, &Field::key);
  return found == value->fields.end() ? nullptr : &*found;
}

std::size_t Field::choose(const std::vector<std::string>& words, std::string_view what) const {
  const std::string word = lower_case(scalar());
  // Users' own names may differ in letter case alone.
  const auto exact = std::ranges::find(words, scalar());
  const auto found = exact != words.end() ? exact : std::ranges::find(words, word, lower_case);
  if (found != words.end()) {
    return static_cast<std::size_t>(found - words.begin());
  }
  const bool lists_several = word.find(',') != std::string::npos;
  refuse(fmt::format("unknown {}; {}{}", what, suggest(word, words),
                     lists_several ? ". A list goes in square brackets" : ""));
}

void Field::allow_keys(const std::vector<std::string>& keys, std::string_view what) const {
  for (const Field& field : value->fields) {
    if (std::ranges::find(keys, field.key) == keys.end()) {
      field.refuse_key(keys, what);
    }
  }
}

void Field::refuse(std::string_view cause) const {
  std::string shown;
  append_yaml(shown, *value);
  const std::string_view separator = key.empty() || shown.empty() ? "" : ": ";
  throw InputError(
      fmt::format("{}: `{}{}{}`: {}", location.text(), shortened(key), separator, shortened(shown), cause));
}

void Field::refuse_key(const std::vector<std::string>& keys, std::string_view what) const {
  if (key.find(':') != std::string::npos) {
    refuse("a colon needs a plain space after it");
  }
  refuse(fmt::format("unknown key for {}; {}", what, suggest(key, keys)));
}

Field Field::showing(std::string text) const {
  return {.key = key,
          .location = location,
          .value = std::make_shared<const Node>(Node{.kind = Node::Kind::scalar, .text = std::move(text)})};
}

Field Field::under(std::string other_key) const {
  return {.key = std::move(other_key), .location = location, .value = value};
}

Field Field::listing(const std::vector<Field>& values) const {
  Node list{.kind = Node::Kind::list, .line = value->line};
  for (const Field& each : values) {
    list.items.push_back(each.value);
  }
  return {.key = key, .location = location, .value = std::make_shared<const Node>(std::move(list))};
}

Field Field::emptied() const {
  return {.key = key,
          .location = location,
          .value = std::make_shared<const Node>(Node{.kind = Node::Kind::map, .line = value->line})};
}

Field Field::with(const std::string& name, const Field& member) const {
  Node map = *value;
  const auto found = std::ranges::find(map.fields, name, &Field::key);
  (found != map.fields.end() ? *found : map.fields.emplace_back()) = member.under(name);
  return {.key = key, .location = location, .value = std::make_shared<const Node>(std::move(map))};
}

Field Field::without(std::string_view name) const {
  if (find(name) == nullptr) {
    return *this;
  }
  Node map = *value;
  std::erase_if(map.fields, [&](const Field& field) { return field.key == name; });
  return {.key = key, .location = location, .value = std::make_shared<const Node>(std::move(map))};
}

bool holds_user_names(std::string_view key) { return key == "defines" || key == "constants"; }

std::string normal_key(std::string_view written) {
  const std::string family = lower_case(written.substr(0, written.find('.')));
  return holds_user_names(family) || family == "args" ? family + std::string(written.substr(family.size()))
                                                      : lower_case(written);
}

}  // namespace opsweep::reader
