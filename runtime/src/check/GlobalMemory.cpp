#include "check/GlobalMemory.h"

#include "check/TrackedMemory.h"
#include "host/Allocations.h"
#include "support/Format.h"

#include <link.h>
#include <unistd.h>

#include <algorithm>

namespace unwarp::check {
namespace {

// An access this near to an allocation is taken to be meant for it.
constexpr size_t Reach = size_t{1} << 20, HeapReach = 64;
constexpr uintptr_t NullPage = 65'536;

/// The segment that holds `Address`, if it is one of string literals and constant tables.
Region readOnlySegment(const void *Address) {
  Region Found{uintptr_t(Address), 0};
  dl_iterate_phdr(
      [](dl_phdr_info *Image, size_t, void *Context) {
        auto &Wanted = *static_cast<Region *>(Context);
        for (const auto &Segment : std::span(Image->dlpi_phdr, Image->dlpi_phnum)) {
          uintptr_t Start = Image->dlpi_addr + Segment.p_vaddr;
          if ((Segment.p_type == PT_GNU_RELRO ||
               (Segment.p_type == PT_LOAD && !(Segment.p_flags & PF_W))) &&
              Wanted.Start - Start < Segment.p_memsz) {
            Wanted = {Start, Segment.p_memsz};
            return 1;
          }
        }
        return 0;
      },
      &Found);
  return Found;
}

void reportNear(const Access &Made, const HeapBlock &Block) {
  bool Inside = Region{uintptr_t(Block.Start), Block.Size}.holds(Made);
  Finding Found{Block.IsFreed && Inside ? "use-after-free" : "out-of-bounds", Made.At, Made.By,
                format("%s %s %s allocation of %zu bytes",
                       describeAccess(Made.Size, Made.How).c_str(),
                       describeOffset(Made.Address, Block.Start, Block.Size).c_str(),
                       Block.IsFreed ? "a freed" : "an", Block.Size)};
  if (Block.At.File)
    Found.Notes.push_back({Block.At, Block.IsFreed ? "freed here" : "allocated here"});
  report(Found);
}

/// Whether the host itself could use the address as its own.
bool isHostMemory(const Access &Made, const std::optional<HeapBlock> &Near) {
  unsigned char Resident = 0;
  auto Page = uintptr_t(Made.Address) & -uintptr_t(getpagesize());
  if (mincore(reinterpret_cast<void *>(Page), 1, &Resident) != 0)
    return false;
  // The device's heap and variables lie among the host's; the allocations of its API do not.
  return !Near ||
         (Near->From != HeapBlock::Source::Host && !findHeapBlock(Made.Address, HeapReach));
}

} // namespace

GlobalChecker::GlobalChecker(const GridRun &Run) : Run(Run) {}

bool GlobalChecker::isArgument(const Access &Made) const {
  for (unsigned I = 0; I < Run.Launched.ParameterCount; ++I)
    if (Region{uintptr_t(Run.Shape.Arguments[I]), Run.Launched.Parameters[I].Size}.holds(Made))
      return true;
  return false;
}

bool GlobalChecker::check(const Access &Made) {
  if (Made.By.stack().contains(Made.Address) ||
      std::ranges::any_of(Recent, [&](const Region &Each) { return Each.holds(Made); }) ||
      isArgument(Made))
    return true;

  if (std::optional<Allocation> Live = findAllocation(Made.Address)) {
    Region &Known = Recent[Replaced++ % Recent.size()] = {uintptr_t(Live->Base), Live->Size};
    if (!Known.holds(Made))
      reportNear(Made, {Live->Base, Live->Size, HeapBlock::Source::Host});
    return Known.holds(Made);
  }

  std::optional<HeapBlock> Near = findHeapBlock(Made.Address, Reach);
  bool Inside = Near && Region{uintptr_t(Near->Start), Near->Size}.holds(Made);
  if (Inside && !Near->IsFreed)
    return true;
  if (!(Made.How & Writes) && readOnlySegment(Made.Address).holds(Made))
    return true;

  bool OnHost = !Inside && isHostMemory(Made, Near);
  if (OnHost && (Made.How & MayUseHost))
    return true;
  std::string What = describeAccess(Made.Size, Made.How);
  if (OnHost)
    report({"host-pointer", Made.At, Made.By, What + " of host memory, which a GPU cannot reach"});
  else if (Near)
    reportNear(Made, *Near);
  else if (uintptr_t(Made.Address) < NullPage)
    report({"out-of-bounds", Made.At, Made.By, What + " through a null pointer"});
  else
    report({"out-of-bounds", Made.At, Made.By,
            What + format(" at %p, far from any allocation", static_cast<void *>(Made.Address))});
  return false;
}

} // namespace unwarp::check
