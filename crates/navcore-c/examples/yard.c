/* Bakes a yard with a wall, cuts in a barrel, and sends eight units across. On the way the wall is blown up.
 *
 *     cc yard.c $(pkg-config --cflags --libs navcore)
 */
#include <inttypes.h>
#include <navcore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNITS = 8 };

static const navVec3 vertices[] = {{0, 0, 0},  {0, 0, 12}, {20, 0, 12}, {20, 0, 0},
                                   {10, 0, 0}, {10, 3, 0}, {10, 3, 8},  {10, 0, 8}};
/* The floor, then the wall. */
static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
static const navVec3 seed = {2, 0, 2};

static void check(navCode code) {
    if (code != navCode_Ok) {
        fprintf(stderr, "error: %s\n", navGetError());
        exit(1);
    }
}

/* Copies out what was baked. The first call only asks for its length. */
static uint8_t *take(navBytesId baked, size_t *count) {
    navBytes_Get(baked, NULL, 0, count);
    uint8_t *bytes = malloc(*count);
    check(navBytes_Get(baked, bytes, *count, count));
    check(navDestroyBytes(baked));
    return bytes;
}

static navMapId bake(const navBakeDef *level) {
    navBytesId baked;
    check(navBake(level, &baked));
    navMapDef def = navDefaultMapDef();
    uint8_t *bytes = take(baked, &def.byteCount);
    def.bytes = bytes;
    navMapId map;
    check(navCreateMap(&def, &map));
    free(bytes);
    return map;
}

static void blowUpWall(navMapId map, navBakeDef level) {
    level.triangleCount = 2;
    navBytesId baked;
    check(navRebake(&level, map, vertices[4], vertices[6], &baked));
    size_t count;
    uint8_t *patch = take(baked, &count);
    check(navMap_ApplyPatch(map, patch, count));
    free(patch);
}

/* Prints the floats' bits, which are the same in every language. */
static void print(int frame, navVec3 position) {
    uint32_t bits[3];
    memcpy(bits, &position, sizeof bits);
    printf("%d %08" PRIx32 " %08" PRIx32 " %08" PRIx32 "\n", frame, bits[0], bits[1], bits[2]);
}

int main(void) {
    navBakeDef level = navDefaultBakeDef();
    level.vertices = vertices;
    level.vertexCount = 8;
    level.indices = indices;
    level.triangleCount = 4;
    level.seeds = &seed;
    level.seedCount = 1;
    navMapId map = bake(&level);

    navVolumeDef barrel = navDefaultVolumeDef();
    barrel.kind = navVolumeKind_Cylinder;
    barrel.base = (navVec3){6, 0, 6};
    barrel.radius = 1;
    barrel.height = 2;
    navChangeId obstacle;
    check(navMap_AddObstacle(map, &barrel, &obstacle));

    navProfileDef profile = navDefaultProfileDef();
    profile.map = map;
    navCrowdId crowd;
    check(navCreateCrowd(&profile, &crowd));
    navUnitId units[UNITS];
    for (int i = 0; i < UNITS; i++) {
        navUnitDef unit = navDefaultUnitDef();
        unit.position = (navVec3){2, 0, (float)(2 + i)};
        unit.speed = 2;
        check(navCrowd_AddUnit(crowd, &unit, &units[i]));
        check(navCrowd_GoTo(crowd, units[i], (navVec3){18, 0, unit.position.z}));
    }

    int arrived = 0;
    for (int frame = 1; frame <= 450; frame++) {
        if (frame == 90) blowUpWall(map, level);
        check(navCrowd_Update(crowd, 1.0f / 30));
        arrived = 0;
        for (int i = 0; i < UNITS; i++) {
            navUnitState state;
            check(navCrowd_GetUnit(crowd, units[i], &state));
            arrived += state.status == navStatus_Arrived;
            if (frame % 30 == 0) print(frame, state.pose.position);
        }
    }
    printf("%d arrived\n", arrived);

    check(navDestroyCrowd(crowd));
    check(navDestroyMap(map));
    return 0;
}
