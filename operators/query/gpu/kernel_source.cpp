#include "operators/query/gpu/kernel_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "operators/query/gpu/group_memory.hpp"
#include "operators/query/gpu/term_source.hpp"
#include "ptx/key_bitmap.hpp"

namespace opsweep::query {
namespace {

constexpr u32 kBuildThreads = 256;
constexpr u32 kBatchRows = 2;
constexpr int kMaxQueues = 3;

/// Writes the kernel of one pipeline, step by step.
class PipelineWriter {
 public:
  PipelineWriter(const Query& query, const Layout& layout, const KernelOptions& options, TermWriter& terms,
                 std::size_t index)
      : query_(query),
        layout_(layout),
        options_(options),
        terms_(terms),
        index_(index),
        pipeline_(query.pipelines[index]),
        shared_left_(options.gpu.shared_bytes_per_block) {}

  std::string kernel() {
    index_ == 0 ? declare_groups() : declare_index(index_, false);
    // Each load that waits for a filter adds its latency, which is most of what a small table costs.
    constexpr u64 kFewRows = 1 << 22;
    if (options_.is_eager || (index_ != 0 && pipeline_.table->rows() < kFewRows)) load_all_columns();
    for (; next_ < pipeline_.steps.size(); ++next_) add_step(pipeline_.steps[next_]);
    index_ == 0 ? add_to_groups() : add_to_index();
    for (; queues_ > 0; --queues_) body_ += fmt::format("{:{}}}});\n", "", 2 * queues_ + 2);
    return index_ == 0 ? scan_kernel() : build_kernel();
  }

 private:
  /// A variable that has a value for each row of the tile.
  struct Variable {
    std::string name;
    std::string type;
    int bytes;
  };

  void line(const std::string& text) { body_ += fmt::format("{:{}}{}\n", "", 2 * queues_ + 4, text); }

  [[nodiscard]] std::string positions_name(std::size_t joined) const {
    return terms_.table_name(joined) + "_positions";
  }
  [[nodiscard]] std::string index_name(std::size_t joined) const {
    return terms_.table_name(joined) + "_index";
  }

  [[nodiscard]] std::set<std::size_t> fields_of_sink() const {
    std::set<std::size_t> fields(pipeline_.carried.begin(), pipeline_.carried.end());
    fields.merge(pipeline_.key.fields());
    if (index_ != 0) return fields;
    for (const Term& word : layout_.groups.key_words) fields.merge(word.fields());
    for (const Term& word : layout_.groups.state_words) fields.merge(word.fields());
    return fields;
  }

  /// Those that are in registers, and that the next step or a later one uses.
  [[nodiscard]] std::vector<Variable> live_variables() const {
    std::set<std::size_t> fields = fields_of_sink();
    for (const Step& step : std::span(pipeline_.steps).subspan(next_)) fields.merge(step.term.fields());
    std::vector<Variable> live;
    std::set<std::size_t> joins;
    for (const std::size_t field : fields) {
      const std::optional<std::size_t> carrier = query_.carrier(field, index_);
      if (const auto known = loaded_.find(field); known != loaded_.end()) {
        live.push_back({terms_.field_name(field), integer_type(known->second), known->second});
      } else if (carrier && probed_.contains(*carrier) && joins.insert(*carrier).second) {
        live.push_back({positions_name(*carrier), "u32", 4});
      }
    }
    std::ranges::stable_sort(live, std::greater{}, &Variable::bytes);
    return live;
  }

  void load_all_columns() {
    for (std::size_t field = 0; field < query_.fields.size(); ++field) {
      if (query_.fields[field].pipeline == index_) load(field);
    }
  }

  void load(std::size_t field) {
    if (loaded_.contains(field)) return;
    const std::string& name = terms_.field_name(field);
    if (const std::optional<std::size_t> carrier = query_.carrier(field, index_)) {
      const std::size_t array = layout_.carried_index(query_, *carrier, field);
      const int bytes = loaded_[field] = layout_.carried[array].value_bytes;
      return line(fmt::format("const auto {} = gather(tile, in.carried<{}>({}), {});", name,
                              integer_type(bytes), array, positions_name(*carrier)));
    }
    const int bytes = query_.fields[field].stored->column.value_bytes();
    const auto packed = options_.packed_bytes.find(field);
    // Narrow values come out of their decoding as words.
    const std::string type =
        integer_type(loaded_[field] = packed != options_.packed_bytes.end() ? std::max(bytes, 4) : bytes);
    const std::string column = packed != options_.packed_bytes.end()
                                   ? fmt::format("packed<{}, {}>", type, packed->second)
                                   : fmt::format("column<{}>", type);
    line(fmt::format("const auto {} = load(tile, in.{}({}));", name, column, query_.column_of(field)));
  }

