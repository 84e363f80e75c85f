// For tests that start from the files a user writes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "harness/experiment/experiment.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {

/// A path in the shipped `examples` folder.
std::filesystem::path example(const std::filesystem::path& relative);
std::string text_of(const std::filesystem::path& file);

/// The value of `module` for the file that `opsweep new` writes.
Value template_module(const std::string& operator_name);

/// Writes into a folder that lives as long as the process, beside the experiments of `read_benchmark`.
std::filesystem::path write_user_file(const std::filesystem::path& name, std::string_view content);
/// A .npy file of `items`, with NumPy's `descr` and `shape`.
template <class T>
void write_npy(const std::string& name, const std::string& type, const std::string& shape,
               const std::vector<T>& items) {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }\n";
  write_user_file(name,
                  std::string("\x93NUMPY\x01\0", 8) + static_cast<char>(header.size()) + '\0' + header +
                      std::string(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)));
}

/// An experiment of one benchmark with these keys, as they stand between braces. It has two repetitions.
Experiment read_benchmark(const std::string& keys, const std::vector<std::string>& overrides = {});
/// The message with which it is refused.
std::string refusal_of(const std::string& keys, const std::vector<std::string>& overrides = {});

/// The column of each case, as summary.csv would show it, parted by spaces. `-` where a case has none.
std::string column_of(const Experiment& experiment, const std::string& column);

/// The case as a worker would receive it.
Case as_received(const Case& c);
/// Runs a benchmark's one case in that form.
Outcome run_benchmark(const std::string& keys);
/// Passes if every case is `ok` and verified, or has a placement that the GPU lacks.
::testing::AssertionResult all_verify(const Experiment& experiment);

}  // namespace opsweep::testing
