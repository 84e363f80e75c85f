#include "harness/cli/running/rerun_files.hpp"

#include <fmt/format.h>

#include "harness/cli/running/input_copies.hpp"
#include "harness/core/installation.hpp"
#include "harness/yaml/document.hpp"
#include "harness/yaml/yaml_text.hpp"

namespace opsweep {

std::string path_from(const std::filesystem::path& folder, const FileRead& input) {
  // A link to a file stays one, since its ending and its neighbours count.
  return std::filesystem::relative(input.path.parent_path(), folder) / input.path.filename();
}

void save_rerun_files(const Request& request) {
  namespace fs = std::filesystem;
  const fs::path file = request.folder / folder_names::experiment;
  const std::string before = fs::exists(file) ? read_file(file) : std::string(reader::kSavedHeading);
  if (!before.starts_with(reader::kSavedHeading)) return;

  const Copies copies = copy_inputs(request.experiment, request.folder);
  bool has_large_data = false;
  const std::string json = request.experiment.json_with_paths([&](const FileRead& input) {
    if (copies.contains(input.label)) return copies.at(input.label);
    has_large_data = true;
    return path_from(request.folder, input);
  });
  std::string text(reader::kSavedHeading);
  if (has_large_data) {
    text += fmt::format("# Data of more than {} MiB is not copied; manifest.json has its hashes.\n",
                        kMaxCopiedMebibytes);
  }
  if (request.modules != installed_path("lib/opsweep/ptx")) text += "# It was run with --modules.\n";
  text += yaml_text(json);
  if (text != before) replace_file(file, text);
}

}  // namespace opsweep