  /// What a step does once its fields are in registers. A warp waits for a hash table or an atomic row by
  /// row, however few of its lanes have that row live.
  enum class Work : u8 { arithmetic, bitmap, row_by_row };

  [[nodiscard]] Work work_of(const Step& step) const {
    if (!step.joined) return Work::arithmetic;
    return layout_.joins[*step.joined].is_bitmap ? Work::bitmap : Work::row_by_row;
  }

  [[nodiscard]] bool needs_queue(const std::set<std::size_t>& fields, Work work) const {
    const bool loads =
        std::ranges::any_of(fields, [&](std::size_t field) { return !loaded_.contains(field); });
    if (!loads && work == Work::arithmetic) return false;
    // A batch has so few rows for each lane that queueing them again costs little.
    if (queues_ != 0) return share_in_stage_ < 0.5;
    // A tile decodes its dead rows too.
    const bool decodes = std::ranges::any_of(fields, [&](std::size_t field) {
      return !loaded_.contains(field) && options_.packed_bytes.contains(field);
    });
    return share_in_stage_ < options_.queue_below * (work == Work::row_by_row ? 10 : decodes ? 4 : 1);
  }

  /// Brings the fields of the next step into registers, after a queue if few rows are live.
  void prepare(const std::string& comment, const std::set<std::size_t>& fields, Work work) {
    if (needs_queue(fields, work)) open_queue();
    line("// " + comment_text(comment));
    for (const std::size_t field : fields) load(field);
    if (queues_ != 0) return;
    int bytes = 0;
    for (const Variable& variable : live_variables()) bytes += variable.bytes;
    row_bytes_ = std::max(row_bytes_, bytes);
  }

  [[nodiscard]] u64 queue_bytes(u64 item_bytes) const { return (kBatchRows + 1) * threads_ * item_bytes; }

  void open_queue() {
    const std::vector<Variable> live = live_variables();
    std::string members = "  u32 row;\n";
    std::string values = ".row = u32(tile.row(i))";
    u64 item_bytes = 4;
    for (const auto& [name, type, bytes] : live) {
      members += fmt::format("  {} {};\n", type, name);
      values += fmt::format(", .{0} = {0}.at(i)", name);
      item_bytes = round_up<u64>(item_bytes, bytes) + bytes;
    }
    if (index_ != 0 || options_.is_eager || queues_ == kMaxQueues ||
        !take_shared(queue_bytes(round_up<u64>(item_bytes, 8))))
      return;
    const int n = queues_ + 1;
    types_ += fmt::format("struct Item{0} {{\n{1}}};\nusing Queue{0} = Queue<Item{0}, {2}>;\n\n", n, members,
                          kBatchRows);
    shared_ += fmt::format("  Queue{0}::Memory queue{0}[kThreads / kWarpSize];\n", n);
    setup_ += fmt::format("  Queue{0} queue{0}(shared.queue{0}[warp_in_block()]);\n", n);
    line(fmt::format("// About {:.2g}% of the rows are left.", 100 * live_share_));
    line(fmt::format("const auto item{0} = [&](u32 i) {{ return Item{0}{{{1}}}; }};", n, values));
    line(fmt::format("queue{0}.push(tile, is_last, item{0}, [&](auto tile, bool is_last) {{", n));
    ++queues_;
    for (const Variable& variable : live)
      line(fmt::format("const auto {0} = tile.column(&Item{1}::{0});", variable.name, n));
    share_in_stage_ = 1;
  }

  bool take_shared(u64 bytes, u64 spare = 0) {
    if (bytes + spare > shared_left_) return false;
    shared_left_ -= bytes;
    return true;
  }

