/* Gives the C interface bad input. Each call must answer with its code, and leave everything usable. */
#include "check.h"

static const navVec3 here = {6, 0, 5}, there = {15, 0, 5}, roof = {15, 8, 8};

static navMapId map;
static navFilterId filter;
static navSearchId search;
static navPathId path;
static navCrowdId crowd;
static navUnitId unit;
static navBehaviourId behaviour;
static navChangeId change;
static navBytesId baked;

static navSearchDef searchDef;
static navPathDef pathDef;
static navProfileDef profileDef;
static navUnitDef unitDef;
static navBehaviourDef behaviourDef;
static navVolumeDef volumeDef;
static navLinkDef linkDef;
static navBakeDef bakeDef;

/* Where results go, when they are not the point. */
static navVec3 point;
static navRayHit hit;
static navPose pose;
static navStatus status;
static size_t count;
static bool truth;

static void setUp(void) {
    map = openMap("castle.nav");
    OK(navCreateFilter(&filter));
    searchDef = navDefaultSearchDef();
    searchDef.map = map;
    OK(navCreateSearch(&searchDef, &search));
    volumeDef = navDefaultVolumeDef();
    OK(navMap_AddObstacle(map, &volumeDef, &change));
    OK(navSearch_Find(search, here, roof));
    pathDef = navDefaultPathDef();
    pathDef.search = search;
    OK(navCreatePath(&pathDef, &path));
    profileDef = navDefaultProfileDef();
    profileDef.map = map;
    OK(navCreateCrowd(&profileDef, &crowd));
    unitDef = navDefaultUnitDef();
    unitDef.position = here;
    OK(navCrowd_AddUnit(crowd, &unitDef, &unit));
    behaviourDef = navDefaultBehaviourDef();
    behaviourDef.crowd = crowd;
    behaviourDef.unit = unit;
    OK(navCreateBehaviour(&behaviourDef, &behaviour));
    linkDef = navDefaultLinkDef();
    linkDef.name = linkDef.action = "rope";
    linkDef.from = here;
    linkDef.to = there;
    bakeDef = yard();
    OK(navBake(&bakeDef, &baked));
}

static void tearDown(void) {
    OK(navSearch_Find(search, here, roof));
    OK(navCrowd_Update(crowd, 0.1f));
    OK(navPath_Advance(path, 1, &pose));
    EXPECT(isfinite(pose.position.x));
    OK(navDestroyBytes(baked));
    OK(navDestroyBehaviour(behaviour));
    OK(navDestroyCrowd(crowd));
    OK(navDestroyPath(path));
    OK(navDestroySearch(search));
    OK(navDestroyFilter(filter));
    OK(navDestroyMap(map));
}

/* Passes a good definition with one field spoilt, which the call knows as `def`. */
#define SPOILT(code, Type, good, field, value, call)                                                                   \
    do {                                                                                                               \
        Type def = good;                                                                                               \
        def.field = value;                                                                                             \
        GIVES(code, call);                                                                                             \
    } while (0)

