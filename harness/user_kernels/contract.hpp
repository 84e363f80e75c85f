#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"
#include "harness/module/module_image.hpp"
#include "ptx/portable.hpp"

namespace opsweep {

/// What an operator asks of a user's module, in version 1. docs/own-variant.md is the promise.
struct Contract {
  std::string width;   ///< The setting that gives the bytes of its integers.
  u32 argument_bytes;  ///< Of the one struct that every step takes.
  Variant::Factory make;
  u64 scratch_factor;  ///< Its scratch memory by default, as a multiple of its inputs' size.
};

/// Adds the variant `module`, with its settings, its role `scratch`, and the checks of `contract`.
Description with_user_variant(Description description, const Contract& contract);

/// An entry named `stepN` or `stepN_PHASE`.
struct Step {
  const EntryInfo* entry;
  std::string phase;
};

/// In the order of their numbers, and never none. Throws InputError.
std::vector<Step> steps_of(const ModuleImage& image);

/// The case's `block`, or one that every step allows.
u32 block_of(const Case& c, const std::vector<Step>& steps);

/// The user's own, and OPSWEEP_INT for a `.cu` file.
std::map<std::string, std::string> contract_defines(const Case& c, const Contract& contract);

}  // namespace opsweep
