/* Java names as advice and tables show them. Each call returns its result. */
#pragma once

#include <stddef.h>

/* A thread's pool: its name with '*' for what tells it from its fellows. That is the last number, any number
 * that stands as a word of its own, and hashes. A number that is part of a word names the pool, as in
 * "pool-2-thread-*". A name without digits is a pool of its own. The pool's name is never the longer. */
const char *rs_pool_name(const char *thread, char *pool, size_t size);

/* A class as source code spells it: "byte[]" for "[B". It is shortened if it does not fit. */
const char *rs_source_name(const char *class_name, char *name, size_t size);
