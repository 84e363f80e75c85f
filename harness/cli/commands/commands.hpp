#pragma once

#include <string>
#include <vector>

namespace opsweep {

enum class ExitStatus : int {
  success = 0,
  case_failed = 1,
  bad_input = 2,
  nothing_could_run = 3,
  stopped_early = 4,
};

/// The words after the command's name.
using Arguments = std::vector<std::string>;

ExitStatus run_command(const Arguments& arguments);
ExitStatus plan_command(const Arguments& arguments);
ExitStatus advise_command(const Arguments& arguments);
ExitStatus list_command(const Arguments& arguments);
ExitStatus doctor_command(const Arguments& arguments);
ExitStatus submit_command(const Arguments& arguments);
ExitStatus status_command(const Arguments& arguments);
ExitStatus new_command(const Arguments& arguments);
ExitStatus inspect_command(const Arguments& arguments);
/// What `run` starts its workers with; not for users.
ExitStatus worker_command(const Arguments& arguments);

/// Does to each argument that is a results folder what `status` does to its tables.
void update_tables_among(const Arguments& arguments);

}  // namespace opsweep
