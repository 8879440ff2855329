using System;
using static Navcore.Calls;
using static Navcore.Native;

namespace Navcore
{
    /// <summary>One unit, moving in time along the route that a search found.</summary>
    public sealed unsafe class NavPath : IDisposable
    {
        readonly PinnedStyle style;

        public NavPathId Id { get; }

        public NavPath(NavSearch search, float speed, NavStyle style = null, NavRates? rates = null)
        {
            this.style = new PinnedStyle(style);
            var def = navDefaultPathDef();
            (def.search, def.speed, def.style, def.rates) = (search.Id, speed, this.style.Def, rates ?? def.rates);
            NavPathId id;
            var code = navCreatePath(&def, &id);
            if (code != NavCode.Ok) this.style.Dispose();
            Check(code);
            Id = id;
        }

        public void Dispose()
        {
            Disposed(navDestroyPath(Id));
            style.Dispose();
        }

        public NavPose Advance(float seconds) { NavPose pose; Check(navPath_Advance(Id, seconds, &pose)); return pose; }

        public void SetSpeed(float speed) => Check(navPath_SetSpeed(Id, speed));

        /// <summary>Ends the hold that it is in, if any.</summary>
        public void Release() => Check(navPath_Release(Id));

        /// <summary>Whether the rest of it is still open.</summary>
        public bool IsValid(NavMap map, NavFilter filter = null)
        {
            bool isValid;
            Check(navPath_IsValid(Id, map.Id, filter?.Id ?? default, &isValid));
            return isValid;
        }

        /// <summary>Where to search from, for <c>ChangeCourse</c>.</summary>
        public NavVec3 NextStop { get { NavVec3 stop; Check(navPath_GetNextStop(Id, &stop)); return stop; } }

        public void ChangeCourse(NavSearch search) => Check(navPath_ChangeCourse(Id, search.Id));
    }
}
