#include <fmt/core.h>

#include <algorithm>

#include "operators/kernel/arguments.hpp"
#include "operators/kernel/bound_kernel.hpp"
#include "operators/kernel/call.hpp"

namespace opsweep {
namespace {

void check_expectation(const Case& c, const Expectation& expectation) {
  const BufferBinding& buffer = *binding_of(c).buffer(expectation.buffer);
  if (!buffer.type.is_floating() && expectation.tolerance + expectation.absolute_tolerance > 0)
    throw InputError(fmt::format("{} holds integers, which take no tolerance", buffer.name));
  if (!expectation.values) return Call(c, expectation).check();
  const TypedColumn& values = expectation.values->items;
  if (values.type != buffer.type)
    throw InputError(fmt::format("{} holds {}, not {}", buffer.name, buffer.type.name, values.type.name));
  if (const u64 length = items_of(c, buffer.length);
      !expectation.values->is_scalar && values.bits.rows != length)
    throw InputError(
        fmt::format("{} has {} items, but {} are expected", buffer.name, length, values.bits.rows));
}

/// A define may also be a length or an offset, or be meant for the kernel that `expect` names.
bool serves_beside_module(const Case& c, const std::string& define) {
  const auto is_length = [&](const BufferBinding& buffer) { return buffer.length.name == define; };
  const auto is_offset = [&](const ArgumentBinding& argument) {
    return std::ranges::any_of(argument.parts,
                               [&](const ArgumentPart& part) { return part.offset.name == define; });
  };
  const auto is_named = [&](const Expectation& other) {
    return other.module && names_define(*other.module, define);
  };
  return std::ranges::any_of(binding_of(c).buffers, is_length) ||
         std::ranges::any_of(binding_of(c).arguments, is_offset) ||
         std::ranges::any_of(expectations_of(c), is_named);
}

void resolve(Case& c) {
  blaming("args", [&] { check_buffers(c); });
  Call(c).check();
  for (const Expectation& expectation : expectations_of(c))
    blaming("expect", [&] { check_expectation(c, expectation); });
  warn_of_unused_defines(c, [&](const std::string& define) { return serves_beside_module(c, define); });
}

Description describe() {
  // Settings with a rule vary fastest, so that the cases which share their data are neighbours.
  const auto keeps_data = [](const Case&) { return true; };
  Description description{.name = "kernel",
                          .help = "Any kernel, with arguments bound in YAML; its buffers are its roles",
                          .variants = {{"auto", "One launch of the entry", make_bound_kernel}},
                          .parameters = module_parameters(),
                          .resolve = resolve};
  std::vector<Parameter>& parameters = description.parameters;
  for (Parameter& parameter : parameters) parameter.applies = keeps_data;
  parameters.insert(
      parameters.end(),
      {{.name = "entry",
        .kind = ValueKind::text,
        .help = "The kernel; by default the module's only one",
        .default_value = "auto",
        .applies = keeps_data,
        .effect = Effect::method},
       {.name = "args",
        .kind = ValueKind::arguments,
        .help = "A buffer, pointer, scalar or struct a parameter"},
       {.name = "args.NAME", .kind = ValueKind::array, .help = "The value of a scalar that has a name"},
       {.name = "constants.NAME",
        .kind = ValueKind::array,
        .help = "What a __constant__ or __device__ symbol holds",
        .applies = keeps_data},
       {.name = "expect",
        .kind = ValueKind::expectation,
        .help = "What outputs must hold; without it, a case is unverified",
        .applies = keeps_data}});
  for (const Parameter& parameter : launch_parameters())
    parameters.emplace_back(parameter).applies = keeps_data;
  return description;
}

u64 bytes_of(const Case& c, const BufferBinding& buffer) {
  return items_of(c, buffer.length) * buffer.type.bytes;
}

/// An output that starts with more than one value is taken to be updated in place.
bool has_varied_start(const BufferBinding& buffer) {
  return buffer.given ||
         (buffer.fill && (buffer.fill->shape != Fill::Shape::sequence || buffer.fill->second != 0));
}

class AnyKernel final : public Operator {
 public:
  AnyKernel() : Operator(describe()) {}

  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& role) const override {
    return {starting_values(c, *binding_of(c).buffer(role.name))};
  }

  /// The workload compares its outputs itself, since a checksum allows no tolerance.
  [[nodiscard]] Reference reference(const Case& /*c*/, const Inputs& /*inputs*/) const override { return {}; }

  /// An input on its way to the GPU, or the expected outputs.
  [[nodiscard]] u64 reference_bytes(const Case& c) const override {
    u64 largest_input = 0;
    for (const BufferBinding& buffer : binding_of(c).buffers) {
      if (buffer.is_input) largest_input = std::max(largest_input, bytes_of(c, buffer));
    }
    u64 expected = 0;
    for (const Expectation& output : expectations_of(c))
      expected += bytes_of(c, *binding_of(c).buffer(output.buffer));
    return std::max(largest_input, expected);
  }

  /// What a kernel touches is unknown: this takes it to read each input once and write each output once.
  void revise(Work& work, const Case& c, const Answers& /*answers*/) const override {
    work = {.rows = max_items(c), .skips_values = true};
    for (const BufferBinding& buffer : binding_of(c).buffers) {
      const u64 bytes = bytes_of(c, buffer);
      if (buffer.is_input || has_varied_start(buffer)) {
        work.bytes += bytes;
        work.flows.push_back({Flow::Way::read, c.placement(buffer.name), bytes});
      }
      if (!buffer.is_input) work.flows.push_back({Flow::Way::written, c.placement(buffer.name), bytes});
    }
  }
};

}  // namespace

const Operator& kernel_operator() {
  static const AnyKernel kernel;
  return kernel;
}

}  // namespace opsweep
