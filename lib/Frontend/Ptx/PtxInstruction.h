// One PTX instruction on its way to C++. The C++ calls the helpers in <unwarp/ptx.h>.
#pragma once

#include "Frontend/Ptx/PtxSyntax.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <array>
#include <string>

namespace unwarp::ptx {

struct Type {
  enum Class : char {
    None = 0,
    Bits = 'b',
    Signed = 's',
    Unsigned = 'u',
    Real = 'f',
    Half = 'h', ///< `f16` or `bf16`, alone or in pairs
    Tensor = 't',
    Predicate = 'p',
  };

  Class Is = None;
  /// Of the whole, for a pair.
  unsigned Width = 0;
  bool IsBfloat = false;

  /// Of class `None` if `Name` is no type.
  static Type parse(llvm::StringRef Name);
  /// The C++ type that holds it.
  std::string spelling() const;
  bool isInteger() const { return Is == Bits || Is == Signed || Is == Unsigned; }
  /// How many values it holds.
  unsigned count() const { return Is == Half ? Width / 16 : 1; }
};

inline constexpr Type Word{Type::Unsigned, 32}, Wide{Type::Unsigned, 64}, Flag{Type::Predicate, 1},
    Float{Type::Real, 32};

/// What an instruction needs from the statement and the function around it.
class Surroundings {
public:
  virtual ~Surroundings() = default;
  /// The C++ variable of an argument or a declared register, or an empty string.
  virtual std::string variable(const Operand &Register) = 0;
  /// The address of a variable that PTX declared in memory, or an empty string.
  virtual std::string address(const Operand &Named) = 0;
  virtual bool isPredicate(const Operand &Register) = 0;
  /// A statement that goes to the label, or an empty string if it cannot be reached.
  virtual std::string jumpTo(llvm::StringRef Label) = 0;
  /// The labels of a `.branchtargets` list.
  virtual llvm::ArrayRef<std::string> targets(llvm::StringRef List) = 0;
  virtual std::string carryFlag(bool Reads) = 0;
  virtual bool isKernel() const = 0;
};

/// Translators take the modifiers that they know, and any left over make the instruction unknown.
/// After a failure each call still returns something, so that they need no early exits.
class Instruction {
public:
  Instruction(const Statement &Parsed, Surroundings &Around);

  /// C++ statements, in which `@` stands for the namespace of the helpers.
  llvm::Expected<std::string> translate();

  llvm::StringRef opcode() const { return Opcode; }
  Surroundings &around() { return Around; }
  llvm::ArrayRef<Type> types() const { return Types; }
  Type type(size_t Index = 0);
  size_t operandCount() const { return Operands.size(); }
  const Operand &operand(size_t Index);
  /// A vector's elements, or else the operand itself.
  llvm::ArrayRef<Operand> elements(size_t Index);

  bool has(llvm::StringRef Modifier) const;
  bool take(llvm::StringRef Modifier);
  /// The first of them that it has, or an empty string.
  llvm::StringRef takeOneOf(llvm::ArrayRef<llvm::StringRef> Choices);
  bool takeAll(llvm::ArrayRef<llvm::StringRef> Wanted);
  void takeHints();
  /// Whether it is shared memory, the one space whose addresses are not the host's.
  bool takeSpace();
  /// The numbers of a modifier such as `.m16n8k32`, or zeros.
  std::array<unsigned, 3> takeShape();
  /// The modifiers that are types or `Others`, in their order. Those others are taken.
  llvm::SmallVector<llvm::StringRef> takeInOrder(llvm::ArrayRef<llvm::StringRef> Others);
  /// The constant for `.rn` and its kin, or with `Suffix` "i" for `.rni`; empty without one.
  std::string takeRounding(llvm::StringRef Suffix = "");

  /// An expression of the type's own spelling.
  std::string read(const Operand &Source, Type As);
  std::string read(size_t Index, Type As) { return read(operand(Index), As); }
  /// One of the values in an operand. Halves come as floats, and `.ftz` is applied.
  std::string readValue(const Operand &Source, Type As, unsigned Part = 0);
  /// A statement.
  std::string write(const Operand &Target, const std::string &Value);
  std::string write(size_t Index, const std::string &Value) { return write(operand(Index), Value); }
  /// The definition of an array that holds a vector of `Count` operands.
  std::string readVector(size_t Index, size_t Count, Type As, llvm::StringRef Array);
  /// Statements that copy an array to such a vector.
  std::string writeVector(size_t Index, size_t Count, llvm::StringRef Array);
  /// Applies `.ftz`, `.sat` and `.relu` to each of a result's values, and puts them in their
  /// format.
  std::string finish(Type As, llvm::function_ref<std::string(unsigned)> ValueOfPart,
                     llvm::StringRef Rounding = "::unwarp::rounding::ToNearest");
  /// A pointer to `Pointee` from an address operand.
  std::string pointer(size_t Index, const std::string &Pointee, bool Shared);

  std::string fail(const llvm::Twine &Why);
  std::string unknown();

private:
  std::string constant(const Operand &Source);
  std::string specialRegister(const Operand &Source);

  const Statement &Parsed;
  Surroundings &Around;
  llvm::StringRef Opcode;
  llvm::SmallVector<llvm::StringRef> Modifiers;
  llvm::SmallVector<Type> Types;
  llvm::ArrayRef<Operand> Operands;
  size_t OperandsUsed = 0;
  bool Flushes = false;
  /// It computes with a value that `-ftz=true` must not flush.
  bool KeepsSubnormals = false;
  std::string Problem;
};

/// Each gives nothing for an opcode outside its family.
std::optional<std::string> translateArithmetic(Instruction &Given);
std::optional<std::string> translateMovement(Instruction &Given);
std::optional<std::string> translateCollective(Instruction &Given);
std::optional<std::string> translateConversion(Instruction &Given);
std::optional<std::string> translateMatrix(Instruction &Given);
std::optional<std::string> translateTexture(Instruction &Given);
std::optional<std::string> translateVideo(Instruction &Given);

} // namespace unwarp::ptx