static void nullPointers(void) {
    navMapDef mapDef = navDefaultMapDef();
    mapDef.path = "castle.nav";
    const navCode codes[] = {
        navCreateMap(NULL, &map),
        navCreateMap(&mapDef, NULL),
        navMap_GetInfo(map, NULL),
        navMap_Locate(map, here, NULL),
        navMap_LocateWithin(map, here, 1, NULL),
        navMap_CastRay(map, filter, here, there, NULL),
        navMap_Slide(map, filter, here, there, NULL),
        navMap_GetPortal(map, 0, NULL),
        navMap_GetPortalName(map, 0, NULL, 1, &count),
        navMap_GetPortalAction(map, 0, NULL, 0, NULL),
        navMap_AddObstacle(map, NULL, &change),
        navMap_AddObstacle(map, &volumeDef, NULL),
        navMap_AddArea(map, &volumeDef, NULL, 2, &change),
        navMap_AddLink(map, NULL, &change),
        navMap_Move(map, change, NULL),
        navMap_GetChunksNear(map, here, 1, NULL, 1, &count),
        navMap_GetLoadedChunks(map, NULL, 0, NULL),
        navMap_LoadChunk(map, NULL, 9),
        navMap_ApplyPatch(map, NULL, 9),
        navMap_Draw(map, navLayer_Ground, NULL, 1, &count),
        navCreateFilter(NULL),
        navFilter_SetOpen(filter, map, NULL, true),
        navFilter_SetCost(filter, map, NULL, 2),
        navFilter_SetAllowed(filter, map, NULL, true),
        navCreateSearch(NULL, &search),
        navCreateSearch(&searchDef, NULL),
        navSearch_Resume(search, 1, NULL),
        navSearch_GetRoute(search, NULL),
        navSearch_GetCorners(search, NULL, 1, &count),
        navSearch_GetCorners(search, &point, 1, NULL),
        navSearch_GetChunksAhead(search, NULL, 1, &count),
        navSearch_RandomPlace(search, here, 1, 1, NULL),
        navSearch_Draw(search, NULL, 1, &count),
        navCreatePath(NULL, &path),
        navCreatePath(&pathDef, NULL),
        navPath_Advance(path, 1, NULL),
        navPath_IsValid(path, map, filter, NULL),
        navPath_GetNextStop(path, NULL),
        navCreateCrowd(NULL, &crowd),
        navCreateCrowd(&profileDef, NULL),
        navCrowd_AddProfile(crowd, NULL),
        navCrowd_SetCapacity(crowd, map, NULL, 1),
        navCrowd_AddUnit(crowd, NULL, &unit),
        navCrowd_AddUnit(crowd, &unitDef, NULL),
        navCrowd_GetUnit(crowd, unit, NULL),
        navCrowd_GetChunksAhead(crowd, unit, NULL, 1, &count),
        navCrowd_GetEvents(crowd, NULL, 1, &count),
        navCrowd_Draw(crowd, NULL, 1, &count),
        navCreateBehaviour(NULL, &behaviour),
        navCreateBehaviour(&behaviourDef, NULL),
        navBehaviour_Update(behaviour, 1, NULL, 1, &status),
        navBehaviour_Update(behaviour, 1, &here, 1, NULL),
        navBake(NULL, &baked),
        navBake(&bakeDef, NULL),
        navRebake(NULL, map, here, there, &baked),
        navBytes_Get(baked, NULL, 1, &count),
        navBytes_GetWarnings(baked, NULL, 1, &count),
    };
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
        if (codes[i] != navCode_NullPointer) fprintf(stderr, "call %zu gave %d\n", i, (int)codes[i]);
        GIVES(NullPointer, codes[i]);
    }
    SPOILT(NullPointer, navLinkDef, linkDef, name, NULL, navMap_AddLink(map, &def, &change));
    navVolumeDef prism = volumeDef;
    prism.kind = navVolumeKind_Prism;
    SPOILT(NullPointer, navVolumeDef, prism, cornerCount, 3, navMap_AddObstacle(map, &def, &change));
    SPOILT(NullPointer, navPathDef, pathDef, style.actionCount, 1, navCreatePath(&def, &path));
    SPOILT(NullPointer, navBakeDef, bakeDef, vertices, NULL, navBake(&def, &baked));
    EXPECT(strstr(navGetError(), "vertices"));
}

/* Uses some bits as an id of every kind but the one that they may rightly be. */
static void refuses(uint64_t bits) {
    navMapInfo info;
    navUnitState state;
    if (bits != map.bits) GIVES(BadHandle, navMap_GetInfo((navMapId){bits}, &info));
    if (bits != map.bits) GIVES(BadHandle, navDestroyMap((navMapId){bits}));
    if (bits != filter.bits) GIVES(BadHandle, navDestroyFilter((navFilterId){bits}));
    if (bits != filter.bits && bits) GIVES(BadHandle, navSearch_SetFilter(search, (navFilterId){bits}));
    if (bits != search.bits) GIVES(BadHandle, navSearch_Find((navSearchId){bits}, here, there));
    if (bits != search.bits) GIVES(BadHandle, navDestroySearch((navSearchId){bits}));
    if (bits != path.bits) GIVES(BadHandle, navPath_Advance((navPathId){bits}, 1, &pose));
    if (bits != path.bits) GIVES(BadHandle, navDestroyPath((navPathId){bits}));
    if (bits != crowd.bits) GIVES(BadHandle, navCrowd_Update((navCrowdId){bits}, 1));
    if (bits != crowd.bits) GIVES(BadHandle, navDestroyCrowd((navCrowdId){bits}));
    if (bits != unit.bits) GIVES(BadHandle, navCrowd_GetUnit(crowd, (navUnitId){bits}, &state));
    if (bits != unit.bits) GIVES(BadHandle, navCrowd_RemoveUnit(crowd, (navUnitId){bits}));
    if (bits != behaviour.bits) GIVES(BadHandle, navDestroyBehaviour((navBehaviourId){bits}));
    if (bits != change.bits) GIVES(BadHandle, navMap_Remove(map, (navChangeId){bits}));
    if (bits != baked.bits) GIVES(BadHandle, navDestroyBytes((navBytesId){bits}));
}

