/* Which classes are the user's own, as opposed to a library's or the JDK's. */
#pragma once

#include "snapshot/options.h"

/* In a zeroed one, all that is not the JDK's is the application's. */
typedef struct rs_application {
    bool known;
    char pattern[RS_PATTERN_SIZE]; /* for the names of classes: see text/pattern.h */
    bool unnamed_package;          /* the classes without a package are the application's too */
} rs_application;

/* Whether a class, a field or a stack frame is the JDK's, which the user cannot change. */
bool rs_belongs_to_jdk(const char *name);

/* For a field or a frame: "com.shop.Cart.lines", "com.shop.Login.derive:12". False for any other holder, and
 * for a gap in a path or a stack. */
bool rs_is_application(const rs_application *application, const char *member);
