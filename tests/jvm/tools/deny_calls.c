/* deny_calls errno|kill CALL,CALL... COMMAND...: runs a command under a seccomp filter that forbids these
 * system calls, with an error as Docker's default profile does, or by killing as systemd's SystemCallFilter
 * does. */
#include <errno.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **words) {
    if (count < 4) {
        (void)fputs("usage: deny_calls errno|kill CALL,CALL... COMMAND...\n", stderr);
        return 2;
    }
    uint32_t action = strcmp(words[1], "kill") == 0 ? SCMP_ACT_KILL_PROCESS : SCMP_ACT_ERRNO(EPERM);
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int failed = !filter;
    for (const char *call = NULL; !failed && (call = strsep(&words[2], ","));)
        failed = seccomp_rule_add(filter, action, seccomp_syscall_resolve_name(call), 0);
    if (!failed && seccomp_load(filter) == 0)
        execvp(words[3], words + 3);
    perror("deny_calls");
    return 1;
}
