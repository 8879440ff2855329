using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Navcore
{
    /// <summary>Says how a unit crosses a custom portal. What it throws comes out of the call that caused it.</summary>
    public delegate NavStep[] NavPortalSteps(string name, NavVec3 from, NavVec3 to, ulong data, uint seat);

    /// <summary>How routes become paths in time. <c>NavStyleDef</c> describes the numbers, and null is its default.</summary>
    public sealed class NavStyle
    {
        public float? TurningRadius, Margin, Gravity, Landing;
        public bool JumpsAtARun;

        /// <summary>By the portal's action. Any other is a straight move, or a teleport.</summary>
        public Dictionary<string, NavPortalSteps> Portals { get; } = new Dictionary<string, NavPortalSteps>();
    }

    /// <summary>A style in C's form, for as long as its path or crowd may call back.</summary>
    sealed unsafe class PinnedStyle : IDisposable
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate nuint Callback(NavCrossing* crossing, NavStep* steps, nuint capacity, IntPtr context);

        static readonly Callback OnPortal = Cross;

        readonly Pins pins = new Pins();
        internal readonly NavStyleDef Def = Native.navDefaultStyleDef();

        internal PinnedStyle(NavStyle style)
        {
            if (style == null) return;
            Def.turningRadius = style.TurningRadius ?? Def.turningRadius;
            Def.margin = style.Margin ?? Def.margin;
            Def.gravity = style.Gravity ?? Def.gravity;
            Def.landing = style.Landing ?? Def.landing;
            Def.jumpsAtARun = style.JumpsAtARun;
            Def.actions = (byte**)pins.Pin(style.Portals.Keys.Select(action => pins.Pin(Calls.Utf8(action))).ToArray());
            Def.actionCount = (nuint)style.Portals.Count;
            Def.onPortal = (void*)Marshal.GetFunctionPointerForDelegate(OnPortal);
            Def.context = pins.Context(new Dictionary<string, NavPortalSteps>(style.Portals));
        }

        public void Dispose() => pins.Dispose();

        [MonoPInvokeCallback(typeof(Callback))]
        static nuint Cross(NavCrossing* it, NavStep* steps, nuint capacity, IntPtr context)
        {
            try
            {
                var portals = (Dictionary<string, NavPortalSteps>)GCHandle.FromIntPtr(context).Target;
                var given = portals[Calls.Text(it->action)](Calls.Text(it->name), it->from, it->to, it->data, it->seat);
                // The library refuses a count that is over the capacity.
                given.AsSpan().TryCopyTo(new Span<NavStep>(steps, (int)capacity));
                return (nuint)given.Length;
            }
            catch (Exception thrown)
            {
                Calls.Thrown = ExceptionDispatchInfo.Capture(thrown);
                return capacity + 1;
            }
        }
    }
}
