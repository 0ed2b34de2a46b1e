#include "Rewrite/Passes.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unwarp {
namespace {

/// A place where lanes wait for those that are further back in the source.
struct SchedulingPoint {
  enum class Role : uint8_t { Load, Store, Call, LoopEnd };

  /// The token at which it takes effect. Of several there, the innermost comes first.
  unsigned Position = 0;
  unsigned Extent = 0;
  Role Plays = Role::Load;
  /// The expression to wrap, or the loop.
  TokenRange Range;

  auto operator<=>(const SchedulingPoint &) const = default;
};

/// Makes `Call` at the end of each iteration, `continue` or not.
void endIterationsWith(const Twine &Call, TokenRange Loop, ArrayRef<Token> Code, Edits &Out) {
  if (Code[Loop.First].is("do")) {
    Out.insertAfter(matchingBracket(Code, Loop.Last).value_or(Loop.Last), Call + ", ");
    return;
  }
  const unsigned Close = matchingBracket(Code, Loop.First + 1).value_or(Loop.Last);
  if (Code[Loop.First].is("for")) {
    Out.insertBefore(Close, (Code[Close - 1].is(";") ? " " : ", ") + Call);
    return;
  }
  Out.replace(Loop.First, "for");
  Out.insertAfter(Loop.First + 1, "; ");
  Out.insertBefore(Close, "; " + Call);
}

class Scheduler {
public:
  Scheduler(const ParsedFile &File, const DeviceCode &Device, Edits &Out)
      : File(File), Device(Device), Out(Out) {}

  void visit(const Stmt &Statement) {
    using enum SchedulingPoint::Role;
    if (const Expr *Object = volatileLoad(Statement))
      add(Load, *Object, *Object);
    else if (const Expr *Target = volatileStore(Statement))
      add(Store, *Target, Statement);
    else if (Device.ActiveMaskCalls.contains(&Statement))
      add(Call, Statement, Statement);
    else if (isa<ForStmt, WhileStmt, DoStmt>(Statement))
      Loops.push_back(&Statement);
  }

  void finish() {
    std::set<TokenRange> Waiting;
    for (const Stmt *Loop : Loops) {
      const std::optional<TokenRange> Range = File.tokensOf(Loop->getSourceRange());
      if (!Range)
        continue;
      const auto Inside = Accesses.lower_bound(Range->First);
      if (Inside != Accesses.end() && *Inside <= Range->Last)
        add(SchedulingPoint::Role::LoopEnd, *Loop, *Loop);
      else if (Device.WaitingLoops.contains(Loop))
        Waiting.insert(*Range);
    }
    for (const TokenRange Loop : Waiting)
      endIterationsWith("::unwarp::spin()", Loop, File.tokens(), Out);

    unsigned Site = 0;
    for (const SchedulingPoint &Point : Points) {
      const bool IsCall = Point.Plays == SchedulingPoint::Role::Call;
      const std::string Call =
          (IsCall ? "::unwarp::CallSite(" : "::unwarp::lockStep(") + std::to_string(++Site) + ")";
      // An assignment evaluates its right side first, so a store comes after the loads.
      if (Point.Plays == SchedulingPoint::Role::LoopEnd)
        endIterationsWith(Call, Point.Range, File.tokens(), Out);
      else
        Out.wrap(Point.Range, "(" + Call + ", ", ")");
    }
  }

private:
  void add(SchedulingPoint::Role Plays, const Stmt &Edited, const Stmt &Whole) {
    const std::optional<TokenRange> Range = File.tokensOf(Edited.getSourceRange());
    const std::optional<TokenRange> Around = File.tokensOf(Whole.getSourceRange());
    if (!Range || !Around)
      return;
    // The calls that the compiler adds, such as conversions, have no text of their own.
    if (Plays == SchedulingPoint::Role::Call && !File.tokens()[Range->Last].is(")"))
      return;
    Points.insert({Around->Last, Around->Last - Around->First, Plays, *Range});
    if (Plays != SchedulingPoint::Role::LoopEnd)
      Accesses.insert(Range->First);
  }

  const ParsedFile &File;
  const DeviceCode &Device;
  Edits &Out;
  std::set<SchedulingPoint> Points;
  std::set<unsigned> Accesses;
  std::vector<const Stmt *> Loops;
};

} // namespace

void addSchedulingPoints(const ParsedFile &File, const DeviceCode &Device, Edits &Out) {
  Scheduler Editor(File, Device, Out);
  for (const FunctionDecl *Function : Device.Functions)
    forEachStatement(*Function, [&](const Stmt &Statement) { Editor.visit(Statement); });
  Editor.finish();
}

} // namespace unwarp
