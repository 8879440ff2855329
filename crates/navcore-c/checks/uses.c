/* Uses each part of the C interface as a game would, and checks the answers. */
#include "check.h"

static const navVec3 outside = {6, 0, 5}, inside = {15, 0, 5}, byLift = {17, 0, 5.5f}, roof = {15, 8, 8};

static float lengthOf(navSearchId search, navVec3 from, navVec3 to) {
    navRouteInfo route;
    OK(navSearch_Find(search, from, to));
    OK(navSearch_GetRoute(search, &route));
    return route.length;
}

static navUnitState stateOf(navCrowdId crowd, navUnitId unit) {
    navUnitState state;
    OK(navCrowd_GetUnit(crowd, unit, &state));
    return state;
}

/* Plays for 20 seconds, and counts the events of a kind. */
static int play(navCrowdId crowd, navEventKind kind) {
    int seen = 0;
    for (int frame = 0; frame < 200; frame++) {
        navEvent events[8];
        size_t count;
        OK(navCrowd_Update(crowd, 0.1f));
        OK(navCrowd_GetEvents(crowd, events, 8, &count));
        while (count--) seen += events[count].kind == kind;
    }
    return seen;
}

static void mapsAnswerQuestions(navMapId castle) {
    navMapInfo info;
    OK(navMap_GetInfo(castle, &info));
    EXPECT(info.sectorCount == 30 && info.portalCount == 51 && info.up.y == 1 && info.max.y >= 8);

    navVec3 ground;
    OK(navMap_Locate(castle, V(6, 0.4f, 5), &ground));
    EXPECT(distance(ground, outside) < 0.01f);
    GIVES(OffMap, navMap_Locate(castle, V(29, 0, 2), &ground));
    OK(navMap_LocateWithin(castle, V(29, 0, 2), 30, &ground));
    EXPECT(distance(ground, V(29, 0, 2)) > 0.5f);

    navRayHit hit;
    OK(navMap_CastRay(castle, OPEN, outside, inside, &hit));
    EXPECT(!hit.isBlocked && distance(hit.point, inside) < 0.01f);
    OK(navMap_CastRay(castle, OPEN, V(13, 0, 5), V(13, 0, -3), &hit));
    EXPECT(hit.isBlocked && hit.normal.z > 0.9f);
    OK(navMap_Slide(castle, OPEN, V(13, 0, 5), V(13.5f, 0, -3), &ground));
    EXPECT(fabsf(ground.x - 13.5f) < 0.01f && fabsf(ground.z - hit.point.z) < 0.01f);
}

static void filtersCloseAndPriceWays(navMapId castle) {
    navSearchId search = searchOn(castle);
    navFilterId filter;
    OK(navCreateFilter(&filter));
    OK(navSearch_SetFilter(search, filter));
    OK(navFilter_SetCost(filter, castle, "gate", 3));
    EXPECT(fabsf(lengthOf(search, outside, inside) - 9) < 0.01f);
    OK(navFilter_SetOpen(filter, castle, "gate", false));
    GIVES(Unreachable, navSearch_Find(search, outside, inside));
    OK(navSearch_Find(search, byLift, roof));
    OK(navFilter_SetAllowed(filter, castle, "lift", false));
    GIVES(Unreachable, navSearch_Find(search, byLift, roof));
    OK(navDestroySearch(search));

    navSearchDef def = navDefaultSearchDef();
    def.map = castle;
    def.filter = filter;
    def.allowsPartial = true;
    OK(navCreateSearch(&def, &search));
    OK(navSearch_Find(search, outside, inside));
    navRouteInfo route;
    OK(navSearch_GetRoute(search, &route));
    EXPECT(route.isPartial && route.length < 9);
    OK(navDestroySearch(search));
    OK(navDestroyFilter(filter));
}

static void aSearchInSlicesFindsTheSameRoute(navMapId castle) {
    navSearchId search = searchOn(castle);
    navVec3 whole[32], sliced[32], place;
    size_t count, slicedCount;
    OK(navSearch_Find(search, outside, roof));
    OK(navSearch_GetCorners(search, whole, 32, &count));
    OK(navSearch_Begin(search, outside, roof));
    int slices = 0;
    bool isDone = false;
    for (; !isDone; slices++) OK(navSearch_Resume(search, 1, &isDone));
    OK(navSearch_Resume(search, 1, &isDone));
    OK(navSearch_GetCorners(search, sliced, 32, &slicedCount));
    EXPECT(slices > 1 && count == slicedCount && memcmp(whole, sliced, count * sizeof *whole) == 0);
    GIVES(OffMap, navSearch_Begin(search, outside, V(29, 0, 2)));
    GIVES(BadInput, navSearch_GetCorners(search, sliced, 32, &slicedCount));

    OK(navSearch_RandomPlace(search, outside, 2, 7, &place));
    EXPECT(distance(place, outside) > 0 && distance(place, outside) <= 2.01f);
    OK(navDestroySearch(search));
}

