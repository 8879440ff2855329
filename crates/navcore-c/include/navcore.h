/* navcore: pathfinding for 3D games. This file is generated from the library's source.
 *
 * Ids          Objects are opaque ids, which are safe to copy and to keep. One that is zero, stale or of another kind
 *              gives navCode_BadHandle. Each navCreate has its navDestroy.
 * Definitions  Start each from its navDefault function, and set what you need. Nothing that it points to is kept, but
 *              for a callback and its context.
 * Errors       A call returns navCode_Ok, or another code and a message from navGetError. Its results are then not set.
 * Buffers      A list goes in your buffer, and *count is always its whole length. If that is over the capacity, the call
 *              fills the buffer and returns navCode_ShortBuffer. The buffer may be null if the capacity is 0.
 * Pointers     A null one gives navCode_NullPointer. Any other must be valid. Text is UTF-8.
 * Threads      Any thread may make any call. Many may read one object, but a call that changes it must have it alone, or
 *              one of the two gives navCode_Busy. Finding a route changes the search, and only reads its map and filter.
 * Versions     Structs may gain fields. With the shared library, check first that navGetAbi() == NAVCORE_ABI.
 */

#ifndef NAVCORE_H
#define NAVCORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Rises whenever a struct gains a field, be it a definition or a result.
#define NAVCORE_ABI 2

// What a call returns. Later versions may add codes.
typedef enum {
    // It worked.
    navCode_Ok = 0,
    // Both ends are on the map, but no open way joins them.
    navCode_Unreachable = 1,
    // A point is not near any ground.
    navCode_OffMap = 2,
    // The answer depends on a chunk that is not loaded.
    navCode_NotLoaded = 3,
    // A value is NaN, out of range or an unknown name, or a definition did not start from its default.
    navCode_BadInput = 4,
    // A pointer is null.
    navCode_NullPointer = 5,
    // An id is zero, of another kind, or of something that has been destroyed.
    navCode_BadHandle = 6,
    // The buffer is too small. The count says what it needs.
    navCode_ShortBuffer = 7,
    // Another thread, or the call that this callback is in, is using the object.
    navCode_Busy = 8,
    // A file cannot be read, or some bytes are damaged, too new, or for another map.
    navCode_BadFile = 9,
    // The level cannot be baked.
    navCode_BakeFailed = 10,
    // The library was built without the `bake` feature.
    navCode_Unsupported = 11,
    // A fault in the library. Please report it, and destroy the objects that the call was given.
    navCode_Internal = 12,
    // The bake's `isCancelled` returned true.
    navCode_Cancelled = 13,
} navCode;

// How a unit gets from one waypoint to the next.
typedef enum {
    navMotion_Walk = 0,
    navMotion_Jump = 1,
    navMotion_Drop = 2,
    // By a custom portal, such as a ladder.
    navMotion_Custom = 3,
    // This is the last waypoint.
    navMotion_End = 4,
} navMotion;

// What a body should do in this frame.
typedef enum {
    // Move along `direction`, no further than `straight`.
    navAdvice_Walk = 0,
    // Take `portal` to `landing`, and then call `navSteering_SetCrossed`.
    navAdvice_Cross = 1,
    navAdvice_Arrived = 2,
    // Plan again: the body has left the route, or an obstacle blocks it.
    navAdvice_Lost = 3,
} navAdvice;

// What a unit is doing, for the animation system. Later versions may add hints.
typedef enum {
    navHint_Wait = 0,
    navHint_Walk = 1,
    // Turning on the spot.
    navHint_Turn = 2,
    // In a jump, on the way up.
    navHint_Rise = 3,
    // In a jump on the way down, or in a drop.
    navHint_Fall = 4,
    navHint_Land = 5,
    // In a custom portal that has no callback.
    navHint_Portal = 6,
    // In a ride or a play that a callback gave.
    navHint_Custom = 7,
} navHint;

// How a unit or a behaviour is getting on.
typedef enum {
    navStatus_Moving = 0,
    navStatus_Arrived = 1,
    // There is no way there just now.
    navStatus_Blocked = 2,
} navStatus;

// Why a unit has no way to its goal. Later versions may add more.
typedef enum {
    // It has a way, or has no goal.
    navBlockage_None = 0,
    // There is no ground near the goal or in range of the target.
    navBlockage_GoalOffMap = 1,
    // Nothing would lead there even with every door open and every obstacle gone.
    navBlockage_Disconnected = 2,
    // Its filter or an obstacle closes every way.
    navBlockage_Closed = 3,
    // It stands on ground that its filter closes.
    navBlockage_OnClosedGround = 4,
    // Bodies that stand still close every way.
    navBlockage_Bodies = 5,
    // Physics keeps its body from going on, and it has found no other way.
    navBlockage_Stuck = 6,
    // Its body has left the map, and has found no way back.
    navBlockage_OffMap = 7,
} navBlockage;

