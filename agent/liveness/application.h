/* Keeps the snapshot's account of which classes are the application's: by application=, or else by where
 * classes were loaded from. */
#pragma once

#include "snapshot/stage.h"

/* When the options have changed. */
void rs_application_configure(rs_context *context);

/* Looks at the classes again if a marking has found another number of them, and the last look is paid for. */
void rs_application_refresh(rs_context *context);

/* Makes the family of a class part of the application: com.shop.* for com.shop.cart.Line. */
void rs_application_add(rs_application *application, const char *class_name);
