#include "waste/sites.h"

#include "hotspot/objects.h"
#include "snapshot/application.h"

enum { IN_JDK = 1, OUTSIDE_JDK };

void rs_sites_open(rs_sites *sites) {
    sites->count = RS_FIRST_SITE;
    sites->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

void rs_sites_close(rs_sites *sites) {
    rs_index_clear(&sites->numbers);
    rs_index_clear(&sites->origins);
}

static bool is_outside_jdk(rs_sites *sites, rs_mark *mark, uintptr_t klass) {
    char name[RS_NAME_SIZE];
    uint32_t *origin = rs_index_place(&sites->origins, klass);
    rs_mark_need(mark, origin);
    if (origin && !*origin)
        *origin = rs_klass_name(klass, name, sizeof name) && !rs_belongs_to_jdk(name) ? OUTSIDE_JDK : IN_JDK;
    return origin && *origin == OUTSIDE_JDK;
}

/* A stack, or another root that is no field, is named only if the path has nothing else. */
static rs_site site_of_path(rs_sites *sites, rs_mark *mark, uint32_t path) {
    rs_fields *fields = &mark->labels.fields;
    uint32_t nearest = 0;
    uint32_t root = 0;
    for (; path; path = mark->labels.paths.nodes[path].parent) {
        uint32_t id = mark->labels.paths.nodes[path].field;
        pthread_mutex_lock(&fields->lock);
        rs_field field = fields->list[id];
        pthread_mutex_unlock(&fields->lock);
        if (field.kind != RS_HOLDER_FIELD && field.kind != RS_HOLDER_STATIC)
            root = id;
        else if (is_outside_jdk(sites, mark, field.owner))
            return (rs_site){id, nearest};
        else if (!nearest)
            nearest = id;
    }
    return (rs_site){nearest ? nearest : root, 0};
}

uint16_t rs_sites_learn(rs_sites *sites, rs_mark *mark, uint32_t path) {
    pthread_mutex_lock(&sites->lock);
    rs_site site = site_of_path(sites, mark, path);
    uint32_t *number =
        site.field ? rs_index_place(&sites->numbers, (uint64_t)site.field << 32 | site.via) : NULL;
    rs_mark_need(mark, number || !site.field);
    if (number && !*number && sites->count < RS_MAX_SITES) {
        sites->list[sites->count] = site;
        *number = sites->count++;
    }
    sites->overflowed |= number && !*number;
    uint16_t found = number && *number ? (uint16_t)*number : RS_NO_SITE;
    atomic_store_explicit(&sites->of_path[path], found, memory_order_relaxed);
    pthread_mutex_unlock(&sites->lock);
    return found;
}
