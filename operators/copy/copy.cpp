#include "harness/experiment/parameters.hpp"
#include "operators/copy/variants.hpp"

namespace opsweep {
namespace {

void resolve(Case& c) {
  if (c.count("bytes") % 4 != 0) throw SettingError("bytes", "it must be a multiple of 4");
}

Description describe() {
  return {
      .name = "copy",
      .help = "One copy between GPU memory and memory of another placement",
      .variants = {{"auto", "cudaMemcpyAsync", make_engine_copy, Processor::gpu, {"direction"}},
                   {"cpu",
                    "memcpy within host memory, on many threads",
                    make_cpu_copy,
                    Processor::cpu,
                    {"target_node"}}},
      .roles = {{"input", "The other end; device gives a copy within the GPU", Role::input, {"value"}}},
      .parameters = {{.name = "bytes",
                      .help = "Size of a copy",
                      .default_value = i64{1} << 28,
                      .min = 4,
                      .max = u64{1} << 44},
                     word_parameter("direction", "Which way the data goes; both makes two copies at once",
                                    {"to_device", "from_device", "both"}),
                     {.name = "target_node",
                      .help = "NUMA node that the CPU copies to; numa_node is the source's",
                      .default_value = "same",
                      .max = 1023,
                      .words = {"same"}}},
      .answers = {"bytes"},
      .resolve = resolve,
  };
}

bool goes(const Case& c, std::string_view direction) {
  return c.has("direction") && (c.word("direction") == direction || c.word("direction") == "both");
}

u64 bytes_copied(const Case& c) { return c.count("bytes") * (goes(c, "both") ? 2 : 1); }

class Copy final : public Operator {
 public:
  Copy() : Operator(describe()) {}

  [[nodiscard]] Reference reference(const Case& c, const Inputs& /*inputs*/) const override {
    return {{{{"bytes", std::to_string(bytes_copied(c))}}}};
  }
  [[nodiscard]] std::vector<std::string> reference_settings() const override {
    return {"bytes", "direction"};
  }

  void revise(Work& work, const Case& c, const Answers& /*answers*/) const override {
    work.bytes = bytes_copied(c);
    const auto add = [&](const Placement& from, const Placement& to) {
      work.flows.push_back({Flow::Way::read, from, c.count("bytes")});
      work.flows.push_back({Flow::Way::written, to, c.count("bytes")});
    };
    // A copy reaches unified pages where they are, and migrates none.
    const Placement other = c.placement("input") == placements::unified_demand ? placements::unified_mapped
                                                                               : c.placement("input");
    if (c.runs_on_cpu()) add(placements::cpu, placements::cpu);
    if (goes(c, "to_device")) add(other, placements::device);
    if (goes(c, "from_device")) add(placements::device, other);
  }
};

}  // namespace

const Operator& copy_operator() {
  static const Copy copy;
  return copy;
}

}  // namespace opsweep
