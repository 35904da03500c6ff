/* AArch64's values for the headers in arch/. The build puts one processor's folder on the include path. */
#pragma once

#define RS_REGISTERS 32 /* x0 to x30, sp */
#define RS_LINE_ALIGNMENT 128
/* "yield" takes no time on a core that runs one thread, as nearly all do. */
#define RS_PAUSE_INSTRUCTION "isb"
