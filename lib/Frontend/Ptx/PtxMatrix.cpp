// The instructions on matrices that a warp holds, over <unwarp/matrix.h>.
#include "Frontend/Ptx/PtxInstruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::ptx {
namespace {

struct Element {
  StringRef Name, Enumerator;
  unsigned Bits;
  /// The names of the elements that it can be summed in.
  StringRef Sums;

  Type registerType() const { return {Type::Bits, std::max(Bits, 32U)}; }
  /// For a lane's share of a matrix.
  unsigned registers(unsigned Rows, unsigned Columns) const {
    return Rows * Columns * Bits / (32 * registerType().Width);
  }
  std::string spelling() const { return ("::unwarp::matrix::" + Enumerator).str(); }
};

constexpr Element Elements[] = {
    {"f16", "Halves", 16, "f16 f32"},    {"bf16", "Bfloats", 16, "f32"},
    {"tf32", "TensorFloats", 32, "f32"}, {"f32", "Floats", 32, ""},
    {"f64", "Doubles", 64, "f64"},       {"s32", "Ints", 32, ""},
    {"s8", "SignedBytes", 8, "s32"},     {"u8", "UnsignedBytes", 8, "s32"},
    {"s4", "SignedNibbles", 4, "s32"},   {"u4", "UnsignedNibbles", 4, "s32"},
    {"e4m3", "E4M3Bytes", 8, "f16 f32"}, {"e5m2", "E5M2Bytes", 8, "f16 f32"},
    {"b1", "SingleBits", 1, "s32"}};

/// Empty if any type is not one of a matrix's elements.
SmallVector<Element> takeElements(Instruction &Given) {
  SmallVector<Element> Found;
  for (const StringRef Name : Given.takeInOrder({"s4", "u4", "b1", "e4m3", "e5m2"})) {
    const Element *Known =
        find_if(Elements, [&](const Element &Next) { return Next.Name == Name; });
    if (Known == std::end(Elements))
      return {};
    Found.push_back(*Known);
  }
  return Found;
}

/// Whether each is `.row`.
SmallVector<bool> takeLayouts(Instruction &Given) {
  SmallVector<bool> ByRows;
  for (const StringRef Name : Given.takeInOrder({"row", "col"}))
    if (Name == "row" || Name == "col")
      ByRows.push_back(Name == "row");
  return ByRows;
}

/// Whether 8x8 tiles, each one register deep, make up the shape.
bool isTiled(std::array<unsigned, 3> Shape, const Element &Factor) {
  const auto [Rows, Columns, Depth] = Shape;
  return is_contained({8U, 16U, 32U}, Rows) && is_contained({8U, 16U, 32U}, Columns) &&
         Depth != 0 && Depth * Factor.Bits % (4 * Factor.registerType().Width) == 0;
}

/// The last argument of `matrix::multiply`.
std::string takeVariant(Instruction &Given, const Element &Factor) {
  if (Factor.Bits == 1) {
    const StringRef Operation = Given.takeOneOf({"xor", "and"});
    return Operation.empty() || !Given.take("popc") ? Given.unknown()
           : Operation == "xor"                     ? "::unwarp::matrix::Differing"
                                                    : "::unwarp::matrix::Common";
  }
  if (Factor.Sums == "s32" && Given.take("satfinite"))
    return "::unwarp::matrix::Saturating";
  const std::string Rounding = Factor.Bits == 64 ? Given.takeRounding() : "";
  return Rounding.empty() ? "0" : Rounding;
}

/// The halves of `wmma` come in eight registers, whatever the shape.
unsigned wmmaRegisters(const Element &Factor, unsigned Outer, unsigned Depth) {
  return Factor.Name == "f16" ? 8 : Factor.registers(Outer, Depth);
}

/// `mma`, `mma.sp` and `wmma.mma`
std::string multiply(Instruction &Given) {
  const bool IsWmma = Given.opcode() == "wmma";
  const bool IsSparse = !IsWmma && !Given.takeOneOf({"sp", "sp::ordered_metadata"}).empty();
  const std::array<unsigned, 3> Shape = Given.takeShape();
  const auto [Rows, Columns, Depth] = Shape;
  const SmallVector<bool> ByRows = takeLayouts(Given);
  SmallVector<Element> Of = takeElements(Given);
  if (IsWmma && Of.size() == 2)
    Of.insert(Of.begin() + 1, 2, Elements[0]);
  if (Of.size() != 4 || ByRows.size() != 2 || Of[1].Bits != Of[2].Bits ||
      Of[1].Sums != Of[2].Sums || !Of[1].Sums.contains(Of[0].Name) ||
      !Of[1].Sums.contains(Of[3].Name))
    return Given.unknown();

  // Each quarter of the warp makes a product of its own.
  const bool ByQuarters = Shape == std::array{8U, 8U, 4U} && Of[1].Name == "f16";
  if (!ByQuarters && (!isTiled({Rows, Columns, IsSparse ? Depth / 2 : Depth}, Of[1]) ||
                      (IsSparse && (Rows != 16 || Columns != 8 || Of[1].Bits == 64)) ||
                      (!IsWmma && (!ByRows[0] || ByRows[1]))))
    return Given.unknown();
  const unsigned Copies = ByQuarters ? 4 : 1;
  const auto Factor = [&](size_t Index, unsigned Outer, unsigned Inner, StringRef Array) {
    const unsigned Count = IsWmma ? wmmaRegisters(Of[Index], Outer, Inner)
                                  : Of[Index].registers(Copies * Outer, Inner);
    return "const " + Given.readVector(Index, Count, Of[Index].registerType(), Array);
  };
  const unsigned Results = Of[0].registers(Copies * Rows, Columns);
  std::string Code = formatv(
      "{{ {0} {1} const {2} {3} __d[{4}]; ", Factor(1, Rows, IsSparse ? Depth / 2 : Depth, "__a"),
      Factor(2, Columns, Depth, "__b"),
      Given.readVector(3, Of[3].registers(Copies * Rows, Columns), Of[3].registerType(), "__c"),
      Of[0].registerType().spelling(), Results);
  if (ByQuarters)
    Code += formatv("::unwarp::matrix::multiplyByQuarters<{0}, {1}>(__d, __a, {2}, __b, {3}, __c);",
                    Of[0].spelling(), Of[3].spelling(), ByRows[0], ByRows[1]);
  else
    Code += formatv("::unwarp::matrix::multiply<{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}>(__d, __a, "
                    "__b, __c, {8}{9});",
                    Rows, Columns, Depth, Of[0].spelling(), Of[1].spelling(), Of[2].spelling(),
                    Of[3].spelling(), IsSparse, takeVariant(Given, Of[1]),
                    IsSparse ? ", " + Given.read(4, Word) + ", " + Given.read(5, Word) : "");
  return Code + Given.writeVector(0, Results, "__d") + " }";
}

/// `wmma.load` and `wmma.store`
std::string transferFragment(Instruction &Given, bool Stores) {
  const StringRef Which = Stores ? Given.takeOneOf({"d"}) : Given.takeOneOf({"a", "b", "c"});
  const std::array<unsigned, 3> Shape = Given.takeShape();
  const auto [Rows, Columns, Depth] = Shape;
  const SmallVector<bool> ByRows = takeLayouts(Given);
  const SmallVector<Element> Of = takeElements(Given);
  const bool IsFactor = Which == "a" || Which == "b";
  if (Which.empty() || Of.size() != 1 || ByRows.size() != 1 ||
      !isTiled({Rows, Columns, IsFactor ? Depth : 256}, Of[0]) ||
      (Of[0].Bits < (IsFactor ? 8 : 16) && (!IsFactor || ByRows[0] != (Which == "a"))))
    return Given.unknown();
  const unsigned Height = Which == "b" ? Depth : Rows, Width = Which == "a" ? Depth : Columns;
  const unsigned Count =
      IsFactor ? wmmaRegisters(Of[0], Height, Width) : Of[0].registers(Height, Width);
  const Type Register = Of[0].registerType();
  const std::string Call = formatv(
      "::unwarp::matrix::{0}<{1}, {2}, {3}, {4}{5}>(__held, {6}, {7}, {8});",
      Stores     ? "storeSums"
      : IsFactor ? "loadFactor"
                 : "loadSums",
      Rows, Columns, Depth, Of[0].spelling(),
      !IsFactor      ? ""
      : Which == "a" ? ", true"
                     : ", false",
      Given.pointer(Stores ? 0 : 1, "char", Given.takeSpace()),
      Given.operandCount() > 2 ? Given.read(2, Word) : std::to_string(ByRows[0] ? Width : Height),
      ByRows[0]);
  if (Stores)
    return "{ const " + Given.readVector(1, Count, Register, "__held") + Call + " }";
  return formatv("{{ {0} __held[{1}]; {2} {3} }", Register.spelling(), Count, Call,
                 Given.writeVector(0, Count, "__held"));
}

/// `ldmatrix` and `stmatrix`
std::string moveMatrices(Instruction &Given, bool Stores) {
  const StringRef Repeats = Given.takeOneOf({"x1", "x2", "x4"});
  if (Repeats.empty() || !Given.take("m8n8"))
    return Given.unknown();
  const unsigned Count = Repeats[1] - '0';
  const std::string Call =
      formatv("@moveMatrices<{0}>(__pairs, {1}, {2});", Stores,
              Given.pointer(Stores ? 0 : 1, "char", Given.takeSpace()), Given.take("trans"));
  if (Stores)
    return "{ " + Given.readVector(1, Count, Word, "__pairs") + Call + " }";
  return formatv("{{ @U32 __pairs[{0}]; {1} {2} }", Count, Call,
                 Given.writeVector(0, Count, "__pairs"));
}

} // namespace

std::optional<std::string> translateMatrix(Instruction &Given) {
  const StringRef Opcode = Given.opcode();
  if (!is_contained({"mma", "wmma", "ldmatrix", "stmatrix", "movmatrix"}, Opcode))
    return std::nullopt;
  Given.take("aligned");
  if (!Given.take("sync"))
    return Given.unknown();
  if (Opcode == "movmatrix")
    return Given.takeAll({"m8n8", "trans"})
               ? Given.write(0, "@transpose(" + Given.read(1, Word) + ")")
               : Given.unknown();
  if (Opcode.ends_with("matrix"))
    return moveMatrices(Given, /*Stores=*/Opcode == "stmatrix");
  if (Opcode == "mma" || Given.take("mma"))
    return multiply(Given);
  const StringRef Direction = Given.takeOneOf({"load", "store"});
  return Direction.empty() ? Given.unknown() : transferFragment(Given, Direction == "store");
}

} // namespace unwarp::ptx