/* Waits for the lift, and rides it for two seconds. */
static size_t rideLift(const navCrossing *crossing, navStep *steps, size_t capacity, void *calls) {
    EXPECT(capacity >= 2 && strcmp(crossing->name, "roof-lift") == 0 && strcmp(crossing->action, "lift") == 0);
    ++*(int *)calls;
    steps[0] = (navStep){.kind = navStepKind_Hold, .animation = 7};
    steps[1] = (navStep){.kind = navStepKind_Ride, .to = crossing->to, .seconds = 2, .animation = 8};
    return 2;
}

static navStyleDef liftRider(int *calls) {
    static const char *const actions[] = {"lift"};
    navStyleDef style = navDefaultStyleDef();
    style.actions = actions;
    style.actionCount = 1;
    style.onPortal = rideLift;
    style.context = calls;
    return style;
}

static void aPathPlaysThePortalAsTheCallbackSays(navMapId castle) {
    int calls = 0;
    navPathDef def = navDefaultPathDef();
    def.search = searchOn(castle);
    def.style = liftRider(&calls);
    OK(navSearch_Find(def.search, byLift, roof));
    navPathId path;
    OK(navCreatePath(&def, &path));
    navPose pose;
    OK(navPath_Advance(path, 60, &pose));
    EXPECT(calls == 1 && pose.isHeld && pose.animation == 7 && pose.hint == navHint_Wait);

    char text[16];
    size_t count;
    navPortalInfo portal;
    OK(navMap_GetPortalName(castle, pose.portal, text, sizeof text, &count));
    EXPECT(strcmp(text, "roof-lift") == 0 && count == 10);
    OK(navMap_GetPortalAction(castle, pose.portal, text, sizeof text, &count));
    EXPECT(strcmp(text, "lift") == 0);
    OK(navMap_GetPortal(castle, pose.portal, &portal));
    EXPECT(portal.to.y - portal.from.y > 7);

    OK(navPath_Release(path));
    OK(navPath_Advance(path, 1, &pose));
    EXPECT(pose.animation == 8 && fabsf(pose.position.y - 4) < 0.1f);
    OK(navPath_Advance(path, 60, &pose));
    EXPECT(pose.hasArrived && distance(pose.position, roof) < 0.01f);
    OK(navDestroyPath(path));
    OK(navDestroySearch(def.search));
}

static void aPathChangesCourseRoundAnObstacle(void) {
    const navVec3 from = {2, 0, 6}, to = {18, 0, 6};
    navMapId map = bakeYard();
    navPathDef def = navDefaultPathDef();
    def.search = searchOn(map);
    OK(navSearch_Find(def.search, from, to));
    navPathId path;
    OK(navCreatePath(&def, &path));
    OK(navPath_SetSpeed(path, 2));
    navPose pose;
    OK(navPath_Advance(path, 1, &pose));
    EXPECT(pose.hint == navHint_Walk && fabsf(pose.position.x - 4) < 0.01f && pose.heading.x == 1);

    navVolumeDef crate = navDefaultVolumeDef();
    crate.base = V(10, 0, 6);
    crate.width = 4;
    navChangeId change;
    bool isValid;
    OK(navMap_AddObstacle(map, &crate, &change));
    OK(navPath_IsValid(path, map, OPEN, &isValid));
    EXPECT(!isValid);

    OK(navSearch_Find(def.search, V(12, 0, 6), to));
    GIVES(Unreachable, navPath_ChangeCourse(path, def.search));
    navVec3 stop;
    OK(navPath_GetNextStop(path, &stop));
    EXPECT(lengthOf(def.search, stop, to) > 14.5f);
    OK(navPath_ChangeCourse(path, def.search));
    OK(navPath_IsValid(path, map, OPEN, &isValid));
    EXPECT(isValid);

    crate.base.z = 2;
    OK(navMap_Move(map, change, &crate));
    EXPECT(lengthOf(def.search, from, to) < 16.01f);
    OK(navDestroyPath(path));
    OK(navDestroySearch(def.search));
    OK(navDestroyMap(map));
}