// The kinds of `navEvent`. Later versions may add more.
typedef enum {
    navEventKind_Arrived = 0,
    navEventKind_Blocked = 1,
    navEventKind_EnteredPortal = 2,
    navEventKind_LeftPortal = 3,
} navEventKind;

// What a shape stands for. Each is a bit of a mask. `Ground` is triangles, and the rest are lines.
typedef enum {
    navLayer_Ground = 1,
    navLayer_Outline = 2,
    navLayer_Border = 4,
    navLayer_Jump = 8,
    navLayer_Drop = 16,
    navLayer_CustomPortal = 32,
    navLayer_Obstacle = 64,
    navLayer_Area = 128,
    navLayer_Route = 256,
    navLayer_Unit = 512,
    navLayer_Velocity = 1024,
} navLayer;

// The kinds of `navStep`.
typedef enum {
    // Walks to `to`.
    navStepKind_Walk = 0,
    // Moves straight to `to` in `seconds`: a ride or a climb.
    navStepKind_Ride = 1,
    // Stands for `seconds`.
    navStepKind_Play = 2,
    // Stands until the game releases it.
    navStepKind_Hold = 3,
    // Is at `to` at once.
    navStepKind_Teleport = 4,
} navStepKind;

// The kinds of behaviour, and the fields of `navBehaviourDef` that each reads.
typedef enum {
    // Keeps within `distance` of a target.
    navBehaviourKind_Follow = 0,
    // Runs until it is `distance` on foot from every threat.
    navBehaviourKind_Flee = 1,
    // Visits `waypoints` in a loop, and waits `pause` seconds at each.
    navBehaviourKind_Patrol = 2,
    // Visits places within `distance` on foot of `centre`, as `seed` picks them, and waits up to `pause` seconds.
    navBehaviourKind_Wander = 3,
    // Goes to `centre`, and sweeps outward to `distance`. It sees as far as `sight`.
    navBehaviourKind_Hunt = 4,
} navBehaviourKind;

// Which fields of a volume count, beside its height.
typedef enum {
    // `base`, `along`, `length` and `width`.
    navVolumeKind_Box = 0,
    // `base` and `radius`.
    navVolumeKind_Cylinder = 1,
    // `corners`.
    navVolumeKind_Prism = 2,
} navVolumeKind;

// Where a map comes from: a `.nav` file, or the overview of a world in chunks. Give a path or bytes.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    // A file, which is read at once.
    const char *path;
    // A file's content, which is copied.
    const uint8_t *bytes;
    size_t byteCount;
    // How far sideways a point may be from the ground. Negative, the default, is about a quarter of the agent's height.
    float snap;
    // How far above the ground a point may be. Negative, the default, is the agent's height.
    float snapDepth;
} navMapDef;

// A baked map, with all that has been put in it. Any number of threads may ask it questions at once.
typedef struct {
    uint64_t bits;
} navMapId;

// A point or a direction, in the game's own axes and units. Points are at the feet.
typedef struct {
    float x;
    float y;
    float z;
} navVec3;

// What a map was baked for, and how much it holds.
typedef struct {
    // A unit vector.
    navVec3 up;
    // The corners of the box round its ground.
    navVec3 min;
    navVec3 max;
    float agentRadius;
    float agentHeight;
    uint32_t sectorCount;
    uint32_t portalCount;
} navMapInfo;

// What a unit may use, and at what cost. Where one is optional, a zero id leaves everything open.
typedef struct {
    uint64_t bits;
} navFilterId;

// Where a ray along the ground ends.
typedef struct {
    navVec3 point;
    // If an edge stopped it, the level unit vector from that edge onto the ground. Otherwise zero.
    navVec3 normal;
    bool isBlocked;
} navRayHit;

// A jump, a drop or a custom portal: an off-mesh link.
typedef struct {
    navVec3 from;
    navVec3 to;
    float cost;
    // The game's own number for a custom portal.
    uint64_t data;
} navPortalInfo;

// A line where the feet must stop. A wall is one agent radius further.
typedef struct {
    navVec3 from;
    navVec3 to;
    // Its point that is nearest to the one asked about, and how far that is.
    navVec3 nearest;
    float distance;
    // The level unit vector from it onto the ground.
    navVec3 normal;
} navEdge;

