/* deny_numa errno|kill COMMAND...: runs a command under a seccomp filter that forbids the NUMA system calls,
 * with an error as Docker's default profile does, or by killing as systemd's SystemCallFilter does. */
#include <errno.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **words) {
    if (count < 3) {
        (void)fputs("usage: deny_numa errno|kill COMMAND...\n", stderr);
        return 2;
    }
    const int calls[] = {SCMP_SYS(move_pages), SCMP_SYS(mbind), SCMP_SYS(get_mempolicy)};
    uint32_t action = strcmp(words[1], "kill") == 0 ? SCMP_ACT_KILL_PROCESS : SCMP_ACT_ERRNO(EPERM);
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int failed = !filter;
    for (size_t i = 0; !failed && i < sizeof calls / sizeof calls[0]; i++)
        failed = seccomp_rule_add(filter, action, calls[i], 0);
    if (!failed && seccomp_load(filter) == 0)
        execvp(words[2], words + 2);
    perror("deny_numa");
    return 1;
}
