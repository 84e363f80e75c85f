#pragma once

#include <cstdint>
#include <string_view>

namespace opsweep {

/// PTX as words, directives, strings and single signs, without its comments. Failures are InputErrors.
class PtxTokens {
 public:
  PtxTokens(std::string_view text, std::string_view name);

  [[nodiscard]] bool at_end() const { return next_.empty(); }
  [[nodiscard]] std::string_view peek() const { return next_; }
  /// At the end, refuses the module as cut off.
  std::string_view take();
  bool take_if(std::string_view token);
  void expect(std::string_view token);
  std::string_view take_name();
  std::uint64_t take_number();
  /// Takes tokens up to the one that closes `open`, which has been taken.
  void skip_group(std::string_view open, std::string_view close);

  [[noreturn]] void refuse(std::string_view cause) const;
  [[noreturn]] void refuse_cut_off() const;

 private:
  void advance();
  void skip_blanks();
  [[noreturn]] void refuse_next(std::string_view expected) const;

  std::string_view text_;
  std::string_view name_;
  std::string_view rest_;
  std::string_view next_;
};

}  // namespace opsweep
