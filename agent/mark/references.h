/* java.lang.ref's references, whose referents count at a later rank than they do. */
#pragma once

#include "mark/slots.h"

/* Follows or postpones the referent, and the link in the collector's list of references. */
void rs_scan_reference(rs_scanner *scanner, uint64_t position, const rs_object_view *object, uint32_t label);

/* For one that was postponed. */
void rs_resume_reference(rs_worker *worker, uint64_t position, const rs_object_view *object);