// A named area.
typedef struct {
    // What it multiplies distance by.
    float cost;
    // The game's own number.
    uint64_t data;
} navAreaInfo;

// How to search.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    navMapId map;
    // Optional.
    navFilterId filter;
    // Finds the very shortest route, and ignores costs. That takes many times as long.
    bool isExact;
    // Settles for the nearest point to a goal that cannot be reached.
    bool allowsPartial;
} navSearchDef;

// Scratch memory for finding routes on one map, and the last route found. Keep one for each thread.
typedef struct {
    uint64_t bits;
} navSearchId;

// The last route that a search found.
typedef struct {
    float length;
    uint32_t cornerCount;
    // Whether it ends short of its goal, or at the edge of the loaded chunks.
    bool isPartial;
} navRouteInfo;

// A point of a route, and the stretch that starts there.
typedef struct {
    navVec3 position;
    navMotion motion;
    // The number of the jump, drop or custom portal, or -1.
    int32_t portal;
} navWaypoint;

// A square of a streamed world. Its file is `X_Z.nav`.
typedef struct {
    uint16_t x;
    uint16_t z;
} navChunk;

// A route, and how far along it a body is that the game moves.
typedef struct {
    uint64_t bits;
} navSteeringId;

// One frame's answer from a steering.
typedef struct {
    navAdvice advice;
    // A level unit vector, or zero.
    navVec3 direction;
    float straight;
    float distanceLeft;
    navVec3 nextCorner;
    // The number of the portal to cross, or -1.
    int32_t portal;
    navVec3 landing;
} navSteer;

// A custom portal that a unit is about to take.
typedef struct {
    // These two last until the callback returns.
    const char *name;
    const char *action;
    navVec3 from;
    navVec3 to;
    // The game's own number for the portal.
    uint64_t data;
    int32_t portal;
    // In a crowd, the least number that no other unit in the portal has. Otherwise 0.
    uint32_t seat;
} navCrossing;

// One part of the way through a custom portal.
typedef struct {
    // A `navStepKind`.
    int32_t kind;
    navVec3 to;
    float seconds;
    // The game's own number, which the pose has meanwhile.
    int32_t animation;
} navStep;

// Fills in up to `capacity` steps through a portal, and returns how many. They start as zeros. If they end short of the
// far side, the unit walks the rest. It may read the map, and must not throw.
typedef size_t (*navPortalCallback)(const navCrossing *crossing, navStep *steps, size_t capacity, void *context);

// How one kind of unit follows a route. A crowd uses only what concerns jumps and portals.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    // Rounds corners to this radius, where there is room. The default, 0, leaves them sharp.
    float turningRadius;
    // Keeps this much further from walls, where there is room.
    float margin;
    // Sets how long jumps take. Negative, the default, is the Earth's for an agent 1.8 m tall.
    float gravity;
    // The pause after a jump or a drop, in seconds. The default is 0.15.
    float landing;
    bool jumpsAtARun;
    // The actions of the custom portals that `onPortal` is called for. Any other is a straight move, but for
    // `teleport`, which takes no time.
    const char *const *actions;
    size_t actionCount;
    navPortalCallback onPortal;
    // Passed to `onPortal`, on whichever thread is using the path or the crowd.
    void *context;
} navStyleDef;

// How quickly a unit changes its speed and heading. Each rate is infinite by default.
typedef struct {
    float acceleration;
    float braking;
    // In radians a second.
    float turnRate;
} navRates;

// A unit that is to follow a route.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    // The search whose route it is. The path keeps its own copy.
    navSearchId search;
    // In game units a second. The default is 1.
    float speed;
    navRates rates;
    navStyleDef style;
} navPathDef;

// One unit on its way along a route, in time.
typedef struct {
    uint64_t bits;
} navPathId;

// Where a unit is at one moment, and what it is doing.
typedef struct {
    navVec3 position;
    // A level unit vector.
    navVec3 heading;
    navHint hint;
    // How far through that animation it is, from 0 to 1.
    float progress;
    float distanceLeft;
    // The number of the jump, drop or custom portal that it is in, or -1.
    int32_t portal;
    // The number that a portal callback gave to this step, or 0.
    int32_t animation;
    // Whether it is waiting to be released.
    bool isHeld;
    bool hasArrived;
} navPose;

// An upright, convex solid. The default is a box of 1 by 1 by 1.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    // A `navVolumeKind`.
    int32_t kind;
    // The middle of the underside of a box or a cylinder.
    navVec3 base;
    float height;
    // The direction of a box's length. The default is +X.
    navVec3 along;
    float length;
    float width;
    float radius;
    // From 3 to 128 corners of the underside, in order round it.
    const navVec3 *corners;
    size_t cornerCount;
} navVolumeDef;

