#pragma once

#include "ptx/launchable.hpp"

namespace opsweep {

/// The address as CUB takes it.
template <class T>
T* raw(LaunchablePtr<T> pointer) {
  return static_cast<T*>(pointer.address());
}

}  // namespace opsweep
