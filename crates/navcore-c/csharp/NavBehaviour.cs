using System;
using static Navcore.Calls;
using static Navcore.Native;

namespace Navcore
{
    /// <summary>Chooses where a unit of a crowd goes. <c>NavBehaviourDef</c> says which kind reads which argument.</summary>
    public sealed unsafe class NavBehaviour : IDisposable
    {
        public NavBehaviourId Id { get; }

        public NavBehaviour(NavBehaviourKind kind, NavCrowd crowd, NavUnitId unit, float distance = 1, NavVec3 centre = default,
            float sight = 1, float pause = 0, ulong seed = 0, ReadOnlySpan<NavVec3> waypoints = default)
        {
            var def = navDefaultBehaviourDef();
            (def.kind, def.crowd, def.unit, def.distance, def.centre) = ((int)kind, crowd.Id, unit, distance, centre);
            (def.sight, def.pause, def.seed, def.waypointCount) = (sight, pause, seed, (nuint)waypoints.Length);
            NavBehaviourId id;
            fixed (NavVec3* first = waypoints)
            {
                def.waypoints = first;
                Check(navCreateBehaviour(&def, &id));
            }
            Id = id;
        }

        public void Dispose() => Disposed(navDestroyBehaviour(Id));

        /// <summary>Call it before the crowd's update, with the one that it follows or the threats that it flees.</summary>
        public NavStatus Update(float seconds, ReadOnlySpan<NavVec3> targets = default)
        {
            NavStatus status;
            fixed (NavVec3* first = targets) Check(navBehaviour_Update(Id, seconds, first, (nuint)targets.Length, &status));
            return status;
        }
    }
}
