using System;
using static Navcore.Calls;
using static Navcore.Native;

namespace Navcore
{
    /// <summary>What is closed or costly on one map, for some units. It starts with everything open.</summary>
    public sealed unsafe class NavFilter : IDisposable
    {
        readonly NavMapId map;

        public NavFilterId Id { get; }

        public NavFilter(NavMap map)
        {
            NavFilterId id;
            Check(navCreateFilter(&id));
            (Id, this.map) = (id, map.Id);
        }

        public void Dispose() => Disposed(navDestroyFilter(Id));

        /// <summary>Opens or closes an area or a custom portal.</summary>
        public void SetOpen(string name, bool isOpen) { fixed (byte* text = Utf8(name)) Check(navFilter_SetOpen(Id, map, text, isOpen)); }

        public void SetCost(string name, float cost) { fixed (byte* text = Utf8(name)) Check(navFilter_SetCost(Id, map, text, cost)); }

        /// <summary>Allows or forbids an action, such as <c>jump</c>.</summary>
        public void SetAllowed(string action, bool isAllowed) { fixed (byte* text = Utf8(action)) Check(navFilter_SetAllowed(Id, map, text, isAllowed)); }
    }
}
