// read_module, compile_source and ModuleImage, which need no GPU; LoadedModule, Entry and Symbol.
#pragma once

#include "harness/cuda/loaded_module.hpp"
#include "harness/module/read_module.hpp"
#include "opsweep/device.hpp"
