// Settings and roles that users name themselves: defines, symbols, scalars and buffers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/experiment/case.hpp"

namespace opsweep {

/// `description` with those of `roles` and their columns that it lacks, and with those of `settings` that fit
/// one of its patterns, as `defines.TILE` fits `defines.NAME`.
std::shared_ptr<const Description> extended(std::shared_ptr<const Description> description,
                                            const std::vector<std::string>& settings,
                                            const std::vector<Role>& roles = {});

/// `description` with a scratch role for each key `placement.NAME` that names none of its own, if it has a
/// variant that is a module.
std::shared_ptr<const Description> with_buffers(const std::shared_ptr<const Description>& description,
                                                const std::vector<std::string>& keys);

/// The case's settings `FAMILY.NAME`, by NAME.
std::vector<std::pair<std::string, const Value*>> settings_of_family(const Case& c, std::string_view family);

}  // namespace opsweep
