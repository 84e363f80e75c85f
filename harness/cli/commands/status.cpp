#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>
#include <system_error>
#include <unordered_set>

#include "harness/cli/arguments.hpp"
#include "harness/cli/table.hpp"
#include "harness/cli/tally.hpp"
#include "harness/cli/text.hpp"
#include "harness/results/csv.hpp"
#include "harness/results/journal_set.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;
namespace names = folder_names;

struct JournalState {
  std::string name;
  std::size_t rows;
  double last_ended;
  bool is_running;
};

struct FolderState {
  Tally tally;
  std::vector<JournalState> journals;
};

/// For a folder that was passed on without its journals, as the published ones are.
FolderState state_from_summary(const fs::path& file, const Manifest& manifest) {
  const auto lines = csv_lines(read_file(file));
  const auto cell = [&](std::size_t line, std::string_view column) -> std::string {
    const std::size_t position = std::ranges::find(lines[0], column) - lines[0].begin();
    return position < lines[line].size() ? lines[line][position] : "";
  };
  FolderState state;
  std::unordered_set<std::string> to_come(manifest.cases.begin(), manifest.cases.end());
  for (std::size_t line = 1; line < lines.size(); ++line) {
    const std::optional<Status> status = status_named(cell(line, "status"));
    if (!status) throw InputError(fmt::format("{}: row {} has no status that is known", file.string(), line));
    Outcome outcome{.status = *status, .message = cell(line, "message")};
    if (cell(line, "flags").find("unverified") != std::string::npos) outcome.details["unverified"];
    const std::string& id = lines[line].front();
    if (to_come.erase(id) != 0 || manifest.cases.empty()) state.tally.add(id, outcome);
  }
  state.tally.unfinished = to_come.size();
  return state;
}

std::ptrdiff_t samples_in(const std::vector<const Row*>& rows) {
  std::ptrdiff_t count = 0;
  for (const Row* row : rows) {
    for (const PhaseTimes& times : row->outcome.phases) count += std::ssize(times.ms);
  }
  return count;
}

/// A run that was killed leaves tables that lack its last rows, and a crash may leave them empty.
void bring_tables_up_to_date(const fs::path& folder, JournalSet& journals, const Manifest& manifest) {
  try {
    const auto text_of = [&](const char* name) {
      return fs::exists(folder / name) ? read_file(folder / name) : "";
    };
    const std::vector<const Row*> rows = journals.current_rows(manifest);
    const std::string written = text_of(names::summary);
    // A version that did not list the cases had other columns, and its tables stay unless they lack a row.
    const bool is_current = manifest.cases.empty() ? csv_lines(written).size() > rows.size()
                                                   : written == summary_csv(rows, manifest.labels);
    const bool has_every_sample = std::ranges::count(text_of(names::samples), '\n') > samples_in(rows);
    if (!is_current || !has_every_sample) journals.write_tables(manifest);
  } catch (const std::system_error& error) {
    tell(fmt::format("the tables are behind the journal: {}", error.what()));
  }
}

FolderState state_from_journals(const fs::path& folder, const Manifest& manifest) {
  JournalSet journals(folder);
  journals.catch_up();
  // A run that has the folder to itself keeps the tables, and could finish before these replaced its own.
  if (!is_in_use(folder / names::journal)) bring_tables_up_to_date(folder, journals, manifest);

  FolderState state;
  for (const std::string& id : manifest.cases) {
    const Row* row = journals.find(id);
    if (row != nullptr) state.tally.add(id, row->outcome);
    if (row == nullptr) ++state.tally.unfinished;
  }
  if (manifest.cases.empty()) {
    for (const Row& row : journals.rows()) state.tally.add(row.label.id, row.outcome);
  }
  for (const auto& [name, source] : journals.sources()) {
    const bool is_running = is_in_use(source.journal.path());
    if (source.rows > 0 || is_running || name != names::journal)
      state.journals.push_back({name, source.rows, source.last_ended, is_running});
  }
  return state;
}

FolderState state_of(const fs::path& folder) {
  if (!fs::exists(folder / names::manifest)) {
    const bool is_claimed = fs::exists(folder / names::journal) && fs::is_empty(folder / names::journal);
    if (is_claimed) return {};
    throw InputError(fmt::format("{} is not a results folder: it has no manifest.json", folder.string()));
  }
  const Manifest manifest = Manifest::read(folder / names::manifest);
  if (fs::exists(folder / names::journal)) return state_from_journals(folder, manifest);
  return state_from_summary(folder / names::summary, manifest);
}

std::string time_since(double moment) {
  if (moment == 0) return "";
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return clock_time(std::max(0.0, now.count() - moment)) + " ago";
}

void print_text(const FolderState& state) {
  if (state.tally.cases() == 0) {
    std::cout << "no run has started yet\n";
    return;
  }
  std::vector<TableColumn> table{{"journal"}, {"rows", TableColumn::Align::right}, {"last row"}, {"state"}};
  for (const JournalState& journal : state.journals) {
    table[0].cells.push_back(journal.name);
    table[1].cells.push_back(std::to_string(journal.rows));
    table[2].cells.push_back(time_since(journal.last_ended));
    table[3].cells.emplace_back(journal.is_running ? "running" : "");
  }
  print_table(table);
  if (!state.journals.empty()) std::cout << '\n';
  state.tally.print();
}

void print_state_json(const FolderState& state) {
  Json statuses = Json::object();
  for (const auto& [status, cases] : state.tally.counts) statuses[std::string(status_name(status))] = cases;
  std::cout << json_text({{"cases", state.tally.cases()},
                          {"not_run", state.tally.unfinished},
                          {"statuses", statuses},
                          {"unverified", state.tally.unverified},
                          {"running", std::ranges::any_of(state.journals, &JournalState::is_running)}})
            << '\n';
}

}  // namespace

void update_tables_among(const Arguments& arguments) {
  for (const fs::path folder : arguments) {
    std::error_code unreadable;
    if (!fs::exists(folder / names::journal, unreadable) || !fs::exists(folder / names::manifest, unreadable))
      continue;
    try {
      state_of(folder);
    } catch (const std::exception& error) {
      tell(fmt::format("the tables may be behind the journal: {}", error.what()));
    }
  }
}

ExitStatus status_command(const Arguments& arguments) {
  CommandLine line("opsweep status DIR [--json]",
                   "Shows how far the run in a results folder has come, and brings its tables up to date.");
  bool as_json = false;
  line.add_options()("json", boost::program_options::bool_switch(&as_json), "print the counts as an object");
  if (!line.parse(arguments)) return ExitStatus::success;
  if (!line.operand()) line.refuse("the results DIR is missing");

  try {
    (as_json ? print_state_json : print_text)(state_of(*line.operand()));
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
  return ExitStatus::success;
}

}  // namespace opsweep
