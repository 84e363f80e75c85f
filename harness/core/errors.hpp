#pragma once

#include <stdexcept>

namespace opsweep {

/// Something the user wrote or named is wrong. The message is for them, and the exit status is 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// This machine cannot do what was asked; the message says why.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace opsweep
