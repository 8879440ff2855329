/* What the checks of the C interface share. They run in the folder of the golden files. */
#include <math.h>
#include <navcore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define V(x, y, z) ((navVec3){x, y, z})
#define OPEN ((navFilterId){0})

#define EXPECT(truth) ((truth) ? (void)0 : fail(__FILE__, __LINE__, #truth))
#define OK(call) GIVES(Ok, call)
#define GIVES(code, call) EXPECT((call) == navCode_##code)

static inline void fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: expected %s\nthe last error was: %s\n", file, line, what, navGetError());
    exit(1);
}

static inline float distance(navVec3 a, navVec3 b) { return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z); }

static inline navMapId openMap(const char *path) {
    navMapDef def = navDefaultMapDef();
    def.path = path;
    navMapId map;
    OK(navCreateMap(&def, &map));
    return map;
}

static inline navSearchId searchOn(navMapId map) {
    navSearchDef def = navDefaultSearchDef();
    def.map = map;
    navSearchId search;
    OK(navCreateSearch(&def, &search));
    return search;
}

static inline navCrowdId crowdOn(navMapId map) {
    navProfileDef def = navDefaultProfileDef();
    def.map = map;
    navCrowdId crowd;
    OK(navCreateCrowd(&def, &crowd));
    return crowd;
}

static inline navUnitId unitAt(navCrowdId crowd, navVec3 position) {
    navUnitDef def = navDefaultUnitDef();
    def.position = position;
    def.speed = 3;
    navUnitId unit;
    OK(navCrowd_AddUnit(crowd, &def, &unit));
    return unit;
}

/* A floor of 20 by 12. */
static inline navBakeDef yard(void) {
    static const navVec3 vertices[] = {{0, 0, 0}, {0, 0, 12}, {20, 0, 12}, {20, 0, 0}}, seed = {2, 0, 2};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    navBakeDef def = navDefaultBakeDef();
    def.vertices = vertices;
    def.vertexCount = 4;
    def.indices = indices;
    def.triangleCount = 2;
    def.seeds = &seed;
    def.seedCount = 1;
    return def;
}

static inline navMapId bakeMap(navBakeDef level) {
    static uint8_t bytes[1 << 16];
    navBytesId baked;
    OK(navBake(&level, &baked));
    navMapDef def = navDefaultMapDef();
    OK(navBytes_Get(baked, bytes, sizeof bytes, &def.byteCount));
    OK(navDestroyBytes(baked));
    def.bytes = bytes;
    navMapId map;
    OK(navCreateMap(&def, &map));
    memset(bytes, 0, sizeof bytes); /* The map has its own copy. */
    return map;
}

static inline navMapId bakeYard(void) { return bakeMap(yard()); }