  void declare_index(std::size_t joined, bool is_probed) {
    const JoinLayout& join = layout_.joins[joined];
    if (!join.is_bitmap) {
      setup_ += fmt::format("  const KeyRows {}{{in.index<KeyRows::Slot>({}), {}}};\n", index_name(joined),
                            joined, join.size);
      return;
    }
    std::string bitmap = fmt::format("KeyBitmap{{in.index<u32>({}), {}, {}}}", joined,
                                     literal_source(query_.pipelines[joined].key.bounds.low), join.size);
    // Each block makes its own copy, which pays if it is read more often than its sectors are copied.
    const u64 words = KeyBitmap::words_for(join.size);
    const double probes =
        live_share_ * static_cast<double>(pipeline_.table->rows()) / options_.gpu.multiprocessors;
    if (is_probed && index_ == 0 && probes * 4 > static_cast<double>(words) &&
        take_shared(4 * words, queues_ == 0 && !options_.is_eager ? queue_bytes(8) : 0)) {
      shared_ += fmt::format("  alignas(16) u32 {}[{}];\n", index_name(joined), words);
      bitmap = fmt::format("shared_copy({}, shared.{})", bitmap, index_name(joined));
    }
    setup_ += fmt::format("  const auto {} = {};\n", index_name(joined), bitmap);
  }

  /// The values of `key` for all rows, in a type that the index of `joined` can look up.
  std::string keys_for(std::size_t joined, const Term& key) {
    const bool is_narrow = layout_.joins[joined].is_bitmap &&
                           fits_32_bits(query_.pipelines[joined].key.bounds) && fits_32_bits(key.bounds);
    const int bytes = is_narrow ? 4 : 8;
    if (key.op == Term::Op::field && loaded_.at(key.value) == bytes) return terms_.field_name(key.value);
    return fmt::format("compute<{}>(tile, [&](u32 i) {{ return {}; }})", integer_type(bytes),
                       terms_.source(key));
  }

  void add_step(const Step& step) {
    const Term& term = step.term;
    prepare(step.text, term.fields(), work_of(step));
    if (step.joined) {
      const std::size_t joined = *step.joined;
      declare_index(joined, true);
      const std::string result = query_.pipelines[joined].carried.empty()
                                     ? ""
                                     : fmt::format("const auto {} = ", positions_name(joined));
      line(fmt::format("{}probe(tile, {}, {});", result, index_name(joined), keys_for(joined, term)));
      probed_.insert(joined);
    } else if (term.op == Term::Op::within && term.ranges.size() == 1 &&
               term.operands[0].op == Term::Op::field) {
      const std::size_t field = term.operands[0].value;
      line(fmt::format("keep(tile, {}, Between<{}>{{{}, {}}});", terms_.field_name(field),
                       integer_type(loaded_.at(field)), literal_source(term.ranges[0].low),
                       literal_source(term.ranges[0].high)));
    } else {
      line(fmt::format("keep(tile, [&](u32 i) {{ return {}; }});", terms_.source(term)));
    }
    live_share_ *= step.selectivity;
    share_in_stage_ *= step.selectivity;
  }

  void add_to_index() {
    prepare("the keys that are left, and the values that later steps use", fields_of_sink(),
            Work::arithmetic);
    line(fmt::format("{}insert(tile, {}, {}, in.first_row);",
                     pipeline_.carried.empty() ? "" : "const auto positions = ", index_name(index_),
                     keys_for(index_, pipeline_.key)));
    for (const std::size_t field : pipeline_.carried) {
      const std::size_t array = layout_.carried_index(query_, index_, field);
      line(fmt::format("scatter(tile, in.carried<{}>({}), positions, {});",
                       integer_type(layout_.carried[array].value_bytes), array, terms_.field_name(field)));
    }
  }

  void declare_groups() {
    const GroupLayout& groups = layout_.groups;
    const GroupMemory memory = plan_group_memory(groups, pipeline_.selectivity(), shared_left_);
    take_shared(memory.bytes);
    threads_ = memory.threads;
    has_private_groups_ = memory.is_private;
    types_ += fmt::format("using Groups = {};\n\n", memory.type);
    shared_ += "  Groups::Memory groups;\n";
    setup_ += fmt::format("  Groups groups(shared.groups, in.groups({}, {}, {:#b}));\n",
                          groups.stored_key_words(), groups.state_words.size(), groups.maxima);
  }

