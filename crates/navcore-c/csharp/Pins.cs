using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Navcore
{
    /// <summary>Keeps what the library has been given pointers to, until it is disposed of.</summary>
    sealed unsafe class Pins : IDisposable
    {
        readonly List<GCHandle> handles = new List<GCHandle>();

        internal IntPtr Pin(Array array) => Hold(GCHandle.Alloc(array, GCHandleType.Pinned)).AddrOfPinnedObject();

        internal byte* Text(string text) => (byte*)Pin(Calls.Utf8(text));

        /// <summary>A callback's context, from which <c>GCHandle.FromIntPtr</c> gets the object back.</summary>
        internal void* Context(object target) => (void*)GCHandle.ToIntPtr(Hold(GCHandle.Alloc(target)));

        public void Dispose()
        {
            handles.ForEach(handle => handle.Free());
            handles.Clear();
        }

        GCHandle Hold(GCHandle handle)
        {
            handles.Add(handle);
            return handle;
        }
    }

    /// <summary>Unity's IL2CPP knows a callback by an attribute of this name.</summary>
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}
