#include "harness/cli/self_check.hpp"

#include <fmt/format.h>

#include <iostream>

#include "harness/cli/case_table.hpp"
#include "harness/cli/running/sweep.hpp"
#include "harness/cli/tally.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/installation.hpp"
#include "harness/results/statistics.hpp"
#include "harness/sweep/race.hpp"
#include "operators/registry.hpp"

namespace opsweep {
namespace {

void print_defeats(const Cases& cases, const JournalSet& journals) {
  const auto ms_of = [&](const Case& c) {
    const std::optional<Timing> timing = timing_of(journals.find(c.id())->outcome);
    return timing ? std::optional(timing->ms.median) : std::nullopt;
  };
  Cases on_gpu;
  std::ranges::copy_if(cases, std::back_inserter(on_gpu), [](const Case* c) { return !c->runs_on_cpu(); });
  const std::unordered_map<const Case*, const Case*> rivals = fastest_rivals(on_gpu, ms_of);
  if (rivals.empty()) return;
  const auto lead = [&](const Case& c) { return ms_of(c).value() / ms_of(*rivals.at(&c)).value(); };

  // A smaller lead may be noise.
  constexpr double kClearLead = 1.15;
  const auto is_beaten = [&](const Case& c) { return lead(c) > kClearLead; };
  Cases raced = on_gpu;
  std::erase_if(raced, [&](const Case* c) { return !rivals.contains(c); });
  const std::size_t lost = std::ranges::count_if(raced, [&](const Case* c) { return is_beaten(*c); });
  std::cout << fmt::format("auto is within {:.0f}% of the fastest variant in {} of {}{}\n",
                           100 * (kClearLead - 1), raced.size() - lost, counted(raced.size(), "race"),
                           lost == 0 ? "" : ". These are the others:\n");
  for (CaseTable& table : case_tables(raced)) {
    using enum TableColumn::Align;
    table.add({"median", right, [&](const Case& c) { return human_time(ms_of(c).value()); }});
    table.add({"fastest", left, [&](const Case& c) { return rivals.at(&c)->variant().name; }});
    table.add({"its speed-up", right, [&](const Case& c) { return human_factor(lead(c)); }});
    table.keep_if(is_beaten);
    if (!table.cases.empty()) table.print();
  }
}

}  // namespace

ExitStatus run_self_check(const std::filesystem::path& folder) {
  Request request{.experiment = read_experiment(installed_path("share/opsweep/configs/check.yaml"),
                                                operator_descriptions()),
                  .folder = folder,
                  .modules = installed_path("lib/opsweep/ptx")};
  for (const Case& c : request.experiment.cases) request.cases.push_back(&c);
  ResultsFolder results = open_folder(request);
  Sweeper(request, {}, never).run_or_stop(request, results);

  std::cout << "\nSelf-test\n";
  print_defeats(request.cases, results.journals());
  Tally tally;
  for (const Case* c : request.cases) tally.add(c->id(), results.journals().find(c->id())->outcome);
  tally.print();
  tell(fmt::format("results are saved in {}", folder.string()));
  return tally.failures.empty() ? ExitStatus::success : ExitStatus::case_failed;
}

}  // namespace opsweep
