#include "hotspot/scopes.h"

#include "hotspot/fields.h"
#include "hotspot/oop_maps.h"
#include "hotspot/vmstructs.h"
#include "os/memory.h"

enum { WORD = sizeof(uintptr_t), MOST_SCOPES = 32, SCOPE_BYTES = 16 };

/* A compiled method has a list of its calls, in the order of their code. Each leads to a chain of scopes,
 * which name their methods by an index into its metadata. Later releases keep those outside the code cache.
 */
static struct {
    ptrdiff_t calls, after_calls, scopes, scopes_address, metadata, immutable, mutable_data, relocation_size;
    size_t call_bytes;
} at;

typedef struct call {
    int32_t code_offset, scope;
} call;

void rs_scopes_open(void) {
    at.calls = rs_vm_offset("nmethod", "_scopes_pcs_offset");
    at.scopes = rs_vm_offset("nmethod", "_scopes_data_offset");
    at.scopes_address = rs_vm_offset("nmethod", "_scopes_data_begin");
    at.metadata = rs_vm_offset("nmethod", "_metadata_offset");
    at.immutable = rs_vm_offset("nmethod", "_immutable_data");
    at.mutable_data = rs_vm_offset("nmethod", "_mutable_data");
    at.relocation_size = rs_vm_offset("nmethod", "_relocation_size");
    at.after_calls = at.immutable >= 0 ? at.scopes : rs_vm_offset("nmethod", "_dependencies_offset");
    at.call_bytes = rs_vm_size("PcDesc");
}

static uint32_t number_at(uintptr_t blob, ptrdiff_t offset) {
    return offset < 0 ? 0 : (uint32_t)rs_follow(blob, offset);
}

/* The place of the innermost scope, or 0. */
static uint32_t find_call(uintptr_t base, const rs_code *code, uintptr_t pc) {
    uint32_t first = number_at(code->blob, at.calls);
    uint32_t end = number_at(code->blob, at.after_calls);
    for (size_t low = 0, high = at.call_bytes && end > first ? (end - first) / at.call_bytes : 0;
         low < high;) {
        size_t middle = (low + high) / 2;
        call found;
        if (!rs_read_safely(&found, base + first + middle * at.call_bytes, sizeof found))
            return 0;
        if (found.code_offset == (int64_t)(pc - code->begin))
            return (uint32_t)found.scope;
        if (found.code_offset < (int64_t)(pc - code->begin))
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

uint32_t rs_methods_at(uintptr_t pc, uintptr_t *methods, uint32_t most) {
    rs_code code;
    if (!most || !rs_code_at(pc, &code) || !code.method)
        return 0;
    uintptr_t base = at.immutable >= 0 ? rs_follow(code.blob, at.immutable) : code.blob;
    uintptr_t scopes = at.scopes_address >= 0 ? rs_follow(code.blob, at.scopes_address)
                                              : base + number_at(code.blob, at.scopes);
    uintptr_t metadata = at.mutable_data >= 0 ? rs_follow(code.blob, at.mutable_data) +
                                                    number_at(code.blob, at.relocation_size)
                                              : code.blob + number_at(code.blob, at.metadata);
    uint32_t count = 0;
    uintptr_t method = 0;
    uint8_t bytes[SCOPE_BYTES];
    for (uint32_t scope = find_call(base, &code, pc);
         scope && count < MOST_SCOPES && rs_read_safely(bytes, scopes + scope, sizeof bytes); count++) {
        const uint8_t *next = bytes;
        scope = rs_compressed_number(&next);
        method = rs_word_at(metadata + (rs_compressed_number(&next) - (uintptr_t)1) * WORD);
        if (count < most)
            methods[count] = method;
    }
    /* The proof that all was read rightly. */
    if (method == code.method)
        return count < most ? count : most;
    methods[0] = code.method;
    return 1;
}
