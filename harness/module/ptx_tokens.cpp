#include "harness/module/ptx_tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "harness/core/errors.hpp"

namespace opsweep {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_name(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         letter == '_' || letter == '$' || letter == '%';
}

}  // namespace

PtxTokens::PtxTokens(std::string_view text, std::string_view name) : text_(text), name_(name), rest_(text) {
  advance();
}

void PtxTokens::skip_blanks() {
  while (true) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\f\v"), rest_.size()));
    // A `#` line is the preprocessor's.
    if (rest_.starts_with("//") || rest_.starts_with('#')) {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    } else if (rest_.starts_with("/*")) {
      const std::size_t close = rest_.find("*/", 2);
      if (close == std::string_view::npos) refuse_cut_off();
      rest_.remove_prefix(close + 2);
    } else {
      return;
    }
  }
}

void PtxTokens::advance() {
  skip_blanks();
  std::size_t length = rest_.empty() ? 0 : 1;
  if (rest_.starts_with('"')) {
    length = rest_.find('"', 1);
    if (length == std::string_view::npos) refuse_cut_off();
    ++length;
  } else if (!rest_.empty() && (rest_[0] == '.' || is_in_name(rest_[0]))) {
    // A dot starts a new directive, as in `.param.u64`, except within a number.
    const bool is_number = is_digit(rest_[0]);
    while (length < rest_.size() && (is_in_name(rest_[length]) || (is_number && rest_[length] == '.')))
      ++length;
  }
  next_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

std::string_view PtxTokens::take() {
  if (at_end()) refuse_cut_off();
  const std::string_view token = next_;
  advance();
  return token;
}

bool PtxTokens::take_if(std::string_view token) {
  if (next_ != token) return false;
  advance();
  return true;
}

void PtxTokens::expect(std::string_view token) {
  if (!take_if(token)) refuse_next(fmt::format("'{}'", token));
}

std::string_view PtxTokens::take_name() {
  if (at_end() || !is_in_name(next_[0]) || is_digit(next_[0])) refuse_next("a name");
  return take();
}

std::uint64_t PtxTokens::take_number() {
  std::string_view digits = next_;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0X")) base = 16;
  if (digits.starts_with("0b") || digits.starts_with("0B")) base = 2;
  if (base == 16 || base == 2) digits.remove_prefix(2);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  if (error != std::errc() || end != digits.end()) refuse_next("a number");
  advance();
  return number;
}

void PtxTokens::skip_group(std::string_view open, std::string_view close) {
  for (std::size_t depth = 1; depth > 0;) {
    const std::string_view token = take();
    if (token == open) ++depth;
    if (token == close) --depth;
  }
}

void PtxTokens::refuse(std::string_view cause) const {
  if (rest_.empty()) refuse_cut_off();
  const auto line = 1 + std::count(text_.begin(), rest_.begin(), '\n');
  throw InputError(fmt::format("{}:{}: {}", name_, line, cause));
}

void PtxTokens::refuse_next(std::string_view expected) const {
  refuse(fmt::format("expected {} in place of '{}'", expected, next_.substr(0, 40)));
}

void PtxTokens::refuse_cut_off() const {
  throw InputError(fmt::format("{} is cut off; copy or compile it again", name_));
}

}  // namespace opsweep
