// The functions of throughline.h.

using System;
using System.Runtime.InteropServices;

namespace Throughline
{
    /// <summary>What kind of thing went wrong. Later versions may add more.</summary>
    public enum Fault : uint { Argument = 1, Bundle, Save, Refused, Busy, Bug }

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

    static class Native
    {
        const string Library = "throughline_ffi";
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
    }

    // Unity's ahead-of-time compiler looks for an attribute of this name on a callback.
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}
