using System;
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
            NavBytesId baked;
            fixed (NavVec3* firstVertex = vertices, firstSeed = seeds)
            fixed (int* firstIndex = indices)
            {
                def.vertices = firstVertex;
                def.seeds = firstSeed;
                def.indices = (uint*)firstIndex;
                Check(job(&def, &baked));
            }
            return Take(baked);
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
