using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Throughline
{
    /// <summary>A compiled project. Any number of sessions can share it.</summary>
    public sealed class Bundle : IDisposable
    {
        internal readonly ProgramHandle Handle;

        /// <summary>Compiles what `throughline export bundle` wrote, in a language such as "fr" or else in its own.</summary>
        public Bundle(byte[] bytes, string language = null)
        {
            Native.Check(Native.throughline_program_load(bytes, (UIntPtr)(bytes?.Length ?? 0), language, out Handle));
        }

        /// <summary>Its sessions go on working.</summary>
        public void Dispose() => Handle.Dispose();
    }

    /// <summary>One running game, for one thread at a time. A call that fails throws a ThroughlineException.</summary>
    public sealed partial class Session : IDisposable
    {
        static readonly Native.Oracle Callback = Answer;

        readonly SessionHandle handle;
        readonly uint[] viewerSlot = new uint[1];
        GCHandle self;
        IntPtr lastAnswer;
        ExceptionDispatchInfo thrown;

        /// <summary>
        /// Answers for the game's own functions, given a name and arguments. Null becomes an ErrorOutput. So does an
        /// exception, which Apply or Advance throws once it is done.
        /// </summary>
        public Func<string, IReadOnlyList<object>, object> Oracle { get; set; }

        internal SessionHandle Handle => handle;

        /// <summary>What the save game that it came from holds that no longer exists.</summary>
        public IReadOnlyList<string> Lost { get; } = new string[0];

        /// <summary>Starts a game. The seed decides every roll of chance.</summary>
        public Session(Bundle bundle, ulong seed)
        {
            Native.Check(Native.throughline_session_new(bundle.Handle, seed, out handle));
            Listen();
        }

        /// <summary>Goes on from a save game, in the same content or in a later version of it.</summary>
        public Session(Bundle bundle, string save)
        {
            IntPtr lost;
            Native.Check(Native.throughline_session_restore(bundle.Handle, save, out handle, out lost));
            Lost = Json.Parse(Borrowed(lost)).List(entry => entry.Text);
            Listen();
        }

        /// <summary>Goes on from this very moment in edited content, or in another language. Returns what no longer exists.</summary>
        public IReadOnlyList<string> Reload(Bundle bundle)
        {
            IntPtr lost;
            Finish(Native.throughline_session_reload(handle, bundle.Handle, out lost));
            return Json.Parse(Borrowed(lost)).List(entry => entry.Text);
        }

        /// <summary>As for a ThroughlineInput.</summary>
        public ulong? Apply(Input input) => Apply((ThroughlineInput)input);

        /// <summary>Tells the session what happened. Returns the run that ThroughlineInput.Run started, if it did.</summary>
        public ulong? Apply(ThroughlineInput input)
        {
            IntPtr receipt;
            Finish(Native.throughline_session_apply(handle, input.ToString(), out receipt));
            return input.StartsRun ? (ulong?)(Json.Parse(Borrowed(receipt))["run"].Value as long?) : null;
        }

        /// <summary>Lets up to a day pass.</summary>
        public void Advance(double seconds)
        {
            Finish(Native.throughline_session_advance(handle, Microseconds(seconds)));
        }

        internal static long Microseconds(double seconds) => checked((long)Math.Round(seconds * 1e6));

        // The slot is reused, so that a frame allocates nothing for it.
        internal static uint[] Viewer(uint? viewer, uint[] slot)
        {
            slot[0] = viewer ?? 0;
            return viewer.HasValue ? slot : null;
        }

        /// <summary>Takes the outputs, oldest first. Those of an input that is applied meanwhile come too.</summary>
        public IEnumerable<Output> TakeOutputs()
        {
            while (true)
            {
                IntPtr output;
                Native.Check(Native.throughline_session_next_output(handle, out output));
                if (output == IntPtr.Zero) yield break;
                yield return Output.Parse(Borrowed(output));
            }
        }

        Json Require(Query query)
        {
            IntPtr answer;
            Native.Check(Native.throughline_session_ask(handle, query.ToString(), out answer));
            return Json.Parse(Borrowed(answer));
        }

        /// <summary>Asks something, for an answer with no type. Each query also has a method of its own, with one.</summary>
        public Json Ask(Query query)
        {
            IntPtr answer;
            Native.Check(Native.throughline_session_query(handle, query.ToString(), out answer));
            return Json.Parse(Borrowed(answer));
        }

        /// <summary>This moment of the game, without the outputs that are still to be taken.</summary>
        public string Save()
        {
            IntPtr save;
            Native.Check(Native.throughline_session_save(handle, out save));
            return Borrowed(save);
        }

        /// <summary>Fills a list with every property that a timeline has set, as a player sees it or as the server has it.</summary>
        public void ReadAnimated(uint? viewer, List<Animated> into)
        {
            IntPtr values;
            UIntPtr count;
            Native.Check(Native.throughline_session_animated(handle, Viewer(viewer, viewerSlot), out values, out count));
            Animated.Read(values, count, into);
            GC.KeepAlive(this);
        }

        public void Dispose()
        {
            handle.Dispose();
            GC.SuppressFinalize(this);
            FreeOwn();
        }

        ~Session() { FreeOwn(); }

        void FreeOwn()
        {
            if (self.IsAllocated) self.Free();
            Marshal.FreeCoTaskMem(lastAnswer);
            lastAnswer = IntPtr.Zero;
        }

        // The text is the session's, so that must outlive the copying.
        string Borrowed(IntPtr text)
        {
            var copy = Marshal.PtrToStringUTF8(text);
            GC.KeepAlive(this);
            return copy;
        }

        void Listen()
        {
            self = GCHandle.Alloc(this, GCHandleType.Weak);
            Native.Check(Native.throughline_session_set_oracle(handle, Callback, GCHandle.ToIntPtr(self)));
        }

        internal void Finish(IntPtr error)
        {
            // A call from within the oracle is refused, and must leave the outer call's exception to that.
            Native.Check(error);
            var exception = thrown;
            thrown = null;
            exception?.Throw();
        }

        [MonoPInvokeCallback(typeof(Native.Oracle))]
        static IntPtr Answer(IntPtr context, IntPtr question)
        {
            var session = (Session)GCHandle.FromIntPtr(context).Target;
            try
            {
                var asked = Json.Parse(Marshal.PtrToStringUTF8(question));
                var answer = Json.Write(session.Oracle?.Invoke(asked["function"].Text, asked["args"].List(entry => entry.Value)));
                Marshal.FreeCoTaskMem(session.lastAnswer);
                return session.lastAnswer = Marshal.StringToCoTaskMemUTF8(answer);
            }
            catch (Exception exception)
            {
                session.thrown = session.thrown ?? ExceptionDispatchInfo.Capture(exception);
                return IntPtr.Zero;
            }
        }
    }
}
