/* The holders and the allocation sites that findings about memory name. */
#pragma once

#include "snapshot/snapshot.h"
#include "text/json.h"

/* One of scan.holders, or NULL. */
const rs_holder *rs_holder_named(const rs_snapshot *snapshot, const char *name);

/* Adds a culprit to a finding's summary, as the subject of a singular verb; otherwise, if it names nothing.
 */
void rs_append_subject(const rs_culprit *culprit, const char *otherwise, rs_finding *finding);

/* Adds to a finding's action what to do about a culprit that names something. */
void rs_append_cure(const rs_snapshot *snapshot, const rs_culprit *culprit, rs_finding *finding);

/* Gives a finding its holder and regions, and adds the culprit to its open evidence. */
void rs_cite_culprit(const rs_snapshot *snapshot, const rs_culprit *culprit, rs_finding *finding,
                     rs_json *json);

/* The site that allocates most of a class, or NULL. */
const rs_allocation_site *rs_site_of_class(const rs_snapshot *snapshot, const char *class_name);

/* The site of most of the sampled objects that a culprit retains, or NULL. */
const rs_allocation_site *rs_site_of_culprit(const rs_snapshot *snapshot, const rs_culprit *culprit);

/* The application's innermost frame; or else a library's; or else the innermost. NULL without a stack. */
const char *rs_own_frame(const rs_snapshot *snapshot, const char *const *stack, uint32_t depth);
const char *rs_site_frame(const rs_snapshot *snapshot, const rs_allocation_site *site); /* site may be NULL */

/* Ends an action with where a class is likely allocated or, with no frame, with the command that finds out.
 */
void rs_append_site(const rs_snapshot *snapshot, const char *class_name, const char *frame,
                    rs_finding *finding);

/* The same for a culprit's own site, which may be NULL. */
void rs_append_retained_site(const rs_snapshot *snapshot, const rs_allocation_site *site,
                             rs_finding *finding);

/* Gives a finding the first of a holder's regions. */
void rs_finding_holder_regions(rs_finding *finding, const rs_holder *holder);
