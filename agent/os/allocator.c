/* The linker sends the agent's calls of malloc and its kin here, so that none escapes the account. What libc
 * has allocated by itself, as in getline, must therefore never be given to free. */
#include "os/account.h"

#include <errno.h>
#include <malloc.h>
#include <string.h>

void *__real_calloc(size_t count, size_t size);
void *__real_malloc(size_t bytes);
void __real_free(void *block);

static void *counted(void *block) {
    if (!block || rs_account_take_small(malloc_usable_size(block)))
        return block;
    __real_free(block);
    errno = ENOMEM;
    return NULL;
}

void *__wrap_malloc(size_t bytes) {
    return counted(__real_malloc(bytes));
}

void *__wrap_calloc(size_t count, size_t size) {
    return counted(__real_calloc(count, size));
}

void __wrap_free(void *block) {
    rs_account_give_small(malloc_usable_size(block));
    __real_free(block);
}

void *__wrap_realloc(void *block, size_t bytes) {
    size_t had = malloc_usable_size(block);
    if (block && bytes <= had)
        return block;
    void *larger = __wrap_malloc(bytes);
    if (larger && block) {
        memcpy(larger, block, had);
        __wrap_free(block);
    }
    return larger;
}

char *__wrap_strdup(const char *text) {
    char *copy = __wrap_malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}
