#pragma once

#include "base/buffer.hpp"
#include "engine/plan.hpp"
#include "expr/keys.hpp"

// What an operator says of itself, so that a plan can be cut into tasks for several machines. Each task binds the
// document for itself and may run twice, so such an operator changes nothing outside and shares nothing with other
// operators. One that says nothing runs in one task, which is always right.
namespace samovar {

struct Shape {
  enum class Kind {
    Whole,    // It must see all rows, in order.
    Source,   // It has no input. One that is a FileSource may be divided.
    RowWise,  // What it makes of a row depends on that row alone.
    InTurn,   // It passes on its inputs, one after another.
    Sort,     // A stable sort by keys[0].
    Runs,     // It works within runs of rows that agree in the first `sorted_parts` of its input's proven order.
    Merge,    // It walks two inputs that are sorted by `sorted_parts` parts, and gives rows in that order.
    Keyed,    // It brings rows with equal keys together, and gives rows in the order of its first input.
    Lookup,   // As Keyed, and a row of the first input needs only the second.
  };
  // A stream with one more column, which holds the place of the input row that gave each row its turn.
  struct Placed {
    Stream stream;
    ColumnIndex place;
  };

  Kind kind = Kind::Whole;
  std::vector<Expr> computed;  // All that it evaluates apart from keys. Some may be null.
  std::vector<Key> keys;       // One for each input.
  size_t sorted_parts = 0;
  // For Keyed and Lookup: adds the same operator for inputs of which the first ends with one more column, the place.
  std::function<Placed(Builder&, const std::vector<Stream>&)> with_places;
};

class Shaped {
 public:
  // Called after pruning.
  virtual Shape shape() const = 0;

 protected:
  ~Shaped() = default;
};

// RowWise, with the expressions of all the lists.
Shape row_wise(std::initializer_list<std::span<const Expr>> computed);
// For an operator that works within runs of equal keys: Runs if the input's order keeps such rows together.
Shape within_runs(const Stream& input, const Key& key);

// A stage that writes one file, whose bytes other tasks can make. It passes its rows on.
class PieceWriter {
 public:
  using Take = std::function<void(std::string_view head, std::string_view body)>;

  // Whether join() gives the same file as a run over all the rows.
  virtual bool can_join() const = 0;
  // From now on it writes no file, and gives `take` a piece for each batch.
  virtual void divert(Take take) = 0;
  // In place of its run: writes the file from the pieces, each with its head and body, which `next` gives in order.
  virtual void join(Ports& ports, const std::function<std::optional<Buffer>()>& next) = 0;
  // Whether it replaces its file whole, so that each task could write one of its own.
  virtual bool can_redirect() const = 0;
  virtual void redirect(const std::string& path) = 0;

 protected:
  ~PieceWriter() = default;
};

}  // namespace samovar
