#include "harness/cli/running/submission.hpp"

#include <fmt/format.h>

#include "harness/cli/python.hpp"
#include "harness/cli/running/input_copies.hpp"
#include "harness/core/content_hash.hpp"
#include "harness/core/file.hpp"
#include "harness/results/json.hpp"
#include "operators/registry.hpp"

namespace opsweep {
namespace {

struct Submission {
  std::string experiment;
  Copies copies;
  std::string cases;
};
OPSWEEP_JSON_FIELDS(Submission, experiment, copies, cases)

Submission submission_in(const std::filesystem::path& file) {
  try {
    return Json::parse(read_file(file)).get<Submission>();
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is not a submitted experiment ({})", file.string(), error.what()));
  }
}

}  // namespace

std::filesystem::path save_submission(const Experiment& experiment, const std::filesystem::path& folder) {
  const std::string text = json_text(
      Submission{experiment.resolved_json, copy_inputs(experiment, folder), hash_of_cases(experiment)});
  // By content, since the tasks of an earlier submission may still be waiting.
  std::filesystem::path file = folder / fmt::format("submitted-{}.json", hash_of_bytes(text).substr(0, 16));
  create_file(file, text);
  return file;
}

Experiment read_submission(const std::filesystem::path& file, const std::filesystem::path& original) {
  const Submission submission = submission_in(file);
  Locator locator{original.parent_path()};
  for (const auto& [written, copy] : submission.copies) locator.moved[written] = file.parent_path() / copy;
  Experiment experiment = read_resolved(submission.experiment, locator, operator_descriptions(), plan_of_sql);
  if (hash_of_cases(experiment) != submission.cases)
    throw InputError("the experiment's data has changed since it was submitted; submit it again");
  return experiment;
}

}  // namespace opsweep
