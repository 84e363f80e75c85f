// The settings of a user's kernel that are more than a number or a word.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"
#include "harness/relation/fill.hpp"
#include "harness/relation/typed_column.hpp"

namespace opsweep {

/// A `.cu`, `.ptx` or `.cubin` file. Its hash covers the headers that it includes from beside it or from
/// those folders.
struct ModuleFile final : Compound {
  std::filesystem::path file;                          ///< Absolute.
  std::vector<std::filesystem::path> include_folders;  ///< Absolute.

  /// Whether it has yet to be compiled.
  [[nodiscard]] bool is_source() const;
};

/// Values with their type: one, a list, or a file's.
struct Array final : Compound {
  TypedColumn items;
  bool is_scalar = false;

  [[nodiscard]] std::vector<std::byte> bytes() const;
  /// For a scalar.
  [[nodiscard]] std::int64_t bits() const { return items.bits.values.front(); }
};

/// A length or an offset, in items.
struct Size {
  std::uint64_t number = 0;
  std::string name;  ///< If not empty, of the scalar or the define that gives the number.
};

struct BufferBinding {
  std::string name;
  ElementType type;
  Size length;
  bool is_input = false;
  /// Its starting values, of which it has at most one kind.
  std::optional<Fill> fill;
  std::optional<Array> given;

  [[nodiscard]] bool is_filled() const { return fill || given; }
};

/// A scalar or a pointer.
struct ArgumentPart {
  std::optional<Array> value;  ///< Of a scalar without a name.
  std::string scalar;          ///< The name of one whose value is the setting `args.NAME`.
  std::string buffer;          ///< What a pointer points into. All three are empty for a null pointer.
  Size offset;
};

struct ArgumentBinding {
  std::vector<ArgumentPart> parts;  ///< One, unless it is a struct.
  bool is_struct = false;
};

/// `args`
struct KernelBinding final : Compound {
  std::vector<BufferBinding> buffers;
  std::vector<ArgumentBinding> arguments;

  /// Ignoring letter case. Null if there is none.
  [[nodiscard]] const BufferBinding* buffer(std::string_view name) const;
};

/// What one output must hold.
struct Expectation {
  std::string buffer;
  std::optional<Array> values;       ///< A scalar stands for every item. Without any, a kernel makes them.
  std::optional<ModuleFile> module;  ///< Of that kernel, unless it is the case's.
  std::string entry;                 ///< Empty for the case's.
  std::map<std::string, std::int64_t> launch;  ///< Where its launch differs from the case's; 0 is `auto`.
  double tolerance = 0;
  double absolute_tolerance = 0;
};

/// `expect`
struct Expectations final : Compound {
  std::vector<Expectation> outputs;
};

/// The settings that shape a kernel's launch.
const std::vector<Parameter>& launch_parameters();

/// Null if the setting is not given.
template <class T>
const T* setting_of(const Case& c, std::string_view name) {
  return dynamic_cast<const T*>(c.compound(name));
}

/// Gives a value its label, and a hash of `facts`, which are all that tells it from others.
void identify(Compound& value, std::string label, const std::string& facts);

}  // namespace opsweep
