/* When waste is measured, and how its figures reach the snapshot. Such a survey is outside the schedule: it
 * publishes nothing else. For the agent's thread. */
#pragma once

#include "liveness/schedule.h"
#include "snapshot/snapshot.h"
#include "survey/survey.h"

/* Notes that it is wanted: because somebody asks, or if the heap is full and steady. */
void rs_waste_ask(rs_snapshot *snapshot);
void rs_waste_consider(rs_snapshot *snapshot, const rs_activity *now);

/* Makes an order that of such a survey. */
void rs_waste_order(const rs_snapshot *snapshot, rs_survey_order *order);

/* After it has ended, or could not start. */
void rs_waste_take(rs_snapshot *snapshot, const char *failure, uint64_t cpu_ns);

/* With no survey under way. */
void rs_waste_clear(rs_snapshot *snapshot);