// A custom portal between two points, such as a ladder: an off-mesh link.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    // What a filter closes it by.
    const char *name;
    // What crossing it is called, such as `ladder`.
    const char *action;
    navVec3 from;
    navVec3 to;
    // As a walking distance. Negative, the default, is the distance between its ends.
    float cost;
    bool isTwoWay;
    // The game's own number.
    uint64_t data;
} navLinkDef;

// An obstacle, area or link in one map.
typedef struct {
    uint64_t bits;
} navChangeId;

// What some of a crowd's units walk on, may use, and do in a portal: those of one team, or of one body.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    navMapId map;
    // Optional.
    navFilterId filter;
    navStyleDef style;
} navProfileDef;

// A unit to add to a crowd.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    navVec3 position;
    // How far other units keep from it. The default is 0.3.
    float radius;
    // In game units a second. The default is 1.
    float speed;
    navRates rates;
    // From 0 to 8. Units of a lower priority do most of the giving way.
    uint8_t priority;
    // Which of the crowd's profiles it has, in the order added.
    uint8_t profile;
    // Whether it goes as near as it can to a goal that it cannot reach.
    bool allowsPartial;
    // The game's own number, such as an entity's id.
    uint64_t data;
} navUnitDef;

// Units that find their own ways and avoid each other.
typedef struct {
    uint64_t bits;
} navCrowdId;

// A unit of one crowd.
typedef struct {
    uint64_t bits;
} navUnitId;

// A unit of a crowd, after an update.
typedef struct {
    // Its `progress` is 0 except in a portal.
    navPose pose;
    // How it really moved. For a unit that is driven, this is the safe velocity to give its body.
    navVec3 velocity;
    // What its route asks for, with nobody in the way.
    navVec3 wantedVelocity;
    navStatus status;
    // The corner of its route that it is heading for. With no route, this is where it stands.
    navVec3 nextCorner;
    navUnitId unit;
    // The game's own number.
    uint64_t data;
} navUnitState;

// Something that happened to a unit in an update.
typedef struct {
    navUnitId unit;
    navEventKind kind;
    // The portal's number, or -1.
    int32_t portal;
} navEvent;

// What a character controller can do, in game units and seconds.
typedef struct {
    // The most level speed, on the ground or in the air.
    float runSpeed;
    // The most upward speed at a take-off.
    float jumpSpeed;
    float gravity;
} navMotor;

// A behaviour for one unit. A unit may have several, and does as the last to be updated says.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    // A `navBehaviourKind`.
    int32_t kind;
    navCrowdId crowd;
    navUnitId unit;
    navVec3 centre;
    float distance;
    float sight;
    float pause;
    uint64_t seed;
    // They are copied.
    const navVec3 *waypoints;
    size_t waypointCount;
} navBehaviourDef;

// Something that chooses where a unit goes.
typedef struct {
    uint64_t bits;
} navBehaviourId;

// A triangle, or a line from `a` to `b`.
typedef struct {
    navLayer layer;
    navVec3 a;
    navVec3 b;
    navVec3 c;
} navShape;

// An upright cylinder, and what it can do. The default is a person, in metres.
typedef struct {
    float radius;
    float height;
    // The highest edge that it walks up or down.
    float step;
    // The steepest ground that it walks on, in degrees.
    float slope;
    // Set these three to 0 for a body that only walks.
    float jumpHeight;
    float jumpDistance;
    float drop;
} navAgent;

// A named box of the level, such as a door or a swamp.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    // What a filter closes it by.
    const char *name;
    navVec3 min;
    navVec3 max;
    // How far the box is turned about the upright through its middle, in degrees.
    float turn;
    // What it multiplies distance by. The default is 1.
    float cost;
    // Leaves its ground out of the map.
    bool isUnwalkable;
    // The game's own number.
    uint64_t data;
} navAreaDef;

// Is told what a bake is doing, and the area of the ground that it has found. It must not throw.
typedef void (*navProgressCallback)(const char *stage, double area, void *context);

// Is asked often whether to give up a bake. It must not throw.
typedef bool (*navCancelCallback)(void *context);

