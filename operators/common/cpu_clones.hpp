#pragma once

/// Compiles a function once for each of these x86 targets, of which the loader picks one. Arm's vectors need
/// no clones, and clang cannot clone templates.
#if defined(__x86_64__) && !defined(__clang__)
#define OPSWEEP_X86_CLONES(...) [[gnu::target_clones(__VA_ARGS__, "default")]]
#else
#define OPSWEEP_X86_CLONES(...)
#endif
