#include "harness/results/row.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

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

}  // namespace

OPSWEEP_JSON_FIELDS(PhaseTimes, phase, ms)
OPSWEEP_JSON_FIELDS(Traffic, may_be_less, device_read, device_written, to_gpu, from_gpu, host_read,
                    host_written, read_by_either)

/// An array, since there is one for every repetition.
static void to_json(Json& json, const Conditions& seen) {
  json = std::tie(seen.sm_mhz, seen.memory_mhz, seen.other_processes, seen.throttle, seen.disturbance);
}

static void from_json(const Json& json, Conditions& seen) {
  json.at(0).get_to(seen.sm_mhz);
  json.at(1).get_to(seen.memory_mhz);
  json.at(2).get_to(seen.other_processes);
  json.at(3).get_to(seen.throttle);
  json.at(4).get_to(seen.disturbance);
}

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

std::string CaseLabel::text_of(std::string_view column) const {
  const auto found = std::ranges::find(settings, column, &Field::column);
  return found == settings.end() ? "" : cell_text(found->value);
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
  json = {{"status", status_name(outcome.status)},
          {"message", outcome.message},
          {"phases", outcome.phases},
          {"answers", outcome.answers},
          {"details", outcome.details},
          {"input_rows", outcome.input_rows},
          {"input_bytes", outcome.input_bytes},
          {"stored_bytes", outcome.stored_bytes},
          {"gpu_input_bytes", outcome.gpu_input_bytes},
          {"column_bytes", outcome.column_bytes},
          {"conditions", outcome.conditions},
          {"traffic", outcome.traffic},
          {"least_ms", outcome.floor_ms}};
  if (!outcome.counters.empty()) json["counters"] = outcome.counters;
  if (!outcome.rounds.empty()) json["rounds"] = outcome.rounds;
}

void from_json(const Json& json, Outcome& outcome) {
  const auto name = json.at("status").get<std::string>();
  const std::optional<Status> status = status_named(name);
  if (!status) throw std::runtime_error(fmt::format("unknown status '{}'", name));
  outcome.status = *status;
  json.at("message").get_to(outcome.message);
  json.at("phases").get_to(outcome.phases);
  json.at("answers").get_to(outcome.answers);
  json.at("details").get_to(outcome.details);
  json.value("counters", Json::object()).get_to(outcome.counters);
  json.at("input_rows").get_to(outcome.input_rows);
  json.at("input_bytes").get_to(outcome.input_bytes);
  json.value("stored_bytes", Json()).get_to(outcome.stored_bytes);
  json.value("gpu_input_bytes", Json()).get_to(outcome.gpu_input_bytes);
  json.value("column_bytes", Json::object()).get_to(outcome.column_bytes);
  json.value("conditions", Json::array()).get_to(outcome.conditions);
  json.value("traffic", Json::object()).get_to(outcome.traffic);
  json.value("least_ms", Json()).get_to(outcome.floor_ms);
  json.value("rounds", Json::array()).get_to(outcome.rounds);
  if (outcome.rounds.empty()) return;
  std::size_t left = outcome.phases.empty() ? 0 : outcome.phases.front().ms.size();
  const auto is_among_samples = [&](std::size_t count) {
    return count != 0 && count <= std::exchange(left, left - count);
  };
  if (!std::ranges::all_of(outcome.rounds, is_among_samples) || left != 0)
    throw std::runtime_error("its rounds do not add up to its repetitions");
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
