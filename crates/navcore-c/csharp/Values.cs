// What the generated structs need to be handy.
namespace Navcore
{
    public partial struct NavVec3
    {
        public NavVec3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public override string ToString() => $"({x}, {y}, {z})";
    }

    /// <summary>C's one-byte <c>bool</c>. It converts both ways by itself.</summary>
    public readonly struct NavBool
    {
        readonly byte value;

        NavBool(bool value) => this.value = value ? (byte)1 : (byte)0;

        public static implicit operator NavBool(bool value) => new NavBool(value);

        public static implicit operator bool(NavBool value) => value.value != 0;
    }
}
