#include "harness/results/row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace opsweep {
namespace {

constexpr std::array<std::pair<Status, std::string_view>, 6> status_names{{
    {Status::ok, "ok"},
    {Status::unsupported, "unsupported"},
    {Status::out_of_memory, "out_of_memory"},
    {Status::wrong_result, "wrong_result"},
    {Status::fault, "fault"},
    {Status::timeout, "timeout"},
}};

Cell cell_from(const Json& json) {
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  return json.get<std::string>();
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <class T>
void get_unless_null(const Json& json, std::optional<T>& value) {
  value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

constexpr std::pair<const char*, std::uint64_t Traffic::*> paths[]{
    {"device_read", &Traffic::device_read},
    {"device_written", &Traffic::device_written},
    {"to_gpu", &Traffic::to_gpu},
    {"from_gpu", &Traffic::from_gpu},
    {"host_read", &Traffic::host_read},
    {"host_written", &Traffic::host_written},
    {"read_by_either", &Traffic::read_by_either}};

Json traffic_json(const Traffic& traffic) {
  Json json{{"may_be_less", traffic.may_be_less}};
  for (const auto& [name, bytes] : paths) json[name] = traffic.*bytes;
  return json;
}

Traffic traffic_from(const Json& json) {
  Traffic traffic{.may_be_less = json.value("may_be_less", false)};
  for (const auto& [name, bytes] : paths) traffic.*bytes = json.value(name, std::uint64_t{0});
  return traffic;
}

/// An array, since there is one for every repetition.
Json conditions_json(const Conditions& conditions) {
  return Json::array({or_null(conditions.sm_mhz), or_null(conditions.memory_mhz),
                      or_null(conditions.other_processes), conditions.throttle, conditions.disturbance});
}

Conditions conditions_from(const Json& json) {
  Conditions conditions{.throttle = json.at(3).get<std::string>(),
                        .disturbance = json.at(4).get<std::string>()};
  get_unless_null(json.at(0), conditions.sm_mhz);
  get_unless_null(json.at(1), conditions.memory_mhz);
  get_unless_null(json.at(2), conditions.other_processes);
  return conditions;
}

}  // namespace

std::string_view status_name(Status status) {
  for (const auto& [known, name] : status_names) {
    if (known == status) return name;
  }
  throw std::logic_error("a status has no name");
}

std::optional<Status> status_named(std::string_view name) {
  for (const auto& [status, known] : status_names) {
    if (known == name) return status;
  }
  return std::nullopt;
}

bool is_failure(Status status) { return status != Status::ok && status != Status::unsupported; }

std::string cell_text(const Cell& cell) {
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, cell);
}

bool is_placement_column(std::string_view column) { return column.starts_with("placement."); }

bool is_tuning_column(std::string_view column) {
  constexpr std::string_view shapes[]{"grid",    "grid_y",  "grid_z",      "block",
                                      "block_y", "block_z", "shared_bytes"};
  return column.starts_with("defines.") || std::ranges::count(shapes, column) != 0;
}

std::string CaseLabel::text_of(std::string_view column) const {
  const auto found = std::ranges::find(settings, column, &Field::column);
  return found == settings.end() ? "" : cell_text(found->value);
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json cell_json(const Cell& cell) {
  // JSON has no infinity.
  const auto* real = std::get_if<double>(&cell);
  if (real != nullptr && !std::isfinite(*real)) return cell_text(cell);
  return std::visit([](const auto& value) { return Json(value); }, cell);
}

void to_json(Json& json, const CaseLabel& label) {
  json = Json::object();
  // An ordered object copies all that it holds whenever it grows.
  json.get_ref<Json::object_t&>().reserve(label.settings.size() + 12);
  json["case"] = label.id;
  json["benchmark"] = label.benchmark;
  json["operator"] = label.operator_name;
  json["variant"] = label.variant;
  for (const Field& field : label.settings) {
    json[field.column] = cell_json(field.value);
  }
}

void from_json(const Json& json, CaseLabel& label) {
  Json rest = json;
  const auto take = [&](const char* key) {
    auto text = rest.at(key).get<std::string>();
    rest.erase(key);
    return text;
  };
  label = {take("case"), take("benchmark"), take("operator"), take("variant"), {}};
  for (const auto& [column, value] : rest.items()) label.settings.push_back({column, cell_from(value)});
}

void to_json(Json& json, const Outcome& outcome) {
  Json phases = Json::array();
  for (const PhaseTimes& times : outcome.phases) phases.push_back({{"phase", times.phase}, {"ms", times.ms}});
  Json conditions = Json::array();
  for (const Conditions& one : outcome.conditions) conditions.push_back(conditions_json(one));
  json = {{"status", status_name(outcome.status)},
          {"message", outcome.message},
          {"phases", phases},
          {"answers", outcome.answers},
          {"details", outcome.details},
          {"input_rows", outcome.input_rows},
          {"input_bytes", outcome.input_bytes},
          {"conditions", conditions},
          {"traffic", traffic_json(outcome.traffic)},
          {"least_ms", or_null(outcome.least_ms)}};
}

void from_json(const Json& json, Outcome& outcome) {
  const auto name = json.at("status").get<std::string>();
  const std::optional<Status> status = status_named(name);
  if (!status) throw std::runtime_error(fmt::format("unknown status '{}'", name));
  outcome.status = *status;
  json.at("message").get_to(outcome.message);
  outcome.phases.clear();
  for (const Json& times : json.at("phases")) {
    outcome.phases.push_back(
        {times.at("phase").get<std::string>(), times.at("ms").get<std::vector<double>>()});
  }
  json.at("answers").get_to(outcome.answers);
  json.at("details").get_to(outcome.details);
  json.at("input_rows").get_to(outcome.input_rows);
  json.at("input_bytes").get_to(outcome.input_bytes);
  outcome.conditions.clear();
  for (const Json& one : json.value("conditions", Json::array()))
    outcome.conditions.push_back(conditions_from(one));
  outcome.traffic = traffic_from(json.value("traffic", Json::object()));
  get_unless_null(json.value("least_ms", Json()), outcome.least_ms);
}

void to_json(Json& json, const Row& row) {
  json = {{"label", row.label},    {"outcome", row.outcome},          {"host", row.origin.host},
          {"gpu", row.origin.gpu}, {"gpu_uuid", row.origin.gpu_uuid}, {"attempt", row.attempt},
          {"ended", row.ended}};
}

void from_json(const Json& json, Row& row) {
  row = {.label = json.at("label").get<CaseLabel>(),
         .outcome = json.at("outcome").get<Outcome>(),
         .origin = {json.value("host", ""), json.value("gpu", ""), json.value("gpu_uuid", "")},
         .attempt = json.value("attempt", 1),
         .ended = json.value("ended", 0.0)};
}

}  // namespace opsweep
