#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>

#include "harness/core/errors.hpp"
#include "harness/module/compilers.hpp"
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

/// Line numbers cost no speed, and let ncu and compute-sanitizer point into the source. But NVRTC writes the
/// paths into the PTX in a way that its assembler cannot read if they hold a quote. It takes its own header
/// to be in the working directory.
bool can_have_line_numbers(const Compilation& compilation) {
  const auto has_quote = [](const std::filesystem::path& path) {
    std::error_code directory_is_gone;
    return std::filesystem::absolute(path, directory_is_gone).native().find('"') != std::string::npos;
  };
  return !has_quote(".") && !has_quote(compilation.name) &&
         std::ranges::none_of(compilation.include_folders, has_quote) &&
         std::ranges::none_of(toolkit().include_folders, has_quote);
}

}  // namespace

int nearest_target(int compute_capability) {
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
  return *std::prev(too_new);
}

Compiled compile_with_nvrtc(const Compilation& compilation, bool linkable) {
  std::vector<std::string> flags{"--gpu-architecture=" + compilation.target};
  for (const auto* folders : {&compilation.include_folders, &toolkit().include_folders}) {
    for (const auto& folder : *folders) flags.push_back("--include-path=" + folder.string());
  }
  for (const auto& [macro, value] : compilation.defines)
    flags.push_back(fmt::format("-D{}={}", macro, value));
  if (can_have_line_numbers(compilation)) flags.emplace_back("--generate-line-info");
  if (linkable) flags.emplace_back("--relocatable-device-code=true");
  std::vector<const char*> words(kFlags.begin(), kFlags.end());
  for (const std::string& flag : flags) words.push_back(flag.c_str());

  const Program program = create_program(compilation.source, compilation.name);
  const nvrtcResult status =
      OPSWEEP_NVRTC(nvrtcCompileProgram)(program.get(), static_cast<int>(words.size()), words.data());
  const std::string log =
      trimmed(output(program, OPSWEEP_NVRTC(nvrtcGetProgramLogSize), OPSWEEP_NVRTC(nvrtcGetProgramLog)));
  if (status == NVRTC_ERROR_COMPILATION || status == NVRTC_ERROR_INVALID_OPTION) throw CompileError(log);
  check(status, fmt::format("compile {} ({})", compilation.name.string(), log));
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
