#pragma once

#include <exception>
#include <type_traits>
#include <vector>

namespace opsweep {

/// `make(item)` for each item, on all threads if they are many. What a call throws is thrown from here.
template <class Items, class Make>
auto map_in_parallel(const Items& items, const Make& make) {
  std::vector<std::decay_t<decltype(make(items[0]))>> made(items.size());
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic, 256) if (items.size() > 2048)
  for (std::size_t i = 0; i < items.size(); ++i) {
    try {
      made[i] = make(items[i]);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  return made;
}

}  // namespace opsweep
