/* What a game that comes from Detour needs beside paths: markup, questions, steering, and its units' state. */
#include "check.h"

#define COUNT(list) (sizeof list / sizeof *list)
#define CORNER V(2, 0, 2)
#define SWAMP V(10, 0, 6)
#define LEDGE V(2, 0.8f, -3)
#define ROOF V(24, 8, 2)

/* The yard, with a ledge across a gap to its north, and a roof to its east. */
static navBakeDef grounds(void) {
    static const navVec3 vertices[] = {{0, 0, 0},     {0, 0, 12},      {20, 0, 12},     {20, 0, 0},
                                       {0, 0.8f, -5}, {0, 0.8f, -0.8f}, {4, 0.8f, -0.8f}, {4, 0.8f, -5},
                                       {22, 8, 0},    {22, 8, 4},      {26, 8, 4},      {26, 8, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7, 8, 9, 10, 8, 10, 11};
    static navAreaDef swamp;
    static navLinkDef ladder;
    swamp = navDefaultAreaDef();
    swamp.name = "swamp";
    swamp.min = V(8, -1, 4);
    swamp.max = V(12, 1, 8);
    swamp.cost = 5;
    swamp.data = 77;
    ladder = navDefaultLinkDef();
    ladder.name = "up";
    ladder.action = "ladder";
    ladder.from = V(19, 0, 2);
    ladder.to = V(23, 8, 2);

    navBakeDef def = yard();
    def.vertices = vertices;
    def.vertexCount = COUNT(vertices);
    def.indices = indices;
    def.triangleCount = COUNT(indices) / 3;
    def.areas = &swamp;
    def.areaCount = 1;
    def.portals = &ladder;
    def.portalCount = 1;
    return def;
}

static void noteArea(const char *stage, double area, void *context) {
    EXPECT(*stage);
    *(double *)context = fmax(*(double *)context, area);
}

static bool hasFoundGround(void *context) { return *(double *)context > 0; }

static void aBakeHasBoundsProgressAndCancel(void) {
    double area = 0;
    navBakeDef def = yard();
    def.threads = 1;
    def.onProgress = noteArea;
    def.context = &area;
    def.hasBounds = true;
    def.min = V(-1, -1, -1);
    def.max = V(10, 3, 13);
    navMapId half = bakeMap(def);
    navMapInfo info;
    OK(navMap_GetInfo(half, &info));
    EXPECT(fabsf(info.max.x - 10) < 0.3f && area > 100 && area < 120);
    OK(navDestroyMap(half));

    navBytesId baked;
    def.isCancelled = hasFoundGround;
    GIVES(Cancelled, navBake(&def, &baked));
    navAreaDef unmarked = {0};
    def = yard();
    def.areaCount = 1;
    GIVES(NullPointer, navBake(&def, &baked));
    def.areas = &unmarked;
    GIVES(BadInput, navBake(&def, &baked));
}

static void theGroundAnswers(navMapId map) {
    navVec3 ground;
    OK(navMap_Pick(map, V(2, 5, 2), V(1, -1, 0), &ground));
    EXPECT(distance(ground, V(7, 0, 2)) < 0.05f);
    GIVES(OffMap, navMap_Pick(map, V(2, 5, 2), V(0, 1, 0), &ground));
    GIVES(BadInput, navMap_Pick(map, V(2, 5, 2), V(0, 0, 0), &ground));

    navEdge edges[16];
    size_t count;
    OK(navMap_GetEdges(map, OPEN, V(1, 0, 10), 3, edges, COUNT(edges), &count));
    EXPECT(count >= 2 && edges[0].normal.x > 0.99f && edges[0].distance > 0.5f && edges[0].distance <= 1);
    EXPECT(edges[count - 1].distance > edges[0].distance);

    navAreaInfo area;
    char name[8];
    OK(navMap_GetAreas(map, SWAMP, &area, 1, &count));
    EXPECT(count == 1 && area.cost == 5 && area.data == 77);
    OK(navMap_GetAreaName(map, SWAMP, 0, name, sizeof name, &count));
    EXPECT(!strcmp(name, "swamp"));
    GIVES(BadInput, navMap_GetAreaName(map, SWAMP, 1, name, sizeof name, &count));
    OK(navMap_GetAreas(map, CORNER, &area, 1, &count));
    EXPECT(count == 0);
}

static void oneFilterServesTwoLevels(navMapId map) {
    navMapId castle = openMap("castle.nav");
    navFilterId filter;
    OK(navCreateFilter(&filter));
    OK(navFilter_SetOpen(filter, map, "swamp", false));
    OK(navFilter_SetOpen(filter, castle, "gate", false));

    navVec3 ground;
    OK(navMap_LocateOpen(map, filter, V(9, 0, 6), 3, &ground));
    EXPECT(distance(ground, V(8, 0, 6)) < 0.5f);
    GIVES(OffMap, navMap_LocateOpen(map, filter, SWAMP, 1, &ground));
    OK(navMap_LocateOpen(map, OPEN, SWAMP, 1, &ground));
    EXPECT(distance(ground, SWAMP) < 0.05f);

    navSearchId search = searchOn(castle);
    bool isReachable;
    OK(navSearch_IsReachable(search, V(6, 0, 5), V(15, 0, 5), &isReachable));
    EXPECT(isReachable);
    OK(navSearch_SetFilter(search, filter));
    OK(navSearch_IsReachable(search, V(6, 0, 5), V(15, 0, 5), &isReachable));
    EXPECT(!isReachable);
    OK(navDestroySearch(search));
    OK(navDestroyFilter(filter));
    OK(navDestroyMap(castle));
}

static void waypointsSayHowToGoOn(navMapId map) {
    navSearchId search = searchOn(map);
    const navVec3 goals[] = {{24, 8, 2}, {90, 0, 0}, {2, 0.8f, -3}};
    size_t index, count;
    OK(navSearch_FindNearest(search, CORNER, goals, COUNT(goals), &index));
    EXPECT(index == 2);
    GIVES(Unreachable, navSearch_FindNearest(search, CORNER, goals + 1, 1, &index));

    navWaypoint points[16];
    OK(navSearch_Find(search, CORNER, LEDGE));
    OK(navSearch_GetWaypoints(search, points, COUNT(points), &count));
    EXPECT(count == 4 && points[0].motion == navMotion_Walk && points[1].motion == navMotion_Jump);
    EXPECT(points[1].position.z > 0 && points[2].position.z < -0.8f && points[2].portal == -1);
    EXPECT(points[3].motion == navMotion_End && distance(points[3].position, LEDGE) < 0.05f);

    char name[8];
    OK(navSearch_Find(search, CORNER, ROOF));
    OK(navSearch_GetWaypoints(search, points, COUNT(points), &count));
    EXPECT(points[count - 3].motion == navMotion_Custom);
    OK(navMap_GetPortalName(map, points[count - 3].portal, name, sizeof name, &count));
    EXPECT(!strcmp(name, "up"));
    OK(navDestroySearch(search));
}

static void steeringLeadsABodyUpTheLadder(navMapId map) {
    navSearchId search = searchOn(map);
    navSteeringId steering;
    GIVES(BadInput, navCreateSteering(search, -1, &steering));
    OK(navSearch_Find(search, CORNER, ROOF));
    OK(navCreateSteering(search, -1, &steering));
    OK(navDestroySearch(search));

    navFilterId filter;
    bool isValid;
    OK(navCreateFilter(&filter));
    OK(navSteering_IsValid(steering, filter, &isValid));
    EXPECT(isValid);
    OK(navFilter_SetOpen(filter, map, "up", false));
    OK(navSteering_IsValid(steering, filter, &isValid));
    EXPECT(!isValid);
    OK(navDestroyFilter(filter));

    navVec3 feet = CORNER;
    navSteer steer = {0};
    int crossings = 0;
    for (int frame = 0; frame < 200 && steer.advice != navAdvice_Arrived; frame++) {
        OK(navSteering_Steer(steering, feet, &steer));
        float stride = fminf(steer.straight, 0.2f);
        feet = V(feet.x + steer.direction.x * stride, feet.y, feet.z + steer.direction.z * stride);
        if (steer.advice != navAdvice_Cross) continue;
        crossings++;
        feet = steer.landing;
        OK(navSteering_SetCrossed(steering));
    }
    EXPECT(crossings == 1 && distance(feet, ROOF) < 0.2f);
    OK(navDestroySteering(steering));
    GIVES(BadHandle, navSteering_SetCrossed(steering));
}

static navUnitState after(navCrowdId crowd, navUnitId unit, int frames) {
    while (frames--) OK(navCrowd_Update(crowd, 0.1f));
    navUnitState state;
    OK(navCrowd_GetUnit(crowd, unit, &state));
    return state;
}

static void unitsArePausedResizedAndRead(navMapId map) {
    navCrowdId crowd = crowdOn(map);
    navUnitId one = unitAt(crowd, V(4, 0, 10)), other = unitAt(crowd, V(5, 0, 10));
    OK(navCrowd_SetData(crowd, other, 42));
    OK(navCrowd_SetRadius(crowd, other, 1.2f));
    GIVES(BadInput, navCrowd_SetRadius(crowd, other, NAN));
    after(crowd, one, 30);
    navUnitState states[2];
    size_t count;
    OK(navCrowd_GetUnits(crowd, states, 2, &count));
    EXPECT(count == 2 && distance(states[0].pose.position, states[1].pose.position) > 1.4f);
    EXPECT(states[states[0].unit.bits != other.bits].data == 42 && states[0].data + states[1].data == 42);

    OK(navCrowd_GoTo(crowd, other, V(18, 0, 10)));
    EXPECT(distance(after(crowd, other, 5).nextCorner, V(18, 0, 10)) < 0.05f);
    OK(navCrowd_SetPaused(crowd, other, true));
    navVec3 paused = after(crowd, other, 5).pose.position;
    EXPECT(distance(after(crowd, other, 20).pose.position, paused) == 0);
    OK(navCrowd_SetPaused(crowd, other, false));
    EXPECT(after(crowd, other, 80).status == navStatus_Arrived);
    OK(navDestroyCrowd(crowd));
}

static void aUnitLeavesGroundThatClosesUnlessToldToStay(navMapId map) {
    navVolumeDef volume = navDefaultVolumeDef();
    volume.kind = navVolumeKind_Cylinder;
    volume.base = V(4.5f, 0, 10);
    volume.radius = 1.5f;
    navChangeId fire;
    OK(navMap_AddArea(map, &volume, "fire", 1, &fire));
    navFilterId filter;
    OK(navCreateFilter(&filter));
    OK(navFilter_SetOpen(filter, map, "fire", false));
    navCrowdId crowd = crowdOn(map);
    navUnitId stays = unitAt(crowd, V(4, 0, 10)), leaves = unitAt(crowd, V(5.2f, 0, 10));
    OK(navCrowd_SetEscaping(crowd, stays, false));
    OK(navCrowd_SetFilter(crowd, 0, filter));
    EXPECT(distance(after(crowd, stays, 30).pose.position, V(4, 0, 10)) < 0.01f);
    EXPECT(distance(after(crowd, leaves, 1).pose.position, volume.base) > 1.45f);
    OK(navDestroyCrowd(crowd));
    OK(navDestroyFilter(filter));
    OK(navMap_Remove(map, fire));
}

static void aSavedCrowdGoesOnBitForBit(void) {
    static uint8_t bytes[1 << 16];
    navMapId map = openMap("castle.nav");
    navCrowdId crowd = crowdOn(map), copy = crowdOn(map);
    navUnitId unit = unitAt(crowd, V(6, 0, 5));
    OK(navCrowd_SetData(crowd, unit, 42));
    OK(navCrowd_GoTo(crowd, unit, V(15, 0, 5)));
    after(crowd, unit, 5);
    size_t count;
    OK(navCrowd_Save(crowd, bytes, sizeof bytes, &count));
    for (size_t cut = 0; cut < count; cut += 7) GIVES(BadFile, navCrowd_Load(copy, bytes, cut));
    OK(navCrowd_Load(copy, bytes, count));
    navUnitState was = after(crowd, unit, 10), is = after(copy, unit, 10);
    EXPECT(!memcmp(&was.pose.position, &is.pose.position, sizeof(navVec3)) && is.data == 42);

    /* The same scene, as the first release with this call saved it. */
    FILE *file = fopen("saves/c-crowd.saved", "rb");
    EXPECT(file);
    OK(navCrowd_Load(copy, bytes, fread(bytes, 1, sizeof bytes, file)));
    fclose(file);
    OK(navCrowd_GetUnits(copy, &is, 1, &count));
    EXPECT(is.data == 42 && distance(after(copy, is.unit, 50).pose.position, V(15, 0, 5)) < 0.1f);
    EXPECT(unitAt(copy, V(6, 0, 5)).bits != is.unit.bits);
    OK(navDestroyCrowd(crowd));
    OK(navDestroyCrowd(copy));
    OK(navDestroyMap(map));
}

int main(void) {
    navMapId map = bakeMap(grounds());
    aBakeHasBoundsProgressAndCancel();
    theGroundAnswers(map);
    oneFilterServesTwoLevels(map);
    waypointsSayHowToGoOn(map);
    steeringLeadsABodyUpTheLadder(map);
    unitsArePausedResizedAndRead(map);
    aUnitLeavesGroundThatClosesUnlessToldToStay(map);
    aSavedCrowdGoesOnBitForBit();
    OK(navDestroyMap(map));
}
