// A cubin is an ELF file. NVIDIA does not document its own sections: the tests hold what is read here to the
// PTX that the same cubin was made from.
#include <elf.h>

#include <cstring>
#include <map>
#include <tuple>

#include "harness/core/errors.hpp"
#include "harness/module/names.hpp"
#include "harness/module/parsers.hpp"

namespace opsweep {
namespace {

constexpr unsigned kEntryFlag = 0x10;  // in a symbol's st_other

/// The records of `.nv.info.ENTRY` that matter here.
constexpr std::uint8_t kMaxThreads = 0x05;
constexpr std::uint8_t kRequiredThreads = 0x10;
constexpr std::uint8_t kParameter = 0x17;
constexpr std::uint8_t kLargeParameter = 0x45;
/// The record of `.nv.compat` that marks a target such as sm_90a.
constexpr std::uint8_t kOneGpuOnly = 0x09;

struct Record {
  std::uint8_t format;
  std::uint8_t attribute;
  std::uint16_t value;  ///< With kSizedFormat, the number of bytes that follow.
};
constexpr std::uint8_t kSizedFormat = 4;

struct ParameterRecord {
  std::uint32_t index;
  std::uint16_t ordinal;
  std::uint16_t offset;
  std::uint32_t flags;
};

class Cubin {
 public:
  Cubin(std::string_view bytes, const std::string& name) : bytes_(bytes), name_(name) {
    if (bytes.empty()) refuse("is empty");
    if (!std::string_view(ELFMAG).starts_with(bytes.substr(0, SELFMAG))) {
      refuse("is not a cubin; `nvcc -cubin` makes one");
    }
    header_ = read<Elf64_Ehdr>(bytes, 0);
    if (header_.e_machine != EM_CUDA || header_.e_ident[EI_CLASS] != ELFCLASS64) {
      refuse("is an ELF file, but not a cubin; `nvcc -cubin` makes one");
    }
    if (header_.e_type != ET_EXEC) refuse("is not linked; compile it without -rdc");
    // The driver is given no length, so nothing may point past the end.
    for (std::size_t i = 0; i < header_.e_phnum; ++i) {
      const auto segment = read<Elf64_Phdr>(from(bytes, header_.e_phoff), i * sizeof(Elf64_Phdr));
      std::ignore = slice(bytes, segment.p_offset, segment.p_filesz);
    }
    for (std::size_t i = 0; i < header_.e_shnum; ++i) sections_.emplace(section_name(i), contents(i));
  }

  void read_target(ModuleImage& image) const {
    const bool has_new_flags = header_.e_ident[EI_ABIVERSION] >= 8;
    image.target = static_cast<int>((has_new_flags ? header_.e_flags >> 8U : header_.e_flags) & 0xffU);
    if ((header_.e_flags & (has_new_flags ? 0x8U : 0x800U)) != 0) image.target_suffix = "a";
    for_each_record(".nv.compat", [&](const Record& record, std::string_view /*payload*/) {
      if (record.attribute == kOneGpuOnly && record.value == 1) image.target_suffix = "a";
    });
  }

