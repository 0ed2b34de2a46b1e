#include "Transforms/Passes.h"

namespace unwarp {

void bindBlockSize(Block &Tree, Kernel &K, const BlockShape &Shape) {
  K.replaceAll(Tree, [&](const Expr *E) -> const Expr * {
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      if (E->is(alongAxis(Builtin::BlockDimX, Axis)) && Shape.Size[Axis] != 0)
        return K.constant(E->Ty, Shape.Size[Axis]);
      if (E->is(alongAxis(Builtin::ThreadX, Axis)) && Shape.Size[Axis] == 1)
        return K.constant(E->Ty, 0);
    }
    return nullptr;
  });
}

void mapThreadsToLanes(Block &Tree, Kernel &K, const BlockShape &Shape) {
  const auto Size = [&](unsigned Axis) { return blockSize(Shape, Axis, K); };
  const Expr *Row =
      Shape.rows() == 1 ? K.constant(K.uint32(), 0) : K.cast(K.builtin(Builtin::Row), K.uint32());
  const Expr *Lane = K.cast(K.builtin(Builtin::Lane), K.uint32());
  const Expr *Lanes = K.cast(laneCount(Shape, K), K.uint32());
  const Expr *Rank = K.add(K.binary(Op::Mul, Row, Lanes), Lane);

  // `Line` numbers the runs of threads that share threadIdx.y and threadIdx.z.
  const bool OneLine = Shape.Size[1] == 1 && Shape.Size[2] == 1;
  const Expr *X = OneLine ? Rank : K.binary(Op::Rem, Rank, Size(0));
  const Expr *Line = K.binary(Op::Div, Rank, Size(0));
  if (Shape.WholeRows && !OneLine) {
    const Expr *RowsInLine =
        Shape.Lanes ? K.binary(Op::Div, Size(0), Lanes) : K.constant(K.uint32(), 1);
    X = K.add(K.binary(Op::Mul, K.binary(Op::Rem, Row, RowsInLine), Lanes), Lane);
    Line = K.binary(Op::Div, Row, RowsInLine);
  }

  const Expr *Y = Shape.Size[2] == 1 ? Line : K.binary(Op::Rem, Line, Size(1));
  const Expr *Z = K.binary(Op::Div, Line, Size(1));
  if (Shape.Transposed) {
    X = Shape.Size[2] == 1 ? Row : K.binary(Op::Rem, Row, Size(0));
    Y = Lane;
    Z = K.binary(Op::Div, Row, Size(0));
    Rank = K.add(K.binary(Op::Mul, K.add(K.binary(Op::Mul, Z, Size(1)), Y), Size(0)), X);
  }

  Block Mapped;
  const std::array Index{K.spill("thread_x", X, 0, Mapped), K.spill("thread_y", Y, 0, Mapped),
                         K.spill("thread_z", Z, 0, Mapped)};
  K.replaceAll(Tree, [&](const Expr *E) -> const Expr * {
    if (E->Kind == Op::Builtin && E->builtin() <= Builtin::ThreadZ)
      return Index[E->Bits];
    return E->is(Builtin::Rank) ? Rank : nullptr;
  });
  if (Shape.WholeRows || (Shape.threads() != 0 && Shape.threads() % Shape.Lanes == 0)) {
    append(Mapped, std::move(Tree));
  } else {
    const Expr *Threads = K.binary(Op::Mul, K.binary(Op::Mul, Size(0), Size(1)), Size(2));
    Mapped.push_back(makeIf(0, K.binary(Op::Lt, Rank, Threads), std::move(Tree)));
  }
  Tree = std::move(Mapped);
}

} // namespace unwarp
