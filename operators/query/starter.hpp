#pragma once

#include <string>

#include "harness/experiment/case.hpp"

namespace opsweep::query {

/// What `opsweep new query` writes for a case of the variant `auto`.
struct Starter {
  std::string plan;
  std::string kernels;  ///< As `auto` generates them for an H100.
};

Starter starter_for(const Case& c);

}  // namespace opsweep::query
