#include "harness/sweep/case_message_values.hpp"

#include <nlohmann/json.hpp>

#include "harness/experiment/kernel_values.hpp"
#include "harness/experiment/source.hpp"

namespace opsweep {

static void to_json(Json& json, const ElementType& type) { json = type.name; }
static void from_json(const Json& json, ElementType& type) {
  type = *element_type_named(json.get<std::string>());
}

OPSWEEP_JSON_FIELDS(LogicalType, kind, scale)
OPSWEEP_JSON_FIELDS(ColumnSource, type, values, file, label, rows, data_offset, file_value_bytes, is_unsigned,
                    content_hash)
OPSWEEP_JSON_FIELDS(TableSource, columns, label, content_hash)
OPSWEEP_JSON_FIELDS(ModuleFile, label, content_hash, file, include_folders)
OPSWEEP_JSON_FIELDS(Source, label, content_hash, path, plan)
OPSWEEP_JSON_FIELDS(TypedColumn, type, bits)
OPSWEEP_JSON_FIELDS(Array, label, content_hash, items, is_scalar)
OPSWEEP_JSON_FIELDS(Size, number, name)
OPSWEEP_JSON_FIELDS(Fill, shape, first, second)
OPSWEEP_JSON_FIELDS(BufferBinding, name, type, length, is_input, fill, given)
OPSWEEP_JSON_FIELDS(ArgumentPart, value, scalar, buffer, offset)
OPSWEEP_JSON_FIELDS(ArgumentBinding, parts, is_struct)
OPSWEEP_JSON_FIELDS(KernelBinding, label, content_hash, buffers, arguments)
OPSWEEP_JSON_FIELDS(Expectation, buffer, values, module, entry, launch, tolerance, absolute_tolerance)
OPSWEEP_JSON_FIELDS(Expectations, label, content_hash, outputs)

namespace {

Json json_of(const auto& scalar) { return scalar; }
Json json_of(const std::shared_ptr<const ColumnSource>& column) { return *column; }
Json json_of(const std::shared_ptr<const TableSource>& table) { return *table; }
Json json_of(const std::shared_ptr<const Compound>& value) {
  if (const auto* module = dynamic_cast<const ModuleFile*>(value.get())) return *module;
  if (const auto* source = dynamic_cast<const Source*>(value.get())) return *source;
  if (const auto* array = dynamic_cast<const Array*>(value.get())) return *array;
  if (const auto* binding = dynamic_cast<const KernelBinding*>(value.get())) return *binding;
  return dynamic_cast<const Expectations&>(*value);
}

template <class T>
Value shared(const Json& json) {
  return std::make_shared<const T>(json.get<T>());
}

}  // namespace

Json encoded(const Value& value) {
  return std::visit([](const auto& held) { return json_of(held); }, value);
}

Value decoded(const Json& json, ValueKind kind) {
  if (kind == ValueKind::column) return shared<ColumnSource>(json);
  if (kind == ValueKind::table) return shared<TableSource>(json);
  if (kind == ValueKind::module) return shared<ModuleFile>(json);
  if (kind == ValueKind::plan || kind == ValueKind::tables) return shared<Source>(json);
  if (kind == ValueKind::array) return shared<Array>(json);
  if (kind == ValueKind::arguments) return shared<KernelBinding>(json);
  if (kind == ValueKind::expectation) return shared<Expectations>(json);
  // A word such as `auto` may stand for a number.
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  return json.get<double>();
}

}  // namespace opsweep
