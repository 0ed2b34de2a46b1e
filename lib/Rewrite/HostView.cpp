// The device view is the base. Where the host view differs, host code takes the host's tokens, a
// function for both sides keeps both bodies, and declarations that only the host sees are added.
#include "Frontend/Sema/ExecutionSpaces.h"
#include "Frontend/Syntax/Desugar.h"
#include "Rewrite/Passes.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace unwarp {
namespace {

bool spelledAlike(ArrayRef<Token> Left, ArrayRef<Token> Right) {
  return llvm::equal(llvm::map_range(Left, std::mem_fn(&Token::Text)),
                     llvm::map_range(Right, std::mem_fn(&Token::Text)));
}

/// One of the declarations or directives in a list of them, as far as its tokens tell.
struct ScopeMember {
  ArrayRef<Token> Code;
  /// The tokens up to its body or its initializer, without the words that say where it runs.
  std::string Head;
  StringRef Name;
  /// The index of the brace that opens its body, if it ends with one.
  std::optional<unsigned> Body;
  bool IsDeviceOnly = false;
};

/// Whether the declaration that `Code` starts with is one that host code cannot depend on.
bool isOnlyForDevice(ArrayRef<Token> Code) {
  const ArrayRef<Token> Head =
      Code.take_until([](const Token &Next) { return Next.isOneOf("{", ";"); });
  return llvm::any_of(Head, [](const Token &Next) { return isCudaKeyword(Next.Text); }) &&
         llvm::none_of(Head, [](const Token &Next) { return Next.is("__host__"); });
}

ScopeMember describeMember(ArrayRef<Token> Code) {
  ScopeMember Member{Code, {}, {}, {}};
  if (Code.back().is("}"))
    Member.Body = matchingBracket(Code, Code.size() - 1);
  const ArrayRef<Token> Head = Code.take_front(Member.Body.value_or(Code.size()));
  Member.IsDeviceOnly = isOnlyForDevice(Head);
  bool IsNamed = false;
  for (const Token &Next : Head) {
    if (isCudaKeyword(Next.Text) || Next.For == Audience::Parser ||
        Next.isOneOf("inline", "__forceinline__", "static", "constexpr"))
      continue;
    Member.Head += (Next.Text + " ").str();
    IsNamed |= Next.opens() || Next.isOneOf("=", ";", ":");
    if (!IsNamed)
      Member.Name = Next.Text;
  }
  return Member;
}

/// A stretch of tokens outside any function, as whole declarations between two pieces of others.
struct MemberList {
  std::vector<ScopeMember> Whole;
  /// The heads of the pieces.
  std::string Pieces;
};

MemberList splitMembers(ArrayRef<Token> Code, bool StartsWithin) {
  MemberList List;
  unsigned Start = 0;
  for (unsigned At = 0; At < Code.size(); ++At) {
    const bool IsUnopened = Code[At].closes();
    if (Code[At].opens())
      At = matchingBracket(Code, At).value_or(Code.size());
    if (At == Code.size())
      break;
    const bool Continues = At + 1 < Code.size() && Code[At + 1].isOneOf(";", ",", "{");
    if (!Code[At].is(";") && Code[At].Kind != TokenKind::Lines && (!Code[At].is("}") || Continues))
      continue;
    ScopeMember Member = describeMember(Code.slice(Start, At + 1 - Start));
    if (std::exchange(StartsWithin, false) || IsUnopened)
      List.Pieces += Member.Head;
    else
      List.Whole.push_back(std::move(Member));
    Start = At + 1;
  }
  if (Start < Code.size())
    List.Pieces += describeMember(Code.drop_front(Start)).Head;
  return List;
}

class ViewMerger {
public:
  ViewMerger(const ParsedFile &File, const Inventory &Declared, ArrayRef<Token> Host, Edits &Out,
             Diagnostics &Report)
      : File(File), Device(File.tokens()), Host(Host), Partners(pairTokens(Device, Host)), Out(Out),
        Report(Report) {
    for (const FunctionDecl *Function : Declared.Functions)
      if (const std::optional<TokenRange> Body =
              File.tokensOf(Function->getBody()->getSourceRange());
          Body && Device[Body->First].is("{") && !Function->isTemplateInstantiation())
        Bodies[Body->First] = {Body->Last, Function};
    for (const Token &Next : Device)
      if (Next.StartsLine)
        SeenByDevice.insert(placeOf(Next));
  }

