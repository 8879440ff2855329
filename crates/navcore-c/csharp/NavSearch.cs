using System;
using static Navcore.Calls;
using static Navcore.Native;

namespace Navcore
{
    /// <summary>Finds routes on a map, and holds the last one. Keep one for each thread.</summary>
    public sealed unsafe class NavSearch : IDisposable
    {
        public NavSearchId Id { get; }

        public NavSearch(NavMap map, NavFilter filter = null, bool allowsPartial = false, bool isExact = false)
        {
            var def = navDefaultSearchDef();
            (def.map, def.filter, def.allowsPartial, def.isExact) = (map.Id, filter?.Id ?? default, allowsPartial, isExact);
            NavSearchId id;
            Check(navCreateSearch(&def, &id));
            Id = id;
        }

        public void Dispose() => Disposed(navDestroySearch(Id));

        public void SetFilter(NavFilter filter) => Check(navSearch_SetFilter(Id, filter?.Id ?? default));

        /// <summary>False if there is no way, or an end is off the map or not loaded.</summary>
        public bool Find(NavVec3 from, NavVec3 to) => Found(navSearch_Find(Id, from, to));

        /// <summary>Finds the route to the goal that costs least to reach. It returns its index, or -1.</summary>
        public int FindNearest(NavVec3 from, ReadOnlySpan<NavVec3> goals)
        {
            nuint index = 0;
            fixed (NavVec3* first = goals) return Found(navSearch_FindNearest(Id, from, first, (nuint)goals.Length, &index)) ? (int)index : -1;
        }

        public bool IsReachable(NavVec3 from, NavVec3 to)
        {
            bool isReachable = false;
            return Found(navSearch_IsReachable(Id, from, to, &isReachable)) && isReachable;
        }

        /// <summary>Starts a search for <c>Resume</c> to go on with. False as for <c>Find</c>.</summary>
        public bool Begin(NavVec3 from, NavVec3 to) => Found(navSearch_Begin(Id, from, to));

        /// <summary>Does a slice of the work. Null until it is done, and then as <c>Find</c>.</summary>
        public bool? Resume(uint budget)
        {
            bool isDone = false;
            if (!Found(navSearch_Resume(Id, budget, &isDone))) return false;
            return isDone ? true : (bool?)null;
        }

        public NavRouteInfo Route { get { NavRouteInfo info; Check(navSearch_GetRoute(Id, &info)); return info; } }

        public NavVec3[] Corners() => List<NavVec3>((corners, most, count) => navSearch_GetCorners(Id, corners, most, count));

        /// <summary>Makes no garbage. It returns how many there are, which may be more than fit.</summary>
        public int Corners(Span<NavVec3> corners)
        {
            nuint count;
            fixed (NavVec3* first = corners) return Counted(navSearch_GetCorners(Id, first, (nuint)corners.Length, &count), count);
        }

        /// <summary>The route as points that say whether a walk, a jump, a drop or a custom portal leads to the next.</summary>
        public NavWaypoint[] Waypoints() => List<NavWaypoint>((points, most, count) => navSearch_GetWaypoints(Id, points, most, count));

        public NavChunk[] ChunksAhead() => List<NavChunk>((chunks, most, count) => navSearch_GetChunksAhead(Id, chunks, most, count));

        /// <summary>A place within a walk of some distance. The same seed gives the same place.</summary>
        public NavVec3 RandomPlace(NavVec3 centre, float distance, ulong seed)
        {
            NavVec3 place;
            Check(navSearch_RandomPlace(Id, centre, distance, seed, &place));
            return place;
        }

        public NavShape[] Draw() => List<NavShape>((shapes, most, count) => navSearch_Draw(Id, shapes, most, count));
    }
}
