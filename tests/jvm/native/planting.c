/* What Planting cannot do in Java: map memory, fill a stack by a known amount, and time the kernel. */
#include <jni.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

JNIEXPORT void JNICALL Java_Planting_map(JNIEnv *jni, jclass type, jlong bytes) {
    (void)jni, (void)type;
    void *start = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start != MAP_FAILED)
        memset(start, 1, (size_t)bytes);
}

JNIEXPORT void JNICALL Java_Planting_fillStack(JNIEnv *jni, jclass type, jint bytes) {
    (void)jni, (void)type;
    volatile char frame[bytes];
    for (jint i = bytes - 1; i >= 0; i -= 1024)
        frame[i] = 1;
    (void)frame;
}

static int64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Maps, touches and unmaps a page again and again, and returns the longest time that this took. */
JNIEXPORT jlong JNICALL Java_Planting_longestMapping(JNIEnv *jni, jclass type, jlong duration_ns) {
    (void)jni, (void)type;
    int64_t longest = 0;
    for (int64_t before = now_ns(), end = before + duration_ns; before < end;) {
        char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        *page = 1;
        munmap(page, 1);
        int64_t after = now_ns();
        longest = after - before > longest ? after - before : longest;
        before = after;
    }
    return longest;
}
