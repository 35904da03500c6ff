/* The code cache: from a program counter to the Java method that was compiled there. The JVM may free code
 * at any time, so every answer is checked, and describes this moment. The agent's thread opens it;
 * after that any thread may call rs_code_at. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False if this JVM does not describe its code cache; then nothing is ever found. May be called again. */
bool rs_code_open(void);

/* Opens it, and gives the range that is reserved for it. */
bool rs_code_bounds(uintptr_t *start, uintptr_t *end);

/* Whether the JVM generated the code at this address. Safe in a signal handler. */
bool rs_code_contains(uintptr_t pc);

typedef struct rs_code {
    uintptr_t begin; /* its first instruction */
    uintptr_t end;
    uintptr_t method; /* the JVM's Method; 0 for the interpreter and for stubs */
    uintptr_t blob;   /* the JVM's CodeBlob */
} rs_code;

/* A method that was inlined is part of its caller's code. */
bool rs_code_at(uintptr_t pc, rs_code *code);

/* Writes "package.Class.method", cut to fit. It costs several system calls. */
bool rs_method_name(uintptr_t method, char *name, size_t size);
