#include <limits>

#include "operators/join/description.hpp"
#include "operators/join/inputs.hpp"
#include "operators/join/join_job.hpp"
#include "operators/join/reference.hpp"

namespace opsweep {
namespace {

bool writes_rows(const Case& c) { return c.word("output") == "rows"; }

class Join final : public Operator {
 public:
  Join() : Operator(with_user_variant(describe_join(), join_contract())) {}

  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& role) const override {
    return input_columns(c, role.name == "build" ? build_side() : probe_side());
  }

  [[nodiscard]] Reference reference(const Case& c, const Inputs& inputs) const override {
    return reference_join(inputs[0], inputs[1], kind_of(c), writes_rows(c));
  }
  [[nodiscard]] std::vector<std::string> reference_settings() const override { return {"kind", "output"}; }
  [[nodiscard]] u64 reference_bytes(const Case& c) const override {
    return reference_join_bytes(c.count("build_rows"), writes_rows(c));
  }

  /// Given keys are taken to be sparse, unique, in no order and all matched.
  [[nodiscard]] DataProfile planned_profile(const Case& c) const override {
    const Recipe build = build_key_recipe(c);
    const Recipe probe = probe_key_recipe(c);
    const bool is_sorted = build.layout == KeyLayout::sorted;
    const u64 copies = std::min(build.copies, build.rows - build.extra_rows);
    Statistics keys{0, std::numeric_limits<i64>::max(), copies <= 1 && build.extra_rows <= 1, is_sorted};
    if (!is_scattered(build.layout) && build.extra_rows == 0 && build.rows != 0)
      keys.max = static_cast<i64>(
          std::min(0x1p62L, static_cast<long double>(build.distinct_keys - 1) * build.stride));
    Statistics probes{0, keys.max, false, is_sorted};
    if (is_in_order(build.layout)) {
      keys.runs = build.distinct_keys;
      probes.runs = std::min(probe.selected_rows, probe.distinct_keys) + (probe.rows - probe.selected_rows);
    }
    const JoinKind kind = kind_of(c);
    const u64 matched = c.has("build_key") ? probe.rows : probe.selected_rows;
    long double matches =
        static_cast<long double>(matched) * (has_pairs(kind) && !c.has("build_key") ? copies : 1);
    if (kind == JoinKind::anti) matches = 0;
    if (kind == JoinKind::anti || is_outer(kind)) matches += probe.rows - matched;
    if (kind == JoinKind::full) matches += build.rows;
    return {static_cast<u64>(std::min(0x1p58L, matches)), {{"build.key", keys}, {"probe.key", probes}}};
  }

  /// In GPU memory, no variant finds it worth while to skip the payload of a pair. Of wide rows, any payload
  /// may be skipped, and the reference does not count which of the build side's are needed.
  void revise(Work& work, const Case& c, const Answers& /*answers*/) const override {
    work.skips_values = is_wide(c) || (!c.runs_on_cpu() && !c.placement("probe", "payload").starts_on_gpu());
    if (!is_wide(c)) return;
    for (Flow& payload : std::span(work.flows).subspan(1, build_side().payloads_read(c))) {
      if (!payload.placement.chunked()) payload.bytes = 0;
    }
  }
};

}  // namespace

const Operator& join_operator() {
  static const Join join;
  return join;
}

}  // namespace opsweep
