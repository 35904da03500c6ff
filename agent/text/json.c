#include "text/json.h"

#include <stdlib.h>
#include <string.h>

static void put(rs_json *json, const char *bytes, size_t count) {
    size_t needed = json->length + count + 1;
    if (needed > json->capacity && !json->failed) {
        char *grown = json->fixed ? NULL : realloc(json->text, 2 * needed);
        json->failed = !grown;
        if (grown) {
            json->text = grown;
            json->capacity = 2 * needed;
        }
    }
    if (json->failed)
        return;
    memcpy(json->text + json->length, bytes, count);
    json->length += count;
    json->text[json->length] = '\0';
}

static void put_digits(rs_json *json, uint64_t value, unsigned base, size_t least) {
    char digits[20];
    size_t count = 0;
    for (; value || count < least; value /= base)
        digits[sizeof digits - ++count] = "0123456789abcdef"[value % base];
    put(json, digits + sizeof digits - count, count);
}

/* A sequence that was cut short, as at the end of a long name, becomes U+FFFD. */
static uint32_t next_code_point(const unsigned char **text) {
    uint32_t point = *(*text)++;
    if (point < 0x80)
        return point;
    if (point < 0xc0)
        return 0xfffd;
    int more = 1 + (point >= 0xe0) + (point >= 0xf0);
    for (point &= 0x3fU >> more; more; more--) {
        if ((**text & 0xc0) != 0x80)
            return 0xfffd;
        point = point << 6 | (*(*text)++ & 0x3fU);
    }
    return point <= 0x10ffff ? point : 0xfffd;
}

static void put_escape(rs_json *json, uint32_t unit) {
    put(json, "\\u", 2);
    put_digits(json, unit, 16, 4);
}

static void put_quoted(rs_json *json, const char *value) {
    put(json, "\"", 1);
    for (const unsigned char *text = (const unsigned char *)value; *text;) {
        const unsigned char *plain = text;
        while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
            text++;
        put(json, (const char *)plain, (size_t)(text - plain));
        if (!*text)
            break;
        uint32_t point = next_code_point(&text);
        if (point > 0xffff) {
            put_escape(json, 0xd800 + ((point - 0x10000) >> 10));
            point = 0xdc00 + (point & 0x3ff);
        }
        put_escape(json, point);
    }
    put(json, "\"", 1);
}

static void begin_value(rs_json *json, const char *key) {
    if (json->length && json->text[json->length - 1] != '{' && json->text[json->length - 1] != '[')
        put(json, ",", 1);
    if (key) {
        put_quoted(json, key);
        put(json, ":", 1);
    }
}

rs_json rs_json_into(char *buffer, size_t size) {
    buffer[0] = '\0';
    return (rs_json){.text = buffer, .capacity = size, .fixed = true};
}

rs_json_number_key rs_json_key(uint32_t number) {
    rs_json_number_key key;
    rs_json digits = rs_json_into(key.text, sizeof key.text);
    put_digits(&digits, number, 10, 1);
    return key;
}

void rs_json_raw(rs_json *json, const char *key, const char *value) {
    begin_value(json, key);
    put(json, value, strlen(value));
}

void rs_json_object(rs_json *json, const char *key) {
    rs_json_raw(json, key, "{");
}

void rs_json_end_object(rs_json *json) {
    put(json, "}", 1);
}

void rs_json_array(rs_json *json, const char *key) {
    rs_json_raw(json, key, "[");
}

void rs_json_end_array(rs_json *json) {
    put(json, "]", 1);
}

void rs_json_null(rs_json *json, const char *key) {
    rs_json_raw(json, key, "null");
}

void rs_json_bool(rs_json *json, const char *key, bool value) {
    rs_json_raw(json, key, value ? "true" : "false");
}

void rs_json_uint(rs_json *json, const char *key, uint64_t value) {
    begin_value(json, key);
    put_digits(json, value, 10, 1);
}

void rs_json_known(rs_json *json, const char *key, int64_t value) {
    if (value < 0)
        rs_json_null(json, key);
    else
        rs_json_uint(json, key, (uint64_t)value);
}

void rs_json_real(rs_json *json, const char *key, double value) {
    double size = value < 0 ? -value : value;
    if (!(size < 1e15)) {
        rs_json_null(json, key);
        return;
    }
    uint64_t scaled = (uint64_t)(size * 1e4 + 0.5);
    rs_json_raw(json, key, value < 0 ? "-" : "");
    put_digits(json, scaled / 10000, 10, 1);
    put(json, ".", 1);
    put_digits(json, scaled % 10000, 10, 4);
}

void rs_json_ms(rs_json *json, const char *key, uint64_t nanoseconds) {
    rs_json_real(json, key, (double)nanoseconds / 1e6);
}

void rs_json_string(rs_json *json, const char *key, const char *value) {
    if (!value) {
        rs_json_null(json, key);
        return;
    }
    begin_value(json, key);
    put_quoted(json, value);
}
