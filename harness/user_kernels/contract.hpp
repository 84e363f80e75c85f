#pragma once

#include <string>

#include "harness/user_kernels/user_module.hpp"
#include "ptx/portable.hpp"

namespace opsweep {

/// What an operator asks of a user's module. docs/contracts.md is the promise.
struct Contract {
  Variant::Factory make;
  u32 job_bytes;  ///< Of its struct in ptx/contract/jobs.hpp.
  /// The settings that give the bytes of Int and of Payload, where there are any.
  std::string width{};
  std::string payload_width{};
  /// For an operator that has a version 1: the bytes of that struct, and its scratch memory by default, as a
  /// multiple of the inputs' size.
  u32 first_job_bytes = 0;
  u64 scratch_factor = 0;
  /// For an operator that also takes modules of a form of its own: checks one that has no marker.
  void (*check_own_form)(const Case&, const ModuleImage&) = nullptr;
};

/// Adds the variant `module`, with its settings and the checks of `contract`.
Description with_user_variant(Description description, const Contract& contract);

/// The case's module, with its defines and those of the contract's types.
UserModule user_module_of(const Case& c, const Contract& contract);

}  // namespace opsweep