  void run() {
    // The bodies around the current token whose braces are in both views, innermost last.
    std::vector<unsigned> Open;
    unsigned DeviceStart = 0, HostStart = 0;
    for (unsigned At = 0; At <= Device.size(); ++At) {
      const unsigned Partner = At < Device.size() ? Partners[At] : Host.size();
      if (Partner == Unpaired)
        continue;
      const ArrayRef<Token> Instead = Host.slice(HostStart, Partner - HostStart);
      if (!spelledAlike(Device.slice(DeviceStart, At - DeviceStart), Instead))
        mergeDifference(DeviceStart, At, Instead, Open);
      DeviceStart = At + 1;
      HostStart = Partner + 1;
      if (!Open.empty() && Bodies[Open.back()].Last == At)
        Open.pop_back();
      else if (const auto Body = Bodies.find(At);
               Body != Bodies.end() && Partners[Body->second.Last] != Unpaired)
        Open.push_back(At);
    }
  }

private:
  struct FunctionBody {
    unsigned Last = 0;
    const FunctionDecl *Function = nullptr;
  };

  static std::string placeOf(const Token &Next) {
    return (Next.File + ":" + Twine(Next.Line) + ":" + Next.Text).str();
  }

  /// The host has `Instead` where the device has the tokens from `Start` up to `End`.
  void mergeDifference(unsigned Start, unsigned End, ArrayRef<Token> Instead,
                       ArrayRef<unsigned> Open) {
    if (Open.empty()) {
      mergeDeclarations(Start, End, Instead);
      return;
    }
    const unsigned First = Open.back();
    const FunctionBody &Body = Bodies[First];
    if (executionSpaceOf(*Body.Function, File) != ExecutionSpace::Host) {
      mergeBody(First, Host.slice(Partners[First], Partners[Body.Last] + 1 - Partners[First]));
      return;
    }
    if (Start < End)
      Out.remove({Start, End - 1});
    Out.splice(End, Instead);
  }

  /// Gives the function whose body opens at `First` the host's body too, braces included.
  void mergeBody(unsigned First, ArrayRef<Token> HostBody) {
    const auto [Last, Function] = Bodies[First];
    const ExecutionSpace Space = executionSpaceOf(*Function, File);
    if (!Merged.insert(First).second ||
        spelledAlike(Device.slice(First, Last + 1 - First), HostBody))
      return;
    if (Space == ExecutionSpace::Host) {
      Out.remove({First, Last});
      Out.splice(Last + 1, HostBody);
    }
    // A function that the host view defines apart is needed on the host, whatever it says here.
    if (Space == ExecutionSpace::Host || Space == ExecutionSpace::Kernel ||
        (Space == ExecutionSpace::Device && Partners[First] != Unpaired))
      return;
    Out.insertAfter(First, " if (::unwarp::onDevice()) {");
    Tokens Other{Device[Last], Device[Last].followedBy(" else", TokenKind::Word)};
    llvm::append_range(Other, HostBody);
    Other[2].Space = " ";
    renameLabels(Other);
    Out.splice(Last, Other);
  }

  /// Labels belong to the whole function, which now has each of them twice.
  void renameLabels(Tokens &Body) {
    llvm::StringSet<> Labels;
    for (unsigned At = 1; At < Body.size(); ++At)
      if (Body[At - 1].is("goto"))
        Labels.insert(Body[At].Text);
    for (unsigned At = 1; At + 1 < Body.size(); ++At)
      if (Labels.contains(Body[At].Text) &&
          (Body[At - 1].is("goto") || (Body[At + 1].is(":") && !Body[At - 1].isOneOf("?", "case"))))
        Body[At].Text = Out.save(Body[At].Text + "_on_host");
  }