  void add_to_groups() {
    const GroupLayout& groups = layout_.groups;
    prepare("each key is a digit of the group's number, and each aggregate has a word or more",
            fields_of_sink(), has_private_groups_ || queues_ != 0 ? Work::arithmetic : Work::row_by_row);
    const auto list = [&](const std::vector<Term>& words) {
      std::string text;
      for (const Term& word : words)
        text += fmt::format("{}u64({})", text.empty() ? "" : fmt::format(",\n{:{}}", "", 2 * queues_ + 10),
                            terms_.source(word));
      return text;
    };
    line("tile.for_each_live([&](u32 i) {");
    line(fmt::format("  const u64 key[]{{{}}};", list(groups.key_words)));
    line(fmt::format("  const u64 values[]{{{}}};", list(groups.state_words)));
    line(groups.is_direct ? "  groups.add(key[0], values);" : "  groups.add_by_key(key, values);");
    line("});");
  }

  /// As many as leave room in the registers, of which a smaller block has more for each thread.
  [[nodiscard]] u32 rows_per_thread() const {
    const u32 registers = threads_ == kScanThreads ? 40 : 60;
    return std::clamp<u32>(std::bit_floor(4 * registers / std::max(row_bytes_, 1)), 4, 16);
  }

  [[nodiscard]] std::string signature(const std::string& threads) const {
    return fmt::format(
        "extern \"C\" __global__ void __launch_bounds__({}) {}(const __grid_constant__ {}PipelineArguments "
        "in)",
        threads, entry_name(index_), options_.packed_bytes.empty() ? "" : "Packed");
  }

  [[nodiscard]] std::string build_kernel() const {
    return fmt::format(
        "// {}\n{} {{\n  let_next_kernel_start();\n{}"
        "  for_each_tile<Tile<{}, 4>>(in.rows, [&](auto tile) {{\n{}  }});\n"
        "  wait_for_previous_kernel();\n}}\n\n",
        comment_text(pipeline_.alias), signature(std::to_string(kBuildThreads)), setup_,
        kBuildRowsPerBlock / kBuildThreads, body_);
  }

  [[nodiscard]] std::string scan_kernel() const {
    return fmt::format(
        "constexpr u32 kThreads = {};\n{}struct Shared {{\n{}}};\n__device__ char {}[sizeof(Shared)];\n\n"
        "// {}\n{} {{\n  Shared& shared = *shared_memory<Shared>();\n{}  __syncthreads();\n"
        "  for_each_tile_then_flush<Tile<{}, 4>>(in.rows, [&](auto tile, bool is_last) {{\n{}  }});\n  "
        "groups.finish();\n}}\n",
        threads_, types_, shared_, kSharedBytesMarker, comment_text(pipeline_.alias),
        signature("kThreads, 1"), setup_, rows_per_thread(), body_);
  }

  const Query& query_;
  const Layout& layout_;
  const KernelOptions& options_;
  TermWriter& terms_;
  std::size_t index_;
  const Pipeline& pipeline_;

  std::string types_;
  std::string shared_;
  std::string setup_;
  std::string body_;

  std::size_t next_ = 0;
  std::map<std::size_t, int> loaded_;  ///< Each field in registers, with its bytes.
  std::set<std::size_t> probed_;
  /// The estimated share of all rows that is live, and of those that entered the latest queue.
  double live_share_ = 1;
  double share_in_stage_ = 1;
  int queues_ = 0;
  int row_bytes_ = 0;  ///< The most that a row has in registers before the first queue.
  bool has_private_groups_ = false;
  u32 threads_ = kBuildThreads;
  u64 shared_left_;
};

}  // namespace

std::string entry_name(std::size_t pipeline) {
  return pipeline == 0 ? "scan" : fmt::format("build_{}", pipeline);
}

std::string kernel_source(const Query& query, const Layout& layout, const KernelOptions& options) {
  TermWriter terms(query);
  std::string kernels;
  for (std::size_t index = query.pipelines.size(); index-- > 0;)
    kernels += PipelineWriter(query, layout, options, terms, index).kernel();
  return fmt::format(
      "// The kernels of one query. They run in this order, each once for every chunk of its table.\n"
      "// One that probes no index may start before the one above it has ended.\n"
      "#include \"ptx/pipeline.cuh\"\n\nusing namespace opsweep;\n\n"
      "// This name stands for the plan and the tables' statistics, which gave the constants below.\n"
      "__device__ char {};\n\n{}{}",
      layout_marker(query, layout), terms.arrays(), kernels);
}

}  // namespace opsweep::query
