using System;
using static Navcore.Calls;
using static Navcore.Native;

namespace Navcore
{
    /// <summary>A baked map, or a streamed world. Like each object here, it is freed only by <c>Dispose</c>.</summary>
    public sealed unsafe class NavMap : IDisposable
    {
        public NavMapId Id { get; }

        /// <summary>Copies the bytes of a <c>.nav</c> file or an overview. A negative limit keeps its default.</summary>
        public NavMap(ReadOnlySpan<byte> bytes, float snap = -1, float snapDepth = -1)
        {
            var def = navDefaultMapDef();
            (def.snap, def.snapDepth, def.byteCount) = (snap, snapDepth, (nuint)bytes.Length);
            NavMapId id;
            fixed (byte* first = bytes)
            {
                def.bytes = first;
                Check(navCreateMap(&def, &id));
            }
            Id = id;
        }

        public void Dispose() => Disposed(navDestroyMap(Id));

        public NavMapInfo Info { get { NavMapInfo info; Check(navMap_GetInfo(Id, &info)); return info; } }

        /// <summary>Finds the ground at a point, or with a reach the nearest within that.</summary>
        public bool Locate(NavVec3 point, out NavVec3 ground, float? reach = null)
        {
            ground = point;
            fixed (NavVec3* result = &ground)
                return Found(reach is float far ? navMap_LocateWithin(Id, point, far, result) : navMap_Locate(Id, point, result));
        }

        /// <summary>Finds the nearest ground within a reach that a filter leaves open.</summary>
        public bool Locate(NavVec3 point, out NavVec3 ground, float reach, NavFilter filter)
        {
            ground = point;
            fixed (NavVec3* result = &ground) return Found(navMap_LocateOpen(Id, filter?.Id ?? default, point, reach, result));
        }

        /// <summary>Finds the first ground that a camera's ray comes down on.</summary>
        public bool Pick(NavVec3 origin, NavVec3 direction, out NavVec3 ground)
        {
            ground = origin;
            fixed (NavVec3* result = &ground) return Found(navMap_Pick(Id, origin, direction, result));
        }

        /// <summary>The edges of the ground within a reach, the nearest first.</summary>
        public NavEdge[] Edges(NavVec3 point, float reach, NavFilter filter = null) =>
            List<NavEdge>((edges, most, count) => navMap_GetEdges(Id, filter?.Id ?? default, point, reach, edges, most, count));

        /// <summary>The named areas that the ground at a point is in.</summary>
        public NavAreaInfo[] Areas(NavVec3 point) => List<NavAreaInfo>((areas, most, count) => navMap_GetAreas(Id, point, areas, most, count));

        /// <summary>The name of one of those, by its place in the list.</summary>
        public string AreaName(NavVec3 point, int index) => Text((text, most, count) => navMap_GetAreaName(Id, point, (nuint)index, text, most, count));

        /// <summary>Walks a straight line over the ground, as far as it can.</summary>
        public NavRayHit CastRay(NavVec3 from, NavVec3 to, NavFilter filter = null)
        {
            NavRayHit hit;
            Check(navMap_CastRay(Id, filter?.Id ?? default, from, to, &hit));
            return hit;
        }

        /// <summary>Where a step ends, sliding along walls.</summary>
        public NavVec3 Slide(NavVec3 from, NavVec3 to, NavFilter filter = null)
        {
            NavVec3 end;
            Check(navMap_Slide(Id, filter?.Id ?? default, from, to, &end));
            return end;
        }

        public NavPortalInfo Portal(int portal) { NavPortalInfo info; Check(navMap_GetPortal(Id, portal, &info)); return info; }

        public string PortalName(int portal) => Text((text, most, count) => navMap_GetPortalName(Id, portal, text, most, count));

        public string PortalAction(int portal) => Text((text, most, count) => navMap_GetPortalAction(Id, portal, text, most, count));

        public NavChangeId AddObstacle(NavVolume volume)
        {
            NavChangeId change;
            fixed (NavVec3* corners = volume.Corners)
            {
                var def = volume.Def(corners);
                Check(navMap_AddObstacle(Id, &def, &change));
            }
            return change;
        }

        /// <summary>Multiplies the cost of walking in a volume. A filter can close it by its name.</summary>
        public NavChangeId AddArea(NavVolume volume, string name, float cost)
        {
            NavChangeId change;
            fixed (NavVec3* corners = volume.Corners)
            fixed (byte* text = Utf8(name))
            {
                var def = volume.Def(corners);
                Check(navMap_AddArea(Id, &def, text, cost, &change));
            }
            return change;
        }

        /// <summary>Adds a custom portal. A negative cost is its length.</summary>
        public NavChangeId AddLink(string name, string action, NavVec3 from, NavVec3 to, bool isTwoWay = false, float cost = -1, ulong data = 0)
        {
            var def = navDefaultLinkDef();
            (def.from, def.to, def.isTwoWay, def.cost, def.data) = (from, to, isTwoWay, cost, data);
            NavChangeId change;
            fixed (byte* nameText = Utf8(name), actionText = Utf8(action))
            {
                def.name = nameText;
                def.action = actionText;
                Check(navMap_AddLink(Id, &def, &change));
            }
            return change;
        }

        /// <summary>Gives an obstacle or an area another place or shape.</summary>
        public void Move(NavChangeId change, NavVolume volume)
        {
            fixed (NavVec3* corners = volume.Corners)
            {
                var def = volume.Def(corners);
                Check(navMap_Move(Id, change, &def));
            }
        }

        public void Remove(NavChangeId change) => Check(navMap_Remove(Id, change));

        public NavChunk[] ChunksNear(NavVec3 point, float reach) =>
            List<NavChunk>((chunks, most, count) => navMap_GetChunksNear(Id, point, reach, chunks, most, count));

        public NavChunk[] LoadedChunks() => List<NavChunk>((chunks, most, count) => navMap_GetLoadedChunks(Id, chunks, most, count));

        public void LoadChunk(ReadOnlySpan<byte> bytes) { fixed (byte* first = bytes) Check(navMap_LoadChunk(Id, first, (nuint)bytes.Length)); }

        public void UnloadChunk(NavChunk chunk) => Check(navMap_UnloadChunk(Id, chunk));

        public void ApplyPatch(ReadOnlySpan<byte> bytes) { fixed (byte* first = bytes) Check(navMap_ApplyPatch(Id, first, (nuint)bytes.Length)); }

        /// <summary>The lines and triangles of some layers, joined with <c>|</c>.</summary>
        public NavShape[] Draw(NavLayer layers) => List<NavShape>((shapes, most, count) => navMap_Draw(Id, (uint)layers, shapes, most, count));
    }
}