static void areasAndLinksChangeRoutes(void) {
    const navVec3 from = {2, 0, 6}, to = {18, 0, 6};
    navMapId map = bakeYard();
    navSearchId search = searchOn(map);
    navChangeId mud, wall, gangway;
    navVolumeDef volume = navDefaultVolumeDef();
    volume.kind = navVolumeKind_Cylinder;
    volume.base = V(10, 0, 6);
    volume.radius = 2;
    OK(navMap_AddArea(map, &volume, "mud", 10, &mud));
    EXPECT(lengthOf(search, from, to) > 16.2f);
    OK(navMap_Remove(map, mud));
    EXPECT(lengthOf(search, from, to) < 16.01f);

    const navVec3 corners[] = {{9, 0, -1}, {11, 0, -1}, {11, 0, 13}, {9, 0, 13}};
    volume.kind = navVolumeKind_Prism;
    volume.corners = corners;
    volume.cornerCount = 4;
    OK(navMap_AddObstacle(map, &volume, &wall));
    GIVES(Unreachable, navSearch_Find(search, from, to));
    navLinkDef link = navDefaultLinkDef();
    link.name = "gangway";
    link.action = "climb";
    link.from = V(8, 0, 6);
    link.to = V(12, 0, 6);
    OK(navMap_AddLink(map, &link, &gangway));
    OK(navSearch_Find(search, from, to));
    GIVES(Unreachable, navSearch_Find(search, to, from));

    navShape shapes[64];
    size_t count;
    OK(navMap_Draw(map, navLayer_CustomPortal, shapes, 64, &count));
    EXPECT(count > 0 && shapes[0].layer == navLayer_CustomPortal && distance(shapes[0].a, link.from) < 0.1f);
    OK(navSearch_Find(search, from, to));
    OK(navSearch_Draw(search, shapes, 64, &count));
    EXPECT(count > 0 && shapes[0].layer == navLayer_Route && distance(shapes[0].a, from) < 0.1f);
    OK(navDestroySearch(search));
    OK(navDestroyMap(map));
}

static void load(navMapId map, const char *path, navCode (*into)(navMapId, const uint8_t *, size_t)) {
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    OK(into(map, bytes, fread(bytes, 1, sizeof bytes, file)));
    fclose(file);
}

static void chunksStreamAndTakePatches(void) {
    const navVec3 west = {2, 0, 3}, east = {68, 0, 3};
    navMapId world = openMap("world/world.overview");
    navSearchId search = searchOn(world);
    navChunk chunks[4];
    size_t count;
    GIVES(NotLoaded, navSearch_Find(search, west, east));
    OK(navMap_GetChunksNear(world, west, 1, chunks, 4, &count));
    EXPECT(count == 1 && chunks[0].x == 0 && chunks[0].z == 0);
    load(world, "world/0_0.nav", navMap_LoadChunk);
    OK(navSearch_Find(search, west, east));
    OK(navSearch_GetChunksAhead(search, chunks, 4, &count));
    EXPECT(count == 1 && chunks[0].x == 1);

    navCrowdId crowd = crowdOn(world);
    navUnitId unit = unitAt(crowd, west);
    OK(navCrowd_GoTo(crowd, unit, east));
    OK(navCrowd_Update(crowd, 0.1f));
    OK(navCrowd_GetChunksAhead(crowd, unit, chunks, 4, &count));
    EXPECT(count == 1 && chunks[0].x == 1);
    OK(navDestroyCrowd(crowd));

    load(world, "world/1_0.nav", navMap_LoadChunk);
    OK(navMap_UnloadChunk(world, chunks[0]));
    OK(navMap_GetLoadedChunks(world, chunks, 4, &count));
    EXPECT(count == 1 && chunks[0].x == 0);
    load(world, "world/1_0.nav", navMap_LoadChunk);
    navRayHit hit;
    OK(navMap_CastRay(world, OPEN, V(2, 0, 5.25f), V(68, 0, 5.25f), &hit));
    EXPECT(!hit.isBlocked);
    load(world, "world/wall.patch", navMap_ApplyPatch);
    OK(navMap_CastRay(world, OPEN, V(2, 0, 5.25f), V(68, 0, 5.25f), &hit));
    EXPECT(hit.isBlocked);
    OK(navDestroySearch(search));
    OK(navDestroyMap(world));
}

