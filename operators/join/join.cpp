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
    return role.name == "build" ? build_side(c) : probe_side(c);
  }

  [[nodiscard]] Reference reference(const Case& c, const Inputs& inputs) const override {
    return reference_join(inputs[0], inputs[1], writes_rows(c));
  }
  [[nodiscard]] std::vector<std::string> reference_settings() const override { return {"output"}; }
  [[nodiscard]] u64 reference_bytes(const Case& c) const override {
    return reference_join_bytes(c.count("build_rows"), writes_rows(c));
  }

  /// Given keys are taken to be sparse, unique and all matched.
  [[nodiscard]] DataProfile planned_profile(const Case& c) const override {
    const Recipe probe = probe_key_recipe(c);
    if (c.has("build_key")) return {probe.rows, {{"build.key", {-1, c.integer("build_rows")}}}};
    const bool dense = probe.layout == KeyLayout::dense || probe.layout == KeyLayout::sorted;
    const u64 copies = std::min(c.count("duplicates"), c.count("build_rows"));
    return {static_cast<u64>(std::min(0x1p58L, static_cast<long double>(probe.selected_rows) * copies)),
            {{"build.key", {dense ? 1 : -1, static_cast<i64>(probe.distinct_keys), copies <= 1}}}};
  }
};

}  // namespace

const Operator& join_operator() {
  static const Join join;
  return join;
}

}  // namespace opsweep
