/* Careful reads, which take another way under an emulator: `./dev test aarch64` runs this there. */
#include "os/own_memory.h"

#include "unit.h"

#include <sys/mman.h>

enum { PIECE = 1 << 18 }; /* more than a pipe holds, and whole pages of any size */

static void copies_up_to_the_first_protected_piece(void **state) {
    (void)state;
    static char copy[2 * PIECE];
    char *memory = mmap(NULL, 2 * PIECE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(memory != MAP_FAILED);
    for (int i = 0; i < PIECE; i++)
        memory[i] = (char)(i % 101);
    assert_int_equal(mprotect(memory + PIECE, PIECE, PROT_NONE), 0);

    struct iovec into[] = {{copy, PIECE}, {copy + PIECE, 1}, {copy + PIECE + 1, 1}};
    struct iovec from[] = {{memory, PIECE}, {memory + PIECE, 1}, {memory, 1}};
    assert_int_equal(rs_read_own_memory(into, from, 3), PIECE);
    assert_memory_equal(copy, memory, PIECE);
    munmap(memory, 2 * PIECE);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(copies_up_to_the_first_protected_piece)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