// A level as triangles in memory, and whom to bake it for.
typedef struct {
    // Set by the default. Leave it alone.
    uint32_t mark;
    const navVec3 *vertices;
    size_t vertexCount;
    // Three for each triangle.
    const uint32_t *indices;
    size_t triangleCount;
    // Points on the ground. All that can be reached from them is baked.
    const navVec3 *seeds;
    size_t seedCount;
    // Also bakes all sizeable ground that no seed reaches.
    bool isEverywhere;
    navAgent agent;
    // The spacing of the grid. The default, 0, is half the agent's radius.
    float cell;
    // +Y, which is the default, +Z or -Y.
    navVec3 up;
    // The default, 0, is one for each core. The bytes are the same for any number.
    uint32_t threads;
    const navAreaDef *areas;
    size_t areaCount;
    // Custom portals. The ground that they lead to is baked too.
    const navLinkDef *portals;
    size_t portalCount;
    // Bakes only the ground inside the box from `min` to `max`.
    bool hasBounds;
    navVec3 min;
    navVec3 max;
    // Both are optional. They are called on any of the bake's threads, perhaps at once, and never after it has returned.
    navProgressCallback onProgress;
    navCancelCallback isCancelled;
    void *context;
} navBakeDef;

// A map or a patch that has been baked.
typedef struct {
    uint64_t bits;
} navBytesId;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `NAVCORE_ABI` that the library was built with. If that is not the header's, make no other call.
uint32_t navGetAbi(void);

// Why the last call that failed on this thread did so, in UTF-8. It is never null, and lasts until the next failure.
const char *navGetError(void);

// The definition to start from.
navMapDef navDefaultMapDef(void);

// Opens a map, after checking all of it.
navCode navCreateMap(const navMapDef *def, navMapId *map);

// Frees a map, with its obstacles, areas and links. Its searches and crowds then fail, but must still be destroyed.
navCode navDestroyMap(navMapId map);

// Describes a map as it now is.
navCode navMap_GetInfo(navMapId map, navMapInfo *info);

// The ground that a point stands for, preferring the floor under it to a nearer one above.
navCode navMap_Locate(navMapId map, navVec3 point, navVec3 *ground);

// The nearest ground within `reach` in any direction: for a click, or a unit that is lost.
navCode navMap_LocateWithin(navMapId map, navVec3 point, float reach, navVec3 *ground);

// Follows the ground in a straight line, until an edge or closed ground stops it. The filter is optional.
navCode navMap_CastRay(navMapId map, navFilterId filter, navVec3 from, navVec3 to, navRayHit *hit);

// Moves a short way along the ground, sliding along the edges that it meets. The filter is optional.
navCode navMap_Slide(navMapId map, navFilterId filter, navVec3 from, navVec3 to, navVec3 *end);

// Describes the portal that a pose or an event gives the number of. A number lasts until the map changes.
navCode navMap_GetPortal(navMapId map, int32_t portal, navPortalInfo *info);

// A portal's name, which is empty unless it is a custom one. The count includes the final zero.
navCode navMap_GetPortalName(navMapId map, int32_t portal, char *name, size_t capacity, size_t *count);

// `jump`, `drop`, or a custom portal's action. The count includes the final zero.
navCode navMap_GetPortalAction(navMapId map, int32_t portal, char *action, size_t capacity, size_t *count);

// Makes a filter that leaves everything open. It holds names, so it serves any map.
navCode navCreateFilter(navFilterId *filter);

// Frees a filter. A search or a crowd that still uses it fails until it is given another.
navCode navDestroyFilter(navFilterId filter);

// Opens or closes a named area or custom portal. The map is any that has the name, and is there to catch a misspelling.
navCode navFilter_SetOpen(navFilterId filter, navMapId map, const char *name, bool isOpen);

// Sets what a named area multiplies distance by, or what a custom portal costs.
navCode navFilter_SetCost(navFilterId filter, navMapId map, const char *name, float cost);

// Allows or forbids every portal with an action, such as `jump` or `lift`.
navCode navFilter_SetAllowed(navFilterId filter, navMapId map, const char *action, bool isAllowed);

// The nearest ground within `reach` that a filter leaves open: Detour's `findNearestPoly`. The filter is optional.
navCode navMap_LocateOpen(navMapId map, navFilterId filter, navVec3 point, float reach, navVec3 *ground);

// The first ground that a camera's ray comes down on, or else `navCode_OffMap`. The ray passes through walls.
navCode navMap_Pick(navMapId map, navVec3 origin, navVec3 direction, navVec3 *ground);

// The edges within `reach` of a point on the ground, the nearest first. The filter is optional.
navCode navMap_GetEdges(navMapId map,
                        navFilterId filter,
                        navVec3 point,
                        float reach,
                        navEdge *edges,
                        size_t capacity,
                        size_t *count);

// The named areas that the ground at a point is in.
navCode navMap_GetAreas(navMapId map, navVec3 point, navAreaInfo *areas, size_t capacity, size_t *count);

