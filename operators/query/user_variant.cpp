// A query takes two forms of module: the kernels that `opsweep new query` writes, and version 2 of the
// contracts.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "harness/core/nearest_word.hpp"
#include "harness/user_kernels/user_workload.hpp"
#include "operators/query/query_case.hpp"
#include "ptx/pipeline.hpp"

namespace opsweep::query {
namespace {

void check_generated_form(const Case& c, const ModuleImage& image) {
  const Query& query = resolved_query(c).query;
  if (std::ranges::count(image.symbols, layout_marker(query, Layout(query, kAnyGroupBytes)),
                         &SymbolInfo::name) == 0) {
    throw InputError(
        "it was written for another plan, or for tables with other statistics; `opsweep new query` writes it "
        "for these. A module for version 2 of the contracts declares `opsweep_query_v2`");
  }
  static_cast<void>(image.symbol(kSharedBytesMarker));
  for (std::size_t pipeline = 0; pipeline < query.pipelines.size(); ++pipeline) {
    const auto& parameters = image.entry(entry_name(pipeline)).parameters;
    if (parameters.size() != 1 || parameters.front().bytes != sizeof(PipelineArguments))
      throw InputError(fmt::format("{} must take one PipelineArguments", entry_name(pipeline)));
  }
}

/// The indexes of things that have a `name`.
template <class Named>
std::vector<std::size_t> alphabetical(const std::vector<Named>& all) {
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return lower_case(all[i].name); });
  return order;
}

class UserQuery final : public UserWorkload<v2::Query> {
 public:
  explicit UserQuery(const Job& job)
      : UserWorkload(job, query_contract()),
        query_(resolved_query(job.settings).query),
        groups_(job.workspace.allocate_on_device<u64>(1)),
        cells_(job.workspace.allocate_on_device<i64>(job.output_rows * query_.cells())) {
    if (job.inputs.size() > std::size(job_.tables))
      throw Unsupported(fmt::format("a module is given at most {} tables", std::size(job_.tables)));
    job_.groups = address_of(groups_);
    job_.out_cells = address_of(cells_);
    std::vector<std::size_t> tables = alphabetical(job.inputs);
    std::ranges::stable_partition(
        tables, [&](std::size_t i) { return job.inputs[i].name == query_.pipelines.front().table->name(); });
    for (std::size_t i = 0; i < tables.size(); ++i) {
      const Relation& table = job.inputs[tables[i]];
      inputs_.bind(table, job_.tables[i], alphabetical(table.columns));
    }
  }

  void run(Run& run) override {
    fill(run.stream(), groups_, 0);
    run_module(run);
  }

  [[nodiscard]] Result observe() const override {
    const u64 groups = download(groups_).front();
    if (groups > cells_.size() / query_.cells())
      throw CaseFailure(Status::wrong_result, "it makes more groups than the reference");
    const std::vector<i64> cells = download(cells_.subspan(0, groups * query_.cells()));
    return result_of(query_, {cells.begin(), cells.end()});
  }

 private:
  const Query& query_;
  LaunchableSpan<u64> groups_;
  LaunchableSpan<i64> cells_;
};

std::unique_ptr<Workload> make_user_query(const Job& job) {
  if (declarations_for(job, query_contract()).version == 0) return make_gpu_query(job);
  return std::make_unique<UserQuery>(job);
}

}  // namespace

Contract query_contract() {
  return {.make = make_user_query, .job_bytes = sizeof(v2::Query), .check_own_form = check_generated_form};
}

}  // namespace opsweep::query
