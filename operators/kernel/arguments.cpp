#include "operators/kernel/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace opsweep {
namespace {

KernelArgument argument_of(const Case& c, const ArgumentPart& part, const AddressOf& address_of) {
  if (part.value || !part.scalar.empty()) {
    const Array& scalar = part.value ? *part.value : *setting_of<Array>(c, "args." + part.scalar);
    if (!scalar.is_scalar) throw SettingError("args." + part.scalar, "a scalar takes one value");
    return {scalar.bytes(), scalar.items.type.is_floating() ? ArgumentKind::floating : ArgumentKind::integer};
  }
  std::uintptr_t address = 0;
  if (const BufferBinding* buffer = binding_of(c).buffer(part.buffer)) {
    address =
        reinterpret_cast<std::uintptr_t>(address_of(*buffer)) + items_of(c, part.offset) * buffer->type.bytes;
  }
  return KernelArgument::of(reinterpret_cast<const void*>(address));
}

/// As a C compiler lays it out: each member is aligned to its size, and the whole to the widest.
KernelArgument struct_of(const std::vector<KernelArgument>& members) {
  KernelArgument packed;
  std::size_t widest = 1;
  for (const KernelArgument& member : members) {
    widest = std::max(widest, member.bytes.size());
    packed.bytes.resize(round_up(packed.bytes.size(), member.bytes.size()));
    packed.bytes.insert(packed.bytes.end(), member.bytes.begin(), member.bytes.end());
  }
  packed.bytes.resize(round_up(packed.bytes.size(), widest));
  return packed;
}

template <class Visit>
void for_each_pointer(const Case& c, const Visit& visit) {
  for (const ArgumentBinding& argument : binding_of(c).arguments) {
    for (const ArgumentPart& part : argument.parts) {
      if (const BufferBinding* buffer = binding_of(c).buffer(part.buffer))
        visit(*buffer, items_of(c, buffer->length), items_of(c, part.offset));
    }
  }
}

}  // namespace

const KernelBinding& binding_of(const Case& c) {
  static const KernelBinding none;
  const auto* given = setting_of<KernelBinding>(c, "args");
  return given != nullptr ? *given : none;
}

const std::vector<Expectation>& expectations_of(const Case& c) {
  static const std::vector<Expectation> none;
  const auto* given = setting_of<Expectations>(c, "expect");
  return given != nullptr ? given->outputs : none;
}

u64 items_of(const Case& c, const Size& size) {
  if (size.name.empty()) return size.number;
  std::string key = "args." + size.name;
  long double items = -1;
  if (const auto* scalar = setting_of<Array>(c, key)) {
    if (!scalar->items.type.is_floating() && scalar->is_scalar)
      items = scalar->items.type.value_of(scalar->bits());
  } else if (key = "defines." + size.name; c.has(key)) {
    items = c.optional_integer(key).value_or(-1);
  } else {
    throw InputError(
        fmt::format("a length or offset is `{}`, but no scalar or define has that name", size.name));
  }
  if (items < 0 || items > 0x1p40L)
    throw SettingError(key, "it is a length or an offset, so it must be an integer from 0 to 2^40");
  return static_cast<u64>(items);
}

Column starting_values(const Case& c, const BufferBinding& buffer) {
  if (buffer.given) return {buffer.given->items.bits, buffer.type.bytes};
  return filled_column(*buffer.fill, buffer.type, items_of(c, buffer.length), c.count("seed"), buffer.name);
}

u64 max_items(const Case& c) {
  u64 maximum = 0;
  for_each_pointer(
      c, [&](const BufferBinding&, u64 length, u64 offset) { maximum = std::max(maximum, length - offset); });
  return maximum;
}

void check_buffers(const Case& c) {
  for_each_pointer(c, [](const BufferBinding& buffer, u64 length, u64 offset) {
    if (offset > length)
      throw InputError(fmt::format("the offset {} is past the end of {}, which has {} items", offset,
                                   buffer.name, length));
    if (buffer.given && buffer.given->items.bits.rows != length) {
      throw InputError(fmt::format("the length of {} is {}, but its fill has {} values", buffer.name, length,
                                   buffer.given->items.bits.rows));
    }
  });
}

std::vector<KernelArgument> arguments_of(const Case& c, const AddressOf& address_of) {
  std::vector<KernelArgument> arguments;
  for (const ArgumentBinding& argument : binding_of(c).arguments) {
    std::vector<KernelArgument> parts;
    parts.reserve(argument.parts.size());
    for (const ArgumentPart& part : argument.parts) parts.push_back(argument_of(c, part, address_of));
    arguments.push_back(argument.is_struct ? struct_of(parts) : parts.front());
  }
  return arguments;
}

}  // namespace opsweep
