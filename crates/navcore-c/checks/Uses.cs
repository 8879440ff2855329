// What the wrapper adds to C: text, lists, callbacks and exceptions. It runs in the folder of the golden files.
using System;
using System.IO;
using System.Linq;
using Navcore;

NavVec3 outside = new(6, 0, 5), inside = new(15, 0, 5), byLift = new(17, 0, 5.5f), roof = new(15, 8, 8);
using var map = new NavMap(File.ReadAllBytes("castle.nav"));
using var filter = new NavFilter(map);
using var search = new NavSearch(map, filter);
Expect(map.Info.sectorCount == 30 && map.Locate(outside, out _) && !map.Locate(new(29, 0, 2), out _), "the map's ground");
Expect(map.CastRay(inside, new(15, 0, -50)).isBlocked && map.Slide(inside, new(15, 0, -50)).z > -50, "a wall");
Expect(map.Draw(NavLayer.Ground | NavLayer.CustomPortal).Select(shape => shape.layer).Distinct().Count() == 2, "two layers");

filter.SetOpen("gate", false);
Expect(!search.Find(outside, inside), "no way through a closed gate");
filter.SetOpen("gate", true);
var crate = map.AddObstacle(NavVolume.Prism(new NavVec3[] { new(7, 0, 4.5f), new(8, 0, 4.5f), new(7, 0, 5.5f) }, 2));
Expect(search.Find(outside, inside) && search.Corners().Length > 2 && !search.Route.isPartial, "a way round the crate");
Expect(search.Corners(stackalloc NavVec3[1]) == search.Corners().Length, "a count from a short buffer");
map.Remove(crate);
Expect(search.Begin(outside, roof) && search.Resume(1) == null && search.Resume(1000) == true, "a search in slices");
Expect(Thrown<NavException>(() => filter.SetCost("pörtal", 2)).Message.Length > 0, "a message");
Expect(Thrown<NavException>(() => search.Find(new(float.NaN, 0, 0), inside)).Code == NavCode.BadInput, "NaN refused");

var style = new NavStyle();
style.Portals["lift"] = (name, from, to, data, seat) => new[]
{
    new NavStep { kind = (int)NavStepKind.Hold, animation = name.Length },
    new NavStep { kind = (int)NavStepKind.Ride, to = to, seconds = 2 },
};
search.Find(byLift, roof);
using (var path = new NavPath(search, 2, style))
{
    var pose = path.Advance(60);
    Expect(pose.isHeld && pose.animation == 9 && map.PortalName(pose.portal) == "roof-lift", "a wait for the lift");
    path.Release();
    Expect(path.Advance(60).hasArrived && path.IsValid(map), "the roof");
}

using (var crowd = new NavCrowd(map, filter, style))
{
    var unit = crowd.Add(byLift, 0.3f, 2);
    using var follow = new NavBehaviour(NavBehaviourKind.Follow, crowd, unit);
    GC.Collect();
    int entered = 0;
    for (int frame = 0; frame < 100; frame++)
    {
        follow.Update(0.1f, new[] { roof });
        crowd.Update(0.1f);
        entered += crowd.Events().Count(it => it.kind == NavEventKind.EnteredPortal);
        Expect(crowd.Events(new NavEvent[4]) == crowd.Events().Length, "the same events");
    }
    Expect(entered == 1 && crowd[unit].pose.isHeld, "a unit at the lift");

    var worker = crowd.Add(new(10, 0, 1), 0.3f, 2);
    crowd.SetHolding(worker, true);
    crowd.Approach(worker, NavVolume.Cylinder(new(16, 0, 1), 1, 2), 1);
    crowd.Update(5);
    Expect(Math.Abs(crowd[worker].pose.position.x - 14.1f) < 0.15f, "a worker in range");
    crowd.Approach(worker, new NavVec3(16, 30, 1), 2);
    crowd.Update(1);
    Expect(crowd.Blockage(worker) == NavBlockage.GoalOffMap, "a target in the sky");
    var motor = new NavMotor { runSpeed = 2, jumpSpeed = 5, gravity = 10 };
    Expect(Math.Abs(crowd.Control(worker, motor, new(14, 1, 1), false, 0.1f).y + 0.5f) < 0.01f, "a fall");
}

style.Portals["lift"] = (name, from, to, data, seat) => throw new TimeoutException();
Thrown<TimeoutException>(() => new NavPath(search, 2, style));

