#include "harness/yaml/document.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <sstream>
#include <system_error>
#include <utility>

#include "harness/core/nearest_word.hpp"

namespace opsweep::reader {
namespace {

constexpr std::size_t largest_file = std::size_t{1} << 20U;
constexpr std::size_t largest_expansion = 8 * largest_file;
constexpr std::size_t deepest_nesting = 32;

using NodePointer = std::shared_ptr<const Node>;

/// Replaces `<<` by the fields that it brings. A map's own keys win, then the earlier of the merged maps.
void merge_fields(Node& map) {
  std::map<std::string, int> lines;
  for (const Field& field : map.fields) {
    if (const auto [first, is_new] = lines.emplace(field.key, field.location.line); !is_new) {
      field.refuse(first->second == 0
                       ? "repeated key"
                       : fmt::format("repeated key; it is already set on line {}", first->second));
    }
  }
  if (!lines.contains("<<")) {
    return;
  }
  std::vector<Field> merged;
  for (const Field& field : map.fields) {
    if (field.key != "<<") {
      merged.push_back(field);
      continue;
    }
    for (const Field& base : field.items()) {
      if (!base.is_map()) {
        base.refuse("only maps can be merged; write `<<: *anchor`");
      }
      for (const Field& inherited : base.value->fields) {
        if (lines.emplace(inherited.key, inherited.location.line).second) {
          merged.push_back(inherited);
        }
      }
    }
  }
  map.fields = std::move(merged);
}

/// Builds Nodes from the parser's events, since yaml-cpp's own tree hides repeated keys and allows cycles.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(const std::string& source, bool has_lines, std::string root_key, std::size_t text_size = 0)
      : source_(std::make_shared<const std::string>(source)),
        has_lines_(has_lines),
        root_key_(std::move(root_key)),
        largest_size_(std::max(largest_expansion, 2 * text_size)) {}

  [[nodiscard]] Field root() const {
    return {.key = root_key_, .location = {.source = source_, .line = root_->line}, .value = root_};
  }

  [[noreturn]] void refuse(const YAML::Mark& mark, std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", Location{.source = source_, .line = line_of(mark)}.text(), cause));
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // A closing `---` starts an empty second document, which hides nothing.
    if (++documents_ > 2) {
      refuse_second_document();
    }
    document_start_ = mark;
  }