  void read_symbols(ModuleImage& image) const {
    const std::string_view table = named(".symtab");
    for (std::size_t offset = 0; offset < table.size(); offset += sizeof(Elf64_Sym)) {
      const auto symbol = read<Elf64_Sym>(table, offset);
      if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= SHN_LORESERVE) continue;
      const std::string name(text_at(named(".strtab"), symbol.st_name));
      const std::string_view home = section_name(symbol.st_shndx);
      const unsigned type = ELF64_ST_TYPE(symbol.st_info);
      if (type == STT_FUNC && (symbol.st_other & kEntryFlag) != 0) image.entries.push_back(read_entry(name));
      if (type == STT_OBJECT && (home == ".nv.constant3" || home.starts_with(".nv.global"))) {
        const SymbolSpace space = home == ".nv.constant3" ? SymbolSpace::constant : SymbolSpace::device;
        // A section that is all zeros has no contents.
        const std::string_view values = contents(symbol.st_shndx);
        const std::string_view own = values.empty() ? values : slice(values, symbol.st_value, symbol.st_size);
        image.symbols.push_back({.mangled = name,
                                 .space = space,
                                 .bytes = symbol.st_size,
                                 .initial_bytes = std::string(own.substr(0, kMaxInitialBytes))});
      }
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const { throw InputError(name_ + " " + cause); }
  [[noreturn]] void refuse_damaged() const { refuse("is cut off or damaged; copy or compile it again"); }

  [[nodiscard]] std::string_view from(std::string_view bytes, std::uint64_t offset) const {
    if (offset > bytes.size()) refuse_damaged();
    return bytes.substr(offset);
  }

  [[nodiscard]] std::string_view slice(std::string_view bytes, std::uint64_t offset,
                                       std::uint64_t size) const {
    if (size > from(bytes, offset).size()) refuse_damaged();
    return bytes.substr(offset, size);
  }

  template <class T>
  [[nodiscard]] T read(std::string_view bytes, std::uint64_t offset) const {
    T value{};
    std::memcpy(&value, slice(bytes, offset, sizeof(T)).begin(), sizeof(T));
    return value;
  }

  [[nodiscard]] std::string_view text_at(std::string_view strings, std::uint64_t offset) const {
    return slice(strings, offset, from(strings, offset).find('\0'));
  }

  [[nodiscard]] Elf64_Shdr section(std::size_t index) const {
    if (index >= header_.e_shnum) refuse_damaged();
    return read<Elf64_Shdr>(from(bytes_, header_.e_shoff), index * sizeof(Elf64_Shdr));
  }

  [[nodiscard]] std::string_view contents(std::size_t index) const {
    const Elf64_Shdr found = section(index);
    const bool is_read = found.sh_type == SHT_PROGBITS || found.sh_type == SHT_SYMTAB ||
                         found.sh_type == SHT_STRTAB || found.sh_type == SHT_LOPROC ||
                         found.sh_type == SHT_LOPROC + 0x86;
    return is_read ? slice(bytes_, found.sh_offset, found.sh_size) : std::string_view();
  }

  [[nodiscard]] std::string_view section_name(std::size_t index) const {
    return text_at(contents(header_.e_shstrndx), section(index).sh_name);
  }

  /// Empty if there is no such section.
  [[nodiscard]] std::string_view named(std::string_view name) const {
    const auto found = sections_.find(name);
    return found == sections_.end() ? std::string_view() : found->second;
  }

  template <class Visit>
  void for_each_record(std::string_view section, const Visit& visit) const {
    for (std::string_view rest = named(section); !rest.empty();) {
      const auto record = read<Record>(rest, 0);
      const auto payload = slice(rest, sizeof(Record), record.format == kSizedFormat ? record.value : 0);
      visit(record, payload);
      rest.remove_prefix(sizeof(Record) + payload.size());
    }
  }

  [[nodiscard]] std::uint32_t threads_in(std::string_view payload) const {
    return read<std::uint32_t>(payload, 0) * read<std::uint32_t>(payload, 4) *
           read<std::uint32_t>(payload, 8);
  }

  [[nodiscard]] EntryInfo read_entry(const std::string& mangled) const {
    EntryInfo entry{.mangled = mangled};
    std::map<std::size_t, std::uint32_t> bytes_by_ordinal;
    for_each_record(".nv.info." + mangled, [&](const Record& record, std::string_view payload) {
      if (record.attribute == kMaxThreads) entry.max_block = threads_in(payload);
      if (record.attribute == kRequiredThreads) entry.required_block = threads_in(payload);
      if (record.attribute != kParameter && record.attribute != kLargeParameter) return;
      const auto parameter = read<ParameterRecord>(payload, 0);
      bytes_by_ordinal[parameter.ordinal] =
          record.attribute == kParameter ? parameter.flags >> 18U : parameter.flags & 0xffffU;
    });
    for (const auto& [ordinal, bytes] : bytes_by_ordinal) {
      if (ordinal != entry.parameters.size()) refuse_damaged();
      entry.parameters.push_back({.bytes = bytes});
    }
    return entry;
  }

  std::string_view bytes_;
  std::string name_;
  Elf64_Ehdr header_{};
  std::map<std::string_view, std::string_view> sections_;
};

}  // namespace

ModuleImage parse_cubin(std::string bytes, const std::string& name) {
  ModuleImage image{.name = name, .format = CodeFormat::cubin, .code = std::move(bytes)};
  const Cubin cubin(image.code, name);
  cubin.read_target(image);
  cubin.read_symbols(image);
  complete_names(image);
  return image;
}

}  // namespace opsweep
