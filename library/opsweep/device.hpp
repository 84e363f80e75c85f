// Device, Stream and Event; the exceptions InputError, Unsupported, OutOfMemory and CudaError; check.
#pragma once

#include "harness/cuda/device.hpp"
#include "harness/cuda/error.hpp"
#include "harness/cuda/stream.hpp"
#include "harness/data/input_error.hpp"
