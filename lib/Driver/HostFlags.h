// The host compiler's command lines, as pure functions of the options.
#pragma once

#include "Driver/Options.h"
#include "Driver/Toolkit.h"

namespace unwarp {

/// The `-std=` flag for a CUDA file and its translation.
std::string translationStandard(const LanguageOptions &Language);

/// The user's `-I`, `-D` and the like.
Arguments preprocessorFlags(const LanguageOptions &Language);

/// All that makes the compiler list the macros and include folders of a translation.
Arguments macroQueryFlags(const Options &Opts);

/// All that compiles the host's unit, with the user's own flags.
Arguments hostUnitFlags(const Options &Opts, const Toolkit &Kit);

/// All that compiles the device's unit, or a whole translation, which has the user's macros in its
/// text already.
Arguments translationFlags(const Options &Opts, const Toolkit &Kit);

/// More for lane loops, which `--cflags` leaves out because only one compiler takes them.
Arguments loopFlags(const Options &Opts);
/// What follows those where the loops are over their budget.
Arguments hastyLoopFlags(const Options &Opts);

/// All that compiles one of the user's own C or C++ files, or preprocesses a CUDA file.
Arguments sourceFlags(InputKind Kind, const Options &Opts, const Toolkit &Kit);

/// Finds our libraries ahead of any others, when linking and when running.
Arguments libraryPathFlags(const Toolkit &Kit);

/// What follows the objects and the user's libraries on a link line.
Arguments runtimeLinkFlags(const Options &Opts, const Toolkit &Kit);

bool fusesMultiplyAdd(const Options &Opts);

/// The flag that asks for a sanitizer or for coverage, if one does.
std::string instrumentationFlag(const Arguments &HostFlags);

bool usesOpenMP(const Arguments &HostFlags);

/// Whether the compiler names files of its own after the output, as it does for coverage.
bool writesSideFiles(const Arguments &HostFlags);

} // namespace unwarp