using var world = new NavMap(File.ReadAllBytes("world/world.overview"));
var chunk = world.ChunksNear(new(2, 0, 3), 1).Single();
world.LoadChunk(File.ReadAllBytes($"world/{chunk.x}_{chunk.z}.nav"));
Expect(world.LoadedChunks().Length == 1, "one chunk");
world.Dispose();
Expect(Thrown<NavException>(() => world.UnloadChunk(chunk)).Code == NavCode.BadHandle, "a disposed map refused");

// A left-handed game's level is the mirror image of a right-handed one's, and its triangles wind the other way.
foreach (float side in new[] { 1, -1 })
{
    var vertices = new NavVec3[] { new(0, 0, 0), new(0, 0, 6), new(side * 9, 3, 6), new(side * 9, 3, 0) };
    var baker = new NavBaker { Seeds = new NavVec3[] { new(side * 3, 1, 3) } };
    using var ramp = new NavMap(baker.Bake(vertices, new[] { 0, 1, 2, 0, 2, 3 }));
    using var onRamp = new NavSearch(ramp);
    Expect(onRamp.Find(new(side * 3, 1, 3), new(side * 6, 2, 3)), "a ramp of either hand");
}

// A yard with a swamp, and a ladder to a roof.
var level = new NavVec3[] { new(0, 0, 0), new(0, 0, 12), new(20, 0, 12), new(20, 0, 0), new(22, 8, 0), new(22, 8, 4), new(26, 8, 4), new(26, 8, 0) };
var triangles = new[] { 0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7 };
NavVec3 corner = new(2, 0, 2), wet = new(10, 0, 6), top = new(24, 8, 2);
var stages = 0;
var marked = new NavBaker { Seeds = new[] { corner }, Bounds = (new(-1, -1, -1), new(30, 10, 10)), OnProgress = (_, _) => stages++ };
marked.AddArea("swamp", new(8, -1, 4), new(12, 1, 8), cost: 5);
marked.AddPortal("up", "ladder", new(19, 0, 2), new(23, 8, 2));
using var yard = new NavMap(marked.Bake(level, triangles));
Expect(stages > 0 && yard.Info.max.z < 10.2 && yard.Areas(wet).Single().cost == 5 && yard.AreaName(wet, 0) == "swamp", "the bake's markup");
marked.OnProgress = (_, _) => throw new InvalidTimeZoneException();
Thrown<InvalidTimeZoneException>(() => marked.Bake(level, triangles));
(marked.OnProgress, marked.Cancellation) = (null, new System.Threading.CancellationToken(true));
Thrown<OperationCanceledException>(() => marked.Bake(level, triangles));

filter.SetOpen("swamp", false, yard);
Expect(yard.Locate(wet, out var dry, 5, filter) && Math.Abs(dry.x - 10) + Math.Abs(dry.z - 6) > 1.8, "dry ground");
Expect(yard.Pick(new(2, 5, 2), new(1, -1, 0), out var picked) && Math.Abs(picked.x - 7) < 0.05, "a pick");
Expect(yard.Edges(new(1, 0, 5), 2).First().normal.x > 0.99, "the west edge");
using var inYard = new NavSearch(yard);
Expect(inYard.IsReachable(corner, top) && !inYard.IsReachable(top, corner), "a ladder that goes one way");
Expect(inYard.FindNearest(corner, new[] { top, wet }) == 1, "the nearer goal");
Expect(inYard.Find(corner, top) && inYard.Waypoints().Count(it => it.motion == NavMotion.Custom) == 1, "one ladder");
using var steering = new NavSteering(inYard);
Expect(steering.IsValid() && steering.Steer(corner).direction.x > 0.99 && steering.Steer(new(19, 0, 2)).advice == NavAdvice.Cross, "steering");
steering.SetCrossed();
Expect(steering.Steer(top).advice == NavAdvice.Arrived, "the end of the steering");

using NavCrowd saved = new(yard), loaded = new(yard);
var sleeper = saved.Add(corner, 0.3f, 3, data: 7);
saved.GoTo(sleeper, top);
saved.SetRadius(sleeper, 0.5f);
saved.SetPaused(sleeper, true);
saved.SetData(sleeper, saved[sleeper].data + 1);
loaded.Load(saved.Save());
loaded.Update(1);
var states = new NavUnitState[2];
Expect(loaded.Units(states) == 1 && states[0].data == 8 && loaded[sleeper].pose.position.x == 2, "a paused unit, loaded");

static void Expect(bool truth, string what)
{
    if (!truth) throw new Exception($"expected {what}");
}

static T Thrown<T>(Action action) where T : Exception
{
    try { action(); } catch (T thrown) { return thrown; }
    throw new Exception($"expected a {typeof(T)}");
}
