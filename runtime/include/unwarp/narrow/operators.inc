// The operators of UNWARP_OPERAND, over the functions that UNWARP_APPLY and UNWARP_TEST name.

#define UNWARP_ARITHMETIC(op, name)                                                                \
  UNWARP_OVERRIDABLE UNWARP_OPERAND operator op(const UNWARP_OPERAND &A, const UNWARP_OPERAND &B) {     \
    return UNWARP_APPLY(name)(A, B);                                                               \
  }                                                                                                \
  UNWARP_OVERRIDABLE UNWARP_OPERAND &operator op## = (UNWARP_OPERAND & A, const UNWARP_OPERAND &B) {    \
    return A = UNWARP_APPLY(name)(A, B);                                                           \
  }
#define UNWARP_STEP(op, assign)                                                                    \
  UNWARP_OVERRIDABLE UNWARP_OPERAND &operator op(UNWARP_OPERAND &A) { return A assign UNWARP_ONE; }     \
  UNWARP_OVERRIDABLE UNWARP_OPERAND operator op(UNWARP_OPERAND &A, int) {                               \
    const UNWARP_OPERAND Before = A;                                                               \
    op A;                                                                                          \
    return Before;                                                                                 \
  }
#define UNWARP_RELATION(op, name)                                                                  \
  UNWARP_OVERRIDABLE bool operator op(const UNWARP_OPERAND &A, const UNWARP_OPERAND &B) {               \
    return UNWARP_TEST(name)(A, B);                                                                \
  }

// clang-format off
UNWARP_ARITHMETIC(+, add)
UNWARP_ARITHMETIC(-, sub)
UNWARP_ARITHMETIC(*, mul)
UNWARP_ARITHMETIC(/, div)
UNWARP_STEP(++, +=)
UNWARP_STEP(--, -=)
UNWARP_RELATION(==, eq)
UNWARP_RELATION(!=, neu)
UNWARP_RELATION(<, lt)
UNWARP_RELATION(>, gt)
UNWARP_RELATION(<=, le)
UNWARP_RELATION(>=, ge)
// clang-format on
UNWARP_OVERRIDABLE UNWARP_OPERAND operator+(const UNWARP_OPERAND &A) { return A; }
UNWARP_OVERRIDABLE UNWARP_OPERAND operator-(const UNWARP_OPERAND &A) { return UNWARP_APPLY(neg)(A); }

#undef UNWARP_RELATION
#undef UNWARP_STEP
#undef UNWARP_ARITHMETIC
#undef UNWARP_ONE
#undef UNWARP_TEST
#undef UNWARP_APPLY
#undef UNWARP_OPERAND