// The name of one of those areas, by its place in the list. The count includes the final zero.
navCode navMap_GetAreaName(navMapId map, navVec3 point, size_t index, char *name, size_t capacity, size_t *count);

// The definition to start from.
navSearchDef navDefaultSearchDef(void);

// Makes a search.
navCode navCreateSearch(const navSearchDef *def, navSearchId *search);

// Frees a search.
navCode navDestroySearch(navSearchId search);

// Gives it another filter, or none.
navCode navSearch_SetFilter(navSearchId search, navFilterId filter);

// Finds a route, and keeps it. After a search that finds none, it has no route.
navCode navSearch_Find(navSearchId search, navVec3 from, navVec3 to);

// Finds the route to whichever goal costs least to reach, and gives that goal's place in the list.
navCode navSearch_FindNearest(navSearchId search, navVec3 from, const navVec3 *goals, size_t goalCount, size_t *index);

// Whether any open way leads from one point to another. The search keeps the route that it had.
navCode navSearch_IsReachable(navSearchId search, navVec3 from, navVec3 to, bool *isReachable);

// Begins a search that `navSearch_Resume` spreads over several frames. The last route is forgotten.
navCode navSearch_Begin(navSearchId search, navVec3 from, navVec3 to);

// Goes on for at most `budget` sectors. Once it is done, it has the route, and more calls change nothing.
navCode navSearch_Resume(navSearchId search, uint32_t budget, bool *isDone);

// Describes its route.
navCode navSearch_GetRoute(navSearchId search, navRouteInfo *info);

// Its route's corners, from the start to the goal: Detour's straight path. A stretch may be a jump, a drop or a
// custom portal, unless the filter forbids those: `navSearch_GetWaypoints` says which.
navCode navSearch_GetCorners(navSearchId search, navVec3 *corners, size_t capacity, size_t *count);

// Its route as points that say how to get to the next. Beside the corners, it has a point wherever the ground bends.
navCode navSearch_GetWaypoints(navSearchId search, navWaypoint *waypoints, size_t capacity, size_t *count);

// The chunks that its route needs to go on, in order.
navCode navSearch_GetChunksAhead(navSearchId search, navChunk *chunks, size_t capacity, size_t *count);

// A random place within a walking distance. The same seed gives the same place.
navCode navSearch_RandomPlace(navSearchId search, navVec3 centre, float distance, uint64_t seed, navVec3 *place);

// Starts to steer along a copy of a search's route, as Detour's path corridor does. The goal and each take-off count as
// reached within `arrival`. Negative is half the agent's radius.
navCode navCreateSteering(navSearchId search, float arrival, navSteeringId *steering);

// Frees a steering.
navCode navDestroySteering(navSteeringId steering);

// Says where the body's feet are, and gets what it should do.
navCode navSteering_Steer(navSteeringId steering, navVec3 feet, navSteer *steer);

// Says that the body has come out of the portal that it was told to cross.
navCode navSteering_SetCrossed(navSteeringId steering);

// Whether the rest of the route is still open. Ask when a door closes. The filter is optional.
navCode navSteering_IsValid(navSteeringId steering, navFilterId filter, bool *isValid);

// The definition to start from.
navStyleDef navDefaultStyleDef(void);

// The definition to start from.
navPathDef navDefaultPathDef(void);

// Makes a path, with its unit at the start.
navCode navCreatePath(const navPathDef *def, navPathId *path);

// Frees a path.
navCode navDestroyPath(navPathId path);

// Moves its unit on by a time, which may be 0.
navCode navPath_Advance(navPathId path, float seconds, navPose *pose);

// Changes how fast it walks.
navCode navPath_SetSpeed(navPathId path, float speed);

// Ends the hold that it is in, if any.
navCode navPath_Release(navPathId path);

// Whether the rest of it is still open, on the map as that now is. The filter is optional.
navCode navPath_IsValid(navPathId path, navMapId map, navFilterId filter, bool *isValid);

// Where to search from to change its course: its feet, or the end of the jump or portal that it is in.
navCode navPath_GetNextStop(navPathId path, navVec3 *stop);

// Has it go on from its next stop by a search's route. If that starts elsewhere, as after a search in slices, the unit
// walks straight there. If it cannot, the code is `navCode_Unreachable`, and the path is unchanged.
navCode navPath_ChangeCourse(navPathId path, navSearchId search);

// The definition to start from: a unit cube.
navVolumeDef navDefaultVolumeDef(void);

// The definition to start from.
navLinkDef navDefaultLinkDef(void);

// Cuts in a solid, at once. Paths and crowds keep the agent's radius from it.
navCode navMap_AddObstacle(navMapId map, const navVolumeDef *def, navChangeId *change);