  void OnDocumentEnd() override {
    // yaml-cpp 0.7 lets a quote run to the end of the text, whose last line break becomes a blank.
    if (quote_ending_in_blank_) {
      refuse(*quote_ending_in_blank_, "this quote is never closed, or its text ends in a space");
    }
  }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ == 1) {
      finish(start(Node::Kind::empty, mark, "", anchor));
    }
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Open scalar = start(Node::Kind::scalar, mark, tag, anchor);
    scalar.node.text = text;
    scalar.node.touches_previous = mark.pos == scalar_end_ + 1;
    scalar_end_ = mark.pos + static_cast<int>(text.size());
    const bool ends_in_blank = tag == "!" && (text.ends_with(' ') || text.ends_with('\n'));
    quote_ending_in_blank_ = ends_in_blank ? std::optional(mark) : std::nullopt;
    grow(mark, text.size());
    finish(std::move(scalar));
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      refuse(mark, "this alias is cyclic: it stands inside the value that it names");
    }
    grow(mark, found->second.size);
    attach(found->second.node);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back(start(Node::Kind::list, mark, tag, anchor));
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back(start(Node::Kind::map, mark, tag, anchor));
  }

  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor;
    std::size_t size_before;
    NodePointer pending_key{};
  };
  struct Anchored {
    NodePointer node;
    std::size_t size;  ///< With the aliases inside it written out.
  };

  [[nodiscard]] int line_of(const YAML::Mark& mark) const { return has_lines_ ? mark.line + 1 : 0; }

  [[noreturn]] void refuse_second_document() const {
    // A first line that is not `key: value` is a whole document to YAML.
    if (has_lines_ && root().is_scalar()) {
      root().refuse("expected `key: value`, with a plain space after the colon");
    }
    refuse(document_start_,
           "a second document starts here, and an experiment is one; check `---` and the indentation");
  }

  void grow(const YAML::Mark& mark, std::size_t size) {
    expanded_size_ += size;
    if (expanded_size_ > largest_size_) {
      refuse(mark, fmt::format("aliases expand the experiment to more than {} MiB", largest_size_ >> 20U));
    }
  }

  Open start(Node::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    if (documents_ > 1) {
      refuse_second_document();
    }
    if (open_.size() >= deepest_nesting) {
      refuse(mark, fmt::format("nested more than {} levels deep", deepest_nesting));
    }
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
      refuse(mark,
             fmt::format("the tag `{}` means nothing here; put a value that starts with ! in quotes", tag));
    }
    const std::size_t size_before = expanded_size_;
    grow(mark, 1);
    return {.node = {.kind = kind, .line = line_of(mark)}, .anchor = anchor, .size_before = size_before};
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    merge_fields(closed.node);
    finish(std::move(closed));
  }

  void finish(Open done) {
    const auto node = std::make_shared<const Node>(std::move(done.node));
    if (done.anchor != YAML::NullAnchor) {
      anchors_[done.anchor] = {.node = node, .size = expanded_size_ - done.size_before};
    }
    attach(node);
  }

  void attach(const NodePointer& node) {
    if (open_.empty()) {
      root_ = node;
    } else if (Open& parent = open_.back(); parent.node.kind == Node::Kind::list) {
      parent.node.items.push_back(node);
    } else if (parent.pending_key == nullptr) {
      parent.pending_key = node;
    } else {
      add_field(parent.node, std::exchange(parent.pending_key, nullptr), node);
    }
  }

  void add_field(Node& map, const NodePointer& key, const NodePointer& value) const {
    const Location location{.source = source_, .line = key->line};
    if (key->kind != Node::Kind::scalar) {
      Field{.location = location, .value = key}.refuse("a key must be a word");
    }
    // Between braces, YAML reads `from: 1,000` as `from: 1` and a key `000` with no value.
    const bool starts_with_digit = key->text.find_first_of("0123456789") == 0;
    if (starts_with_digit && value->kind == Node::Kind::empty && !map.fields.empty()) {
      const Field& cut = map.fields.back();
      cut.showing(cut.value->text + ',' + key->text)
          .refuse("the comma ends the value; write 1_000, 0.5 or [1, 2]");
    }
    map.fields.push_back({.key = is_in_user_names() ? key->text : normal_key(key->text),
                          .location = location,
                          .value = value});
  }

  /// Whether the open map is a benchmark's `defines` or `constants`, or is merged into one.
  [[nodiscard]] bool is_in_user_names() const {
    for (auto outer = std::next(open_.rbegin()); outer != open_.rend(); ++outer) {
      if (outer->pending_key != nullptr && outer->pending_key->text != "<<") {
        return holds_user_names(lower_case(outer->pending_key->text));
      }
    }
    return holds_user_names(root_key_);
  }

  std::shared_ptr<const std::string> source_;
  bool has_lines_;
  std::string root_key_;
  std::size_t largest_size_;  ///< Only aliases can pass it.
  NodePointer root_ = std::make_shared<const Node>();
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Anchored> anchors_;
  std::size_t expanded_size_ = 0;
  int documents_ = 0;
  YAML::Mark document_start_;
  int scalar_end_ = -2;
  std::optional<YAML::Mark> quote_ending_in_blank_;
};

Field parse(const std::string& text, TreeBuilder builder) {
  std::istringstream in(text);
  try {
    YAML::Parser parser(in);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    builder.refuse(error.mark,
                   fmt::format("not valid YAML: {}; check the indentation (spaces, no tabs), brackets, "
                               "quotes, and the plain space after each colon",
                               error.msg));
  }
  return builder.root();
}

}  // namespace

std::string read_document_text(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string text(largest_file + 1, '\0');
  if (!in || in.read(text.data(), static_cast<std::streamsize>(text.size())).bad()) {
    throw InputError(
        fmt::format("cannot read {}: {}", file.string(), std::generic_category().message(errno)));
  }
  text.resize(static_cast<std::size_t>(in.gcount()));
  if (text.starts_with(kSavedHeading)) {
    return text.append(std::istreambuf_iterator<char>(in), {});
  }
  if (text.size() > largest_file) {
    throw InputError(fmt::format(
        "{}: larger than 1 MiB, the limit for an experiment; long columns go in .npy files", file.string()));
  }
  return text;
}

Field parse_document(const std::string& text, const std::string& source, bool is_file) {
  return parse(text, TreeBuilder(source, is_file, "", text.size()));
}

Field read_document(const std::filesystem::path& file) {
  return parse_document(read_document_text(file), file.string(), true);
}

Field parse_value(const std::string& key, const std::string& text, const std::string& source) {
  return parse(text, TreeBuilder(source, false, normal_key(key)));
}

}  // namespace opsweep::reader
