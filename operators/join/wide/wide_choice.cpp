// What `auto` runs on wide rows: the cheapest way that fits the memory, if every probe row has a partner.
#include <algorithm>

#include "operators/join/costs.hpp"
#include "operators/join/wide/payload_costs.hpp"
#include "operators/join/wide/wide_radix_plan.hpp"

namespace opsweep {
namespace {

struct WideCandidate {
  std::string variant;
  Materialise materialise;
  double ns;

  [[nodiscard]] std::unique_ptr<Workload> make(const Job& job) const {
    job.workspace.note("algorithm", variant);
    if (variant == "spilling") return make_wide_spilling_join(job);
    if (variant == "radix") return make_wide_radix_join(job, materialise);
    return variant == "perfect" ? make_wide_perfect_join(job, materialise)
                                : make_wide_linear_probing_join(job, materialise);
  }

  [[nodiscard]] bool fits(const Job& job) const {
    try {
      return job.workspace.would_fit([&](Workspace& trial) {
        static_cast<void>(make({job.settings, job.inputs, job.output_rows, trial}));
      });
    } catch (const Unsupported&) {
      return false;
    }
  }
};

/// The cheapest comes first.
template <class T>
std::vector<WideCandidate> wide_candidates(const JoinJob& job) {
  using namespace join_costs;
  const MachineCosts machine(job.workspace);
  std::vector<WideCandidate> candidates;
  const Materialise asked = materialise_setting(job);
  const auto consider = [&](const std::string& variant, double ns, u32 passes) {
    const auto add = [&](Materialise materialise) {
      const auto payloads_ns = [&](const char* role, Materialise way) {
        return PayloadCosts(job, role, passes).ns(way, job.probe_rows());
      };
      candidates.push_back({variant, materialise,
                            ns + payloads_ns("build", materialise) +
                                payloads_ns("probe", passes != 0 ? materialise : Materialise::gather)});
    };
    add(asked);
    // Gathering takes less memory.
    if (asked == Materialise::automatic) add(Materialise::gather);
  };

  const u64 max_table_bytes = std::max(2 * hash_table<T>(job).bytes, max_scratch_bytes<T>(job));
  for (const Candidate& table : one_table_candidates<T>(job, max_table_bytes))
    consider(table.variant, table.ns, 0);
  // The link is slower than any table, and one table lets the probe side stream past it.
  if (job.workspace.is_on_device("table") && !job.workspace.input("probe").starts_on_host()) {
    const u32 passes = plan_wide_radix<T>(job, asked).passes.size();
    consider("radix", radix_ns<T>(job, build_runs(job), passes, passes), passes);
  }
  if (asked != Materialise::gather) {
    double ns = MachineCosts::kSpillLaunches + one_table_ns<T>(job, hash_table<T>(job), build_runs(job));
    for (const char* role : {"build", "probe"}) {
      // The rows cross the link twice more.
      ns += PayloadCosts(job, role, 1).ns(Materialise::move, job.probe_rows()) +
            2 * machine.link_per_byte * job.input(role).rows() * whole_row_format(job, role).bytes();
    }
    candidates.push_back({"spilling", Materialise::move, ns});
  }
  std::ranges::stable_sort(candidates, {}, &WideCandidate::ns);
  return candidates;
}

}  // namespace

std::unique_ptr<Workload> make_wide_auto_join(const Job& any_job) {
  return with_key_type(any_job, []<class T>(const JoinJob& job, T) {
    const std::vector<WideCandidate> candidates = wide_candidates<T>(job);
    auto chosen = std::ranges::find_if(candidates, [&](const WideCandidate& one) { return one.fits(job); });
    // If none does, the memory check refuses the case. It then says what spilling would need, as that is the
    // least.
    if (chosen == candidates.end())
      chosen = std::ranges::find(candidates, "spilling", &WideCandidate::variant);
    return (chosen != candidates.end() ? *chosen : candidates.front()).make(job);
  });
}

}  // namespace opsweep
