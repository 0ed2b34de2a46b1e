// Comes first in each file of host code under --check.
#ifndef UNWARP_CHECKED_FILE_H
#define UNWARP_CHECKED_FILE_H

#include <unwarp/check_host.h>

__attribute__((constructor(101), cold)) static void unwarpStartChecking() {
  ::unwarp::check::start(__FILE__);
}

// The children of a fork leave by these, which run no handlers.
extern "C" __attribute__((weak)) void _exit(int Status) { ::unwarp::check::leave(Status); }
extern "C" __attribute__((weak)) void _Exit(int Status) throw() { ::unwarp::check::leave(Status); }

// Each variable in these sections starts a page, and the last one ends one.
__asm__(".pushsection .data.unwarp.paged, \"aw\", @progbits\n.subsection 1\n.balign 4096\n"
        ".popsection\n"
        ".pushsection .bss.unwarp.paged, \"aw\", @nobits\n.subsection 1\n.balign 4096\n"
        ".popsection");

#endif
