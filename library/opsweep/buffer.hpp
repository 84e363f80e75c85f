// Buffer, MemoryKind, LaunchablePtr and LaunchableSpan.
#pragma once

#include "harness/memory/buffer.hpp"
#include "opsweep/device.hpp"
