// What a module holds, whichever kind of file it came from. Nothing here needs a GPU.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opsweep {

enum class ArgumentKind : std::uint8_t {
  unknown,  ///< Also a struct.
  integer,
  floating,
  pointer,
  integer_or_pointer,  ///< PTX spells both `.u64`.
};

struct ParameterInfo {
  std::uint32_t bytes = 0;
  std::uint32_t alignment = 0;  ///< 0 in a cubin, which does not say.
  ArgumentKind kind = ArgumentKind::unknown;
  std::string type;  ///< As in C++ if the entry's name is mangled, else as in PTX, else empty.
};

/// A `__global__` function.
struct EntryInfo {
  std::string mangled;
  std::string name;       ///< `ns::fill<int>`
  std::string signature;  ///< `ns::fill<int>(int*, unsigned long)`; the name alone for `extern "C"`.
  std::vector<ParameterInfo> parameters;
  std::uint32_t max_block = 0;       ///< The threads that `__launch_bounds__` allows; 0 without a bound.
  std::uint32_t required_block = 0;  ///< The threads that `.reqntid` demands; 0 without one.
};

enum class SymbolSpace : std::uint8_t { constant, device };

/// A `__constant__` or `__device__` variable.
struct SymbolInfo {
  std::string mangled;
  std::string name;
  SymbolSpace space = SymbolSpace::device;
  std::uint64_t bytes = 0;
  /// The first bytes of its initialiser, if it is a small struct. The rest are zeros.
  std::string initial_bytes{};
  bool is_visible = false;  ///< Whether its PTX offers it to other files.
};

/// How much of an initialiser is kept.
constexpr std::uint64_t kMaxInitialBytes = 256;

/// The symbol and the function that ptx/contract/host.cuh gives a file with a host entry point.
constexpr std::string_view kHostCodeMarker = "opsweep_host_code";
constexpr const char* kHostEntryPoint = "opsweep_host_entry";

enum class CodeFormat : std::uint8_t { ptx, cubin };

struct ModuleImage {
  /// By mangled name, signature or name; leading namespaces may be left out. If none or several match, an
  /// InputError lists those that exist. An empty name finds a module's only entry.
  [[nodiscard]] const EntryInfo& entry(std::string_view wanted) const;
  [[nodiscard]] const SymbolInfo& symbol(std::string_view wanted) const;

  /// `sm_90`, or `sm_90a`.
  [[nodiscard]] std::string target_name() const;

  std::string name;  ///< The file, for messages.
  /// 32 hex digits, of the file and the headers that it includes from beside it or from its include folders.
  /// Defines, the target and the toolkit do not change it.
  std::string content_hash;
  CodeFormat format = CodeFormat::ptx;
  std::string code;                 ///< What the driver loads.
  int target = 0;                   ///< 90 for sm_90
  std::string target_suffix;        ///< `a` for that GPU alone, `f` for its family
  int ptx_version = 0;              ///< 87 for 8.7; 0 for a cubin file
  std::string compiler_log;         ///< The compiler's warnings
  std::vector<EntryInfo> entries;   ///< Sorted by signature. Only host code may have none.
  std::vector<SymbolInfo> symbols;  ///< Sorted by name.
  std::string host_library{};       ///< A shared library, if it has a host entry point.
};

}  // namespace opsweep
