#include "harness/experiment/reader/binding_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/core/identifier.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/experiment/reader/array_reader.hpp"
#include "harness/experiment/reader/axis.hpp"
#include "harness/experiment/reader/kernel_names.hpp"
#include "harness/experiment/user_names.hpp"

namespace opsweep::reader {
namespace {

Size read_size(const Field* field) {
  if (field == nullptr) {
    return {};
  }
  if (!field->is_scalar()) {
    field->refuse("expected a number, or the name of a scalar or a define, which can be swept");
  }
  if (is_identifier(field->scalar())) {
    return {.name = field->scalar()};
  }
  return {.number = static_cast<u64>(std::get<i64>(read_number(*field, {.max = u64{1} << 40})))};
}

std::string text_of(const Size& size) { return size.name.empty() ? std::to_string(size.number) : size.name; }

/// The keys of a generated fill's two numbers, in the order of Fill::Shape.
struct FillWord {
  std::string word;
  std::string first;
  std::string second;
};
const std::vector<FillWord> fill_words{
    {"sequence", "from", "step"}, {"uniform", "low", "high"}, {"normal", "mean", "deviation"}};

Fill read_generated(const Field& buffer, Fill::Shape shape, const ElementType& type) {
  Fill fill{.shape = shape, .second = type.is_floating() ? type.bits_of(1) : 1};
  if (shape == Fill::Shape::uniform && !type.is_floating()) {
    const bool is_signed = type.kind == ElementType::Kind::signed_integer;
    fill.first = is_signed ? wrapped_to(type.bytes, u64{1} << (8 * type.bytes - 1)) : 0;
    fill.second = ~fill.first;
  }
  const FillWord& keys = fill_words[static_cast<int>(shape)];
  if (const Field* first = buffer.find(keys.first)) {
    fill.first = read_bits(*first, type);
  }
  if (const Field* second = buffer.find(keys.second)) {
    const bool may_fall = shape == Fill::Shape::sequence && !type.is_floating();
    fill.second = read_bits(*second, may_fall ? *element_type_named("i64") : type);
  }
  if (shape == Fill::Shape::uniform && type.value_of(fill.second) < type.value_of(fill.first)) {
    buffer.refuse("`low` is above `high`");
  }
  if (shape == Fill::Shape::normal && (!type.is_floating() || type.value_of(fill.second) < 0)) {
    buffer.refuse("normal values need the type f32 or f64, and a `deviation` of 0 or more");
  }
  return fill;
}

class BindingReader {
 public:
  BindingReader(const std::vector<Role>& roles, ColumnReader& files) : roles_(roles), files_(files) {}

  KernelBinding read(const Field& args) {
    std::vector<std::string> labels;
    for (const Field& item : args.items()) {
      ArgumentBinding& argument = binding_.arguments.emplace_back();
      const Field* members = item.find("struct");
      argument.is_struct = members != nullptr;
      if (argument.is_struct) {
        item.allow_keys({"struct"}, "a struct");
      }
      std::vector<std::string> parts;
      for (const Field& part : argument.is_struct ? members->items() : std::vector{item}) {
        parts.push_back(label_of(argument.parts.emplace_back(read_part(part))));
      }
      if (parts.empty()) {
        item.refuse("the struct is empty");
      }
      labels.push_back(argument.is_struct ? fmt::format("{{{}}}", fmt::join(parts, " ")) : parts.front());
    }
    const std::string signature = fmt::format("({})", fmt::join(labels, " "));
    identify(binding_, "", signature + facts_);
    // The hash tells apart bindings that differ in types, lengths or fills.
    binding_.label = fmt::format("{} #{:.6}", signature, binding_.content_hash);
    return binding_;
  }

 private:
  static std::string label_of(const ArgumentPart& part) {
    if (part.value) {
      return part.value->label;
    }
    if (part.buffer.empty()) {
      return part.scalar.empty() ? "nullptr" : part.scalar;
    }
    const std::string offset = text_of(part.offset);
    return offset == "0" ? part.buffer : part.buffer + '+' + offset;
  }

