#include "harness/sweep/case_message_values.hpp"

#include <nlohmann/json.hpp>

#include "harness/experiment/kernel_values.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace opsweep {

static void to_json(nlohmann::json& json, const ElementType& type) { json = type.name; }
static void from_json(const nlohmann::json& json, ElementType& type) {
  type = *element_type_named(json.get<std::string>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnSource, values, file, label, rows, data_offset, file_value_bytes,
                                   content_hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableSource, columns, scales, label, content_hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModuleFile, label, content_hash, file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TypedColumn, type, bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Array, label, content_hash, items, is_scalar)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, number, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fill, shape, first, second)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferBinding, name, type, length, is_input, fill, given)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentPart, value, scalar, buffer, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentBinding, parts, is_struct)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelBinding, label, content_hash, buffers, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Expectation, buffer, values, module, entry, launch, tolerance,
                                   absolute_tolerance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Expectations, label, content_hash, outputs)

namespace {

Json json_of(const auto& scalar) { return scalar; }
Json json_of(const std::shared_ptr<const ColumnSource>& column) { return nlohmann::json(*column); }
Json json_of(const std::shared_ptr<const TableSource>& table) { return nlohmann::json(*table); }
Json json_of(const std::shared_ptr<const Compound>& value) {
  if (const auto* module = dynamic_cast<const ModuleFile*>(value.get())) return nlohmann::json(*module);
  if (const auto* array = dynamic_cast<const Array*>(value.get())) return nlohmann::json(*array);
  if (const auto* binding = dynamic_cast<const KernelBinding*>(value.get())) return nlohmann::json(*binding);
  return nlohmann::json(dynamic_cast<const Expectations&>(*value));
}

template <class T>
Value shared(const Json& json) {
  return std::make_shared<const T>(nlohmann::json(json).get<T>());
}

}  // namespace

Json encoded(const Value& value) {
  return std::visit([](const auto& held) { return json_of(held); }, value);
}

Value decoded(const Json& json) {
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.contains("rows")) return shared<ColumnSource>(json);
  if (json.contains("columns")) return shared<TableSource>(json);
  if (json.contains("items")) return shared<Array>(json);
  if (json.contains("buffers")) return shared<KernelBinding>(json);
  return json.contains("outputs") ? shared<Expectations>(json) : shared<ModuleFile>(json);
}

}  // namespace opsweep
