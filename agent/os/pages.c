#include "os/pages.h"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool bind_range(uintptr_t start, size_t bytes, long mode, const rs_ids *nodes, long flags) {
    return syscall(SYS_mbind, start, bytes, mode, nodes, nodes ? (long)RS_MAX_IDS : 0L, flags) == 0;
}

bool rs_pages_locate(const uintptr_t *pages, size_t count, int *nodes) {
    return syscall(SYS_move_pages, 0L, count, pages, NULL, nodes, 0L) == 0;
}

bool rs_pages_prefer(uintptr_t start, size_t bytes, int node) {
    rs_ids nodes = {0};
    rs_ids_add(&nodes, (uint32_t)node);
    return bind_range(start, bytes, MPOL_PREFERRED, &nodes, MPOL_MF_MOVE);
}

bool rs_pages_unbind(uintptr_t start, size_t bytes) {
    return bind_range(start, bytes, MPOL_DEFAULT, NULL, 0);
}

bool rs_pages_policy(uintptr_t address, rs_memory_policy *policy, rs_ids *nodes) {
    int mode = 0;
    *nodes = (rs_ids){0};
    if (syscall(SYS_get_mempolicy, &mode, nodes, (long)RS_MAX_IDS, address, address ? (long)MPOL_F_ADDR : 0L))
        return false;
    switch (mode & ~MPOL_MODE_FLAGS) {
    case MPOL_DEFAULT:
        *policy = RS_MEMORY_DEFAULT;
        break;
    case MPOL_BIND:
        *policy = RS_MEMORY_BOUND;
        break;
    case MPOL_INTERLEAVE:
        *policy = RS_MEMORY_INTERLEAVED;
        break;
    default:
        *policy = RS_MEMORY_OTHER;
    }
    return true;
}
