/* AArch64's values for the headers in arch/. The build puts one processor's folder on the include path. */
#pragma once

#define RS_REGISTERS 32 /* x0 to x30, sp */
#define RS_LINE_ALIGNMENT 128
/* "yield" takes no time on a core that runs one thread, as nearly all do. */
#define RS_PAUSE_INSTRUCTION "isb"

#define RS_FLAG_OVERFLOW (1U << 28)
#define RS_FLAG_CARRY (1U << 29)
#define RS_FLAG_ZERO (1U << 30)
#define RS_FLAG_SIGN (1U << 31)
#define RS_CARRY_IS_BORROW false /* a subtraction sets the carry when it does not borrow */
