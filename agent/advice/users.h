/* The threads, pools and methods behind some samples, as JSON: in evidence and in the hot table alike. */
#pragma once

#include "snapshot/access.h"
#include "text/json.h"

/* Writes the keys threads, pools and methods into an open object, with up to most entries each. */
void rs_json_users(rs_json *json, const rs_users *users, unsigned most);
