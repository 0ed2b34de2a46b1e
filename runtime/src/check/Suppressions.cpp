// UNWARP_CHECK_SUPPRESS names a file of lines like `race:scan*` or `leak:*/third_party/*`.
#include "check/Findings.h"
#include "support/Files.h"
#include "support/Format.h"
#include "support/ProcessWide.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace unwarp::check {

struct Suppressions {
  struct Rule {
    std::string Code, Pattern;

    bool isFor(Kind What) const { return Code == "*" || Code == Kinds[size_t(What)].Code; }
    bool matches(const std::string &Name) const {
      return fnmatch(Pattern.c_str(), Name.c_str(), 0) == 0;
    }
    /// Any tail of the path will do, and a line may follow it.
    bool matches(Site At) const {
      for (const char *Tail = At.File; Tail; Tail = std::strchr(Tail, '/'), Tail += Tail != nullptr)
        if (matches(Tail) || matches(format("%s:%u", Tail, At.Line)))
          return true;
      return false;
    }
  };

  std::vector<Rule> Rules;
};

namespace {

std::string_view trimmed(std::string_view Text) {
  constexpr std::string_view Spaces = " \t\r";
  Text.remove_prefix(std::min(Text.find_first_not_of(Spaces), Text.size()));
  return Text.substr(0, Text.find_last_not_of(Spaces) + 1);
}

[[noreturn]] void refuseSuppressions(const std::string &Message) {
  std::fprintf(stderr, "%s\n", Message.c_str());
  _exit(1);
}

} // namespace

void loadSuppressions() {
  const char *Path = std::getenv("UNWARP_CHECK_SUPPRESS");
  if (!Path || !*Path)
    return;
  const std::optional<std::string> Contents = readWholeFile(Path);
  if (!Contents)
    refuseSuppressions(
        format("unwarp: cannot read UNWARP_CHECK_SUPPRESS '%s': %s", Path, std::strerror(errno)));
  std::string_view Rest = *Contents;
  if (Rest.starts_with("\xef\xbb\xbf"))
    Rest.remove_prefix(3);
  for (unsigned Number = 1; !Rest.empty(); ++Number) {
    const size_t End = std::min(Rest.find('\n'), Rest.size() - 1) + 1;
    const std::string_view Line = trimmed(Rest.substr(0, End - (Rest[End - 1] == '\n')));
    Rest.remove_prefix(End);
    if (Line.empty() || Line.starts_with('#'))
      continue;
    const size_t Colon = Line.find(':');
    const std::string Code(trimmed(Line.substr(0, Colon)));
    const std::string Pattern(Colon == Line.npos ? "" : trimmed(Line.substr(Colon + 1)));
    if (Pattern.empty())
      refuseSuppressions(format("%s:%u: error: expected KIND:FILE or KIND:KERNEL", Path, Number));
    if (Code != "*" && std::ranges::none_of(Kinds, [&](auto &Each) { return Code == Each.Code; }))
      refuseSuppressions(
          format("%s:%u: error: '%s' is no kind of finding", Path, Number, Code.c_str()));
    processWide<Suppressions>().Rules.push_back({Code, Pattern});
  }
}

bool isSuppressed(const Finding &Found) {
  const std::string Name = Found.Within ? Found.Within : "";
  return std::ranges::any_of(processWide<Suppressions>().Rules, [&](const auto &Each) {
    return Each.isFor(Found.What) &&
           (Each.matches(Found.At) ||
            (Found.Within && (Each.matches(Name) || Each.matches(Name.substr(0, Name.find('<'))))));
  });
}

bool isSuppressed(Kind What) {
  return std::ranges::any_of(processWide<Suppressions>().Rules, [&](const auto &Each) {
    return Each.isFor(What) && Each.Pattern == "*";
  });
}

} // namespace unwarp::check
