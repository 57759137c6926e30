// The runtime's example `manor`, in C#: a ghost plays the first two missions of that sample, and prints each output.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using Throughline;

static class Manor
{
    const uint Player = 1;
    const int FramesPerSecond = 50;
    const double MetresPerFrame = 0.08;
    // Volumes test the middle of a body.
    static readonly Vector3 ToTheMiddle = new Vector3(0, 0.9f, 0);

    static readonly List<Animated> animated = new List<Animated>();
    static Bundle bundle;
    static Session session;
    static Vector3 body;

    static void Main(string[] arguments)
    {
        bundle = new Bundle(File.ReadAllBytes(arguments[0]));
        session = new Session(bundle, 7);
        body = session.Ask(Query.Entrances())[0].Vector3 + ToTheMiddle;
        session.Apply(Input.Join(Player, body));

        Action[] route =
        {
            () => Visit("gathering"),
            () => Wait(7),
            () => Grab("brass_key"),
            () => Use("lock_cabinet"),
            () => Visit("kitchen_threshold"),
            () => Wait(4),
            () => Grab("dinner_plate"),
            () => Use("plate_rack"),
            () => Grab("kettle"),
            Checkpoint,
            () => Use("kettle_hob"),
            () => Grab("soup_plate"),
            () => Use("plate_rack"),
            () => Wait(4),
            () => Grab("kitchen_seal"),
            () => Use("kitchen_socket"),
            () => Wait(2),
        };
        foreach (var step in route)
        {
            step();
            Frame();
            Draw();
        }
        session.Dispose();
        bundle.Dispose();
    }

    static void Visit(string volume) => Glide(session.Ask(Query.VolumeCentre(volume)).Vector3);

    static void Wait(int seconds)
    {
        for (var count = 0; count < seconds * FramesPerSecond; count++) Frame();
    }

    static void Grab(string id) => session.Apply(Input.Grab(Player, id, Approach(id)));

    static void Use(string id)
    {
        Approach(id);
        session.Apply(Input.UseOn(Player, id));
    }

    static void Checkpoint()
    {
        using (var old = session) session = new Session(bundle, old.Save());
    }

    static Vector3 Approach(string id) => Glide(session.Ask(Query.WorldPosition(id)).Vector3);

    // Moves a little in each frame, until it is there or has been sent elsewhere.
    static Vector3 Glide(Vector3 to)
    {
        while (true)
        {
            double x = (double)to.X - body.X, z = (double)to.Z - body.Z;
            var share = Math.Min(MetresPerFrame / Math.Sqrt(x * x + z * z), 1);
            var moved = body += new Vector3((float)(x * share), 0, (float)(z * share));
            session.Apply(Input.Walk(Player, moved));
            Frame();
            if (share == 1 || body != moved) return to;
        }
    }

    static void Frame()
    {
        session.Advance(1.0 / FramesPerSecond);
        foreach (var output in session.TakeOutputs())
        {
            Console.WriteLine(output);
            if (output is TeleportOutput teleport)
            {
                body = teleport.Position + ToTheMiddle;
                session.Apply(Input.Teleport(Player, body));
            }
            else if (output is AwaitingOutput awaiting)
            {
                session.Apply(Input.Reply(awaiting.Reply));
            }
        }
    }

    static void Draw()
    {
        session.ReadAnimated(Player, animated);
        foreach (var it in animated.Where(it => it.Kind == Kind.Number))
        {
            Console.WriteLine($"{it.Property} of {it.Object}: {(long)(it.Number * 100)}%");
        }
    }
}
