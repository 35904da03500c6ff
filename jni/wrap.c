#include "jni/wrap.h"

#include <ffi.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct wrapper {
    ffi_cif interface;
    void (*target)(void);
    const rs_call_callbacks *callbacks;
    void *data;
    unsigned first_object; /* past the JNIEnv, and past the class of a static method */
    ffi_type *types[];
} wrapper;

/* Takes one type off the front of a descriptor. NULL if there is none. */
static ffi_type *take_type(const char **descriptor) {
    static const char letters[] = "ZBCSIJFDV";
    static ffi_type *const primitives[] = {&ffi_type_uint8,  &ffi_type_sint8,  &ffi_type_uint16,
                                           &ffi_type_sint16, &ffi_type_sint32, &ffi_type_sint64,
                                           &ffi_type_float,  &ffi_type_double, &ffi_type_void};
    const char *element = *descriptor + strspn(*descriptor, "[");
    const char *letter = *element ? strchr(letters, *element) : NULL;
    const char *last = *element == 'L' ? strchr(element, ';') : letter ? element : NULL;
    if (!last)
        return NULL;
    bool primitive = letter && element == *descriptor;
    *descriptor = last + 1;
    return primitive ? primitives[letter - letters] : &ffi_type_pointer;
}

static bool describe(wrapper *self, const char *descriptor) {
    unsigned count = 0;
    self->types[count++] = &ffi_type_pointer;
    self->types[count++] = &ffi_type_pointer;
    if (*descriptor++ != '(')
        return false;
    while (*descriptor != ')') {
        ffi_type *type = take_type(&descriptor);
        if (!type || type == &ffi_type_void)
            return false;
        self->types[count++] = type;
    }
    descriptor++;
    ffi_type *result = take_type(&descriptor);
    return result && !*descriptor &&
           ffi_prep_cif(&self->interface, FFI_DEFAULT_ABI, count, result, self->types) == FFI_OK;
}

static void call(ffi_cif *interface, void *result, void **arguments, void *context) {
    const wrapper *self = context;
    uint64_t token = self->callbacks->enter(self->data, *(JNIEnv **)arguments[0]);
    for (unsigned index = self->first_object; token && index < interface->nargs; index++)
        if (self->types[index] == &ffi_type_pointer && *(jobject *)arguments[index])
            self->callbacks->object(self->data, *(jobject *)arguments[index]);
    ffi_call(interface, self->target, result, arguments);
    if (token)
        self->callbacks->leave(self->data, token);
}

void *rs_wrap(const rs_wrap_request *request) {
    /* A descriptor has more characters than the C function has parameters. */
    wrapper *self = calloc(1, sizeof *self + (strlen(request->descriptor) + 2) * sizeof(ffi_type *));
    if (!self)
        return NULL;
    memcpy((void *)&self->target, (const void *)&request->target, sizeof self->target);
    self->callbacks = request->callbacks;
    self->data = request->data;
    self->first_object = request->is_static ? 2 : 1;
    void *code = NULL;
    ffi_closure *closure =
        describe(self, request->descriptor) ? ffi_closure_alloc(sizeof *closure, &code) : NULL;
    if (closure && ffi_prep_closure_loc(closure, &self->interface, call, self, code) == FFI_OK)
        return code;
    if (closure)
        ffi_closure_free(closure);
    free(self);
    return NULL;
}
