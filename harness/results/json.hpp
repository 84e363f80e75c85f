#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

namespace opsweep {

/// Keys keep their order, which becomes the order of columns.
using Json = nlohmann::ordered_json;

/// JSON is UTF-8, so other bytes in a file name or a driver's message become U+FFFD.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace opsweep

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(opsweep::Json& json, const std::optional<T>& value) {
    json = value ? opsweep::Json(*value) : opsweep::Json();
  }
  static void from_json(const opsweep::Json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
  }
};

#define OPSWEEP_FIELD_TO_JSON(field) json[#field] = record.field;
#define OPSWEEP_FIELD_FROM_JSON(field) \
  if (json.contains(#field)) json.at(#field).get_to(record.field);

/// Converts a struct to an object with these fields, and back. A field that an older file lacks keeps its
/// default.
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a type.
#define OPSWEEP_JSON_FIELDS(Type, ...)                                              \
  inline void to_json(Json& json, const Type& record) {                             \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(OPSWEEP_FIELD_TO_JSON, __VA_ARGS__))   \
  }                                                                                 \
  inline void from_json(const Json& json, Type& record) {                           \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(OPSWEEP_FIELD_FROM_JSON, __VA_ARGS__)) \
  }
// NOLINTEND(bugprone-macro-parentheses)
