#include <fmt/format.h>

#include "harness/experiment/reader/array_reader.hpp"
#include "harness/experiment/reader/axis.hpp"
#include "harness/experiment/reader/binding_reader.hpp"

namespace opsweep::reader {
namespace {

double read_tolerance(const Field* field) {
  return field == nullptr ? 0 : std::get<double>(read_number(*field, {.kind = ValueKind::real}));
}

void read_kernel(Expectation& expectation, const Field& output, ColumnReader& files) {
  std::vector<std::string> keys = names_of(launch_parameters());
  keys.insert(keys.end(), {"entry", "module", "tolerance", "absolute_tolerance"});
  output.allow_keys(keys, "a kernel that gives the right output");
  const Field* entry = output.find("entry");
  expectation.entry = entry != nullptr ? entry->scalar() : "";
  if (const Field* module = output.find("module")) {
    expectation.module = files.read_module(*module);
  }
  for (const Parameter& parameter : launch_parameters()) {
    if (const Field* field = output.find(parameter.name)) {
      const Value value = read_number(*field, parameter);
      expectation.launch[parameter.name] = std::holds_alternative<i64>(value) ? std::get<i64>(value) : 0;
    }
  }
}

Expectation read_expectation(const Field& output, ColumnReader& files) {
  Expectation expectation{.buffer = output.key,
                          .tolerance = read_tolerance(output.find("tolerance")),
                          .absolute_tolerance = read_tolerance(output.find("absolute_tolerance"))};
  if (output.find("entry") != nullptr || output.find("module") != nullptr) {
    read_kernel(expectation, output, files);
    return expectation;
  }
  output.allow_keys({"value", "values", "file", "type", "entry", "module", "tolerance", "absolute_tolerance"},
                    "an expected output");
  if (output.is_map() && !holds_values(output)) {
    output.refuse("it needs `value`, `values`, `file` or `entry`");
  }
  expectation.values = read_array(output.without("tolerance").without("absolute_tolerance"), files);
  return expectation;
}

}  // namespace

Expectations read_expectations(const Field& expect, ColumnReader& files) {
  if (expect.value->fields.empty()) {
    expect.refuse("expected buffers with what they must hold, as {sums: {values: [3, 4, 8]}}");
  }
  Expectations all;
  std::vector<std::string> labels;
  std::string facts;
  for (const Field& output : expect.value->fields) {
    const Expectation& one = all.outputs.emplace_back(read_expectation(output, files));
    const std::string kernel = (one.module ? one.module->label + ':' : "") + one.entry;
    labels.push_back(one.buffer + '=' + (one.values ? one.values->label : kernel));
    facts += fmt::format("\n{} {} {} {} {} {}", one.buffer, one.values ? one.values->content_hash : "",
                         one.module ? one.module->content_hash : "", one.entry, one.tolerance,
                         one.absolute_tolerance);
    for (const auto& [key, value] : one.launch) facts += fmt::format(" {}={}", key, value);
  }
  identify(all, fmt::format("{}", fmt::join(labels, " ")), facts);
  return all;
}

}  // namespace opsweep::reader
