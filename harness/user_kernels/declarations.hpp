#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/user_kernels/contract.hpp"
#include "ptx/contract/declarations.hpp"

namespace opsweep {

constexpr u32 kWarpThreads = 32;

/// The phase in which a module's kernels wait for an input. No step can have its name.
constexpr std::string_view kWaitPhase = "input-wait";

/// An entry named `stepN` or `stepN_PHASE`.
struct Step {
  const EntryInfo* entry;
  std::string phase;
  v2::Launch launch{};
  std::string streamed{};  ///< The role of the input for whose chunks it runs, if any.
};

struct NamedBuffer {
  std::string name;
  const SymbolInfo* symbol;
  v2::Buffer buffer;
  std::string rows_of;  ///< A role, or empty.
};

struct NamedCounter {
  std::string name;
  const SymbolInfo* symbol;
};

/// What a module says of itself, by the names of its kernels and by its variables. It points into the image.
struct Declarations {
  /// Throws InputError unless they are whole, and suit the case.
  static Declarations of(const ModuleImage& image, const Case& c, const Contract& contract);

  /// The step's own, or the case's, or else one that suits the kernel.
  [[nodiscard]] u32 block_of(const Step& step, const Case& c) const;

  /// Of the contract. It is 0 for a module in its operator's own form, which declares nothing.
  int version = 0;
  bool has_host_code = false;
  v2::Module module{};
  std::vector<Step> steps{};  ///< In the order of their numbers.
  std::vector<NamedBuffer> buffers{};
  std::vector<NamedCounter> counters{};
  std::set<std::string> streamed{};  ///< The roles of the inputs that it takes in chunks.
};

// Each throws InputError if the name is one of opsweep's own.
void check_phase_name(std::string_view name);
void check_counter_name(std::string_view name);
void check_buffer_name(const std::string& name, const Case& c);

}  // namespace opsweep
