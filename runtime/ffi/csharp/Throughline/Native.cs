// The functions of throughline.h.

using System;
using System.Runtime.InteropServices;

namespace Throughline
{
    /// <summary>What kind of thing went wrong. Later versions may add more.</summary>
    public enum Fault : uint { Argument = 1, Bundle, Save, Refused, Busy, Bug, Link }

    public sealed class ThroughlineException : Exception
    {
        public Fault Fault { get; }

        internal ThroughlineException(Fault fault, string message) : base(message) { Fault = fault; }
    }

    abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    sealed class ProgramHandle : Handle
    {
        protected override bool ReleaseHandle()
        {
            Native.throughline_program_free(handle);
            return true;
        }
    }

    sealed class SessionHandle : Handle
    {
        protected override bool ReleaseHandle()
        {
            Native.throughline_session_free(handle);
            return true;
        }
    }

    sealed class ClientHandle : Handle
    {
        protected override bool ReleaseHandle()
        {
            Native.throughline_client_free(handle);
            return true;
        }
    }

    sealed class LinkHandle : Handle
    {
        protected override bool ReleaseHandle()
        {
            Native.throughline_link_free(handle);
            return true;
        }
    }

#if NETCOREAPP3_0_OR_GREATER
    /// <summary>The native library, for an engine in which .NET does not find it by itself.</summary>
    public static class ThroughlineLibrary
    {
        /// <summary>Loads it from a file. Call this once, before anything else. Godot loads assemblies from memory, and needs it.</summary>
        public static void Load(string path)
        {
            var library = NativeLibrary.Load(path);
            NativeLibrary.SetDllImportResolver(typeof(Native).Assembly, (name, assembly, search) => name == Native.Library ? library : IntPtr.Zero);
        }
    }
#endif

    static class Native
    {
        // Where the library is linked into the game itself, as iOS demands.
#if THROUGHLINE_STATIC || (UNITY_IOS && !UNITY_EDITOR)
        public const string Library = "__Internal";
#else
        public const string Library = "throughline_ffi";
#endif
        const CallingConvention C = CallingConvention.Cdecl;
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

        [UnmanagedFunctionPointer(C)]
        public delegate IntPtr Oracle(IntPtr context, IntPtr question);

        public static void Check(IntPtr error)
        {
            if (error == IntPtr.Zero) return;
            var exception = new ThroughlineException(throughline_error_fault(error), Marshal.PtrToStringUTF8(throughline_error_message(error)));
            throughline_error_free(error);
            throw exception;
        }

        [DllImport(Library, CallingConvention = C)]
        static extern Fault throughline_error_fault(IntPtr error);

        [DllImport(Library, CallingConvention = C)]
        static extern IntPtr throughline_error_message(IntPtr error);

        [DllImport(Library, CallingConvention = C)]
        static extern void throughline_error_free(IntPtr error);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_program_load(byte[] bundle, UIntPtr length, [MarshalAs(Utf8)] string language, out ProgramHandle program);

        [DllImport(Library, CallingConvention = C)]
        public static extern void throughline_program_free(IntPtr program);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_new(ProgramHandle program, ulong seed, out SessionHandle session);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_restore(ProgramHandle program, [MarshalAs(Utf8)] string save, out SessionHandle session, out IntPtr lost);

        [DllImport(Library, CallingConvention = C)]
        public static extern void throughline_session_free(IntPtr session);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_apply(SessionHandle session, [MarshalAs(Utf8)] string input, out IntPtr receipt);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_advance(SessionHandle session, long microseconds);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_next_output(SessionHandle session, out IntPtr output);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_query(SessionHandle session, [MarshalAs(Utf8)] string query, out IntPtr answer);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_save(SessionHandle session, out IntPtr save);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_set_oracle(SessionHandle session, Oracle oracle, IntPtr context);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_animated(SessionHandle session, uint[] viewer, out IntPtr values, out UIntPtr count);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_ask(SessionHandle session, [MarshalAs(Utf8)] string query, out IntPtr answer);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_session_reload(SessionHandle session, ProgramHandle program, out IntPtr lost);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_client_new(ProgramHandle program, out ClientHandle client);

        [DllImport(Library, CallingConvention = C)]
        public static extern void throughline_client_free(IntPtr client);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_client_observe(ClientHandle client, [MarshalAs(Utf8)] string output);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_client_advance(ClientHandle client, long microseconds);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_client_pose(ClientHandle client, [MarshalAs(Utf8)] string @object, float[] position, float[] rotation);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_client_animated(ClientHandle client, uint[] viewer, out IntPtr values, out UIntPtr count);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_client_cutscene(ClientHandle client, uint[] viewer, out IntPtr answer);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_link_listen(ProgramHandle program, [MarshalAs(Utf8)] string code, [MarshalAs(Utf8)] string address, out LinkHandle link, out ushort port);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr throughline_link_update(LinkHandle link, SessionHandle session, out uint status);

        [DllImport(Library, CallingConvention = C)]
        public static extern void throughline_link_free(IntPtr link);
    }

    // Unity's ahead-of-time compiler looks for an attribute of this name on a callback.
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}
