// Lets a library say what memory its next piece of work uses, for --check.
#ifndef UNWARP_OPERANDS_H
#define UNWARP_OPERANDS_H

#include <stddef.h>

namespace unwarp {

// Rows of bytes that a GPU must be able to reach.
struct Operand {
  enum Use : unsigned char {
    // Only its bounds are known.
    Touched,
    Read,
    Written,
    Updated,
  };

  const char *Name;
  Use Is;
  const void *Start;
  size_t RowBytes, Rows = 1, Pitch = 0;
};

// It counts for the work that this thread next passes to enqueue.
void declareOperand(const Operand &Declared);
// Drops those of a call that has queued nothing.
void dropOperands();

} // namespace unwarp

#endif
