#include "Emit/Frame.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace unwarp {

/// Blocks may run on the user's own threads, whose stacks can be small.
constexpr uint64_t MaxStackBytes = 96 << 10;
constexpr uint64_t CacheLine = 64;
/// What unwarp::workerMemory promises.
constexpr uint64_t MemoryAlignment = 1024;

static bool hasOwnStorage(const Variable *Var) {
  return Var->Where == Space::Register || Var->isPerThread() || Var->Where == Space::Shared;
}

Frame::Frame(const Version &Made, TypePrinter &Types)
    : Made(Made), Types(Types),
      Width(Made.Shape.target().hasVectors() ? Made.Shape.target().Lanes : 1) {
  for (const char *Fixed : {"blockIdx", "blockDim", "gridDim", "general"})
    Free.claim(Fixed);
  // The user's names come first, and among those the ones that hold values.
  for (const unsigned Turn : {0U, 1U, 2U})
    for (const auto &[Var, Kept] : Made.Homes)
      if (Turn == (Var->Temporary ? 2 : Var->Where == Space::Argument ? 1 : 0))
        Named[Var] = Free.claim(Var->Name);
  Launch = Free.claim("launch");
  Row = Free.claim("row", "block_row");
  Lane = Free.claim("lane", "row_lane");
  Part = Free.claim("v", "part");
  RowStart = Free.claim("row_start");
  Rows = Free.claim("rows", "row_count");
  Lanes = Free.claim("width", "lane_count");
  Memory = Free.claim("memory");

  uint64_t OnStack = 0;
  for (const auto &[Var, Kept] : Made.Homes) {
    Declared[Kept.Before].push_back(Var);
    if (Var->Where == Space::DynamicShared)
      StaticSharedSize = Var->Ty->Size;
    if (!hasOwnStorage(Var) || (Var->Where == Space::Register && Kept.Count == Copies::One))
      continue;
    const bool IsWidened = Var->Where == Space::Register && Var->Ty->Size < sizeof(int);
    const uint64_t Bytes = (IsWidened ? sizeof(int) : Var->Ty->Size) * copies(Var);
    if (OnStack + Bytes <= MaxStackBytes) {
      OnStack += Bytes;
      continue;
    }
    Offsets[Var] = llvm::alignTo(MemorySize, std::max(Var->Align, CacheLine));
    // The gap keeps arrays of one size out of each other's cache sets.
    MemorySize = Offsets[Var] + Bytes + CacheLine;
  }
  MemorySize = llvm::alignTo(MemorySize, MemoryAlignment);
}

uint64_t Frame::copies(const Variable *Var) const {
  switch (home(Var).Count) {
  case Copies::PerLane:
    return Made.Shape.paddedLanes();
  case Copies::PerRow:
    return Made.Shape.maxRows();
  case Copies::PerThread:
    // Arrays of a power of two would crowd into a few cache sets.
    return Made.Shape.paddedSlots() +
           (Made.Shape.paddedSlots() % 128 == 0 ? CacheLine / sizeof(int) : 0);
  default:
    return 1;
  }
}

std::string Frame::slot(const Variable *Var) const {
  switch (home(Var).Count) {
  case Copies::PerLane:
    return "[" + Lane + "]";
  case Copies::PerRow:
    return "[" + Row + "]";
  case Copies::PerThread:
    return "[" + (Width == 1 ? "" : std::to_string(Width) + " * ") + RowStart + " + " + Lane + "]";
  default:
    return {};
  }
}

std::string Frame::variable(const Variable *Var) {
  if (Var->Where == Space::Argument && Var->Ty->isScalar())
    return llvm::formatv("lanes::argument<{0}>({1}, {2})", Types.declare(Var->Ty), Launch,
                         Var->ArgumentIndex);
  const auto Local = Borrowed.find(Var);
  if (Local != Borrowed.end())
    return Local->second;
  return isInVectors(Var) ? readLane(Var->Ty, array(Var), Lane, Types) : Named.at(Var) + slot(Var);
}

