#include <fmt/core.h>

#include <algorithm>

#include "harness/experiment/parameters.hpp"
#include "operators/bandwidth/access_plan.hpp"

namespace opsweep {
namespace {

bool is_random(const Case& c) { return c.word("pattern") == "random"; }

void resolve(Case& c) {
  const bool streams = !is_random(c) && (c.word("access") == "read" || c.word("access") == "write");
  if (!c.has("item_bytes")) c.derive("item_bytes", i64{streams ? 16 : 8});
  const AccessPlan plan(c);
  if (c.count("bytes") % plan.item_bytes != 0) {
    throw SettingError("bytes",
                       fmt::format("it must be a whole number of items of {} bytes", plan.item_bytes));
  }
  if (c.optional_integer("warp_bytes").value_or(0) % 512 != 0)
    throw SettingError("warp_bytes", "it must be a multiple of 512, the most that a warp accesses at once");
  if (const u64 minimum = plan.first_item + plan.random.items_each; plan.items < minimum) {
    throw SettingError("bytes", fmt::format("one such access needs {} bytes", minimum * plan.item_bytes));
  }
  if (plan.is_random && plan.touch == Touch::add && plan.item_bytes == 4 &&
      plan.accesses() * c.count("reuse") >> 32 != 0) {
    throw SettingError("accesses", "4-byte counters could wrap; keep accesses × reuse below 2^32");
  }
}

Description describe() {
  return {
      .name = "bandwidth",
      .help = "How fast a buffer is read, written or updated",
      .variants = {{"auto", "Every multiprocessor at once", make_gpu_bandwidth},
                   {"cpu", "On many threads", make_cpu_bandwidth, Processor::cpu}},
      .roles = {{"input", "The buffer", Role::input, {"value"}}},
      .parameters =
          {{.name = "bytes",
            .help = "Size of the buffer",
            .default_value = i64{1} << 30,
            .min = 4,
            .max = u64{1} << 44},
           word_parameter("pattern", "Each item in turn, or independent draws", {"sequential", "random"}),
           word_parameter("access", "What is done to an item", {"read", "write", "cas", "add"}),
           {.name = "item_bytes",
            .help = "Bytes a thread accesses at once (by default 16 for sequential reads and writes, else 8)",
            .allowed = {4, 8, 16}},
           word_parameter("alignment", "Misaligned accesses start one item past their boundary",
                          {"aligned", "misaligned"}),
           {.name = "warp_bytes",
            .help = "Bytes that one warp takes at a stretch; by default a block's warps take turns",
            .default_value = "auto",
            .min = 512,
            .max = 1 << 30,
            .words = {"auto"},
            .applies = [](const Case& c) { return !is_random(c) && !c.runs_on_cpu(); },
            .effect = Effect::method},
           {.name = "accesses",
            .help = "Random accesses to make",
            .default_value = i64{1} << 24,
            .min = 1,
            .max = u64{1} << 36,
            .applies = is_random},
           {.name = "sharing_threads",
            .help = "GPU threads that share a random access, taking neighbouring items",
            .default_value = i64{1},
            .min = 1,
            .max = 32,
            .applies = [](const Case& c) { return is_random(c) && !c.runs_on_cpu(); }}},
      .answers = {"sum", "swaps"},
      .resolve = resolve,
  };
}

class Bandwidth final : public Operator {
 public:
  Bandwidth() : Operator(describe()) {}

  // Inputs are kept from case to case, so a buffer that is written cannot be one.
  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& /*role*/) const override {
    const AccessPlan plan(c);
    if (plan.touch != Touch::read) return {};
    return {plan.column()};
  }

  [[nodiscard]] Reference reference(const Case& c, const Inputs& /*inputs*/) const override {
    return {{expected_answers(AccessPlan(c), c.count("reuse"))}};
  }
  [[nodiscard]] std::vector<std::string> reference_settings() const override {
    return {"bytes",    "pattern",         "access", "item_bytes", "alignment",
            "accesses", "sharing_threads", "seed",   "reuse"};
  }
  [[nodiscard]] u64 reference_bytes(const Case& c) const override {
    return is_random(c) ? AccessPlan(c).column().rows() / 8 : 0;
  }

  void revise(Work& work, const Case& c, const Answers& /*answers*/) const override {
    const AccessPlan plan(c);
    // Random accesses that come back to an item may find it in a cache.
    work = {plan.accesses(),
            plan.bytes_accessed(),
            {{plan.touch == Touch::read ? Flow::Way::read : Flow::Way::written, c.placement("input"),
              std::min(plan.bytes_accessed(), plan.bytes())}}};
  }
};

}  // namespace

const Operator& bandwidth_operator() {
  static const Bandwidth bandwidth;
  return bandwidth;
}

}  // namespace opsweep
