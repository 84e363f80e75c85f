#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

namespace opsweep {

/// Checks a RapidCheck property from a fixed seed, which its public API cannot do.
template <typename Property>
void expect_property(const Property& property) {
  rc::detail::TestParams seeded;
  seeded.seed = 1;
  rc::detail::TestListenerAdapter quiet;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, seeded, quiet,
                                std::unordered_map<std::string, rc::detail::Reproduce>{});
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << result;
}

}  // namespace opsweep
