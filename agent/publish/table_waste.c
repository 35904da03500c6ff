#include "publish/tables.h"

static const char *const KINDS[] = {"duplicate-strings", "empty-collections", "spare-capacity"};

static const rs_figure ROW[] = {
    {"kind", RS_VALUE(rs_waste_row, kind), RS_TEXT, "What is wasted.", RS_WORDS(KINDS)},
    {"field", RS_VALUE(rs_waste_row, field), RS_TEXT,
     "The nearest field outside the JDK on the way to it, or else the nearest of the JDK's."},
    {"via", RS_VALUE(rs_waste_row, via), RS_TEXT,
     "A nearer field of the JDK's that is not part of a collection, such as `java.io.File.path`.",
     RS_OR_NULL},
    {"bytes", RS_VALUE(rs_waste_row, bytes), RS_BYTES, "What the cure would free."},
    {"error_bytes", RS_VALUE(rs_waste_row, error_bytes), RS_BYTES,
     "Two standard errors of that, where the distinct strings were sampled; else 0."},
    {"objects", RS_VALUE(rs_waste_row, objects), RS_NUMBER,
     "The strings that are copies, or the collections that are empty or have room to spare."},
    {"cure", RS_VALUE(rs_waste_row, cure), RS_TEXT, "What to do."},
    {0}};

RS_TABLE(waste, RS_SCANNED, RS_ROWS(rs_snapshot, waste.figures.list, waste.figures.count, ROW), RS_PARTS,
         "[What could be saved](waste.md), largest first.", RS_WHEN(rs_snapshot, waste.number));

#define MEASURED RS_WHEN(rs_waste, number)

static const rs_figure SURVEY[] = {
    {"number", RS_VALUE(rs_waste, number), RS_IDENTIFIER, "Rises with each measurement; 0 before one."},
    {"measuring", RS_VALUE(rs_waste, measuring), RS_BOOLEAN, "One is under way, or is next."},
    {"failure", RS_VALUE(rs_waste, failure), RS_TEXT, "Why the last one gave no figures.", RS_OR_NULL},
    {"cpu_ms", RS_VALUE(rs_waste, cpu_ns), RS_DURATION, "The CPU time of the last one.", RS_OR_NULL},
    {"timestamp_ms", RS_VALUE(rs_waste, figures.timestamp_ms), RS_TIMESTAMP, "When the figures were taken.",
     MEASURED},
    {"quality", RS_VALUE(rs_waste, figures.quality), RS_QUALITY, "Of all the figures.", MEASURED},
    {"live_bytes", RS_VALUE(rs_waste, figures.live_bytes), RS_BYTES, "The live heap at that time.", MEASURED},
    {"bytes", RS_VALUE(rs_waste, figures.bytes), RS_BYTES,
     "All the waste, with the rows that are not listed.", MEASURED},
    {"deduplication_bytes", RS_VALUE(rs_waste, figures.deduplication_bytes), RS_BYTES,
     "What `-XX:+UseStringDeduplication` alone would free; null if it is on, or this collector lacks it.",
     RS_OR_NULL, MEASURED},
    {"partial", RS_VALUE(rs_waste, figures.partial), RS_BOOLEAN,
     "There were more fields than it could tell apart.", MEASURED},
    {0}};

RS_TABLE(waste_survey, RS_SCANNED, RS_OBJECT(rs_snapshot, waste, SURVEY), RS_PARTS,
         "The survey that measures waste.");
