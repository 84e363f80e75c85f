#pragma once

#include "opsweep/buffer.hpp"
#include "opsweep/device.hpp"
#include "opsweep/module.hpp"
#include "opsweep/timing.hpp"
