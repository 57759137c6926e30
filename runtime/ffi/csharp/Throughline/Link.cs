using System;

namespace Throughline
{
    /// <summary>What the editor has done to the game. Later versions may add more.</summary>
    [Flags]
    public enum ThroughlineLinkStatus : uint
    {
        None = 0,
        /// <summary>An editor is attached.</summary>
        Attached = 1,
        /// <summary>It has paused the game. No time passes in the session, and the game should keep its own world still too.</summary>
        Paused = 2,
        /// <summary>In this update, the content has changed. Ask for the scene again to show an edit of the level.</summary>
        Reloaded = 4,
        /// <summary>In this update, the game has been put in another state. The outputs restage it, and send each player to their place.</summary>
        Restored = 8,
    }

    /// <summary>The live link: it waits for an editor, and keeps that in step with a session.</summary>
    public sealed class ThroughlineLink : IDisposable
    {
        readonly LinkHandle handle;

        /// <summary>The port that it listens at.</summary>
        public int Port { get; }

        /// <summary>
        /// Listens for an editor that shows this pairing code. With no address, only this machine can reach it. It throws
        /// for a release bundle.
        /// </summary>
        public ThroughlineLink(Bundle bundle, string code, string address = null)
        {
            ushort port;
            Native.Check(Native.throughline_link_listen(bundle.Handle, code, address, out handle, out port));
            Port = port;
        }

        /// <summary>Call it once in each frame, paused or not. It never waits.</summary>
        public ThroughlineLinkStatus Update(Session session)
        {
            uint status;
            session.Finish(Native.throughline_link_update(handle, session.Handle, out status));
            return (ThroughlineLinkStatus)status;
        }

        /// <summary>Detaches the editor, and stops listening.</summary>
        public void Dispose() => handle.Dispose();
    }
}
