// Device, Stream and Event; the exceptions InputError, Unsupported, OutOfMemory and CudaError; check.
#pragma once

#include "harness/core/errors.hpp"
#include "harness/cuda/device.hpp"
#include "harness/cuda/error.hpp"
#include "harness/cuda/stream.hpp"
