#include "advice/users.h"

static void write_shares(rs_json *json, const char *key, const rs_share *shares, unsigned most) {
    rs_json_array(json, key);
    for (unsigned i = 0; i < most && shares[i].samples; i++) {
        rs_json_object(json, NULL);
        rs_json_string(json, "name", shares[i].name);
        rs_json_uint(json, "samples", shares[i].samples);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

void rs_json_users(rs_json *json, const rs_users *users, unsigned most) {
    write_shares(json, "threads", users->threads, most);
    write_shares(json, "pools", users->pools, most);
    write_shares(json, "methods", users->methods, most);
}
