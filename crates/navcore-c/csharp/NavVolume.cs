namespace Navcore
{
    /// <summary>The shape of an obstacle, an area or a target. It stands on its base.</summary>
    public readonly unsafe struct NavVolume
    {
        readonly NavVolumeDef def;
        internal readonly NavVec3[] Corners;

        NavVolume(NavVolumeDef def, NavVec3[] corners) => (this.def, Corners) = (def, corners);

        public static NavVolume Box(NavVec3 @base, NavVec3 along, float length, float width, float height)
        {
            var def = Native.navDefaultVolumeDef();
            (def.@base, def.along, def.length, def.width, def.height) = (@base, along, length, width, height);
            return new NavVolume(def, null);
        }

        public static NavVolume Cylinder(NavVec3 @base, float radius, float height)
        {
            var def = Native.navDefaultVolumeDef();
            (def.kind, def.@base, def.radius, def.height) = ((int)NavVolumeKind.Cylinder, @base, radius, height);
            return new NavVolume(def, null);
        }

        /// <summary>A convex outline, drawn upwards.</summary>
        public static NavVolume Prism(NavVec3[] corners, float height)
        {
            var def = Native.navDefaultVolumeDef();
            (def.kind, def.cornerCount, def.height) = ((int)NavVolumeKind.Prism, (nuint)corners.Length, height);
            return new NavVolume(def, corners);
        }

        internal NavVolumeDef Def(NavVec3* corners)
        {
            var filled = def;
            filled.corners = corners;
            return filled;
        }
    }
}
