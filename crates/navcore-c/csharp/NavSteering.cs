using System;
using static Navcore.Calls;
using static Navcore.Native;

namespace Navcore
{
    /// <summary>Guides a body that the game moves along a copy of a search's route.</summary>
    public sealed unsafe class NavSteering : IDisposable
    {
        public NavSteeringId Id { get; }

        /// <summary>The goal and each take-off count as reached within <c>arrival</c>. Negative is half the agent's radius.</summary>
        public NavSteering(NavSearch search, float arrival = -1)
        {
            NavSteeringId id;
            Check(navCreateSteering(search.Id, arrival, &id));
            Id = id;
        }

        public void Dispose() => Disposed(navDestroySteering(Id));

        public NavSteer Steer(NavVec3 feet) { NavSteer steer; Check(navSteering_Steer(Id, feet, &steer)); return steer; }

        /// <summary>Says that the body has come out of the portal that it was told to cross.</summary>
        public void SetCrossed() => Check(navSteering_SetCrossed(Id));

        public bool IsValid(NavFilter filter = null) { bool isValid; Check(navSteering_IsValid(Id, filter?.Id ?? default, &isValid)); return isValid; }
    }
}
