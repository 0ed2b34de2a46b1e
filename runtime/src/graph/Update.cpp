// The changes that an executable graph allows.

#include "graph/Program.h"

#include <algorithm>

using namespace unwarp;

namespace {

bool isLinear(const Box &Size) { return Size.Rows == 1 && Size.Slices == 1; }

bool mayBecome(const CopyWork &Old, const CopyWork &New) {
  return (isLinear(Old.Size) && isLinear(New.Size)) ||
         (Old.Size == New.Size && Old.To == New.To && Old.From == New.From);
}

bool mayBecome(const FillWork &Old, const FillWork &New) {
  return (isLinear(Old.Size) && isLinear(New.Size)) ||
         (Old.Size == New.Size && Old.To.Pitch == New.To.Pitch &&
          Old.ElementSize == New.ElementSize);
}

template <class Transfer> bool transferChanged(const Action &Old, const Action &New) {
  const auto *Before = std::get_if<Transfer>(&Old.Described);
  return Before && !mayBecome(*Before, std::get<Transfer>(New.Described));
}

bool isCooperative(const Action &Does) {
  const auto *Launch = std::get_if<KernelWork>(&Does.Described);
  return Launch && Launch->Cooperative;
}

/// The steps that nothing follows, in the order of their making.
std::vector<size_t> sinksOf(const Program &Searched) {
  std::vector<bool> IsFollowed(Searched.Steps.size());
  for (const Program::Step &Each : Searched.Steps)
    for (size_t Earlier : Each.After)
      IsFollowed[Earlier] = true;
  std::vector<size_t> Sinks;
  for (size_t I = 0; I < IsFollowed.size(); ++I)
    if (!IsFollowed[I])
      Sinks.push_back(I);
  return Sinks;
}

/// Pairs the sinks in order, and then what each pair follows, in the order of the edges. Returns
/// the step of `New` where the shapes part, if they do.
std::optional<size_t> pairSteps(const Program &Old, const Program &New,
                                std::vector<size_t> &OldTwins) {
  constexpr size_t Unpaired = SIZE_MAX;
  OldTwins.assign(New.Steps.size(), Unpaired);
  std::vector<bool> IsTaken(Old.Steps.size());
  std::vector<size_t> Unvisited;
  auto PairUp = [&](const std::vector<size_t> &Before, const std::vector<size_t> &After) {
    if (Before.size() != After.size())
      return false;
    for (size_t I = 0; I < After.size(); ++I) {
      if (OldTwins[After[I]] == Before[I])
        continue;
      if (OldTwins[After[I]] != Unpaired || IsTaken[Before[I]])
        return false;
      OldTwins[After[I]] = Before[I];
      IsTaken[Before[I]] = true;
      Unvisited.push_back(After[I]);
    }
    return true;
  };

  std::vector<size_t> Sinks = sinksOf(New);
  if (!PairUp(sinksOf(Old), Sinks))
    return Sinks.back();
  while (!Unvisited.empty()) {
    size_t Next = Unvisited.back();
    Unvisited.pop_back();
    if (!PairUp(Old.Steps[OldTwins[Next]].After, New.Steps[Next].After))
      return Next;
  }
  return std::nullopt;
}

} // namespace

cudaGraphExecUpdateResult unwarp::compare(const Action &Old, const Action &New) {
  if (Old.Type != New.Type)
    return cudaGraphExecUpdateErrorNodeTypeChanged;
  if (transferChanged<CopyWork>(Old, New) || transferChanged<FillWork>(Old, New) ||
      Old.Control != New.Control)
    return cudaGraphExecUpdateErrorParametersChanged;
  return isCooperative(Old) == isCooperative(New) ? cudaGraphExecUpdateSuccess
                                                  : cudaGraphExecUpdateErrorAttributesChanged;
}

cudaGraphExecUpdateResultInfo unwarp::adopt(const Program &Old, Program &New) {
  if (Old.Steps.size() != New.Steps.size())
    return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  std::vector<size_t> OldTwins;
  if (std::optional<size_t> Odd = pairSteps(Old, New, OldTwins))
    return {cudaGraphExecUpdateErrorTopologyChanged, New.Steps[*Odd].Source, nullptr};

  for (size_t I = 0; I < New.Steps.size(); ++I) {
    const Program::Step &Before = Old.Steps[OldTwins[I]];
    Program::Step &After = New.Steps[I];
    if (cudaGraphExecUpdateResult Refused = compare(Before.Does, After.Does))
      return {Refused, After.Source, nullptr};
    if (Before.Bodies.size() != After.Bodies.size())
      return {cudaGraphExecUpdateErrorTopologyChanged, After.Source, nullptr};
    for (size_t Body = 0; Body < Before.Bodies.size(); ++Body) {
      auto Adopted = std::make_shared<Program>(*After.Bodies[Body]);
      if (cudaGraphExecUpdateResultInfo Info = adopt(*Before.Bodies[Body], *Adopted); Info.result)
        return Info;
      After.Bodies[Body] = std::move(Adopted);
    }
    After.Source = Before.Source;
    After.Enabled = Before.Enabled;
  }
  return {};
}