static void aCrowdTakesOrders(navMapId castle) {
    int calls = 0;
    navCrowdId crowd = crowdOn(castle);
    navProfileDef rider = navDefaultProfileDef();
    rider.map = castle;
    rider.style = liftRider(&calls);
    OK(navCrowd_AddProfile(crowd, &rider));
    OK(navCrowd_SetCapacity(crowd, castle, "roof-lift", 1));
    navUnitDef def = navDefaultUnitDef();
    def.position = byLift;
    def.profile = 1;
    navUnitId unit;
    OK(navCrowd_AddUnit(crowd, &def, &unit));
    OK(navCrowd_GoTo(crowd, unit, roof));
    EXPECT(play(crowd, navEventKind_EnteredPortal) == 1 && calls == 1 && stateOf(crowd, unit).pose.isHeld);
    OK(navCrowd_Release(crowd, unit));
    EXPECT(play(crowd, navEventKind_Arrived) == 1 && stateOf(crowd, unit).pose.position.y > 7.9f);

    OK(navCrowd_Place(crowd, unit, outside));
    OK(navCrowd_Face(crowd, unit, V(0, 0, 2)));
    EXPECT(stateOf(crowd, unit).pose.heading.z == 1);
    navFilterId locked;
    OK(navCreateFilter(&locked));
    OK(navFilter_SetOpen(locked, castle, "gate", false));
    OK(navCrowd_SetFilter(crowd, 1, locked));
    OK(navCrowd_GoTo(crowd, unit, inside));
    EXPECT(play(crowd, navEventKind_Blocked) == 1);
    OK(navDestroyFilter(locked));
    GIVES(BadHandle, navCrowd_Update(crowd, 0.1f));
    OK(navCrowd_SetFilter(crowd, 1, OPEN));
    OK(navCrowd_SetSpeed(crowd, unit, 0.2f));
    play(crowd, navEventKind_Arrived);
    OK(navCrowd_Stop(crowd, unit));
    play(crowd, navEventKind_Arrived);
    EXPECT(fabsf(stateOf(crowd, unit).pose.position.x - 10) < 0.2f);

    navShape shapes[64];
    size_t count;
    OK(navCrowd_Draw(crowd, shapes, 64, &count));
    EXPECT(count > 0);
    OK(navCrowd_RemoveUnit(crowd, unit));
    OK(navCrowd_Draw(crowd, shapes, 64, &count));
    EXPECT(count == 0);
    OK(navDestroyCrowd(crowd));
}

static void aUnitGetsInRangeOrSaysWhyNot(void) {
    navMapId map = bakeYard();
    navCrowdId crowd = crowdOn(map);
    navUnitId unit = unitAt(crowd, V(2, 0, 6));
    OK(navCrowd_ApproachPoint(crowd, unit, V(8, 0, 6), 3));
    EXPECT(play(crowd, navEventKind_Arrived) == 1 && fabsf(stateOf(crowd, unit).pose.position.x - 5.1f) < 0.2f);
    GIVES(BadInput, navCrowd_ApproachPoint(crowd, unit, V(8, 0, 6), -1));

    navVolumeDef hut = navDefaultVolumeDef();
    hut.base = V(16, 0, 6);
    hut.length = 4;
    OK(navCrowd_ApproachVolume(crowd, unit, &hut, 2));
    EXPECT(play(crowd, navEventKind_Arrived) == 1 && fabsf(stateOf(crowd, unit).pose.position.x - 12.1f) < 0.2f);

    for (int guard = 0; guard < 15; guard++) {
        OK(navCrowd_SetHolding(crowd, unitAt(crowd, V(9, 0, 0.4f + 0.8f * (float)guard)), true));
    }
    OK(navCrowd_GoTo(crowd, unit, V(2, 0, 6)));
    navBlockage cause;
    EXPECT(play(crowd, navEventKind_Blocked) == 1);
    OK(navCrowd_GetBlockage(crowd, unit, &cause));
    EXPECT(cause == navBlockage_Bodies);
    OK(navDestroyCrowd(crowd));
    OK(navDestroyMap(map));
}

static void aControlledBodyFallsAndWalksToItsGoal(void) {
    navMapId map = bakeYard();
    navCrowdId crowd = crowdOn(map);
    navVec3 feet = V(2, 1, 2), velocity;
    navUnitId unit = unitAt(crowd, feet);
    navMotor motor = {3, 5, 10};
    OK(navCrowd_GoTo(crowd, unit, V(8, 0, 6)));
    for (int frame = 0; frame < 200; frame++) {
        OK(navCrowd_Control(crowd, unit, motor, feet, feet.y == 0, 0.02f, &velocity));
        feet = V(feet.x + 0.02f * velocity.x, fmaxf(feet.y + 0.02f * velocity.y, 0), feet.z + 0.02f * velocity.z);
        OK(navCrowd_Update(crowd, 0.02f));
    }
    EXPECT(stateOf(crowd, unit).status == navStatus_Arrived && distance(feet, V(8, 0, 6)) < 0.3f);
    motor.gravity = 0;
    GIVES(BadInput, navCrowd_Control(crowd, unit, motor, feet, true, 0.02f, &velocity));
    OK(navDestroyCrowd(crowd));
    OK(navDestroyMap(map));
}

