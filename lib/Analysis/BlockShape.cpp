#include "Analysis/BlockShape.h"

#include "llvm/Support/FormatVariadic.h"

namespace unwarp {

std::string describe(const BlockShape &Shape) {
  const auto Size = [&](unsigned Axis) {
    return Shape.Size[Axis] ? std::to_string(Shape.Size[Axis]) : std::string(1, "XYZ"[Axis]);
  };
  std::string Text = llvm::formatv("blocks of {0} x {1} x {2} threads", Size(0), Size(1), Size(2));
  if (Shape.Size[0] == 0 && Shape.Lanes != 0 && Shape.WholeRows)
    Text += llvm::formatv(" where X is a multiple of {0}", Shape.Lanes);
  if (Shape.rows() != 1)
    Text += ", in rows of " + (Shape.Lanes ? std::to_string(Shape.Lanes) : "X") + " lanes";
  static constexpr const char *Fibers[] = {"", ", with a fiber for each block",
                                           ", with a fiber for each warp"};
  return Text + (Shape.Transposed ? " along y" : "") + Fibers[Shape.Fibers];
}

} // namespace unwarp