static void staleAndWrongIds(void) {
    const uint64_t ids[] = {map.bits,  filter.bits,    search.bits, path.bits,  crowd.bits,
                            unit.bits, behaviour.bits, change.bits, baked.bits, 0, 1, UINT64_MAX};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) refuses(ids[i]);
    /* New objects take the places of the old ones. */
    tearDown();
    setUp();
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        EXPECT(ids[i] != map.bits && ids[i] != search.bits && ids[i] != unit.bits);
        refuses(ids[i]);
    }

    navMapId other = openMap("castle.nav");
    navSearchId orphan = searchOn(other);
    navCrowdId orphans = crowdOn(other);
    unitAt(orphans, here);
    GIVES(BadHandle, navMap_Remove(other, change));
    GIVES(BadHandle, navCrowd_GoTo(orphans, unit, there));
    OK(navDestroyMap(other));
    GIVES(BadHandle, navSearch_Find(orphan, here, there));
    GIVES(BadHandle, navCrowd_Update(orphans, 1));
    OK(navDestroySearch(orphan));
    OK(navDestroyCrowd(orphans));
}

static void notANumber(void) {
    const navVec3 bad = {6, NAN, 5};
    navSearchId spare = searchOn(map);
    GIVES(BadInput, navMap_Locate(map, bad, &point));
    GIVES(BadInput, navMap_LocateWithin(map, here, NAN, &point));
    GIVES(BadInput, navMap_CastRay(map, filter, here, bad, &hit));
    GIVES(BadInput, navMap_Slide(map, filter, here, bad, &point));
    GIVES(BadInput, navMap_GetChunksNear(map, bad, 1, NULL, 0, &count));
    GIVES(BadInput, navMap_GetChunksNear(map, here, NAN, NULL, 0, &count));
    GIVES(BadInput, navMap_AddArea(map, &volumeDef, "mud", NAN, &change));
    GIVES(BadInput, navFilter_SetCost(filter, map, "gate", NAN));
    GIVES(BadInput, navSearch_Find(spare, bad, there));
    GIVES(BadInput, navSearch_Begin(spare, here, bad));
    GIVES(BadInput, navSearch_RandomPlace(spare, here, NAN, 1, &point));
    GIVES(BadInput, navPath_Advance(path, NAN, &pose));
    GIVES(BadInput, navPath_SetSpeed(path, NAN));
    GIVES(BadInput, navCrowd_GoTo(crowd, unit, bad));
    GIVES(BadInput, navCrowd_SetSpeed(crowd, unit, NAN));
    GIVES(BadInput, navCrowd_Place(crowd, unit, bad));
    GIVES(BadInput, navCrowd_Drive(crowd, unit, here, bad));
    GIVES(BadInput, navCrowd_Avoid(crowd, here, here, NAN));
    GIVES(BadInput, navCrowd_Update(crowd, NAN));
    GIVES(BadInput, navBehaviour_Update(behaviour, NAN, &here, 1, &status));
    GIVES(BadInput, navBehaviour_Update(behaviour, 1, &bad, 1, &status));
    GIVES(BakeFailed, navRebake(&bakeDef, map, here, bad, &baked));
    OK(navDestroySearch(spare));

    navMapDef mapDef = navDefaultMapDef();
    mapDef.path = "castle.nav";
    SPOILT(BadInput, navMapDef, mapDef, snap, NAN, navCreateMap(&def, &map));
    SPOILT(BadInput, navMapDef, mapDef, snapDepth, NAN, navCreateMap(&def, &map));
    SPOILT(BadInput, navVolumeDef, volumeDef, base, bad, navMap_AddObstacle(map, &def, &change));
    SPOILT(BadInput, navVolumeDef, volumeDef, width, NAN, navMap_Move(map, change, &def));
    SPOILT(BadInput, navLinkDef, linkDef, cost, NAN, navMap_AddLink(map, &def, &change));
    SPOILT(BadInput, navPathDef, pathDef, speed, NAN, navCreatePath(&def, &path));
    SPOILT(BadInput, navPathDef, pathDef, rates.braking, NAN, navCreatePath(&def, &path));
    SPOILT(BadInput, navProfileDef, profileDef, style.gravity, NAN, navCreateCrowd(&def, &crowd));
    SPOILT(BadInput, navUnitDef, unitDef, radius, NAN, navCrowd_AddUnit(crowd, &def, &unit));
    SPOILT(BadInput, navUnitDef, unitDef, rates.turnRate, NAN, navCrowd_AddUnit(crowd, &def, &unit));
    SPOILT(BadInput, navBehaviourDef, behaviourDef, distance, NAN, navCreateBehaviour(&def, &behaviour));
    SPOILT(BakeFailed, navBakeDef, bakeDef, agent.radius, NAN, navBake(&def, &baked));
    SPOILT(BakeFailed, navBakeDef, bakeDef, cell, NAN, navBake(&def, &baked));
}