  void mergeDeclarations(unsigned Start, unsigned End, ArrayRef<Token> Instead) {
    const ArrayRef<Token> Own = Device.slice(Start, End - Start);
    // One head may have two bodies.
    if (Bodies.contains(Start) && Bodies[Start].Last + 1 == End && !Instead.empty() &&
        Instead.front().is("{")) {
      mergeBody(Start, Instead);
      return;
    }
    const bool StartsWithin = declarationStart(Device, Start) != Start;
    const MemberList Ours = splitMembers(Own, StartsWithin);
    const MemberList Theirs = splitMembers(Instead, StartsWithin);
    unsigned Head = Start;
    while (Head > 0 && !Device[Head - 1].isOneOf(";", "{", "}"))
      --Head;
    if (Ours.Pieces != Theirs.Pieces && !isOnlyForDevice(Device.drop_front(Head)))
      warnOfDifference(Device[std::min<size_t>(Start, Device.size() - 1)]);
    llvm::StringMap<const ScopeMember *> ByHead, ByName;
    for (const ScopeMember &Member : Ours.Whole)
      ByHead[Member.Head] = ByName[Member.Name] = &Member;
    // What is added goes as late as it can: before the next declaration that both views have.
    unsigned Place = StartsWithin ? End : Start;
    if (!Ours.Whole.empty())
      Place = Ours.Whole.back().Code.end() - Device.data();
    std::vector<unsigned> Places(Theirs.Whole.size());
    for (size_t Index = Places.size(); Index-- > 0; Places[Index] = Place)
      if (const ScopeMember *Twin = ByHead.lookup(Theirs.Whole[Index].Head))
        Place = Twin->Code.data() - Device.data();
    for (const auto &[Member, Before] : llvm::zip(Theirs.Whole, Places))
      if (!Member.IsDeviceOnly)
        mergeMember(Member, ByHead.lookup(Member.Head), ByName.lookup(Member.Name), Before);
  }

  void mergeMember(const ScopeMember &Member, const ScopeMember *Twin, const ScopeMember *Namesake,
                   unsigned End) {
    const Token &Start = Member.Code.front();
    if (Twin && Twin->Body && Member.Body) {
      const unsigned First = Twin->Code.data() - Device.data() + *Twin->Body;
      const ArrayRef<Token> Body = Member.Code.drop_front(*Member.Body);
      // If it is no function, it is a namespace.
      if (Bodies.contains(First))
        mergeBody(First, Body);
      else
        mergeDeclarations(First + 1, First + Twin->Code.size() - *Twin->Body - 1,
                          Body.drop_front().drop_back());
    } else if (Start.Kind != TokenKind::Lines && Namesake && !Twin) {
      warnOfDifference(Namesake->Code.front());
    } else if (Start.Kind == TokenKind::Lines ||
               (!Twin && !SeenByDevice.contains(placeOf(Start)))) {
      // The last test is for a header that each view first includes in a different place.
      Out.splice(End, Member.Code);
    }
  }

  void warnOfDifference(const Token &At) {
    Report.warning(At.position(), "this declaration depends on __CUDA_ARCH__, and host code will "
                                  "see it as the device does");
  }

  const ParsedFile &File;
  ArrayRef<Token> Device, Host;
  std::vector<unsigned> Partners;
  Edits &Out;
  Diagnostics &Report;
  /// By the index of the opening brace.
  llvm::DenseMap<unsigned, FunctionBody> Bodies;
  llvm::DenseSet<unsigned> Merged;
  llvm::StringSet<> SeenByDevice;
};

} // namespace

void mergeHostView(const ParsedFile &File, const Inventory &Declared, ArrayRef<Token> HostView,
                   Edits &Out, Diagnostics &Report) {
  ViewMerger(File, Declared, HostView, Out, Report).run();
}

} // namespace unwarp