bool Frame::isInVectors(const Variable *Register) const {
  const Copies Count = home(Register).Count;
  return Width != 1 && Register->Where == Space::Register && !Borrowed.contains(Register) &&
         (Count == Copies::PerLane || Count == Copies::PerThread);
}

std::string Frame::assignment(const Variable *Register, const std::string &Spelled,
                              const std::string &Value) const {
  return isInVectors(Register) ? writeLane(Register->Ty, array(Register), Lane, Value, Types)
                               : Spelled + " = " + Value + ";";
}

std::string Frame::vector(const Variable *Register) const {
  return isInVectors(Register) ? vectorAt(Register, Part) : Named.at(Register);
}

std::string Frame::vectorAt(const Variable *Register, const std::string &Index) const {
  return Named.at(Register) + "[" +
         (home(Register).Count == Copies::PerThread ? RowStart + " + " : "") + Index + "]";
}

std::string Frame::elements(const Variable *Register) const {
  if (Width == 1)
    return array(Register);
  return llvm::formatv("({0})({1})", Types.declare(Register->Ty, "*"), array(Register));
}

std::string Frame::declareRowStart() const {
  const std::string Pitch = Made.Shape.Lanes ? std::to_string(Made.Shape.paddedLanes() / Width)
                            : Width == 1     ? Lanes
                                             : "simd::vectorsFor(" + Lanes + ")";
  return llvm::formatv("const long {0} = (long){1} * {2};", RowStart, Row, Pitch);
}

std::string Frame::interleaved(const Variable *Array, const std::string &Index) {
  return Named.at(Array) + "[" + Index + "]" + slot(Array);
}

std::string Frame::array(const Variable *Register) const {
  const bool Offset = InRowLoop && home(Register).Count == Copies::PerThread;
  return Named.at(Register) + (Offset ? " + " + RowStart : "");
}

std::string Frame::builtin(Builtin Which) {
  const char Axis = "xyz"[static_cast<unsigned>(Which) % 3];
  if (Which <= Builtin::BlockZ)
    return std::string("blockIdx.") + Axis;
  if (Which <= Builtin::GridDimZ)
    return std::string(Which <= Builtin::BlockDimZ ? "blockDim." : "gridDim.") + Axis;
  switch (Which) {
  case Builtin::Row:
    return Row;
  case Builtin::Lane:
    return Lane;
  case Builtin::Rows:
    return Made.Shape.rows() ? std::to_string(Made.Shape.rows()) : Rows;
  case Builtin::Lanes:
    return Made.Shape.Lanes ? std::to_string(Made.Shape.Lanes) : Lanes;
  default:
    return Launch + ".DynamicSharedSize";
  }
}

std::string Frame::borrow(const Variable *Register) {
  return Borrowed[Register] = Free.claim("my_" + Register->Name);
}

llvm::ArrayRef<const Variable *> Frame::declaredBefore(const Stmt *S) const {
  const auto Found = Declared.find(S);
  return Found == Declared.end() ? llvm::ArrayRef<const Variable *>() : Found->second;
}

std::string Frame::declareScalar(const Variable *Register, const std::string &Name, bool Constant) {
  if (Register->Ty->isPointer())
    return Types.declare(Register->Ty, (Constant ? "const " : "") + Name);
  return (Constant ? "const " : "") +
         (Register->Ty->isBool() ? "int " + Name : Types.declare(Register->Ty, Name));
}

