#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "harness/experiment/experiment.hpp"

/// Small operators and a scratch folder, so that these tests do not change when the real operators do.
namespace opsweep::samples {

inline Description filter_description() {
  return {
      .name = "filter",
      .variants = {{.name = "auto"}, {.name = "tiled"}, {.name = "cpu", .runs_on = Processor::cpu}},
      .roles = {{.name = "input"}},
      .parameters = {{.name = "rows", .default_value = std::int64_t{1000}},
                     {.name = "value_bytes", .allowed = {1, 2, 4, 8}},
                     {.name = "selectivity", .kind = ValueKind::real, .default_value = 0.5, .max = 1},
                     {.name = "skew", .kind = ValueKind::real, .default_value = 0.0, .max = 1000},
                     {.name = "low", .min = std::numeric_limits<std::int64_t>::min()},
                     {.name = "column", .kind = ValueKind::column}},
      .resolve =
          [](Case& c) {
            const ColumnSource* column = c.column("column");
            if (!c.has("value_bytes")) {
              c.derive("value_bytes",
                       column != nullptr && !column->file.empty() ? column->file_value_bytes : 4);
            }
            if (column == nullptr) {
              return;
            }
            if (c.given("rows") && c.count("rows") != column->rows) {
              throw SettingError("rows", "differs from the length of the column");
            }
            c.derive("rows", static_cast<std::int64_t>(column->rows));
            try {
              column->check_fits(static_cast<int>(c.integer("value_bytes")));
            } catch (const InputError& error) {
              throw SettingError("column", error.what());
            }
          },
  };
}

inline Description match_description() {
  const auto is_radix = [](const Case& c) { return c.variant().name == "radix"; };
  return {
      .name = "match",
      .variants = {{.name = "auto"},
                   {.name = "radix", .roles = {"scratch"}},
                   {.name = "cpu", .runs_on = Processor::cpu}},
      .roles = {{.name = "build", .columns = {"key", "payload"}},
                {.name = "probe", .columns = {"key", "payload"}},
                {.name = "table", .kind = Role::output},
                {.name = "scratch", .kind = Role::scratch}},
      .parameters = {{.name = "build_rows", .default_value = std::int64_t{10}},
                     {.name = "probe_rows", .default_value = std::int64_t{10}},
                     {.name = "key_bytes", .default_value = std::int64_t{4}, .allowed = {4, 8}},
                     {.name = "duplicates", .default_value = std::int64_t{1}, .min = 1},
                     {.name = "bits", .default_value = std::int64_t{8}, .max = 16, .applies = is_radix}},
      .resolve =
          [](Case& c) {
            if (c.count("duplicates") > c.count("build_rows")) {
              throw SettingError("duplicates", "is more than build_rows");
            }
          },
  };
}

inline const std::vector<const Description*>& operators() {
  static const Description filter = filter_description();
  static const Description match = match_description();
  static const std::vector<const Description*> both{&filter, &match};
  return both;
}

/// Writes into a folder that lives as long as the process.
inline std::filesystem::path write_file(const std::filesystem::path& name, std::string_view content) {
  static const struct Folder {
    std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("opsweep-experiment-test-" + std::to_string(getpid()));
    ~Folder() { std::filesystem::remove_all(path); }
  } folder;
  std::filesystem::path file = folder.path / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

inline Experiment read(std::string_view yaml, const std::vector<std::string>& overrides = {}) {
  return read_experiment(write_file("sweep.yaml", yaml), operators(), overrides);
}

/// An experiment of one benchmark, whose `lines` start on line 3.
inline std::string one(const std::string& operator_name, const std::vector<std::string>& lines) {
  std::string yaml = "benchmarks:\n  - operator: " + operator_name + "\n";
  for (const std::string& line : lines) {
    yaml += "    " + line + "\n";
  }
  return yaml;
}

/// A key's value as text, or `-` if the case has none.
inline std::string shown(const Case& c, const std::string& key) {
  for (const Case::Setting& setting : c.settings()) {
    if (setting.parameter->name == key) {
      return to_text(setting.value);
    }
  }
  for (const Case::Placed& placed : c.placements()) {
    if (placed.name() == key) {
      return std::string(placed.placement.name);
    }
  }
  return key == "variant" ? c.variant().name : "-";
}

/// The cases in order, as "a/b a/b" for the keys a and b.
inline std::string listed(const std::string& yaml, const std::vector<std::string>& keys,
                          const std::vector<std::string>& overrides = {}) {
  std::string text;
  for (const Case& c : read(yaml, overrides).cases) {
    for (const std::string& key : keys) {
      text += shown(c, key) + (&key == &keys.back() ? " " : "/");
    }
  }
  text.pop_back();
  return text;
}

inline std::string refusal(const std::string& yaml, const std::vector<std::string>& overrides = {}) {
  try {
    read(yaml, overrides);
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace opsweep::samples

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)
