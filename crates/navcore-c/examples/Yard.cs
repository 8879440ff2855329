// yard.c in C#.
using System;
using System.Linq;
using Navcore;

var vertices = new NavVec3[]
{
    new(0, 0, 0), new(0, 0, 12), new(20, 0, 12), new(20, 0, 0), new(10, 0, 0), new(10, 3, 0), new(10, 3, 8), new(10, 0, 8),
};
// The floor, then the wall.
var indices = new[] { 0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7 };

var baker = new NavBaker { Seeds = new[] { new NavVec3(2, 0, 2) } };
using var map = new NavMap(baker.Bake(vertices, indices));
map.AddObstacle(NavVolume.Cylinder(new(6, 0, 6), radius: 1, height: 2));

using var crowd = new NavCrowd(map);
var units = Enumerable.Range(2, 8).Select(row =>
{
    var unit = crowd.Add(new(2, 0, row), radius: 0.3f, speed: 2);
    crowd.GoTo(unit, new(18, 0, row));
    return unit;
}).ToArray();

for (int frame = 1; frame <= 450; frame++)
{
    if (frame == 90) map.ApplyPatch(baker.Rebake(vertices, indices.AsSpan(0, 6), map, vertices[4], vertices[6]));
    crowd.Update(1f / 30);
    if (frame % 30 != 0) continue;
    foreach (var at in units.Select(unit => crowd[unit].pose.position))
        Console.WriteLine($"{frame} {Bits(at.x)} {Bits(at.y)} {Bits(at.z)}");
}
Console.WriteLine($"{units.Count(unit => crowd[unit].status == NavStatus.Arrived)} arrived");

static string Bits(float value) => BitConverter.SingleToInt32Bits(value).ToString("x8");