/* The buffers are on the heap and of just their size, where valgrind sees a write past the end. */
static void shortBuffers(void) {
    navVec3 *corners = malloc(2 * sizeof *corners);
    GIVES(ShortBuffer, navSearch_GetCorners(search, corners, 2, &count));
    EXPECT(count > 2 && distance(corners[0], here) < 0.01f);
    free(corners);

    navShape *shapes = malloc(sizeof *shapes);
    GIVES(ShortBuffer, navMap_Draw(map, navLayer_Ground, shapes, 1, &count));
    EXPECT(count >= 60);
    free(shapes);

    char *text = malloc(3);
    GIVES(ShortBuffer, navMap_GetPortalAction(map, 0, text, 3, &count));
    EXPECT(count > 3 && strlen(text) < 3);
    free(text);
    GIVES(ShortBuffer, navBytes_Get(baked, NULL, 0, &count));
}

static size_t overrun(const navCrossing *crossing, navStep *steps, size_t capacity, void *context) {
    (void)crossing, (void)steps, (void)context;
    return capacity + 1;
}

static size_t meddle(const navCrossing *crossing, navStep *steps, size_t capacity, void *context) {
    (void)capacity, (void)context;
    GIVES(Busy, navDestroyMap(map));
    GIVES(Busy, navSearch_Find(search, here, there));
    steps[0] = (navStep){.kind = 99, .to = crossing->to};
    return 1;
}

static void otherMistakes(void) {
    navSearchDef zeroed = {0};
    zeroed.map = map;
    GIVES(BadInput, navCreateSearch(&zeroed, &search));
    EXPECT(strstr(navGetError(), "default") || strstr(navGetError(), "Default"));
    GIVES(BadInput, navFilter_SetOpen(filter, map, "no such gate", false));
    GIVES(BadInput, navFilter_SetOpen(filter, map, "\xff", false));
    navPortalInfo portal;
    GIVES(BadInput, navMap_GetPortal(map, -1, &portal));
    GIVES(BadInput, navMap_GetPortal(map, 1000000, &portal));
    SPOILT(BadInput, navBehaviourDef, behaviourDef, kind, 99, navCreateBehaviour(&def, &behaviour));
    SPOILT(BadInput, navVolumeDef, volumeDef, kind, 99, navMap_AddObstacle(map, &def, &change));
    SPOILT(BadInput, navVolumeDef, volumeDef, radius, 1, navMap_AddObstacle(map, &def, &change));
    SPOILT(BadInput, navProfileDef, profileDef, style.landing, -1, navCrowd_AddProfile(crowd, &def));
    SPOILT(BadInput, navUnitDef, unitDef, profile, 3, navCrowd_AddUnit(crowd, &def, &unit));
    SPOILT(BakeFailed, navBakeDef, bakeDef, vertexCount, 2, navBake(&def, &baked));

    const uint8_t junk[64] = {1, 2, 3};
    SPOILT(BadFile, navMapDef, navDefaultMapDef(), path, "missing.nav", navCreateMap(&def, &map));
    EXPECT(strstr(navGetError(), "missing.nav"));
    GIVES(BadFile, navMap_LoadChunk(map, junk, sizeof junk));
    GIVES(BadFile, navMap_ApplyPatch(map, junk, sizeof junk));

    const char *const actions[] = {"lift"};
    navPathDef rider = pathDef;
    rider.style.actions = actions;
    rider.style.actionCount = 1;
    SPOILT(NullPointer, navPathDef, rider, style.onPortal, NULL, navCreatePath(&def, &path));
    SPOILT(BadInput, navPathDef, rider, style.onPortal, overrun, navCreatePath(&def, &path));
    SPOILT(BadInput, navPathDef, rider, style.onPortal, meddle, navCreatePath(&def, &path));
    OK(navPath_IsValid(path, map, filter, &truth));
}

int main(void) {
    setUp();
    nullPointers();
    staleAndWrongIds();
    notANumber();
    shortBuffers();
    otherMistakes();
    tearDown();
    return 0;
}
