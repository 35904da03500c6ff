#include "hotspot/mounts.h"

#include <string.h>

#define MOUNT "com.sun.hotspot.events.VirtualThreadMount"
#define UNMOUNT "com.sun.hotspot.events.VirtualThreadUnmount"
/* can_support_virtual_threads, which the header that we build with is too old to name. */
#define VIRTUAL_THREADS_BIT 44

static void release(jvmtiEnv *jvmti, jvmtiExtensionEventInfo *event) {
    for (jint index = 0; index < event->param_count; index++)
        (*jvmti)->Deallocate(jvmti, (unsigned char *)event->params[index].name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)event->params);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)event->short_description);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)event->id);
}

static bool set_event(jvmtiEnv *jvmti, const char *id, rs_mount_hook *hook) {
    jint count = 0;
    jvmtiExtensionEventInfo *events = NULL;
    if ((*jvmti)->GetExtensionEvents(jvmti, &count, &events) != JVMTI_ERROR_NONE)
        return false;
    jint event = -1;
    for (jint index = 0; index < count; index++) {
        if (strcmp(events[index].id, id) == 0)
            event = events[index].extension_event_index;
        release(jvmti, &events[index]);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)events);
    /* The callback stays when the event is turned off: a carrier may be about to call it. */
    return event >= 0 &&
           (!hook || (*jvmti)->SetExtensionEventCallback(
                         jvmti, event, (jvmtiExtensionEvent)(void (*)(void))hook) == JVMTI_ERROR_NONE) &&
           (*jvmti)->SetEventNotificationMode(jvmti, hook ? JVMTI_ENABLE : JVMTI_DISABLE, (jvmtiEvent)event,
                                              NULL) == JVMTI_ERROR_NONE;
}

bool rs_mounts_follow(jvmtiEnv *jvmti, rs_mount_hook *mounted, rs_mount_hook *unmounting) {
    jvmtiCapabilities needed = {0};
    ((unsigned char *)&needed)[VIRTUAL_THREADS_BIT / 8] = 1 << VIRTUAL_THREADS_BIT % 8;
    return (*jvmti)->AddCapabilities(jvmti, &needed) == JVMTI_ERROR_NONE &&
           set_event(jvmti, UNMOUNT, unmounting) && set_event(jvmti, MOUNT, mounted);
}

void rs_mounts_unfollow(jvmtiEnv *jvmti) {
    set_event(jvmti, MOUNT, NULL);
    set_event(jvmti, UNMOUNT, NULL);
}
