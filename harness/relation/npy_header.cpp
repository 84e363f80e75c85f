#include "harness/relation/npy_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <string>

#include "harness/core/errors.hpp"

namespace opsweep {
namespace {

[[noreturn]] void refuse(std::string_view name, std::string_view cause) {
  throw InputError(fmt::format("{} {}", name, cause));
}

[[noreturn]] void refuse_damaged(std::string_view name) {
  refuse(name, "has a damaged .npy header; save it again with numpy.save");
}

std::string read_bytes(std::istream& in, std::size_t count, std::string_view name) {
  std::string bytes(count, '\0');
  if (!in.read(bytes.data(), static_cast<std::streamsize>(count))) {
    refuse(name, "is cut off inside its header; copy or save it again");
  }
  return bytes;
}

/// The header is a Python dictionary. Without its spaces and with one kind of quote, it can be searched.
std::string read_dictionary(std::istream& in, std::string_view name) {
  const std::string version = read_bytes(in, 2, name);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    refuse(name, fmt::format("has .npy format version {}.{}, and only 1.0 to 3.0 are known; save it again "
                             "with numpy.save",
                             static_cast<unsigned char>(version[0]), static_cast<unsigned char>(version[1])));
  }
  std::size_t length = 0;
  unsigned shift = 0;
  for (const char byte : read_bytes(in, version[0] == 1 ? 2 : 4, name)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  constexpr std::size_t longest_header = std::size_t{1} << 20U;
  if (length > longest_header) {
    refuse_damaged(name);
  }
  std::string dictionary = read_bytes(in, length, name);
  std::erase(dictionary, ' ');
  std::ranges::replace(dictionary, '"', '\'');
  return dictionary;
}

std::string_view between(std::string_view text, std::string_view open, char close, std::string_view name) {
  const std::size_t start = text.find(open);
  const std::size_t end = start == std::string_view::npos ? start : text.find(close, start + open.size());
  if (end == std::string_view::npos) {
    refuse_damaged(name);
  }
  return text.substr(start + open.size(), end - start - open.size());
}

std::string_view kind_of_values(std::string_view type) {
  if (type.starts_with(">i") || type.starts_with(">u")) {
    return "big-endian integers";
  }
  switch (type.size() < 2 ? '?' : type[1]) {
    case 'f':
      return "floating-point numbers";
    case 'b':
      return "booleans";
    case 'M':
      return "dates";
    default:
      return "values of another type";
  }
}

/// The type that NumPy spells so, if it is little-endian and known.
const ElementType* numpy_type(std::string_view type) {
  if (type.size() != 3 || (type[0] != '<' && type[0] != '|')) return nullptr;
  return element_type_named(fmt::format("{}{}", type[1], 8 * (type[2] - '0')));
}

ElementType parse_integer_type(std::string_view dictionary, std::string_view name) {
  if (dictionary.find("'descr':[") != std::string_view::npos) {
    refuse(name, "holds records; save one field of them, as in numpy.save(path, array['field'])");
  }
  const std::string_view type = between(dictionary, "'descr':'", '\'', name);
  const ElementType* known = numpy_type(type);
  if (known == nullptr || known->is_floating()) {
    refuse(name, fmt::format("holds {} ({:.16}), and a column is little-endian integers; convert it, as "
                             "in numpy.save(path, array.astype('<i8'))",
                             kind_of_values(type), type));
  }
  return *known;
}

std::uint64_t parse_rows(std::string_view dictionary, std::string_view name) {
  const std::string_view shape = between(dictionary, "'shape':(", ')', name);
  const std::size_t comma = shape.find(',');
  if (shape.empty() || (comma != std::string_view::npos && comma + 1 != shape.size())) {
    refuse(name, fmt::format("has the shape ({:.40}), and a column has one dimension; save one column, or "
                             "array.ravel()",
                             shape));
  }
  std::uint64_t rows = 0;
  const auto [rest, error] = std::from_chars(shape.begin(), shape.end(), rows);
  if (error != std::errc() || std::string_view(rest, shape.end()) != ",") {
    refuse_damaged(name);
  }
  return rows;
}

ElementType parse_element_type(std::string_view dictionary, std::string_view name) {
  const bool has_records = dictionary.find("'descr':[") != std::string_view::npos;
  const std::string_view type = has_records ? "records" : between(dictionary, "'descr':'", '\'', name);
  if (const ElementType* known = numpy_type(type)) return *known;
  refuse(name,
         fmt::format("holds {:.16}, and a buffer is little-endian integers, float32 or float64; convert "
                     "it, as in numpy.save(path, array.astype('<f4'))",
                     type));
}

std::uint64_t parse_items(std::string_view dictionary, std::string_view name) {
  std::uint64_t items = 1;
  int dimensions = 0;
  for (std::string_view shape = between(dictionary, "'shape':(", ')', name); !shape.empty(); ++dimensions) {
    std::uint64_t extent = 0;
    const auto [rest, error] = std::from_chars(shape.begin(), shape.end(), extent);
    if (error != std::errc() || (rest != shape.end() && *rest != ',') ||
        __builtin_mul_overflow(items, extent, &items)) {
      refuse_damaged(name);
    }
    shape = {rest == shape.end() ? rest : rest + 1, shape.end()};
  }
  if (dimensions > 1 && dictionary.find("'fortran_order':True") != std::string_view::npos) {
    refuse(name, "is stored column by column; save numpy.ascontiguousarray(array)");
  }
  return items;
}

std::string read_magic_and_dictionary(std::istream& in, std::string_view name) {
  std::string magic(npy_magic.size(), '\0');
  in.read(magic.data(), static_cast<std::streamsize>(magic.size()));
  if (!npy_magic.starts_with(magic.substr(0, static_cast<std::size_t>(in.gcount())))) {
    refuse(
        name,
        "is not a .npy file; `opsweep import` converts tables, and {file: PATH, type: i32} reads raw values");
  }
  return read_dictionary(in, name);
}

}  // namespace

std::pair<NpyHeader, ElementType> read_npy_array_header(std::istream& in, std::string_view name) {
  const std::string dictionary = read_magic_and_dictionary(in, name);
  const ElementType type = parse_element_type(dictionary, name);
  return {{.rows = parse_items(dictionary, name),
           .data_offset = static_cast<std::uint64_t>(in.tellg()),
           .value_bytes = type.bytes},
          type};
}

NpyHeader read_npy_header(std::istream& in, std::string_view name) {
  const std::string dictionary = read_magic_and_dictionary(in, name);
  const ElementType type = parse_integer_type(dictionary, name);
  // fortran_order makes no difference in one dimension.
  return {.rows = parse_rows(dictionary, name),
          .data_offset = static_cast<std::uint64_t>(in.tellg()),
          .value_bytes = type.bytes,
          .is_unsigned = type.kind == ElementType::Kind::unsigned_integer};
}

}  // namespace opsweep
