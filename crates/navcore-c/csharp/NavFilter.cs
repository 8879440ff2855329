using System;
using static Navcore.Calls;
using static Navcore.Native;

namespace Navcore
{
    /// <summary>What is closed or costly for some units, on any map. A name must be in the map that it is made with, or in one that is given with the name.</summary>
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
        public void SetOpen(string name, bool isOpen, NavMap named = null) { fixed (byte* text = Utf8(name)) Check(navFilter_SetOpen(Id, named?.Id ?? map, text, isOpen)); }

        public void SetCost(string name, float cost, NavMap named = null) { fixed (byte* text = Utf8(name)) Check(navFilter_SetCost(Id, named?.Id ?? map, text, cost)); }

        /// <summary>Allows or forbids an action, such as <c>jump</c>.</summary>
        public void SetAllowed(string action, bool isAllowed) { fixed (byte* text = Utf8(action)) Check(navFilter_SetAllowed(Id, map, text, isAllowed)); }
    }
}
