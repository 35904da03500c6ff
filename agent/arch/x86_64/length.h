/* The length of an x86-64 instruction, which is quicker to find than its meaning. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define RS_LONGEST_INSTRUCTION 15

/* 0 if the bytes are no instruction. */
unsigned rs_instruction_length(const uint8_t *code, size_t available);
