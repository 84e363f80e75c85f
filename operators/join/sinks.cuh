// Looks tiles of rows up in a table, and hands a writer what the kind of join makes of them.
#pragma once

#include "operators/join/writers.cuh"

namespace opsweep {

/// Gives each live row its partner in a table that has one at most, and drops the others.
template <class Probes, class Table>
  requires Table::kOneMatch
__device__ auto find_partners(Probes& probes, const Table& table) {
  return Searches<Table, Probes::kRows, Probes::kRun, std::remove_cvref_t<decltype(probes.keys[0])>>(
             table, probes.keys)
      .advance(probes);
}

/// Whether a full join can use the table.
template <class Table, class T>
constexpr bool kNotesHits = requires(Table table, T key) { table.place_of(key); };

/// The kinds of join that a kernel serves. Inner joins of pairs have their own, since the others take more
/// registers.
enum class Kinds : u8 { inner, others, all };

/// The whole block calls `join` with each tile, or `take` if it has found the partners already, and `finish`
/// last.
template <class T, class Writer, Kinds kKinds>
class JoinSink {
 public:
  static constexpr bool kIsInner = kKinds == Kinds::inner;

  template <class Output>
  __device__ explicit JoinSink(const Output& output)
      : round(output.round), writer(output), rule_(output.rule) {}

  /// `complete(rows)` may load the payloads of the live rows, which are those that will be needed.
  template <class Probes, class Table, class Complete>
  __device__ void join(Probes probes, const Table& table, Complete complete) {
    Probes matched = probes;
    const auto partners = find_partners(matched, table);
    const u32 lone = lone_rows(probes, with_hits(matched, table));
    probes.live = (kIsInner || rule_.writes_pairs ? matched.live : 0) | lone;
    complete(probes);
    write(probes, matched.live, partners, lone);
  }

  template <class Probes, class Table>
  __device__ void join(Probes probes, const Table& table) {
    if constexpr (Table::kOneMatch) {
      join(probes, table, [](Probes& /*rows*/) {});
    } else {
      writer.take_chains(probes, table);
      if (has_lone_rows()) {
        Probes matched = probes;
        Searches<Table, Probes::kRows, Probes::kRun, T>(table, probes.keys).advance(matched);
        take_lone(probes, with_hits(matched, table));
      }
    }
  }

  template <class Probes, class Partners>
  __device__ void take(const Probes& probes, u32 matched, const Partners& partners) {
    write(probes, matched, partners, lone_rows(probes, matched));
  }

  /// For rows whose pairs, if any, have been written.
  template <class Probes>
  __device__ void take_lone(Probes probes, u32 matched) {
    probes.live = lone_rows(probes, matched);
    writer.take_lone(probes, rule_.missing);
  }

  __device__ void finish() { writer.finish(); }

  JoinRound round;
  Writer writer;

 private:
  __device__ bool has_lone_rows() const {
    return kKinds == Kinds::all ? rule_.lone != JoinRule::Lone::none : kKinds == Kinds::others;
  }

  template <class Probes, class Table>
  __device__ u32 with_hits(Probes matched, const Table& table) const {
    if constexpr (!kIsInner && kNotesHits<Table, T>) {
      if (round.hits == nullptr) return matched.live;
      matched.for_each_live([&](u32 i) {
        if (!round.counts_as_matched(rule_, table.place_of(matched.keys[i]))) matched.drop(i);
      });
    }
    return matched.live;
  }

  template <class Probes>
  __device__ u32 lone_rows(const Probes& probes, u32 matched) const {
    if (!has_lone_rows()) return 0;
    return round.lone_rows(rule_, probes.live, matched, [&](auto visit) {
      probes.for_each_live([&](u32 i) { visit(i, probes.row(i)); });
    });
  }

  template <class Probes, class Partners>
  __device__ void write(Probes probes, u32 matched, const Partners& partners, u32 lone) {
    probes.live = matched;
    if (kIsInner || rule_.writes_pairs) writer.take(probes, partners);
    probes.live = lone;
    if (has_lone_rows()) writer.take_lone(probes, rule_.missing);
  }

  const JoinRule& rule_;
};

template <class T>
using SumSink = JoinSink<T, SumWriter<T>, Kinds::inner>;
template <class T>
using RowSink = JoinSink<T, RowWriter<T>, Kinds::inner>;
template <class T>
using AnySumSink = JoinSink<T, SumWriter<T>, Kinds::others>;
template <class T>
using AnyRowSink = JoinSink<T, RowWriter<T>, Kinds::others>;
template <class T>
using WideSumSink = JoinSink<T, WideSumWriter<T>, Kinds::all>;
template <class T>
using WideRowSink = JoinSink<T, WideRowWriter<T>, Kinds::all>;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a macro and templates.
/// Has `entries(name, Table, Sink)` stamp out a kernel for inner joins, and one for any kind.
#define OPSWEEP_FOR_ALL_KINDS(entries, name, Table, Sink) \
  entries(name, Table, Sink) entries(any_##name, Table, Any##Sink)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace opsweep
