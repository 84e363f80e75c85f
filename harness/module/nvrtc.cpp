#include "harness/module/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>

#include "harness/core/errors.hpp"
#include "harness/module/standard_headers.hpp"
#include "harness/module/toolkit.hpp"

#define OPSWEEP_NVRTC(name) reinterpret_cast<decltype(&(name))>(nvrtc_function(#name))

namespace opsweep {
namespace {

constexpr std::array kFlags{"--std=c++20", "--device-as-default-execution-space", "--device-int128"};

void* open_nvrtc() {
  void* library = dlopen(toolkit().nvrtc.c_str(), RTLD_LAZY);
  if (library == nullptr) throw Unsupported(fmt::format("cannot open NVRTC: {}", dlerror()));
  // NVRTC opens this one by its bare name, which the loader finds only if it is already loaded or on its
  // path.
  dlopen((toolkit().nvrtc.parent_path() / "libnvrtc-builtins.so").c_str(), RTLD_LAZY);
  return library;
}

void* nvrtc_function(const char* name) {
  static void* const library = open_nvrtc();
  void* function = dlsym(library, name);
  if (function == nullptr) throw Unsupported(fmt::format("{} has no {}", toolkit().nvrtc.string(), name));
  return function;
}

void check(nvrtcResult status, std::string_view attempt) {
  if (status == NVRTC_SUCCESS) return;
  throw Unsupported(fmt::format("NVRTC cannot {}: {}", attempt, OPSWEEP_NVRTC(nvrtcGetErrorString)(status)));
}

/// Machine code where NVRTC knows the GPU, since a driver that is older than the toolkit refuses its PTX.
std::string target_flag(int compute_capability) {
  int count = 0;
  check(OPSWEEP_NVRTC(nvrtcGetNumSupportedArchs)(&count), "count its targets");
  std::vector<int> targets(count);
  check(OPSWEEP_NVRTC(nvrtcGetSupportedArchs)(targets.data()), "list its targets");
  const auto too_new = std::ranges::upper_bound(targets, compute_capability);
  if (too_new == targets.begin()) {
    throw Unsupported(
        fmt::format("{} cannot compile for a GPU as old as sm_{}; set CUDA_HOME to an older toolkit",
                    toolkit().nvrtc.string(), compute_capability));
  }
  const int target = *std::prev(too_new);
  return fmt::format("--gpu-architecture={}_{}", target == compute_capability ? "sm" : "compute", target);
}

using Program = std::shared_ptr<std::remove_pointer_t<nvrtcProgram>>;

Program create_program(const std::string& source, const std::string& name) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const StandardHeader& header : kStandardHeaders) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  check(OPSWEEP_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), name.c_str(), kStandardHeaders.size(),
                                          texts.data(), names.data()),
        "take the source");
  return {program, [](nvrtcProgram made) { OPSWEEP_NVRTC(nvrtcDestroyProgram)(&made); }};
}

std::string output(const Program& program, decltype(&nvrtcGetPTXSize) get_size, decltype(&nvrtcGetPTX) get) {
  std::size_t size = 0;
  check(get_size(program.get(), &size), "measure its output");
  std::string bytes(size, '\0');
  if (size != 0) check(get(program.get(), bytes.data()), "hand over its output");
  return bytes;
}

std::string trimmed(std::string text) {
  text.erase(text.find_last_not_of(std::string_view("\0\n", 2)) + 1);
  return text;
}

/// The first messages are the ones to act on.
std::string shortened(const std::string& log) {
  constexpr int kMaxLines = 40;
  std::size_t end = 0;
  for (int line = 0; line < kMaxLines && end != std::string::npos; ++line) end = log.find('\n', end + 1);
  return end == std::string::npos ? log : log.substr(0, end) + "\n(and more)";
}

struct Attempt {
  Program program;
  nvrtcResult status;
  std::string log;
};

Attempt attempt_with(const std::string& source, const std::string& name,
                     const std::vector<std::string>& flags) {
  std::vector<const char*> words(kFlags.begin(), kFlags.end());
  for (const std::string& flag : flags) words.push_back(flag.c_str());
  const Program program = create_program(source, name);
  const nvrtcResult status =
      OPSWEEP_NVRTC(nvrtcCompileProgram)(program.get(), static_cast<int>(words.size()), words.data());
  return {program, status,
          trimmed(output(program, OPSWEEP_NVRTC(nvrtcGetProgramLogSize), OPSWEEP_NVRTC(nvrtcGetProgramLog)))};
}

}  // namespace

Compiled compile_with_nvrtc(const std::string& source, const std::string& name,
                            std::vector<std::string> flags, int compute_capability) {
  flags.push_back(target_flag(compute_capability));
  for (const auto& folder : toolkit().include_folders) flags.push_back("--include-path=" + folder.string());
  // Line numbers cost no speed, and let ncu and compute-sanitizer point into the source.
  flags.emplace_back("--generate-line-info");
  Attempt attempt = attempt_with(source, name, flags);
  if (attempt.status != NVRTC_SUCCESS && attempt.log.find("ptxas fatal") != std::string::npos) {
    // They also put paths into the PTX unescaped, where a quote breaks it.
    flags.pop_back();
    attempt = attempt_with(source, name, flags);
  }

  const auto& [program, status, log] = attempt;
  if (status == NVRTC_ERROR_COMPILATION || status == NVRTC_ERROR_INVALID_OPTION) {
    throw InputError(fmt::format("{} does not compile:\n{}", name, shortened(log)));
  }
  check(status, fmt::format("compile {} ({})", name, log));
  return {.ptx = trimmed(output(program, OPSWEEP_NVRTC(nvrtcGetPTXSize), OPSWEEP_NVRTC(nvrtcGetPTX))),
          .cubin = output(program, OPSWEEP_NVRTC(nvrtcGetCUBINSize), OPSWEEP_NVRTC(nvrtcGetCUBIN)),
          .log = log};
}

std::string nvrtc_identity() {
  const std::filesystem::path& library = toolkit().nvrtc;
  std::string identity = fmt::format("{} {} {}", library.string(), std::filesystem::file_size(library),
                                     std::filesystem::last_write_time(library).time_since_epoch().count());
  for (const char* flag : kFlags) identity += flag;
  for (const StandardHeader& header : kStandardHeaders) identity.append(header.name).append(header.text);
  return identity;
}

}  // namespace opsweep
