/* x86-64's values for the headers in arch/. The build puts one processor's folder on the include path. */
#pragma once

#define RS_REGISTERS 16 /* rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8 to r15 */
#define RS_LINE_ALIGNMENT 64
#define RS_PAUSE_INSTRUCTION "pause"

#define RS_FLAG_CARRY (1U << 0)
#define RS_FLAG_ZERO (1U << 6)
#define RS_FLAG_SIGN (1U << 7)
#define RS_FLAG_OVERFLOW (1U << 11)
#define RS_CARRY_IS_BORROW true
