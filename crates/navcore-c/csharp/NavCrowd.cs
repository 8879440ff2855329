using System;
using System.Collections.Generic;
using static Navcore.Calls;
using static Navcore.Native;

namespace Navcore
{
    /// <summary>Units that find their own routes and keep out of each other's way.</summary>
    public sealed unsafe class NavCrowd : IDisposable
    {
        readonly List<PinnedStyle> styles = new List<PinnedStyle>();

        public NavCrowdId Id { get; private set; }

        /// <summary>The map, filter and style are those of profile 0.</summary>
        public NavCrowd(NavMap map, NavFilter filter = null, NavStyle style = null) => AddProfile(map, filter, style);

        public void Dispose()
        {
            Disposed(navDestroyCrowd(Id));
            styles.ForEach(style => style.Dispose());
        }

        /// <summary>Adds another kind of unit, and returns its number.</summary>
        public byte AddProfile(NavMap map, NavFilter filter = null, NavStyle style = null)
        {
            var def = navDefaultProfileDef();
            (def.map, def.filter) = (map.Id, filter?.Id ?? default);
            var pinned = new PinnedStyle(style);
            def.style = pinned.Def;
            var id = Id;
            var code = styles.Count == 0 ? navCreateCrowd(&def, &id) : navCrowd_AddProfile(id, &def);
            if (code != NavCode.Ok) pinned.Dispose();
            Check(code);
            Id = id;
            styles.Add(pinned);
            return checked((byte)(styles.Count - 1));
        }

        public void SetFilter(byte profile, NavFilter filter) => Check(navCrowd_SetFilter(Id, profile, filter?.Id ?? default));

        /// <summary>How many may be in a custom portal at once.</summary>
        public void SetCapacity(NavMap map, string name, uint capacity) { fixed (byte* text = Utf8(name)) Check(navCrowd_SetCapacity(Id, map.Id, text, capacity)); }

        public NavUnitId Add(NavVec3 position, float radius, float speed, NavRates? rates = null, byte priority = 0, byte profile = 0, bool allowsPartial = false, ulong data = 0)
        {
            var def = navDefaultUnitDef();
            (def.position, def.radius, def.speed, def.rates) = (position, radius, speed, rates ?? def.rates);
            (def.priority, def.profile, def.allowsPartial, def.data) = (priority, profile, allowsPartial, data);
            NavUnitId unit;
            Check(navCrowd_AddUnit(Id, &def, &unit));
            return unit;
        }

        public void Remove(NavUnitId unit) => Check(navCrowd_RemoveUnit(Id, unit));

        public void GoTo(NavUnitId unit, NavVec3 goal) => Check(navCrowd_GoTo(Id, unit, goal));

        /// <summary>Sends a unit to the first free place that is in range of a point, on its own side.</summary>
        public void Approach(NavUnitId unit, NavVec3 point, float range) => Check(navCrowd_ApproachPoint(Id, unit, point, range));

        /// <summary>The same for a volume. The range counts from its surface, and 0 means next to it.</summary>
        public void Approach(NavUnitId unit, NavVolume volume, float range)
        {
            fixed (NavVec3* corners = volume.Corners)
            {
                var def = volume.Def(corners);
                Check(navCrowd_ApproachVolume(Id, unit, &def, range));
            }
        }

        /// <summary>Nothing can push a unit that holds while it stands, and others plan round it.</summary>
        public void SetHolding(NavUnitId unit, bool isHolding) => Check(navCrowd_SetHolding(Id, unit, isHolding));

        public void Stop(NavUnitId unit) => Check(navCrowd_Stop(Id, unit));

        /// <summary>Ends the hold that a unit is in, if any.</summary>
        public void Release(NavUnitId unit) => Check(navCrowd_Release(Id, unit));

        public void SetSpeed(NavUnitId unit, float speed) => Check(navCrowd_SetSpeed(Id, unit, speed));

        public void SetRadius(NavUnitId unit, float radius) => Check(navCrowd_SetRadius(Id, unit, radius));

        /// <summary>A paused unit stands still, and keeps its order.</summary>
        public void SetPaused(NavUnitId unit, bool isPaused) => Check(navCrowd_SetPaused(Id, unit, isPaused));

        /// <summary>Whether a unit walks off ground that closes under it, as it does by default.</summary>
        public void SetEscaping(NavUnitId unit, bool escapes) => Check(navCrowd_SetEscaping(Id, unit, escapes));

        public void SetData(NavUnitId unit, ulong data) => Check(navCrowd_SetData(Id, unit, data));

        public void Place(NavUnitId unit, NavVec3 position) => Check(navCrowd_Place(Id, unit, position));

        public void Face(NavUnitId unit, NavVec3 direction) => Check(navCrowd_Face(Id, unit, direction));

        /// <summary>For a body that physics moves: before each update, where it is and the velocity that it wants.</summary>
        public void Drive(NavUnitId unit, NavVec3 position, NavVec3 velocity) => Check(navCrowd_Drive(Id, unit, position, velocity));

        /// <summary>For a character controller, before each update. It returns the velocity to move at, with gravity and jumps.</summary>
        public NavVec3 Control(NavUnitId unit, NavMotor motor, NavVec3 feet, bool isGrounded, float seconds)
        {
            NavVec3 velocity;
            Check(navCrowd_Control(Id, unit, motor, feet, isGrounded, seconds, &velocity));
            return velocity;
        }

        /// <summary>Has units keep clear of something, in the next update.</summary>
        public void Avoid(NavVec3 position, NavVec3 velocity, float radius) => Check(navCrowd_Avoid(Id, position, velocity, radius));

        public void Update(float seconds) => Check(navCrowd_Update(Id, seconds));

        public NavUnitState this[NavUnitId unit] { get { NavUnitState state; Check(navCrowd_GetUnit(Id, unit, &state)); return state; } }

        /// <summary>Reads every unit, and makes no garbage. It returns how many there are, which may be more than fit.</summary>
        public int Units(Span<NavUnitState> states)
        {
            nuint count;
            fixed (NavUnitState* first = states) return Counted(navCrowd_GetUnits(Id, first, (nuint)states.Length, &count), count);
        }

        public byte[] Save() => List<byte>((bytes, most, count) => navCrowd_Save(Id, bytes, most, count));

        /// <summary>Replaces its units with saved ones, which keep their ids. It must have the same profiles.</summary>
        public void Load(ReadOnlySpan<byte> bytes) { fixed (byte* first = bytes) Check(navCrowd_Load(Id, first, (nuint)bytes.Length)); }

        /// <summary>Why a unit has no way to its goal.</summary>
        public NavBlockage Blockage(NavUnitId unit) { NavBlockage cause; Check(navCrowd_GetBlockage(Id, unit, &cause)); return cause; }

        public NavChunk[] ChunksAhead(NavUnitId unit) => List<NavChunk>((chunks, most, count) => navCrowd_GetChunksAhead(Id, unit, chunks, most, count));

        /// <summary>What happened in the last update.</summary>
        public NavEvent[] Events() => List<NavEvent>((events, most, count) => navCrowd_GetEvents(Id, events, most, count));

        /// <summary>Makes no garbage. It returns how many there are, which may be more than fit.</summary>
        public int Events(Span<NavEvent> events)
        {
            nuint count;
            fixed (NavEvent* first = events) return Counted(navCrowd_GetEvents(Id, first, (nuint)events.Length, &count), count);
        }

        public NavShape[] Draw() => List<NavShape>((shapes, most, count) => navCrowd_Draw(Id, shapes, most, count));
    }
}