  ArgumentPart read_part(const Field& item) {
    if (item.is_scalar() && lower_case(item.scalar()) == "nullptr") {
      return {};
    }
    if (item.find("struct") != nullptr) {
      item.refuse("a struct cannot hold another; list its members in its place");
    }
    if (const Field* buffer = item.find("buffer")) {
      item.allow_keys({"buffer", "offset"}, "a pointer into a buffer");
      return {.buffer = roles_[buffer->choose(names_of(roles_), "buffer")].name,
              .offset = read_size(item.find("offset"))};
    }
    const Field* name = item.find("name");
    if (declares_buffer(item)) {
      if (name == nullptr) {
        item.refuse("a buffer needs a `name`");
      }
      binding_.buffers.push_back(read_buffer(item, name->scalar()));
      return {.buffer = name->scalar(), .offset = read_size(item.find("offset"))};
    }
    return read_scalar(item, name);
  }

  ArgumentPart read_scalar(const Field& item, const Field* name) {
    item.allow_keys({"name", "type", "value"}, "a scalar (a buffer has `length` or `fill`)");
    if (name != nullptr) {
      return {.scalar = name->scalar()};
    }
    if (item.find("value") == nullptr) {
      item.refuse(
          "an argument is {type: T, value: X}, {name: N, type: T, length: L}, {buffer: N, offset: K}, "
          "{struct: [...]} or nullptr");
    }
    if (sweeps_value(item)) {
      item.refuse("a scalar needs a `name` to be swept");
    }
    Array value = read_array(item, files_);
    facts_ += ' ' + value.content_hash;
    return {.value = std::move(value)};
  }

  BufferBinding read_buffer(const Field& item, const std::string& name) {
    BufferBinding buffer{.name = name,
                         .is_input = std::ranges::find(roles_, name, &Role::name)->kind == Role::input};
    const Field* type = item.find("type");
    const Field* length = item.find("length");
    const Field* fill = item.find("fill");
    if (type != nullptr) {
      buffer.type = read_element_type(*type);
    } else if (fill == nullptr || !(names_npy_file(*fill) || fill->is_map())) {
      item.refuse("a buffer needs a `type`, such as i32 or f32");
    }
    std::vector<std::string> keys{"name", "type", "length", "fill", "offset", "placement", "use"};
    if (fill != nullptr && fill->is_scalar() && is_identifier(fill->scalar())) {
      const std::size_t shape = fill->choose({"sequence", "uniform", "normal", "zeros"}, "fill");
      buffer.fill = Fill{};
      if (shape < fill_words.size()) {
        buffer.fill = read_generated(item, static_cast<Fill::Shape>(shape), buffer.type);
        keys.insert(keys.end(), {fill_words[shape].first, fill_words[shape].second});
      }
    } else if (fill != nullptr) {
      take_values(buffer, *fill, type);
    }
    item.allow_keys(keys, "this buffer");
    if (length == nullptr && !buffer.given) {
      item.refuse("this buffer needs a `length`");
    }
    buffer.length = length != nullptr ? read_size(length) : Size{.number = buffer.given->items.bits.rows};
    facts_ +=
        fmt::format("\n{} {} {} {} {} {}", name, buffer.type.name, text_of(buffer.length), buffer.is_input,
                    buffer.fill ? buffer.fill->text() : "", buffer.given ? buffer.given->content_hash : "");
    return buffer;
  }

  void take_values(BufferBinding& buffer, const Field& fill, const Field* type) {
    Array values = read_array(type != nullptr ? typed(fill, *type) : fill, files_);
    if (type != nullptr && values.items.type != buffer.type) {
      fill.refuse(fmt::format("the buffer's type is {}", buffer.type.name));
    }
    buffer.type = values.items.type;
    if (values.is_scalar) {
      buffer.fill = Fill{.first = values.bits()};
    } else {
      buffer.given = std::move(values);
    }
  }

  const std::vector<Role>& roles_;
  ColumnReader& files_;
  KernelBinding binding_;
  std::string facts_;  ///< What the signature does not show.
};

}  // namespace

KernelBinding read_binding(const Field& args, const std::vector<Role>& roles, ColumnReader& files) {
  return BindingReader(roles, files).read(args);
}

}  // namespace opsweep::reader
