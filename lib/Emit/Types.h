// Spells types. The user's classes may be private, local or unnamed, so each gets a stand-in with
// the same size and with the fields that the kernel uses.
#pragma once

#include "Emit/Names.h"
#include "IR/Expr.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace unwarp {

class TypePrinter {
public:
  TypePrinter();

  /// Such as `float (*rows)[16]`; without a name, as in a cast.
  std::string declare(const Type *Ty, const std::string &Name = {});
  /// The member through which a Field can be reached; empty if it would overlap another.
  std::string member(const Expr *Field);
  /// The stand-ins that have been used.
  std::string definitions();

private:
  struct Member {
    const Type *Ty;
    std::string Name;
  };
  struct StandIn {
    std::string Name;
    Names MemberNames;
    std::map<uint64_t, Member> Members;
    bool Defined = false;
  };

  StandIn &standIn(const Type *Record);
  void define(const Type *Ty, std::string &Out);

  Names RecordNames;
  llvm::MapVector<const Type *, std::unique_ptr<StandIn>> Records;
};

/// The type of unwarp/simd that holds a scalar for each lane.
std::string vectorTypeOf(const Type *Ty);
/// An expression for one lane of an array of those, and a statement that sets it.
std::string readLane(const Type *Ty, const std::string &Array, const std::string &Lane,
                     TypePrinter &Types);
std::string writeLane(const Type *Ty, const std::string &Array, const std::string &Lane,
                      const std::string &Value, TypePrinter &Types);

} // namespace unwarp
