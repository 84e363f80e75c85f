#include "operators/noop/arguments.hpp"

extern "C" __global__ void noop(opsweep::NoopArguments /*arguments*/) {}