std::string Frame::declareStorage(const Variable *Var) {
  const bool IsArray = Var->Where == Space::Interleaved;
  std::string Bounds = IsArray ? llvm::formatv("[{0}]", Var->Ty->count()).str() : "";
  if (home(Var).Count != Copies::One)
    Bounds += llvm::formatv("[{0}]", copies(Var) / (isInVectors(Var) ? Width : 1));
  const auto Declare = [&](const std::string &Name) {
    if (isInVectors(Var))
      return vectorTypeOf(Var->Ty) + " " + Name + Bounds;
    return Var->Where == Space::Register
               ? declareScalar(Var, Name + Bounds, false)
               : Types.declare(IsArray ? Var->Ty->Element : Var->Ty, Name + Bounds);
  };
  // Flags are merged with & and |, and to a compiler one unset bit makes the whole result unset.
  const bool IsCleared = Var->Where == Space::Register && Var->Ty->isBool();
  const auto Offset = Offsets.find(Var);
  if (Offset == Offsets.end())
    return llvm::formatv("alignas({0}) {1}{2};", std::max(Var->Align, CacheLine),
                         Declare(Named.at(Var)), IsCleared ? " = {}" : "");
  return llvm::formatv("auto &{0} = *({1})({2} + {3});", Named.at(Var), Declare("(*)"), Memory,
                       Offset->second);
}

std::string Frame::declareTable(const Variable *Var) {
  const std::string Data = Free.claim(Var->Name + "_bytes");
  std::string Text =
      llvm::formatv("alignas({0}) static const unsigned char {1}[] = {{", CacheLine, Data);
  Text += llvm::join(
      llvm::map_range(Var->Initializer, [](uint8_t Byte) { return std::to_string(Byte); }), ", ");
  return Text + llvm::formatv("}; auto &{0} = *({1}){2};", Named.at(Var),
                              Types.declare(Var->Ty, "*"), Data)
                    .str();
}

std::string Frame::declaration(const Variable *Var) {
  const std::string &Name = Named.at(Var);
  if (Var->Where == Space::Register && home(Var).Count == Copies::One)
    return declareScalar(Var, Name, false) + " = 0;";
  if (hasOwnStorage(Var))
    return declareStorage(Var) + (Var->isShared() ? " // __shared__" : "");
  if (!Var->Initializer.empty())
    return declareTable(Var);
  if (Var->Where == Space::Argument)
    return Var->Ty->isScalar() ? ""
                               : llvm::formatv("auto &{0} = lanes::argument<{1}>({2}, {3});", Name,
                                               Types.declare(Var->Ty), Launch, Var->ArgumentIndex)
                                     .str();
  const std::string Address = Var->Where == Space::DynamicShared
                                  ? llvm::formatv("({0} + {1})", Memory, MemorySize).str()
                                  : "::" + Var->Symbol;
  return llvm::formatv("auto &{0} = *({1}){2};", Name, Types.declare(Var->Ty, "*"), Address);
}

std::vector<std::string> Frame::preamble() const {
  llvm::SmallDenseSet<Builtin> Used;
  walkExprs(Made.Tree, [&](const Expr *E) {
    if (E->Kind == Op::Builtin)
      Used.insert(E->builtin());
  });
  const auto UsesAny = [&](Builtin X) {
    return Used.contains(X) || Used.contains(alongAxis(X, 1)) || Used.contains(alongAxis(X, 2));
  };
  const BlockShape &Shape = Made.Shape;
  std::vector<std::string> Lines;
  if (UsesAny(Builtin::BlockDimX) || Shape.threads() == 0)
    Lines.push_back("const ::unwarp::Extent blockDim = " + Launch + ".BlockDim;");
  if (UsesAny(Builtin::GridDimX))
    Lines.push_back("const ::unwarp::Extent gridDim = " + Launch + ".GridDim;");
  if (Shape.Lanes == 0)
    Lines.push_back("const int " + Lanes + " = blockDim.x;");
  if (Shape.rows() == 0)
    Lines.push_back("const int " + Rows + " = " +
                    (Shape.Lanes == 0 ? "blockDim.y * blockDim.z;" : "lanes::warpsIn(blockDim);"));
  if (MemorySize != 0 || StaticSharedSize)
    Lines.push_back(llvm::formatv("char *const {0} = lanes::memory({1}{2});", Memory,
                                  MemorySize + StaticSharedSize.value_or(0),
                                  StaticSharedSize ? " + " + Launch + ".DynamicSharedSize" : ""));
  return Lines;
}

} // namespace unwarp
