// Findings as SARIF 2.1.0.
#include "check/Findings.h"
#include "support/Format.h"

#include <cstring>
#include <filesystem>

namespace unwarp::check {
namespace {

namespace fs = std::filesystem;

/// The length of the UTF-8 character that the text starts with, or 0 if it is none.
size_t characterLength(std::string_view Text) {
  const auto First = static_cast<unsigned char>(Text[0]);
  const size_t Length = First < 0x80                   ? 1
                        : First < 0xc2 || First > 0xf4 ? 0
                                                       : std::countl_one(First);
  for (size_t I = 1; I < Length; ++I)
    if (I >= Text.size() || (Text[I] & 0xc0) != 0x80)
      return 0;
  return Length;
}

/// SARIF reads braces as placeholders and square brackets as links.
std::string sarifMessage(std::string_view Text) {
  std::string Json = R"({"text": ")";
  while (!Text.empty()) {
    const size_t Length = characterLength(Text);
    const char First = Text[0];
    if (Length == 0 || static_cast<unsigned char>(First) < ' ')
      Json += format("\\u%04x", Length ? First : 0xfffd);
    else if (First == '{' || First == '}')
      Json.append(2, First);
    else
      (Json += First == '[' || First == ']'    ? "\\\\"
               : First == '"' || First == '\\' ? "\\"
                                               : "") += Text.substr(0, Length);
    Text.remove_prefix(std::max<size_t>(Length, 1));
  }
  return Json + "\"}";
}

std::string uriOf(const fs::path &Path) {
  std::string Uri;
  for (const unsigned char Each : Path.string())
    Uri += (Each < 0x80 && std::isalnum(Each)) || std::strchr("/-._~", Each)
               ? std::string(1, char(Each))
               : format("%%%02X", Each);
  return Uri;
}

/// The checkout that holds the first finding, or else the working directory.
fs::path baseOf(const std::vector<Finding> &All, const fs::path &Working) {
  std::error_code Ignored;
  if (!All.empty() && All.front().At.Line)
    for (fs::path Folder = (Working / All.front().At.File).lexically_normal().parent_path();
         Folder.has_relative_path(); Folder = Folder.parent_path())
      if (fs::exists(Folder / ".git", Ignored))
        return Folder;
  return Working;
}

std::string physicalLocation(Site At, const fs::path &Working, const fs::path &Base) {
  const fs::path Whole = (Working / At.File).lexically_normal();
  const fs::path Relative = Whole.lexically_relative(Base);
  const std::string Artifact =
      Relative.empty() || *Relative.begin() == ".."
          ? R"("uri": "file://)" + uriOf(Whole) + '"'
          : R"("uri": ")" + uriOf(Relative) + R"(", "uriBaseId": "SRCROOT")";
  return format(R"("physicalLocation": {"artifactLocation": {%s}, "region": {"startLine": %u}})",
                Artifact.c_str(), At.Line);
}

void appendItem(std::string &List, const std::string &Item, const char *Break = " ") {
  List += (List.empty() ? "" : ",") + (Break + Item);
}

} // namespace

std::string renderSarif(const std::vector<Finding> &All, const std::string &WorkingDirectory) {
  const fs::path Base = baseOf(All, WorkingDirectory);
  std::string Rules, Results;
  for (const KindInfo &Each : Kinds)
    appendItem(Rules,
               format(R"({"id": "%s", "shortDescription": %s})", Each.Code,
                      sarifMessage(Each.Title).c_str()),
               "\n    ");
  for (const Finding &Found : All) {
    std::string Related;
    unsigned Id = 0;
    for (const Note &Each : Found.Notes)
      if (Each.At.Line)
        appendItem(Related, format(R"({"id": %u, %s, "message": %s})", ++Id,
                                   physicalLocation(Each.At, WorkingDirectory, Base).c_str(),
                                   sarifMessage(Each.Text).c_str()));
    const std::string Location =
        Found.At.Line ? "{" + physicalLocation(Found.At, WorkingDirectory, Base) + "}" : "";
    appendItem(Results,
               format(R"({"ruleId": "%s", "level": "error", "message": %s, "locations": [%s], )"
                      R"("relatedLocations": [%s]})",
                      Kinds[size_t(Found.What)].Code, sarifMessage(Found.Text).c_str(),
                      Location.c_str(), Related.c_str()),
               "\n    ");
  }
  return format(
      R"({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{
  "tool": {"driver": {"name": "unwarp --check", "rules": [%s]}},
  "originalUriBaseIds": {"SRCROOT": {"uri": "file://%s"}},
  "results": [%s]}]}
)",
      Rules.c_str(), uriOf(Base / "").c_str(), Results.c_str());
}

} // namespace unwarp::check
