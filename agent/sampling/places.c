#include "sampling/places.h"

#include "hotspot/code.h"
#include "os/memory.h"
#include "snapshot/common.h"

#include <string.h>

/* How far to each side jumps are sought: most compiled methods fit whole. */
#define JAVA_REACH 8192
#define NATIVE_REACH 1024

static size_t slot_of(uintptr_t address, size_t slots) {
    return (address * UINT64_C(0x9E3779B97F4A7C15) >> 32) % slots;
}

static rs_name method_of(rs_places *places, rs_names *names, const rs_code *code) {
    if (!code->method)
        return 0;
    rs_known_method *known = &places->methods[slot_of(code->begin, RS_KNOWN_METHODS)];
    if (known->method != code->method || known->begin != code->begin || known->end != code->end) {
        char name[RS_NAME_SIZE];
        *known = (rs_known_method){code->method, code->begin, code->end, 0};
        if (rs_method_name(code->method, name, sizeof name))
            known->name = rs_names_add(names, name);
    }
    return known->name;
}

static uintptr_t larger(uintptr_t a, uintptr_t b) {
    return a > b ? a : b;
}

static uintptr_t smaller(uintptr_t a, uintptr_t b) {
    return a < b ? a : b;
}

/* Copies the code from begin to end, or else the part of it in the page that is known to be mapped. */
static bool copy_code(uintptr_t pc, uintptr_t begin, uintptr_t end, uint8_t *buffer, rs_listing *listing) {
    if (!rs_read_safely(buffer, begin, end - begin)) {
        uintptr_t page = pc / RS_PAGE * RS_PAGE;
        begin = larger(begin, page);
        end = smaller(end, page + RS_PAGE);
        if (!rs_read_safely(buffer, begin, end - begin))
            return false;
    }
    *listing = (rs_listing){.code = buffer, .size = end - begin, .pc = pc - begin};
    return true;
}

const rs_place *rs_place_of(rs_places *places, rs_names *names, const rs_capture *capture, rs_turns turns) {
    uintptr_t pc = capture->state.pc;
    rs_place *place = &places->places[slot_of(pc + turns, RS_PLACES)];
    if (!capture->has_code)
        return NULL;
    if (place->pc == pc && place->trace.turns == turns &&
        memcmp(place->code, capture->code, sizeof place->code) == 0)
        return place;

    rs_code code;
    bool java = rs_code_at(pc, &code);
    if (!java)
        code = (rs_code){.end = UINTPTR_MAX};
    uintptr_t reach = code.method ? JAVA_REACH : NATIVE_REACH;
    uint8_t buffer[2 * JAVA_REACH];
    rs_listing listing;
    if (!copy_code(pc, larger(code.begin, pc - reach), smaller(code.end, pc + reach), buffer, &listing) ||
        memcmp(buffer + listing.pc, capture->code,
               smaller(sizeof capture->code, listing.size - listing.pc)) != 0)
        return NULL;
    listing.from_start = code.method && pc - listing.pc == code.begin;

    *place = (rs_place){.pc = pc, .java = java, .method = method_of(places, names, &code)};
    memcpy(place->code, capture->code, sizeof place->code);
    rs_trace_build(&listing, turns, &place->trace);
    return place;
}
