/* Picks, of holders that nest and overlap, the one that the user should change. Pure.
 *
 * That is the last field on the way to the data that the application declares, with the library's container
 * beside it. It is never a payload: a field that has so much only because so many objects have it. */
#pragma once

#include "snapshot/snapshot.h"

/* For the growth since a time, in bytes a second. It must explain a good part of the whole's. With
 * lasting_only, what has been as large before and came down again is passed over. */
rs_culprit rs_blame_growth(const rs_snapshot *snapshot, double since, double bytes_per_s, bool lasting_only);

/* For the bytes that have come since the marking at a time. */
rs_culprit rs_blame_gain(const rs_snapshot *snapshot, double since, double bytes);

/* For most of the live bytes, and for so many class loaders. */
rs_culprit rs_blame_bytes(const rs_snapshot *snapshot);
rs_culprit rs_blame_loaders(const rs_snapshot *snapshot, double loaders);

/* For any other measure, of which each holder and each group has an amount. */
rs_culprit rs_blame_amounts(const rs_snapshot *snapshot, const rs_amounts amounts, double whole);

/* Whether a good part of a holder is only softly held. It is then a cache that the collector empties. */
bool rs_holds_softly(const rs_holder *holder);
