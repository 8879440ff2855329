// Codes, text and buffers, between C and C#.
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Navcore
{
    /// <summary>A call failed. No way to a place is not a failure: those methods return false.</summary>
    public sealed class NavException : Exception
    {
        public NavCode Code { get; }

        internal NavException(NavCode code, string message) : base(message) => Code = code;
    }

    public static partial class Native
    {
        static Native()
        {
            if (navGetAbi() != NAVCORE_ABI)
                throw new NavException(NavCode.Unsupported, "navcore_c and these bindings are of different versions");
        }
    }

    static unsafe class Calls
    {
        /// <summary>What a portal's callback threw, which must not pass through the library.</summary>
        [ThreadStatic] internal static ExceptionDispatchInfo Thrown;

        internal static void Check(NavCode code)
        {
            var thrown = Thrown;
            Thrown = null;
            thrown?.Throw();
            if (code != NavCode.Ok) throw new NavException(code, Text(Native.navGetError()));
        }

        /// <summary>Disposing of something twice is harmless.</summary>
        internal static void Disposed(NavCode code) => Check(code == NavCode.BadHandle ? NavCode.Ok : code);

        internal static bool Found(NavCode code)
        {
            if (code == NavCode.Unreachable || code == NavCode.OffMap || code == NavCode.NotLoaded) return false;
            Check(code);
            return true;
        }

        internal static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + '\0');

        internal static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        internal delegate NavCode Fill<T>(T* items, nuint capacity, nuint* count) where T : unmanaged;

        internal static T[] List<T>(Fill<T> fill) where T : unmanaged
        {
            for (var items = Array.Empty<T>(); ;)
            {
                NavCode code;
                nuint count;
                fixed (T* first = items) code = fill(first, (nuint)items.Length, &count);
                if (code != NavCode.ShortBuffer) Check(code);
                Array.Resize(ref items, checked((int)count));
                if (code == NavCode.Ok) return items;
            }
        }

        /// <summary>For a caller's buffer, a short one is no error.</summary>
        internal static int Counted(NavCode code, nuint count)
        {
            if (code != NavCode.ShortBuffer) Check(code);
            return checked((int)count);
        }

        internal static string Text(Fill<byte> fill) => Encoding.UTF8.GetString(List(fill)).TrimEnd('\0');
    }
}
