/* Tells when a virtual thread gets on and off its carrier, on JDK 21 and later. Every switch of every virtual
 * thread pays for this while it is on. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>

/* Runs on the carrier, with the virtual thread as the current one. */
typedef void JNICALL rs_mount_hook(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread);

/* False if this JVM has no such events. */
bool rs_mounts_follow(jvmtiEnv *jvmti, rs_mount_hook *mounted, rs_mount_hook *unmounting);
void rs_mounts_unfollow(jvmtiEnv *jvmti);