// Adds a named area, which multiplies the cost of walking in it. A filter can close it.
navCode navMap_AddArea(navMapId map, const navVolumeDef *def, const char *name, float cost, navChangeId *change);

// Adds a custom portal.
navCode navMap_AddLink(navMapId map, const navLinkDef *def, navChangeId *change);

// Gives an obstacle or an area another place or shape.
navCode navMap_Move(navMapId map, navChangeId change, const navVolumeDef *def);

// Takes out an obstacle, an area or a link.
navCode navMap_Remove(navMapId map, navChangeId change);

// The chunks of a streamed world that have ground within `reach` of a point.
navCode navMap_GetChunksNear(navMapId map,
                             navVec3 point,
                             float reach,
                             navChunk *chunks,
                             size_t capacity,
                             size_t *count);

// The chunks that are loaded.
navCode navMap_GetLoadedChunks(navMapId map, navChunk *chunks, size_t capacity, size_t *count);

// Copies in a chunk's file, and joins it to those that are loaded.
navCode navMap_LoadChunk(navMapId map, const uint8_t *bytes, size_t byteCount);

// Takes a chunk out. Its obstacles, areas, links and patches are kept for when it returns.
navCode navMap_UnloadChunk(navMapId map, navChunk chunk);

// Replaces some baked ground with a patch, from `navRebake` here or on a server.
navCode navMap_ApplyPatch(navMapId map, const uint8_t *bytes, size_t byteCount);

// The definition to start from.
navProfileDef navDefaultProfileDef(void);

// The definition to start from.
navUnitDef navDefaultUnitDef(void);

// Makes a crowd with nobody in it, and gives it profile 0.
navCode navCreateCrowd(const navProfileDef *def, navCrowdId *crowd);

// Frees a crowd, with its units.
navCode navDestroyCrowd(navCrowdId crowd);

// Adds the next profile: 1, then 2, and so on. Units of all profiles avoid each other.
navCode navCrowd_AddProfile(navCrowdId crowd, const navProfileDef *def);

// Gives a profile's units another filter, or none.
navCode navCrowd_SetFilter(navCrowdId crowd, uint8_t profile, navFilterId filter);

// Sets how many units may be in a custom portal at once. The default is 1.
navCode navCrowd_SetCapacity(navCrowdId crowd, navMapId map, const char *name, uint32_t capacity);

// Adds a unit that stands on its map.
navCode navCrowd_AddUnit(navCrowdId crowd, const navUnitDef *def, navUnitId *unit);

// Takes a unit out.
navCode navCrowd_RemoveUnit(navCrowdId crowd, navUnitId unit);

// Makes units steer round something that the game moves, such as the player, in the next update only.
navCode navCrowd_Avoid(navCrowdId crowd, navVec3 position, navVec3 velocity, float radius);

// Moves every unit on by up to 10 seconds. The same calls give the same positions on every platform.
navCode navCrowd_Update(navCrowdId crowd, float seconds);

// Where a unit is, and how it is getting on.
navCode navCrowd_GetUnit(navCrowdId crowd, navUnitId unit, navUnitState *state);

// The same for every unit, in one call. Their order may change in an update.
navCode navCrowd_GetUnits(navCrowdId crowd, navUnitState *states, size_t capacity, size_t *count);

// Why a unit has no way to its goal.
navCode navCrowd_GetBlockage(navCrowdId crowd, navUnitId unit, navBlockage *blockage);

// The chunks that a unit is waiting for, in order.
navCode navCrowd_GetChunksAhead(navCrowdId crowd, navUnitId unit, navChunk *chunks, size_t capacity, size_t *count);

// What happened in the last update.
navCode navCrowd_GetEvents(navCrowdId crowd, navEvent *events, size_t capacity, size_t *count);

// Sends a unit to a point. Sending it where it is already going changes nothing.
navCode navCrowd_GoTo(navCrowdId crowd, navUnitId unit, navVec3 goal);

// Sends a unit to the first free place that is in range of a point, on its own side. The point may move in every frame.
navCode navCrowd_ApproachPoint(navCrowdId crowd, navUnitId unit, navVec3 point, float range);

// The same for a volume, such as a building. The range counts from its surface, and 0 means next to it.
navCode navCrowd_ApproachVolume(navCrowdId crowd, navUnitId unit, const navVolumeDef *def, float range);

// Sets whether a unit holds its position while it is not walking. Nothing can then push it, and others plan round it.
navCode navCrowd_SetHolding(navCrowdId crowd, navUnitId unit, bool isHolding);