static void aDrivenBodyIsAdvisedToGiveWay(void) {
    navMapId map = bakeYard();
    navCrowdId crowd = crowdOn(map);
    navUnitId unit = unitAt(crowd, V(2, 0, 2));
    OK(navCrowd_Drive(crowd, unit, V(8, 0, 6), V(3, 0, 0)));
    OK(navCrowd_Update(crowd, 0.1f));
    EXPECT(distance(stateOf(crowd, unit).velocity, V(3, 0, 0)) < 0.01f);
    for (int frame = 0; frame < 3; frame++) {
        OK(navCrowd_Drive(crowd, unit, V(8, 0, 6), V(3, 0, 0)));
        OK(navCrowd_Avoid(crowd, V(9.5f, 0, 6), V(-1, 0, 0), 0.5f));
        OK(navCrowd_Update(crowd, 0.1f));
    }
    EXPECT(distance(stateOf(crowd, unit).velocity, V(3, 0, 0)) > 0.5f);
    OK(navDestroyCrowd(crowd));
    OK(navDestroyMap(map));
}

/* How near to a mark, and how far from it, a behaviour takes a unit that starts 2 from it. */
static void range(navMapId map, navBehaviourKind kind, float reach, float *least, float *most) {
    const navVec3 mark = {10, 0, 6}, waypoints[] = {{10, 0, 6}, {18, 0, 6}};
    navBehaviourDef def = navDefaultBehaviourDef();
    def.kind = kind;
    def.crowd = crowdOn(map);
    def.unit = unitAt(def.crowd, V(8, 0, 6));
    def.centre = mark;
    def.distance = reach;
    def.sight = 1;
    def.waypoints = waypoints;
    def.waypointCount = 2;
    navBehaviourId behaviour;
    OK(navCreateBehaviour(&def, &behaviour));
    *least = *most = 2;
    for (int frame = 0; frame < 200; frame++) {
        navStatus status;
        OK(navBehaviour_Update(behaviour, 0.1f, &mark, 1, &status));
        OK(navCrowd_Update(def.crowd, 0.1f));
        float away = distance(stateOf(def.crowd, def.unit).pose.position, mark);
        *least = fminf(*least, away);
        *most = fmaxf(*most, away);
    }
    OK(navDestroyBehaviour(behaviour));
    OK(navDestroyCrowd(def.crowd));
}

static void behavioursSteerUnits(void) {
    navMapId map = bakeYard();
    float least, most;
    range(map, navBehaviourKind_Follow, 1, &least, &most);
    EXPECT(least <= 1.01f && most < 2.01f);
    range(map, navBehaviourKind_Flee, 6, &least, &most);
    EXPECT(least > 1.9f && most >= 5.9f);
    range(map, navBehaviourKind_Patrol, 1, &least, &most);
    EXPECT(least < 0.4f && most > 7.6f);
    range(map, navBehaviourKind_Wander, 4, &least, &most);
    EXPECT(most - least > 1 && most < 4.1f);
    range(map, navBehaviourKind_Hunt, 4, &least, &most);
    EXPECT(most > 2.5f && most < 4.1f);
    OK(navDestroyMap(map));
}

static void aBakeWarnsOfAStepThatSuitsAnotherSize(void) {
    navBakeDef def = yard();
    def.agent.height = 18;
    def.agent.radius = 1;
    navBytesId baked;
    char text[1024];
    size_t count;
    OK(navBake(&def, &baked));
    OK(navBytes_GetWarnings(baked, text, sizeof text, &count));
    EXPECT(strstr(text, "step"));
    OK(navDestroyBytes(baked));
}

int main(void) {
    EXPECT(navGetAbi() == NAVCORE_ABI);
    navMapId castle = openMap("castle.nav");
    mapsAnswerQuestions(castle);
    filtersCloseAndPriceWays(castle);
    aSearchInSlicesFindsTheSameRoute(castle);
    aPathPlaysThePortalAsTheCallbackSays(castle);
    aCrowdTakesOrders(castle);
    OK(navDestroyMap(castle));
    aPathChangesCourseRoundAnObstacle();
    areasAndLinksChangeRoutes();
    chunksStreamAndTakePatches();
    aUnitGetsInRangeOrSaysWhyNot();
    aControlledBodyFallsAndWalksToItsGoal();
    aDrivenBodyIsAdvisedToGiveWay();
    behavioursSteerUnits();
    aBakeWarnsOfAStepThatSuitsAnotherSize();
    return 0;
}
