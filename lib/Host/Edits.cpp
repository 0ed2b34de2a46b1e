#include "Host/Edits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unwarp {
namespace {

constexpr unsigned Outermost = -1U;

} // namespace

/// Keeps the affixes in order from the token outward.
void Edits::add(std::vector<Affix> &Affixes, unsigned Reach, const Twine &Text) {
  const StringRef Saved = Strings.save(Text);
  const auto [First, Last] = std::ranges::equal_range(Affixes, Reach, {}, &Affix::Reach);
  if (std::none_of(First, Last, [&](const Affix &Known) { return Known.Text == Saved; }))
    Affixes.insert(Last, {Reach, Saved});
}

void Edits::wrap(TokenRange Range, const Twine &Prefix, const Twine &Suffix) {
  const unsigned Reach = Range.Last - Range.First;
  std::vector<Affix> &Prefixes = Changes[Range.First].Prefixes;
  std::vector<Affix> &Suffixes = Changes[Range.Last].Suffixes;
  const size_t Known = Prefixes.size();
  add(Prefixes, Reach, Prefix);
  if (Prefixes.size() > Known)
    Suffixes.insert(std::ranges::upper_bound(Suffixes, Reach, {}, &Affix::Reach),
                    {Reach, Strings.save(Suffix)});
}

void Edits::insertBefore(unsigned Index, const Twine &Text) {
  add(Changes[Index].Prefixes, Outermost, Text);
}

void Edits::insertAfter(unsigned Index, const Twine &Text) {
  add(Changes[Index].Suffixes, Outermost, Text);
}

void Edits::replace(unsigned Index, const Twine &Text) {
  Changes[Index].Replacement = Strings.save(Text);
}

void Edits::remove(TokenRange Range) {
  for (unsigned Index = Range.First; Index <= Range.Last; ++Index)
    Changes[Index].Removed = true;
}

void Edits::append(const SourcePosition &At, const Twine &Lines) {
  Token Added;
  Added.Text = Strings.save(Lines);
  Added.File = Strings.save(At.File);
  Added.Line = At.Line;
  Added.Kind = TokenKind::Lines;
  Added.Quiet = true;
  Appended.push_back(Added);
}

void Edits::silence(TokenRange Range) { Silenced.insert(Range); }

Tokens Edits::apply() const {
  Tokens Result;
  Result.reserve(Code.size());
  auto NextChange = Changes.begin();
  auto NextSilence = Silenced.begin();
  unsigned QuietUntil = 0;
  for (unsigned Index = 0; Index < Code.size(); ++Index) {
    for (; NextSilence != Silenced.end() && NextSilence->First == Index; ++NextSilence)
      QuietUntil = std::max(QuietUntil, NextSilence->Last + 1);
    Token Next = Code[Index];
    Next.Quiet |= Index < QuietUntil;
    if (NextChange == Changes.end() || NextChange->first != Index) {
      Result.push_back(Next);
      continue;
    }
    const Change &Made = (NextChange++)->second;
    if (Made.Removed)
      continue;
    std::string Text;
    for (const Affix &Prefix : reverse(Made.Prefixes))
      Text += Prefix.Text;
    Text += Made.Replacement.value_or(Next.Text);
    for (const Affix &Suffix : Made.Suffixes)
      Text += Suffix.Text;
    if (Text != Next.Text && Next.Space.empty() && !Next.StartsLine && !Result.empty() &&
        !Text.starts_with(Next.Text) && wouldMerge(Result.back().Text, Text))
      Next.Space = " ";
    Next.Text = Strings.save(Text);
    Result.push_back(Next);
  }
  append_range(Result, Appended);
  return Result;
}

} // namespace unwarp