// Makes a unit stand, once it is out of any jump or portal.
navCode navCrowd_Stop(navCrowdId crowd, navUnitId unit);

// Ends the hold that a unit is in, if any.
navCode navCrowd_Release(navCrowdId crowd, navUnitId unit);

// Changes a unit's greatest speed.
navCode navCrowd_SetSpeed(navCrowdId crowd, navUnitId unit, float speed);

// Changes how far other units keep from a unit.
navCode navCrowd_SetRadius(navCrowdId crowd, navUnitId unit, float radius);

// Sets whether a unit walks off ground that closes under it, as it does by default. If not, it stays and is blocked.
navCode navCrowd_SetEscaping(navCrowdId crowd, navUnitId unit, bool escapes);

// Sets whether a unit is paused. It then stands still, and keeps its order for when it goes on.
navCode navCrowd_SetPaused(navCrowdId crowd, navUnitId unit, bool isPaused);

// Changes the game's own number for a unit.
navCode navCrowd_SetData(navCrowdId crowd, navUnitId unit, uint64_t data);

// Puts a unit somewhere else.
navCode navCrowd_Place(navCrowdId crowd, navUnitId unit, navVec3 position);

// Turns a unit at once to face along a direction. A new one faces +X.
navCode navCrowd_Face(navCrowdId crowd, navUnitId unit, navVec3 direction);

// For a body that physics moves: before each update, says where it really is and the velocity that it wants.
navCode navCrowd_Drive(navCrowdId crowd, navUnitId unit, navVec3 position, navVec3 velocity);

// For a body that a character controller moves: before each update, says where its feet are and whether it is on the
// ground. `velocity` gets what to move it at for a frame of these seconds, with gravity, jumps and recovery.
navCode navCrowd_Control(navCrowdId crowd,
                         navUnitId unit,
                         navMotor motor,
                         navVec3 feet,
                         bool isGrounded,
                         float seconds,
                         navVec3 *velocity);

// All of a crowd's state, with its units' ids and data. Maps, filters and styles are the game's to keep.
navCode navCrowd_Save(navCrowdId crowd, uint8_t *bytes, size_t capacity, size_t *count);

// Replaces a crowd's units with saved ones, which keep their ids. It must have the profiles that the saved one had. It
// then goes on bit for bit, or in a later release plans again. After an error it is unchanged.
navCode navCrowd_Load(navCrowdId crowd, const uint8_t *bytes, size_t count);

// The definition to start from.
navBehaviourDef navDefaultBehaviourDef(void);

// Makes a behaviour.
navCode navCreateBehaviour(const navBehaviourDef *def, navBehaviourId *behaviour);

// Frees a behaviour. Its unit goes on to where it was last sent.
navCode navDestroyBehaviour(navBehaviourId behaviour);

// Lets it choose where its unit goes. Call it each frame, before the crowd's update.
// The targets are the one that it follows, or the threats that it flees. The other kinds need none.
navCode navBehaviour_Update(navBehaviourId behaviour,
                            float seconds,
                            const navVec3 *targets,
                            size_t targetCount,
                            navStatus *status);

// The layers of a map that a mask picks, with its obstacles and areas.
navCode navMap_Draw(navMapId map, uint32_t layers, navShape *shapes, size_t capacity, size_t *count);

// A search's route, along the ground and through the air.
navCode navSearch_Draw(navSearchId search, navShape *shapes, size_t capacity, size_t *count);

// A crowd's units, and their velocities.
navCode navCrowd_Draw(navCrowdId crowd, navShape *shapes, size_t capacity, size_t *count);

// The definition to start from.
navBakeDef navDefaultBakeDef(void);

// The definition to start from.
navAreaDef navDefaultAreaDef(void);

// Bakes the bytes of a `.nav` file. It can take seconds, and any thread may call it.
navCode navBake(const navBakeDef *def, navBytesId *baked);

// Bakes a patch for `navMap_ApplyPatch`, from the level as it now is. The box holds all that was added or removed.
// The rest of the definition must be what the map was baked with. It works on a copy of the map, so only the
// moment of copying keeps other threads from changing that.
navCode navRebake(const navBakeDef *def, navMapId map, navVec3 min, navVec3 max, navBytesId *baked);

// Frees what was baked.
navCode navDestroyBytes(navBytesId bytes);

// Copies out what was baked.
navCode navBytes_Get(navBytesId baked, uint8_t *bytes, size_t capacity, size_t *count);

// What looked wrong but did not stop the bake, a line each. The count includes the final zero.
navCode navBytes_GetWarnings(navBytesId baked, char *text, size_t capacity, size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* NAVCORE_H */
