// nvcc hands its arguments to a shell, which would expand a `$` in a path or split a define. So it is given
// none of the user's text: it compiles a file that holds the defines, and reaches each folder through a link.
#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "harness/core/errors.hpp"
#include "harness/core/file.hpp"
#include "harness/core/process.hpp"
#include "harness/module/compilers.hpp"
#include "harness/module/module_image.hpp"
#include "harness/module/toolkit.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

constexpr std::array kCompileFlags{
    "-std=c++20",       "-O3",       "--extended-lambda",          "--expt-relaxed-constexpr",
    "-Xcompiler=-fPIC", "-lineinfo", "-Wno-deprecated-gpu-targets"};
/// The library has its own copy of libstdc++, since the one that is installed with opsweep may be older than
/// this machine's compiler.
constexpr std::array kLinkFlags{"-shared", "-Xcompiler=-static-libstdc++", "-Xlinker=--no-undefined",
                                "-Wno-deprecated-gpu-targets"};

void replace_all(std::string& text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

/// The folder in which nvcc works.
class Workshop {
 public:
  explicit Workshop(const Compilation& compilation) {
    std::string pattern = fs::temp_directory_path() / "opsweep-nvcc-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
      throw Unsupported(fmt::format("cannot make {}: {}", pattern, std::generic_category().message(errno)));
    folder = pattern;
    for (const fs::path& original : compilation.include_folders)
      links.emplace_back(folder / fmt::format("include{}", links.size()), original);
  }
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  [[nodiscard]] std::string stem() const { return folder / "opsweep_module"; }

  /// Gives what nvcc said, with the user's paths in it.
  template <class Flags>
  [[nodiscard]] std::string run_nvcc(const Flags& flags, std::vector<std::string> command) const {
    command.insert(command.begin(), flags.begin(), flags.end());
    command.insert(command.begin(), toolkit().nvcc);
    auto [ending, log] = reply_of(std::move(command), true);
    for (const auto& [link, original] : links) replace_all(log, link / "", original / "");
    replace_all(log, stem() + ".cu", "<defines>");
    log.erase(log.find_last_not_of('\n') + 1);
    if (!ending.succeeded()) throw CompileError(log.empty() ? "nvcc " + ending.description() : log);
    return log;
  }

  /// Empty if nvcc has made no such file.
  [[nodiscard]] std::string made(std::string_view extension) const {
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (file.extension() == extension) return read_file(file);
    }
    return {};
  }

  fs::path folder;
  std::vector<std::pair<fs::path, fs::path>> links;
};

}  // namespace

Compiled compile_with_nvcc(const Compilation& compilation) {
  if (toolkit().nvcc.empty())
    throw CompileError("the toolkit of " + toolkit().nvrtc.string() + " has no nvcc");
  const Workshop workshop(compilation);
  const std::string stem = workshop.stem();
  const std::string& target = compilation.target;
  const std::string gencode =
      fmt::format("-gencode=arch=compute{},code={}", target.substr(target.find('_')), target);
  std::vector<std::string> command{gencode, "--keep",     "--keep-dir", workshop.folder,
                                   "-c",    stem + ".cu", "-o",         stem + ".o"};
  for (const auto& [link, original] : workshop.links) {
    fs::create_directory_symlink(original, link);
    command.push_back("-I" + link.string());
  }
  std::ofstream wrapper(stem + ".cu");
  // The comment keeps a value's last backslash from joining two lines.
  for (const auto& [macro, value] : compilation.defines)
    wrapper << fmt::format("#define {} {} /**/\n", macro, value);
  wrapper << fmt::format("#include \"include0/{}\"\n", compilation.name.filename().string());
  wrapper.close();

  Compiled compiled{.log = workshop.run_nvcc(kCompileFlags, command)};
  compiled.ptx = workshop.made(".ptx");
  compiled.cubin = workshop.made(".cubin");
  if (compiled.ptx.find(kHostCodeMarker) == std::string::npos) return compiled;

  // With nothing else exported, two libraries that differ only in a define share no code and no variable.
  std::ofstream(stem + ".map") << fmt::format("{{ global: {}; local: *; }};\n", kHostEntryPoint);
  compiled.log += workshop.run_nvcc(
      kLinkFlags, {gencode, "-Xlinker=--version-script=" + stem + ".map", stem + ".o", "-o", stem + ".so"});
  compiled.host_library = read_file(stem + ".so");
  return compiled;
}

std::string nvcc_identity() {
  const char* host_compiler = std::getenv("NVCC_CCBIN");
  return fmt::format("{} {} {} {}", toolkit().nvcc.string(), host_compiler != nullptr ? host_compiler : "",
                     fmt::join(kCompileFlags, " "), fmt::join(kLinkFlags, " "));
}

}  // namespace opsweep
