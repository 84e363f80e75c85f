#include "operators/join/description.hpp"
#include "operators/join/inputs.hpp"
#include "operators/join/join_job.hpp"
#include "operators/join/own_variant.hpp"
#include "operators/join/reference.hpp"

namespace opsweep {
namespace {

template <class T>
std::unique_ptr<Workload> make_join(const JoinJob& job) {
  static const std::map<std::string, std::unique_ptr<Workload> (*)(const JoinJob&)> makers{
      {"linear_probing", make_linear_probing_join<T>},
      {"shared_memory", make_shared_memory_join<T>},
      {"perfect", make_perfect_join<T>},
      {"radix", make_radix_join<T>},
      {"sort_merge", make_sort_merge_join<T>},
      {"spilling", make_spilling_join<T>},
      {"host_partitioned", make_host_partitioned_join<T>},
      {"cooperative", make_cooperative_join<T>},
      {"cpu", make_cpu_join<T>},
      {"cpu_radix", make_cpu_radix_join<T>}};
  if (job.settings.variant() != "auto") return makers.at(job.settings.variant())(job);
  const std::string chosen = choose_join<T>(job);
  job.workspace.note("algorithm", chosen);
  return makers.at(chosen)(job);
}

bool writes_rows(const Case& c) { return c.word("output") == "rows"; }

class Join final : public Operator {
 public:
  Join() : Operator(with_own_variant(describe_join(), join_contract())) {}

  [[nodiscard]] std::vector<Input> inputs(const Case& c) const override {
    return {{"build", build_side(c)}, {"probe", probe_side(c)}};
  }

  [[nodiscard]] Reference reference(const Case& c) const override {
    return reference_join(build_side(c), probe_side(c), writes_rows(c));
  }
  [[nodiscard]] std::vector<std::string> reference_settings() const override { return {"output"}; }
  [[nodiscard]] u64 reference_bytes(const Case& c) const override {
    return reference_join_bytes(c.count("build_rows"), writes_rows(c));
  }

  /// Given keys are taken to be sparse, unique and all matched.
  [[nodiscard]] Catalogue planned_catalogue(const Case& c) const override {
    const Recipe probe = probe_key_recipe(c);
    if (c.has("build_key"))
      return {.min_key = -1, .max_key = c.integer("build_rows"), .output_rows = probe.rows};
    const bool dense = probe.layout == KeyLayout::dense || probe.layout == KeyLayout::sorted;
    const u64 copies = std::min(c.count("duplicates"), c.count("build_rows"));
    return {.min_key = dense ? 1 : -1,
            .max_key = static_cast<i64>(probe.distinct_keys),
            .unique_keys = copies <= 1,
            .output_rows =
                static_cast<u64>(std::min(0x1p58L, static_cast<long double>(probe.selected_rows) * copies))};
  }

  [[nodiscard]] std::unique_ptr<Workload> prepare(const Case& c, const Catalogue& catalogue,
                                                  Workspace& workspace) const override {
    const JoinJob job{c, catalogue, workspace};
    if (c.variant() == "module") return make_own_join(job);
    return c.integer("key_bytes") == 4 ? make_join<i32>(job) : make_join<i64>(job);
  }
};

}  // namespace

const Operator& join_operator() {
  static const Join join;
  return join;
}

}  // namespace opsweep
