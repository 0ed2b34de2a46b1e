#include "Report/Json.h"

#include "Report/Catalog.h"
#include "Report/Formats.h"
#include "Report/Text.h"
#include "Support/Sources.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr int FormatVersion = 1;

constexpr std::pair<Way, StringRef> WayNames[] = {
    {Way::LaneLoops, "lane-loops"}, {Way::ThreadLoop, "thread-loop"}, {Way::Fibers, "fibers"}};

json::Object located(const SourcePosition &Position, json::Object Fields) {
  Fields["file"] = toUtf8(Position.File);
  Fields["line"] = Position.Line;
  Fields["column"] = Position.Column;
  return Fields;
}

json::Array toJson(ArrayRef<Remark> Remarks) {
  json::Array List;
  for (const Remark &Note : Remarks) {
    json::Array Calls;
    for (const CallSite &Call : Note.Calls)
      Calls.push_back(located(Call.Position, json::Object{{"callee", toUtf8(Call.Callee)}}));
    const RemarkInfo &Info = describe(Note.Kind);
    json::Object Fields{
        {"code", Info.Code}, {"message", toUtf8(Note.Message)}, {"calls", std::move(Calls)}};
    if (!Info.Advice.empty())
      Fields["advice"] = Info.Advice;
    List.push_back(located(Note.Position, std::move(Fields)));
  }
  return List;
}

bool readPosition(json::ObjectMapper &Fields, SourcePosition &Position) {
  return Fields && Fields.map("file", Position.File) && Fields.map("line", Position.Line) &&
         Fields.mapOptional("column", Position.Column);
}

/// Reads a string that must be the name of one of `Entries`.
template <class Range, class Name>
auto *readName(const json::Value &Value, const Range &Entries, Name NameOf, json::Path At) {
  const auto *Found = find_if(Entries, [&](const auto &Entry) {
    return std::invoke(NameOf, Entry) == Value.getAsString();
  });
  if (Found != std::end(Entries))
    return Found;
  At.report("unknown name");
  return decltype(Found)(nullptr);
}

} // namespace

// llvm::json finds these by argument-dependent lookup.

static bool fromJSON(const json::Value &Value, Way &How, json::Path At) {
  const auto *Entry = readName(Value, WayNames, &std::pair<Way, StringRef>::second, At);
  How = Entry ? Entry->first : How;
  return Entry != nullptr;
}

static bool fromJSON(const json::Value &Value, RemarkKind &Kind, json::Path At) {
  const RemarkInfo *Info = readName(Value, remarkCatalog(), &RemarkInfo::Code, At);
  Kind = Info ? Info->Kind : Kind;
  return Info != nullptr;
}

static bool fromJSON(const json::Value &Value, CallSite &Call, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return readPosition(Fields, Call.Position) && Fields.map("callee", Call.Callee);
}

static bool fromJSON(const json::Value &Value, Remark &Note, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return readPosition(Fields, Note.Position) && Fields.map("code", Note.Kind) &&
         Fields.map("message", Note.Message) && Fields.mapOptional("calls", Note.Calls);
}

static bool fromJSON(const json::Value &Value, KernelTime &Time, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return Fields && Fields.map("launches", Time.Launches) && Fields.map("seconds", Time.Seconds);
}

json::Object toJson(const ReportedKernel &Kernel) {
  const Verdict &V = Kernel.Outcome;
  const auto *How = find_if(WayNames, [&](const auto &Entry) { return Entry.first == V.How; });
  json::Object Fields{{"name", toUtf8(V.Name)},
                      {"directory", toUtf8(Kernel.Directory)},
                      {"optimized", V.Optimized},
                      {"way", How->second},
                      {"summary", summarize(V)},
                      {"barriers", V.Barriers},
                      {"loops", V.Loops},
                      {"vectorLoops", V.VectorLoops},
                      {"reasons", toJson(V.Reasons)},
                      {"details", toJson(V.Details)},
                      {"generated", toUtf8(V.Code)}};
  if (Kernel.Time)
    Fields["profile"] =
        json::Object{{"launches", Kernel.Time->Launches}, {"seconds", Kernel.Time->Seconds}};
  return located(V.Position, std::move(Fields));
}

std::string prettyJson(const json::Value &Document) { return formatv("{0:2}\n", Document); }

std::string renderJson(const Report &Kernels) {
  json::Array List;
  for (const ReportedKernel &Kernel : Kernels)
    List.push_back(toJson(Kernel));
  return prettyJson(json::Object{{"version", FormatVersion}, {"kernels", std::move(List)}});
}

Error readKernelList(StringRef Text,
                     function_ref<bool(const json::Value &, json::Path)> ReadKernel) {
  Expected<json::Value> Document = json::parse(Text);
  if (!Document)
    return createStringError("it is not JSON: " + toString(Document.takeError()));
  const json::Object *Top = Document->getAsObject();
  const json::Array *List = Top ? Top->getArray("kernels") : nullptr;
  if (!List)
    return createStringError("it has no list of kernels");
  if (Top->getInteger("version") != FormatVersion)
    return createStringError("its version is not " + Twine(FormatVersion));

  json::Path::Root Root("kernels");
  json::Path Start(Root);
  for (auto [Index, Kernel] : enumerate(*List))
    if (!ReadKernel(Kernel, Start.index(Index)))
      return Root.getError();
  return Error::success();
}

Error readJson(Report &Kernels, StringRef Text) {
  return readKernelList(Text, [&](const json::Value &Value, json::Path At) {
    ReportedKernel &Kernel = Kernels.emplace_back();
    Verdict &V = Kernel.Outcome;
    json::ObjectMapper Fields(Value, At);
    return readPosition(Fields, V.Position) && Fields.map("name", V.Name) &&
           Fields.map("directory", Kernel.Directory) && Fields.map("optimized", V.Optimized) &&
           Fields.map("way", V.How) && Fields.map("barriers", V.Barriers) &&
           Fields.map("loops", V.Loops) && Fields.map("vectorLoops", V.VectorLoops) &&
           Fields.map("reasons", V.Reasons) && Fields.map("details", V.Details) &&
           Fields.map("generated", V.Code) && Fields.map("profile", Kernel.Time);
  });
}

} // namespace unwarp
