#include "check/Records.h"

#include "exec/Block.h"
#include "support/Format.h"
#include "support/ProcessWide.h"

#include <map>
#include <mutex>

namespace unwarp::check {

struct NumberedLines {
  static constexpr size_t Limit = size_t{1} << (RankShift - LineShift);

  std::mutex Lock;
  std::map<std::pair<unsigned, std::string_view>, unsigned> Numbers;
  std::vector<Site> Sites{Site{}};
};

Record placeBits(Site At, unsigned How) {
  const Manner Made = How & Swaps                ? Manner::Swapping
                      : How & Atomic             ? Manner::Atomic
                      : How & (Volatile | Peeks) ? Manner::Volatile
                                                 : Manner::Plain;
  Record Number = 0;
  if (At.File) {
    NumberedLines &All = processWide<NumberedLines>();
    std::scoped_lock Guard(All.Lock);
    if (const auto Known = All.Numbers.find({At.Line, At.File}); Known != All.Numbers.end()) {
      Number = Known->second;
    } else if (All.Sites.size() < NumberedLines::Limit) {
      Number = All.Sites.size();
      All.Sites.push_back({intern(At.File), At.Line});
      All.Numbers[{At.Line, All.Sites.back().File}] = Number;
    }
  }
  return Number << LineShift | Record(Made) << MannerShift;
}

Site siteOf(Record Of) {
  NumberedLines &All = processWide<NumberedLines>();
  std::scoped_lock Guard(All.Lock);
  return All.Sites[(Of >> LineShift) % NumberedLines::Limit];
}

std::string Access::describe() const {
  if (Name)
    return format("'%s', %zu bytes", Name, Size);
  return format("%zu-byte %s", Size, How & Atomic ? "atomic" : How & Writes ? "write" : "read");
}

bool needOrder(Record Earlier, bool EarlierWrites, Record Later, bool LaterWrites,
               bool InOneBlock) {
  if (!isPlain(Earlier) && !isPlain(Later))
    return false;
  const auto Either = [&](Manner Wanted) {
    return mannerOf(Earlier) == Wanted || mannerOf(Later) == Wanted;
  };
  // A warp is in lock-step around volatile accesses.
  if (Either(Manner::Volatile) && InOneBlock &&
      rankOf(Earlier) / LanesPerWarp == rankOf(Later) / LanesPerWarp)
    return false;
  // A compare-and-swap loop starts from a plain read.
  return !Either(Manner::Swapping) || (EarlierWrites && LaterWrites);
}

} // namespace unwarp::check
