using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Throughline
{
    /// <summary>Plays timelines from a server's outputs, for a player's machine in a game of several.</summary>
    public sealed class ThroughlineClient : IDisposable
    {
        readonly ClientHandle handle;
        readonly uint[] viewerSlot = new uint[1];

        /// <summary>It needs the same content as the server has, in any language.</summary>
        public ThroughlineClient(Bundle bundle) { Native.Check(Native.throughline_client_new(bundle.Handle, out handle)); }

        /// <summary>Takes note of one of the server's outputs.</summary>
        public void Observe(Output output) => Native.Check(Native.throughline_client_observe(handle, output.ToString()));

        /// <summary>Lets time pass between outputs.</summary>
        public void Advance(double seconds) => Native.Check(Native.throughline_client_advance(handle, Session.Microseconds(seconds)));

        /// <summary>Says where the game has moved an object, for the shots that follow it.</summary>
        public void Pose(string @object, Vector3 position, Quaternion? rotation = null) =>
            Native.Check(Native.throughline_client_pose(handle, @object, new[] { position.X, position.Y, position.Z }, Json.Parts(rotation)));

        /// <summary>As a session's.</summary>
        public void ReadAnimated(uint? viewer, List<Animated> into)
        {
            IntPtr values;
            UIntPtr count;
            Native.Check(Native.throughline_client_animated(handle, Session.Viewer(viewer, viewerSlot), out values, out count));
            Animated.Read(values, count, into);
            GC.KeepAlive(this);
        }

        /// <summary>As a session's.</summary>
        public Answers.Cutscene Cutscene(uint? viewer = null)
        {
            IntPtr answer;
            Native.Check(Native.throughline_client_cutscene(handle, Session.Viewer(viewer, viewerSlot), out answer));
            var text = Marshal.PtrToStringUTF8(answer);
            GC.KeepAlive(this);
            return new Answers.Cutscene(Json.Parse(text));
        }

        public void Dispose() => handle.Dispose();
    }
}
