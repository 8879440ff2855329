using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using static Navcore.Calls;
using static Navcore.Native;

namespace Navcore
{
    /// <summary>Bakes triangles, on any thread. The library must have been built with its <c>bake</c> feature.</summary>
    public sealed unsafe class NavBaker
    {
        /// <summary>Places where units start. Only the ground that they lead to is baked, unless <c>IsEverywhere</c>.</summary>
        public NavVec3[] Seeds = Array.Empty<NavVec3>();
        public bool IsEverywhere;
        public NavAgent Agent = navDefaultBakeDef().agent;
        public NavVec3 Up = navDefaultBakeDef().up;
        /// <summary>0 suits the agent.</summary>
        public float Cell;
        /// <summary>0 is one for each core.</summary>
        public uint Threads;
        /// <summary>If set, only the ground in this box is baked.</summary>
        public (NavVec3 Min, NavVec3 Max)? Bounds;
        /// <summary>Is told the stage and the area found so far, on any thread. What it throws ends the bake.</summary>
        public Action<string, double> OnProgress;
        /// <summary>Makes the bake throw an <c>OperationCanceledException</c>.</summary>
        public CancellationToken Cancellation;

        readonly List<(string Name, NavAreaDef Def)> areas = new List<(string, NavAreaDef)>();
        readonly List<(string Name, string Action, NavLinkDef Def)> portals = new List<(string, string, NavLinkDef)>();

        /// <summary>Adds a named box, such as a door or a swamp. It is turned by some degrees about the upright.</summary>
        public void AddArea(string name, NavVec3 min, NavVec3 max, float cost = 1, float turn = 0, bool isUnwalkable = false, ulong data = 0)
        {
            var def = navDefaultAreaDef();
            (def.min, def.max, def.cost, def.turn, def.isUnwalkable, def.data) = (min, max, cost, turn, isUnwalkable, data);
            areas.Add((name, def));
        }

        /// <summary>Adds a custom portal. A negative cost is its length.</summary>
        public void AddPortal(string name, string action, NavVec3 from, NavVec3 to, bool isTwoWay = false, float cost = -1, ulong data = 0)
        {
            var def = navDefaultLinkDef();
            (def.from, def.to, def.isTwoWay, def.cost, def.data) = (from, to, isTwoWay, cost, data);
            portals.Add((name, action, def));
        }

        /// <summary>Those of the last bake, a line each.</summary>
        public string Warnings { get; private set; } = "";

        /// <summary>The bytes of a <c>.nav</c> file. There are three indices to a triangle.</summary>
        public byte[] Bake(ReadOnlySpan<NavVec3> vertices, ReadOnlySpan<int> indices) =>
            Run(vertices, indices, (def, baked) => navBake(def, baked));

        /// <summary>A patch for <c>NavMap.ApplyPatch</c>, from the level as it now is. The box holds all that changed.</summary>
        public byte[] Rebake(ReadOnlySpan<NavVec3> vertices, ReadOnlySpan<int> indices, NavMap map, NavVec3 min, NavVec3 max) =>
            Run(vertices, indices, (def, baked) => navRebake(def, map.Id, min, max, baked));

        delegate NavCode Job(NavBakeDef* def, NavBytesId* baked);

        byte[] Run(ReadOnlySpan<NavVec3> vertices, ReadOnlySpan<int> indices, Job job)
        {
            if (indices.Length % 3 != 0) throw new ArgumentException("there must be three to a triangle", nameof(indices));
            var def = navDefaultBakeDef();
            (def.isEverywhere, def.agent, def.up, def.cell, def.threads) = (IsEverywhere, Agent, Up, Cell, Threads);
            var seeds = Seeds.AsSpan();
            (def.vertexCount, def.triangleCount, def.seedCount) = ((nuint)vertices.Length, (nuint)indices.Length / 3, (nuint)seeds.Length);
            (def.min, def.max) = Bounds ?? default;
            def.hasBounds = Bounds.HasValue;
            using var pins = new Pins();
            def.areas = (NavAreaDef*)pins.Pin(areas.Select(it => { it.Def.name = pins.Text(it.Name); return it.Def; }).ToArray());
            def.portals = (NavLinkDef*)pins.Pin(portals.Select(it =>
            {
                it.Def.name = pins.Text(it.Name);
                it.Def.action = pins.Text(it.Action);
                return it.Def;
            }).ToArray());
            (def.areaCount, def.portalCount) = ((nuint)areas.Count, (nuint)portals.Count);
            var watch = new Watch { OnProgress = OnProgress, Cancellation = Cancellation };
            def.context = pins.Context(watch);
            def.onProgress = (void*)Marshal.GetFunctionPointerForDelegate(Watch.Progress);
            def.isCancelled = (void*)Marshal.GetFunctionPointerForDelegate(Watch.Cancel);
            NavBytesId baked = default;
            NavCode code;
            fixed (NavVec3* firstVertex = vertices, firstSeed = seeds)
            fixed (int* firstIndex = indices)
            {
                def.vertices = firstVertex;
                def.seeds = firstSeed;
                def.indices = (uint*)firstIndex;
                code = job(&def, &baked);
            }
            var bytes = code == NavCode.Ok ? Take(baked) : null;
            watch.Thrown?.Throw();
            if (code == NavCode.Cancelled) throw new OperationCanceledException(Cancellation);
            Check(code);
            return bytes;
        }

        /// <summary>What the callbacks of one bake need.</summary>
        sealed class Watch
        {
            [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
            internal delegate void ProgressCallback(byte* stage, double area, IntPtr context);

            [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
            internal delegate byte CancelCallback(IntPtr context);

            internal static readonly ProgressCallback Progress = Report;
            internal static readonly CancelCallback Cancel = IsCancelled;

            internal Action<string, double> OnProgress;
            internal CancellationToken Cancellation;
            internal volatile ExceptionDispatchInfo Thrown;

            [MonoPInvokeCallback(typeof(ProgressCallback))]
            static void Report(byte* stage, double area, IntPtr context)
            {
                var watch = (Watch)GCHandle.FromIntPtr(context).Target;
                try { watch.OnProgress?.Invoke(Text(stage), area); }
                catch (Exception thrown) { watch.Thrown = ExceptionDispatchInfo.Capture(thrown); }
            }

            [MonoPInvokeCallback(typeof(CancelCallback))]
            static byte IsCancelled(IntPtr context)
            {
                var watch = (Watch)GCHandle.FromIntPtr(context).Target;
                return watch.Thrown != null || watch.Cancellation.IsCancellationRequested ? (byte)1 : (byte)0;
            }
        }

        byte[] Take(NavBytesId baked)
        {
            try
            {
                Warnings = Text((text, most, count) => navBytes_GetWarnings(baked, text, most, count));
                return List<byte>((bytes, most, count) => navBytes_Get(baked, bytes, most, count));
            }
            finally
            {
                navDestroyBytes(baked);
            }
        }
    }
}
