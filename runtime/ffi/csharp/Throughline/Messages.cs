// What the generated inputs, queries and outputs are built on.

using System.Collections.Generic;
using System.Numerics;
using System.Text;

namespace Throughline
{
    /// <summary>
    /// Something that happened in the game, or that it wants done. A value is a bool, a number, a string, a Vector3, a
    /// Vector4 for a colour, or a Quaternion.
    /// </summary>
    public partial class ThroughlineInput
    {
        readonly string json;

        internal bool StartsRun { get; }

        internal ThroughlineInput(string kind, object[] fields)
        {
            json = Json.WriteTagged("input", kind, fields);
            StartsRun = kind == "run";
        }

        /// <summary>Its JSON.</summary>
        public override string ToString() => json;
    }

    /// <summary>A ThroughlineInput. Unity and Godot have an Input of their own, so there, use the longer name.</summary>
    public sealed class Input : ThroughlineInput
    {
        internal Input(string kind, params object[] fields) : base(kind, fields) { }
    }

    /// <summary>Something to ask a session that changes nothing.</summary>
    public sealed partial class Query
    {
        readonly string json;

        Query(string kind, params object[] fields) { json = Json.WriteTagged("query", kind, fields); }

        /// <summary>Its JSON.</summary>
        public override string ToString() => json;
    }

    /// <summary>
    /// One thing that happened. Each kind is a subclass, and one that this binding does not know is a plain Output. A
    /// value is a bool, a long, a double, a string, a Vector3, or a Vector4 for a colour or a rotation.
    /// </summary>
    public partial class Output
    {
        string source;

        /// <summary>The seconds since the game began.</summary>
        public double Time { get; }
        /// <summary>Whose machines need to know.</summary>
        public Audience Audience { get; }
        /// <summary>The asset that brought it about, or null where the game's own input did.</summary>
        public string Cause { get; }

        internal Output(Json json)
        {
            Time = json["time"].Number;
            Audience = new Audience(json["audience"]);
            Cause = json["cause"].Text;
        }

        /// <summary>Reads an output's JSON, as a client does with what its server sends.</summary>
        public static Output Parse(string text)
        {
            var json = Json.Parse(text);
            var output = Of((json["event"].Text + " " + json["change"].Text).TrimEnd(), json);
            output.source = text;
            return output;
        }

        /// <summary>Its JSON.</summary>
        public override string ToString() => source;
    }

    /// <summary>Who an output is for: every player, one player, or the server.</summary>
    public sealed class Audience
    {
        public bool All { get; }
        public uint? Player { get; }

        internal Audience(Json json)
        {
            All = json.Text == "all";
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }

        /// <summary>Whether that player's client gets it.</summary>
        public bool Includes(uint player) => All || Player == player;
    }

    /// <summary>What an agent has sensed, or is to act on. It has just one of the three.</summary>
    public sealed class Target
    {
        public uint? Player { get; }
        public string Object { get; }
        public Vector3? Point { get; }

        public Target(uint player) { Player = player; }
        public Target(string @object) { Object = @object; }
        public Target(Vector3 point) { Point = point; }

        internal Target(Json json)
        {
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
            Object = json["object"].Text;
            if (!json["point"].IsNull) Point = json["point"].Vector3;
        }

        internal Dictionary<string, object> Fields =>
            new Dictionary<string, object> { { "player", Player }, { "object", Object }, { "point", Point } };
    }

    public sealed partial class Markup
    {
        /// <summary>Where it begins in its line's Text, for Substring and its like.</summary>
        public int Start { get; }
        /// <summary>How many of that string's chars it covers.</summary>
        public int Length { get; }

        internal Markup(Json json, string text) : this(json)
        {
            var bytes = Encoding.UTF8.GetBytes(text);
            Start = Encoding.UTF8.GetCharCount(bytes, 0, Range.Start);
            Length = Encoding.UTF8.GetCharCount(bytes, Range.Start, Range.End - Range.Start);
        }
    }

    /// <summary>A stretch of a text, counted in its UTF-8 bytes.</summary>
    public sealed class ByteRange
    {
        public int Start { get; }
        public int End { get; }

        internal ByteRange(Json json)
        {
            Start = (int)json["start"].Integer;
            End = (int)json["end"].Integer;
        }
    }
}
