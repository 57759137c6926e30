// Made from the runtime's types by `UPDATE_EXPECT=1 cargo test -p throughline-ffi`.

using System.Collections.Generic;
using System.Numerics;

namespace Throughline
{
    public sealed partial class Session
    {
        /// <summary>The seconds since the game began.</summary>
        public double Now()
        {
            var json = Require(Query.Now());
            return json.Number;
        }

        /// <summary>A variable's value. One that each player or each match has needs a player.</summary>
        public object Variable(string variable, uint? player = null)
        {
            var json = Require(Query.Variable(variable, player));
            if (json.IsNull) return null;
            return json.Value;
        }

        /// <summary>What a player's own conversation waits at, or else the party's: an object with a `line`, a `command` or `choices`.</summary>
        public Answers.Said Conversation(uint? player = null)
        {
            var json = Require(Query.Conversation(player));
            if (json.IsNull) return null;
            return new Answers.Said(json);
        }

        /// <summary>That conversation's rules: whether it is `locked` or `closable`, and the `time_left` to choose in.</summary>
        public Answers.ConversationRules ConversationRules(uint? player = null)
        {
            var json = Require(Query.ConversationRules(player));
            if (json.IsNull) return null;
            return new Answers.ConversationRules(json);
        }

        /// <summary>The line of a remark that a player is being shown: their own, or else the party's.</summary>
        public Answers.Speech Remark(uint? player = null)
        {
            var json = Require(Query.Remark(player));
            if (json.IsNull) return null;
            return new Answers.Speech(json);
        }

        /// <summary>What timelines' clips show a player now: `runs`, `shots`, `animations`, `attachments`, `lines` and `sounds`.</summary>
        public Answers.Cutscene Cutscene(uint? viewer = null)
        {
            var json = Require(Query.Cutscene(viewer));
            return new Answers.Cutscene(json);
        }

        /// <summary>Every character: `id`, `name`, `colour`, `body`, and `portraits`, each a mood paired with its picture.</summary>
        public IReadOnlyList<Answers.CastMember> Characters()
        {
            var json = Require(Query.Characters());
            return json.List(entry => new Answers.CastMember(entry));
        }

        /// <summary>Whether a tag is there. One that each player or each match has needs a player.</summary>
        public bool? HasTag(string tag, uint? player = null)
        {
            var json = Require(Query.HasTag(tag, player));
            if (json.IsNull) return null;
            return json.Bool;
        }

        /// <summary>What a player carries: each with `item`, `count`, `name`, `description` and `icon`.</summary>
        public IReadOnlyList<Answers.Carried> Inventory(uint player)
        {
            var json = Require(Query.Inventory(player));
            return json.List(entry => new Answers.Carried(entry));
        }

        /// <summary>Every quest that a player has had: `id`, `title`, `description`, `status`, `entries`, `counters`, `time_left`, `can_be_abandoned` and `completions`. The status is `active`, `succeeded`, `failed` or `abandoned`.</summary>
        public IReadOnlyList<Answers.JournalQuest> Journal(uint player)
        {
            var json = Require(Query.Journal(player));
            return json.List(entry => new Answers.JournalQuest(entry));
        }

        /// <summary>All that is a player's own, as text to keep for the input `rejoin`.</summary>
        public string Progress(uint player)
        {
            var json = Require(Query.Progress(player));
            if (json.IsNull) return null;
            return json.Text;
        }

        /// <summary>Whether a door is locked.</summary>
        public bool? IsLocked(string door)
        {
            var json = Require(Query.IsLocked(door));
            if (json.IsNull) return null;
            return json.Bool;
        }

        /// <summary>The ids of the volumes with a tag.</summary>
        public IReadOnlyList<string> VolumesTagged(string tag)
        {
            var json = Require(Query.VolumesTagged(tag));
            return json.List(entry => entry.Text);
        }

        /// <summary>One property of an object, whether or not a timeline has set it.</summary>
        public object Property(string @object, string property, uint? viewer = null)
        {
            var json = Require(Query.Property(@object, property, viewer));
            if (json.IsNull) return null;
            return json.Value;
        }

        /// <summary>Where players who join the start level can begin, each as a place for the feet.</summary>
        public IReadOnlyList<Vector3> Entrances()
        {
            var json = Require(Query.Entrances());
            return json.List(entry => entry.Vector3);
        }

        /// <summary>The level that a player is in.</summary>
        public string Level(uint player)
        {
            var json = Require(Query.Level(player));
            if (json.IsNull) return null;
            return json.Text;
        }

        /// <summary>Whether an object is in play: neither it nor an ancestor is hidden or removed by an effect, or yet to be spawned.</summary>
        public bool? IsShown(string @object)
        {
            var json = Require(Query.IsShown(@object));
            if (json.IsNull) return null;
            return json.Bool;
        }

        /// <summary>Where an object's origin is in the world.</summary>
        public Vector3? WorldPosition(string @object)
        {
            var json = Require(Query.WorldPosition(@object));
            if (json.IsNull) return null;
            return json.Vector3;
        }

        /// <summary>Where a volume's centre is in the world.</summary>
        public Vector3? VolumeCentre(string volume)
        {
            var json = Require(Query.VolumeCentre(volume));
            if (json.IsNull) return null;
            return json.Vector3;
        }

        /// <summary>The colour of the light that a player sees by.</summary>
        public Vector4 Lighting(uint player)
        {
            var json = Require(Query.Lighting(player));
            return json.Vector4;
        }

        /// <summary>What a player can try on an object, likeliest first: each with `verb`, `object`, `text` and `reach`.</summary>
        public IReadOnlyList<Answers.Prompt> Prompts(uint player, string @object)
        {
            var json = Require(Query.Prompts(player, @object));
            return json.List(entry => new Answers.Prompt(entry));
        }

        /// <summary>Where a grab at a point takes hold, as `at`, and how near the player must be, as `reach`.</summary>
        public Answers.Grip Grip(string @object, Vector3 at)
        {
            var json = Require(Query.Grip(@object, at));
            if (json.IsNull) return null;
            return new Answers.Grip(json);
        }

        /// <summary>The object that a player holds.</summary>
        public string Held(uint player)
        {
            var json = Require(Query.Held(player));
            if (json.IsNull) return null;
            return json.Text;
        }

        /// <summary>The share of a surface that is painted, from 0 to 1.</summary>
        public double? Coverage(string @object)
        {
            var json = Require(Query.Coverage(@object));
            if (json.IsNull) return null;
            return json.Number;
        }

        /// <summary>A terminal's files: each with `id`, `title`, `text` and `open`.</summary>
        public IReadOnlyList<Answers.FileEntry> Files(string terminal)
        {
            var json = Require(Query.Files(terminal));
            return json.List(entry => new Answers.FileEntry(entry));
        }

        /// <summary>The node that the party's quest is at.</summary>
        public string QuestNode(string quest)
        {
            var json = Require(Query.QuestNode(quest));
            if (json.IsNull) return null;
            return json.Text;
        }

        /// <summary>A player's quests and missions: each with `id`, `title`, `at`, any `time_left`, and `counters`, which have `id`, `text`, `count`, `needed`, `optional` and any `markers`.</summary>
        public IReadOnlyList<Answers.Heading> Hud(uint player)
        {
            var json = Require(Query.Hud(player));
            return json.List(entry => new Answers.Heading(entry));
        }

        /// <summary>The replies that flows wait for from a player, each paired with the seconds that they have waited.</summary>
        public IReadOnlyList<KeyValuePair<string, double>> Awaited(uint player)
        {
            var json = Require(Query.Awaited(player));
            return json.List(entry => new KeyValuePair<string, double>(entry[0].Text, entry[1].Number));
        }

        /// <summary>Every minigame's queue: `minigame`, `title`, `players` paired with their votes, `needed`, `maps` and `vote_left`.</summary>
        public IReadOnlyList<Answers.Queue> Queues()
        {
            var json = Require(Query.Queues());
            return json.List(entry => new Answers.Queue(entry));
        }

        /// <summary>Every match that is under way, each as `scoreboard` gives it.</summary>
        public IReadOnlyList<Answers.Scoreboard> Matches()
        {
            var json = Require(Query.Matches());
            return json.List(entry => new Answers.Scoreboard(entry));
        }

        /// <summary>A player's match: `arena`, `title`, `phase`, `round`, `rounds`, `time_left`, `players`, `teams`, `timers`, `objectives` and `blocks`.</summary>
        public Answers.Scoreboard Scoreboard(uint player)
        {
            var json = Require(Query.Scoreboard(player));
            if (json.IsNull) return null;
            return new Answers.Scoreboard(json);
        }

        /// <summary>An evidence board: `title`, `evidence`, `strings`, `questions` and `won`.</summary>
        public Answers.BoardState Board(string board, uint? player = null)
        {
            var json = Require(Query.Board(board, player));
            if (json.IsNull) return null;
            return new Answers.BoardState(json);
        }

        /// <summary>What an agent is to be doing: `action`, `target`, `range` and `duration`.</summary>
        public Answers.Activity Activity(string agent)
        {
            var json = Require(Query.Activity(agent));
            if (json.IsNull) return null;
            return new Answers.Activity(json);
        }

        /// <summary>What an agent believes of one of its facts.</summary>
        public object Fact(string agent, string fact)
        {
            var json = Require(Query.Fact(agent, fact));
            if (json.IsNull) return null;
            return json.Value;
        }

        /// <summary>The sensors of the parts that an agent has now.</summary>
        public IReadOnlyList<string> Sensors(string agent)
        {
            var json = Require(Query.Sensors(agent));
            return json.List(entry => entry.Text);
        }

        /// <summary>Every agent: `id`, `object`, `movement`, `speed`, `awake`, `carrying`, `cameras` and `microphones`.</summary>
        public IReadOnlyList<Answers.AgentBody> Agents()
        {
            var json = Require(Query.Agents());
            return json.List(entry => new Answers.AgentBody(entry));
        }

        /// <summary>All that it takes to build a level as a viewer sees it now: `file`, `open_ground`, `sun`, `rooms`, `doors`, `links`, `spawn_points`, `objects` and `volumes`.</summary>
        public Answers.Scene Scene(string level, uint? viewer = null)
        {
            var json = Require(Query.Scene(level, viewer));
            return new Answers.Scene(json);
        }

        /// <summary>The project's `name`, `language`, `start_level`, `opening`, `levels`, `boards`, `min_players`, `max_players`, and the player's `body`.</summary>
        public Answers.Settings Settings()
        {
            var json = Require(Query.Settings());
            return new Answers.Settings(json);
        }

        /// <summary>Every sound: `id` and `file`.</summary>
        public IReadOnlyList<Answers.SoundFile> Sounds()
        {
            var json = Require(Query.Sounds());
            return json.List(entry => new Answers.SoundFile(entry));
        }

        /// <summary>Every player: `player`, `level` and `position`.</summary>
        public IReadOnlyList<Answers.Whereabouts> Players()
        {
            var json = Require(Query.Players());
            return json.List(entry => new Answers.Whereabouts(entry));
        }

        /// <summary>The ids of the tags that the world has, and those of a player and of their match.</summary>
        public IReadOnlyList<string> Tags(uint? player = null)
        {
            var json = Require(Query.Tags(player));
            return json.List(entry => entry.Text);
        }

        /// <summary>The objects that templates have made: each with `object`, `template`, `level` and `position`.</summary>
        public IReadOnlyList<Answers.Spawned> Spawned()
        {
            var json = Require(Query.Spawned());
            return json.List(entry => new Answers.Spawned(entry));
        }

        /// <summary>The paint on a surface: its `coverage`, and 32 `rows` of 32 cells, each true if it is painted.</summary>
        public Answers.Paint Paint(string @object)
        {
            var json = Require(Query.Paint(@object));
            return new Answers.Paint(json);
        }

        /// <summary>The ending that the game has reached: its `id`, and whether it is a `loss`.</summary>
        public Answers.Ending Ending()
        {
            var json = Require(Query.Ending());
            if (json.IsNull) return null;
            return new Answers.Ending(json);
        }

        /// <summary>Why the choice at a position from 0 is disabled: a `reason`, and for `unmet`, the `condition` and the `values` that it read.</summary>
        public Answers.Disabled WhyDisabled(uint position, uint? player = null)
        {
            var json = Require(Query.WhyDisabled(position, player));
            if (json.IsNull) return null;
            return new Answers.Disabled(json);
        }
    }
}

namespace Throughline.Answers
{
    /// <summary>What a conversation waits at.</summary>
    public sealed class Said
    {
        public Answers.Speech Line { get; }
        public string Command { get; }
        public IReadOnlyList<Choice> Choices { get; }

        internal Said(Json json)
        {
            if (!json["line"].IsNull) Line = new Answers.Speech(json["line"]);
            if (!json["command"].IsNull) Command = json["command"].Text;
            if (!json["choices"].IsNull) Choices = json["choices"].List(entry => new Choice(entry));
        }
    }

    /// <summary>A line as players are to see it: expressions filled in, and markup taken out.</summary>
    public sealed class Speech
    {
        public string Id { get; }
        public string Speaker { get; }
        public string Character { get; }
        public string Text { get; }
        public IReadOnlyList<string> Tags { get; }
        public IReadOnlyList<Markup> Markup { get; }
        public string Cast { get; }
        public string Direction { get; }
        public string Portrait { get; }
        public string Recording { get; }
        public double? Duration { get; }

        internal Speech(Json json)
        {
            Id = json["id"].Text;
            if (!json["speaker"].IsNull) Speaker = json["speaker"].Text;
            if (!json["character"].IsNull) Character = json["character"].Text;
            Text = json["text"].Text;
            Tags = json["tags"].List(entry => entry.Text);
            Markup = json["markup"].List(entry => new Markup(entry, json["text"].Text));
            if (!json["cast"].IsNull) Cast = json["cast"].Text;
            if (!json["direction"].IsNull) Direction = json["direction"].Text;
            if (!json["portrait"].IsNull) Portrait = json["portrait"].Text;
            if (!json["recording"].IsNull) Recording = json["recording"].Text;
            if (!json["duration"].IsNull) Duration = json["duration"].Number;
        }
    }

    /// <summary>What players may do about a conversation that is under way.</summary>
    public sealed class ConversationRules
    {
        public bool Locked { get; }
        public bool Closable { get; }
        public double? TimeLeft { get; }

        internal ConversationRules(Json json)
        {
            Locked = json["locked"].Bool;
            Closable = json["closable"].Bool;
            if (!json["time_left"].IsNull) TimeLeft = json["time_left"].Number;
        }
    }

    /// <summary>All that timelines' clips show a player at this moment. It follows from the playheads, so a game that shows it on every frame needs no code for pauses, seeks, skips and saved games.</summary>
    public sealed class Cutscene
    {
        public IReadOnlyList<Answers.Playing> Runs { get; }
        public IReadOnlyList<Answers.Shot> Shots { get; }
        public IReadOnlyList<Answers.Animation> Animations { get; }
        public IReadOnlyList<Answers.Attachment> Attachments { get; }
        public IReadOnlyList<Answers.Subtitle> Lines { get; }
        public IReadOnlyList<Answers.Sounding> Sounds { get; }
        public bool HidesPlayers { get; }

        internal Cutscene(Json json)
        {
            Runs = json["runs"].List(entry => new Answers.Playing(entry));
            Shots = json["shots"].List(entry => new Answers.Shot(entry));
            Animations = json["animations"].List(entry => new Answers.Animation(entry));
            Attachments = json["attachments"].List(entry => new Answers.Attachment(entry));
            Lines = json["lines"].List(entry => new Answers.Subtitle(entry));
            Sounds = json["sounds"].List(entry => new Answers.Sounding(entry));
            HidesPlayers = json["hides_players"].Bool;
        }
    }

    /// <summary>A run of a cutscene.</summary>
    public sealed class Playing
    {
        public ulong Run { get; }
        public string Timeline { get; }
        public double At { get; }
        public bool Paused { get; }
        public bool Waiting { get; }
        public bool TakesControl { get; }
        public bool Background { get; }

        internal Playing(Json json)
        {
            Run = (ulong)json["run"].Integer;
            Timeline = json["timeline"].Text;
            At = json["at"].Number;
            Paused = json["paused"].Bool;
            Waiting = json["waiting"].Bool;
            TakesControl = json["takes_control"].Bool;
            Background = json["background"].Bool;
        }
    }

    /// <summary>A camera, with its keys, its aim and what it follows worked out.</summary>
    public sealed class Shot
    {
        public string Camera { get; }
        public double Weight { get; }
        public Vector3 Position { get; }
        public Quaternion Rotation { get; }
        public double? FieldOfView { get; }
        public double? Height { get; }

        internal Shot(Json json)
        {
            Camera = json["camera"].Text;
            Weight = json["weight"].Number;
            Position = json["position"].Vector3;
            Rotation = json["rotation"].Quaternion;
            if (!json["field_of_view"].IsNull) FieldOfView = json["field_of_view"].Number;
            if (!json["height"].IsNull) Height = json["height"].Number;
        }
    }

    /// <summary>One of a model's clips, on an object.</summary>
    public sealed class Animation
    {
        public string Object { get; }
        public string Name { get; }
        public double Weight { get; }
        public ulong Run { get; }
        public uint Clip { get; }
        public double Time { get; }
        public double Speed { get; }
        public bool Looping { get; }

        internal Animation(Json json)
        {
            Object = json["object"].Text;
            Name = json["animation"].Text;
            Weight = json["weight"].Number;
            Run = (ulong)json["run"].Integer;
            Clip = (uint)json["clip"].Integer;
            Time = json["time"].Number;
            Speed = json["speed"].Number;
            Looping = json["looping"].Bool;
        }
    }

    /// <summary>An object that is shown on a bone, in place of where it is.</summary>
    public sealed class Attachment
    {
        public string Object { get; }
        public string To { get; }
        public string Bone { get; }
        public Vector3 Position { get; }
        public Quaternion Rotation { get; }

        internal Attachment(Json json)
        {
            Object = json["object"].Text;
            To = json["to"].Text;
            Bone = json["bone"].Text;
            Position = json["position"].Vector3;
            Rotation = json["rotation"].Quaternion;
        }
    }

    /// <summary>A line that a timeline says. It needs no answer.</summary>
    public sealed class Subtitle
    {
        public Answers.Speech Line { get; }
        public ulong Run { get; }
        public uint Clip { get; }
        public double Time { get; }
        public double Speed { get; }
        public bool Looping { get; }

        internal Subtitle(Json json)
        {
            Line = new Answers.Speech(json["line"]);
            Run = (ulong)json["run"].Integer;
            Clip = (uint)json["clip"].Integer;
            Time = json["time"].Number;
            Speed = json["speed"].Number;
            Looping = json["looping"].Bool;
        }
    }

    /// <summary>A sound that a clip plays.</summary>
    public sealed class Sounding
    {
        public string Sound { get; }
        public double Gain { get; }
        public string From { get; }
        public Vector3? Position { get; }
        public ulong Run { get; }
        public uint Clip { get; }
        public double Time { get; }
        public double Speed { get; }
        public bool Looping { get; }

        internal Sounding(Json json)
        {
            Sound = json["sound"].Text;
            Gain = json["gain"].Number;
            if (!json["from"].IsNull) From = json["from"].Text;
            if (!json["position"].IsNull) Position = json["position"].Vector3;
            Run = (ulong)json["run"].Integer;
            Clip = (uint)json["clip"].Integer;
            Time = json["time"].Number;
            Speed = json["speed"].Number;
            Looping = json["looping"].Bool;
        }
    }

    /// <summary>A character.</summary>
    public sealed class CastMember
    {
        public string Id { get; }
        public string Name { get; }
        public Vector4? Colour { get; }
        public string Body { get; }
        public IReadOnlyList<KeyValuePair<string, string>> Portraits { get; }

        internal CastMember(Json json)
        {
            Id = json["id"].Text;
            Name = json["name"].Text;
            if (!json["colour"].IsNull) Colour = json["colour"].Vector4;
            if (!json["body"].IsNull) Body = json["body"].Text;
            Portraits = json["portraits"].List(entry => new KeyValuePair<string, string>(entry[0].Text, entry[1].Text));
        }
    }

    /// <summary>An item that a player carries.</summary>
    public sealed class Carried
    {
        public string Item { get; }
        public long Count { get; }
        public string Name { get; }
        public string Description { get; }
        public string Icon { get; }

        internal Carried(Json json)
        {
            Item = json["item"].Text;
            Count = json["count"].Integer;
            Name = json["name"].Text;
            Description = json["description"].Text;
            if (!json["icon"].IsNull) Icon = json["icon"].Text;
        }
    }

    /// <summary>A quest that a player has, or has had.</summary>
    public sealed class JournalQuest
    {
        public string Id { get; }
        public string Title { get; }
        public string Description { get; }
        public string Status { get; }
        public IReadOnlyList<Answers.JournalEntry> Entries { get; }
        public IReadOnlyList<Answers.Counter> Counters { get; }
        public double? TimeLeft { get; }
        public bool CanBeAbandoned { get; }
        public uint Completions { get; }

        internal JournalQuest(Json json)
        {
            Id = json["id"].Text;
            Title = json["title"].Text;
            Description = json["description"].Text;
            Status = json["status"].Text;
            Entries = json["entries"].List(entry => new Answers.JournalEntry(entry));
            Counters = json["counters"].List(entry => new Answers.Counter(entry));
            if (!json["time_left"].IsNull) TimeLeft = json["time_left"].Number;
            CanBeAbandoned = json["can_be_abandoned"].Bool;
            Completions = (uint)json["completions"].Integer;
        }
    }

    /// <summary>What a node wrote in the journal.</summary>
    public sealed class JournalEntry
    {
        public string Node { get; }
        public string Text { get; }

        internal JournalEntry(Json json)
        {
            Node = json["node"].Text;
            Text = json["text"].Text;
        }
    }

    /// <summary>A task in its present stage, or an objective.</summary>
    public sealed class Counter
    {
        public string Id { get; }
        public string Text { get; }
        public uint Count { get; }
        public uint Needed { get; }
        public bool Optional { get; }
        public IReadOnlyList<Answers.Marker> Markers { get; }

        internal Counter(Json json)
        {
            Id = json["id"].Text;
            Text = json["text"].Text;
            Count = (uint)json["count"].Integer;
            Needed = (uint)json["needed"].Integer;
            Optional = json["optional"].Bool;
            if (!json["markers"].IsNull) Markers = json["markers"].List(entry => new Answers.Marker(entry));
        }
    }

    /// <summary>Where a task points.</summary>
    public sealed class Marker
    {
        public string Kind { get; }
        public string Id { get; }
        public string Level { get; }
        public Vector3 Position { get; }

        internal Marker(Json json)
        {
            Kind = json["kind"].Text;
            Id = json["id"].Text;
            Level = json["level"].Text;
            Position = json["position"].Vector3;
        }
    }

    /// <summary>Something that a player is offered.</summary>
    public sealed class Prompt
    {
        public string Verb { get; }
        public string Object { get; }
        public string Text { get; }
        public float Reach { get; }

        internal Prompt(Json json)
        {
            Verb = json["verb"].Text;
            Object = json["object"].Text;
            Text = json["text"].Text;
            Reach = json["reach"].Single;
        }
    }

    /// <summary>Where a hand would take hold of an object.</summary>
    public sealed class Grip
    {
        public Vector3 At { get; }
        public float Reach { get; }

        internal Grip(Json json)
        {
            At = json["at"].Vector3;
            Reach = json["reach"].Single;
        }
    }

    /// <summary>One of a terminal's files.</summary>
    public sealed class FileEntry
    {
        public string Id { get; }
        public string Title { get; }
        public string Text { get; }
        public bool Open { get; }

        internal FileEntry(Json json)
        {
            Id = json["id"].Text;
            Title = json["title"].Text;
            Text = json["text"].Text;
            Open = json["open"].Bool;
        }
    }

    /// <summary>A quest or a mission that is under way, as a HUD lists it.</summary>
    public sealed class Heading
    {
        public string Id { get; }
        public string Title { get; }
        public string At { get; }
        public IReadOnlyList<Answers.Counter> Counters { get; }
        public double? TimeLeft { get; }

        internal Heading(Json json)
        {
            Id = json["id"].Text;
            Title = json["title"].Text;
            At = json["at"].Text;
            Counters = json["counters"].List(entry => new Answers.Counter(entry));
            if (!json["time_left"].IsNull) TimeLeft = json["time_left"].Number;
        }
    }

    /// <summary>The players who wait for a match of one minigame.</summary>
    public sealed class Queue
    {
        public string Minigame { get; }
        public string Title { get; }
        public IReadOnlyList<KeyValuePair<uint, string>> Players { get; }
        public uint Needed { get; }
        public IReadOnlyList<string> Maps { get; }
        public double? VoteLeft { get; }

        internal Queue(Json json)
        {
            Minigame = json["minigame"].Text;
            Title = json["title"].Text;
            Players = json["players"].List(entry => new KeyValuePair<uint, string>((uint)entry[0].Integer, entry[1].Text));
            Needed = (uint)json["needed"].Integer;
            Maps = json["maps"].List(entry => entry.Text);
            if (!json["vote_left"].IsNull) VoteLeft = json["vote_left"].Number;
        }
    }

    /// <summary>One match.</summary>
    public sealed class Scoreboard
    {
        public Answers.Arena Arena { get; }
        public string Title { get; }
        public string Phase { get; }
        public long Round { get; }
        public uint Rounds { get; }
        public double? TimeLeft { get; }
        public IReadOnlyList<Answers.Contestant> Players { get; }
        public IReadOnlyList<KeyValuePair<string, long>> Teams { get; }
        public IReadOnlyList<KeyValuePair<string, double>> Timers { get; }
        public IReadOnlyList<Answers.Counter> Objectives { get; }
        public IReadOnlyList<KeyValuePair<string, string>> Blocks { get; }

        internal Scoreboard(Json json)
        {
            Arena = new Answers.Arena(json["arena"]);
            Title = json["title"].Text;
            Phase = json["phase"].Text;
            Round = json["round"].Integer;
            Rounds = (uint)json["rounds"].Integer;
            if (!json["time_left"].IsNull) TimeLeft = json["time_left"].Number;
            Players = json["players"].List(entry => new Answers.Contestant(entry));
            Teams = json["teams"].List(entry => new KeyValuePair<string, long>(entry[0].Text, entry[1].Integer));
            Timers = json["timers"].List(entry => new KeyValuePair<string, double>(entry[0].Text, entry[1].Number));
            Objectives = json["objectives"].List(entry => new Answers.Counter(entry));
            Blocks = json["blocks"].List(entry => new KeyValuePair<string, string>(entry[0].Text, entry[1].Text));
        }
    }

    /// <summary>Where a match is played. It holds one match at a time, so it also says which match is meant.</summary>
    public sealed class Arena
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }

        internal Arena(Json json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
        }
    }

    /// <summary>A player of a match.</summary>
    public sealed class Contestant
    {
        public uint Player { get; }
        public string Status { get; }
        public string Team { get; }
        public long Score { get; }
        public long Lives { get; }
        public string Mount { get; }
        public bool Won { get; }

        internal Contestant(Json json)
        {
            Player = (uint)json["player"].Integer;
            Status = json["status"].Text;
            if (!json["team"].IsNull) Team = json["team"].Text;
            Score = json["score"].Integer;
            Lives = json["lives"].Integer;
            if (!json["mount"].IsNull) Mount = json["mount"].Text;
            Won = json["won"].Bool;
        }
    }

    /// <summary>An evidence board as it is now.</summary>
    public sealed class BoardState
    {
        public string Title { get; }
        public IReadOnlyList<Answers.Pinned> Evidence { get; }
        public IReadOnlyList<IReadOnlyList<string>> Strings { get; }
        public IReadOnlyList<System.Tuple<string, string, bool>> Questions { get; }
        public bool Won { get; }

        internal BoardState(Json json)
        {
            Title = json["title"].Text;
            Evidence = json["evidence"].List(entry => new Answers.Pinned(entry));
            Strings = json["strings"].List(entry => entry.List(inner => inner.Text));
            Questions = json["questions"].List(entry => new System.Tuple<string, string, bool>(entry[0].Text, entry[1].Text, entry[2].Bool));
            Won = json["won"].Bool;
        }
    }

    /// <summary>A piece of evidence on a board.</summary>
    public sealed class Pinned
    {
        public string Id { get; }
        public string Title { get; }
        public string Text { get; }
        public Vector2 At { get; }

        internal Pinned(Json json)
        {
            Id = json["id"].Text;
            Title = json["title"].Text;
            Text = json["text"].Text;
            At = json["at"].Vector2;
        }
    }

    /// <summary>What the game is to have an agent do: come within `range` of the target, and work for `duration`.</summary>
    public sealed class Activity
    {
        public string Action { get; }
        public Target Target { get; }
        public double Range { get; }
        public double Duration { get; }

        internal Activity(Json json)
        {
            Action = json["action"].Text;
            if (!json["target"].IsNull) Target = new Target(json["target"]);
            Range = json["range"].Number;
            Duration = json["duration"].Number;
        }
    }

    /// <summary>What a game needs to be an agent's body.</summary>
    public sealed class AgentBody
    {
        public string Id { get; }
        public string Object { get; }
        public string Movement { get; }
        public double Speed { get; }
        public bool Awake { get; }
        public string Carrying { get; }
        public IReadOnlyList<Answers.Eye> Cameras { get; }
        public IReadOnlyList<Answers.Ear> Microphones { get; }

        internal AgentBody(Json json)
        {
            Id = json["id"].Text;
            if (!json["object"].IsNull) Object = json["object"].Text;
            Movement = json["movement"].Text;
            Speed = json["speed"].Number;
            Awake = json["awake"].Bool;
            if (!json["carrying"].IsNull) Carrying = json["carrying"].Text;
            Cameras = json["cameras"].List(entry => new Answers.Eye(entry));
            Microphones = json["microphones"].List(entry => new Answers.Ear(entry));
        }
    }

    /// <summary>A sensor that sees the nearest thing within its range and its cone, with nothing in between.</summary>
    public sealed class Eye
    {
        public string Sensor { get; }
        public string LooksFor { get; }
        public double Range { get; }
        public double Cone { get; }

        internal Eye(Json json)
        {
            Sensor = json["sensor"].Text;
            if (!json["looks_for"].IsNull) LooksFor = json["looks_for"].Text;
            Range = json["range"].Number;
            Cone = json["cone"].Number;
        }
    }

    /// <summary>A sensor that hears a noise within its radius, if that is still as loud as its threshold.</summary>
    public sealed class Ear
    {
        public string Sensor { get; }
        public double Radius { get; }
        public double Damping { get; }
        public double Threshold { get; }

        internal Ear(Json json)
        {
            Sensor = json["sensor"].Text;
            Radius = json["radius"].Number;
            Damping = json["damping"].Number;
            Threshold = json["threshold"].Number;
        }
    }

    /// <summary>All that it takes to build a level as it is now.</summary>
    public sealed class Scene
    {
        public string Id { get; }
        public string File { get; }
        public bool OpenGround { get; }
        public Answers.SceneSun Sun { get; }
        public IReadOnlyList<Answers.SceneRoom> Rooms { get; }
        public IReadOnlyList<Answers.SceneDoor> Doors { get; }
        public IReadOnlyList<Answers.SceneLink> Links { get; }
        public IReadOnlyList<Answers.SceneSpawnPoint> SpawnPoints { get; }
        public IReadOnlyList<Answers.SceneObject> Objects { get; }
        public IReadOnlyList<Answers.SceneVolume> Volumes { get; }

        internal Scene(Json json)
        {
            Id = json["id"].Text;
            if (!json["file"].IsNull) File = json["file"].Text;
            OpenGround = json["open_ground"].Bool;
            Sun = new Answers.SceneSun(json["sun"]);
            Rooms = json["rooms"].List(entry => new Answers.SceneRoom(entry));
            Doors = json["doors"].List(entry => new Answers.SceneDoor(entry));
            Links = json["links"].List(entry => new Answers.SceneLink(entry));
            SpawnPoints = json["spawn_points"].List(entry => new Answers.SceneSpawnPoint(entry));
            Objects = json["objects"].List(entry => new Answers.SceneObject(entry));
            Volumes = json["volumes"].List(entry => new Answers.SceneVolume(entry));
        }
    }

    /// <summary>The light that falls on a whole level.</summary>
    public sealed class SceneSun
    {
        public Vector3 Direction { get; }
        public Vector4 Colour { get; }
        public double Strength { get; }
        public double Sky { get; }
        public bool Shadows { get; }
        public Answers.SceneAtmosphere Atmosphere { get; }

        internal SceneSun(Json json)
        {
            Direction = json["direction"].Vector3;
            Colour = json["colour"].Vector4;
            Strength = json["strength"].Number;
            Sky = json["sky"].Number;
            Shadows = json["shadows"].Bool;
            if (!json["atmosphere"].IsNull) Atmosphere = new Answers.SceneAtmosphere(json["atmosphere"]);
        }
    }

    /// <summary>A sky behind a level, and a haze in which far things fade.</summary>
    public sealed class SceneAtmosphere
    {
        public Vector4 Overhead { get; }
        public Vector4 Horizon { get; }
        public double Visibility { get; }

        internal SceneAtmosphere(Json json)
        {
            Overhead = json["overhead"].Vector4;
            Horizon = json["horizon"].Vector4;
            Visibility = json["visibility"].Number;
        }
    }

    /// <summary>A room.</summary>
    public sealed class SceneRoom
    {
        public string Id { get; }
        public Vector3 Position { get; }
        public Vector3 Size { get; }
        public Vector4 Lighting { get; }
        public bool Solid { get; }
        public IReadOnlyList<Answers.SceneWall> Walls { get; }

        internal SceneRoom(Json json)
        {
            Id = json["id"].Text;
            Position = json["position"].Vector3;
            Size = json["size"].Vector3;
            Lighting = json["lighting"].Vector4;
            Solid = json["solid"].Bool;
            Walls = json["walls"].List(entry => new Answers.SceneWall(entry));
        }
    }

    /// <summary>An upright box: a stretch of a room's wall, or what is above a door.</summary>
    public sealed class SceneWall
    {
        public Vector3 Position { get; }
        public Vector3 Size { get; }
        public bool Lintel { get; }

        internal SceneWall(Json json)
        {
            Position = json["position"].Vector3;
            Size = json["size"].Vector3;
            Lintel = json["lintel"].Bool;
        }
    }

    /// <summary>A door between two rooms.</summary>
    public sealed class SceneDoor
    {
        public string Id { get; }
        public string From { get; }
        public string To { get; }
        public Vector3 Position { get; }
        public Vector3 Facing { get; }
        public float Width { get; }
        public float Height { get; }
        public bool Locked { get; }

        internal SceneDoor(Json json)
        {
            Id = json["id"].Text;
            From = json["from"].Text;
            To = json["to"].Text;
            Position = json["position"].Vector3;
            Facing = json["facing"].Vector3;
            Width = json["width"].Single;
            Height = json["height"].Single;
            Locked = json["locked"].Bool;
        }
    }

    /// <summary>A ladder, a jump, a drop or a swim.</summary>
    public sealed class SceneLink
    {
        public string Id { get; }
        public Vector3 Position { get; }
        public Vector3 To { get; }
        public bool TwoWay { get; }
        public bool Open { get; }

        internal SceneLink(Json json)
        {
            Id = json["id"].Text;
            Position = json["position"].Vector3;
            To = json["to"].Vector3;
            TwoWay = json["two_way"].Bool;
            Open = json["open"].Bool;
        }
    }

    /// <summary>A spawn point.</summary>
    public sealed class SceneSpawnPoint
    {
        public string Id { get; }
        public Vector3 Position { get; }
        public bool Entrance { get; }

        internal SceneSpawnPoint(Json json)
        {
            Id = json["id"].Text;
            Position = json["position"].Vector3;
            Entrance = json["entrance"].Bool;
        }
    }

    /// <summary>An object, with what timelines, effects and the game have done to it.</summary>
    public sealed class SceneObject
    {
        public string Id { get; }
        public string Name { get; }
        public string Parent { get; }
        public string Template { get; }
        public Vector3 Position { get; }
        public Quaternion Rotation { get; }
        public Vector3 Scale { get; }
        public string Look { get; }
        public uint? Mesh { get; }
        public Answers.ModelFile Model { get; }
        public Answers.SceneLight Light { get; }
        public Answers.SceneCamera Camera { get; }
        public string Prefab { get; }
        public Vector4 Colour { get; }
        public double Transparency { get; }
        public bool Visible { get; }
        public bool Solid { get; }
        public string Text { get; }
        public IReadOnlyDictionary<string, object> Attributes { get; }
        public IReadOnlyList<string> Tags { get; }
        public bool Interactive { get; }
        public float Reach { get; }

        internal SceneObject(Json json)
        {
            Id = json["id"].Text;
            Name = json["name"].Text;
            if (!json["parent"].IsNull) Parent = json["parent"].Text;
            if (!json["template"].IsNull) Template = json["template"].Text;
            Position = json["position"].Vector3;
            Rotation = json["rotation"].Quaternion;
            Scale = json["scale"].Vector3;
            Look = json["look"].Text;
            if (!json["mesh"].IsNull) Mesh = (uint)json["mesh"].Integer;
            if (!json["model"].IsNull) Model = new Answers.ModelFile(json["model"]);
            if (!json["light"].IsNull) Light = new Answers.SceneLight(json["light"]);
            if (!json["camera"].IsNull) Camera = new Answers.SceneCamera(json["camera"]);
            if (!json["prefab"].IsNull) Prefab = json["prefab"].Text;
            Colour = json["colour"].Vector4;
            Transparency = json["transparency"].Number;
            Visible = json["visible"].Bool;
            Solid = json["solid"].Bool;
            Text = json["text"].Text;
            Attributes = json["attributes"].Values;
            Tags = json["tags"].List(entry => entry.Text);
            Interactive = json["interactive"].Bool;
            Reach = json["reach"].Single;
        }
    }

    /// <summary>A model asset.</summary>
    public sealed class ModelFile
    {
        public string Id { get; }
        public string File { get; }
        public string Idle { get; }
        public string Walk { get; }
        public IReadOnlyList<string> HiddenParts { get; }

        internal ModelFile(Json json)
        {
            Id = json["id"].Text;
            File = json["file"].Text;
            if (!json["idle"].IsNull) Idle = json["idle"].Text;
            if (!json["walk"].IsNull) Walk = json["walk"].Text;
            HiddenParts = json["hidden_parts"].List(entry => entry.Text);
        }
    }

    /// <summary>A light. It has its object's colour, and shines along its object's -Z.</summary>
    public sealed class SceneLight
    {
        public string Kind { get; }
        public double Intensity { get; }
        public double? Range { get; }
        public double? Inner { get; }
        public double? Outer { get; }

        internal SceneLight(Json json)
        {
            Kind = json["kind"].Text;
            Intensity = json["intensity"].Number;
            if (!json["range"].IsNull) Range = json["range"].Number;
            if (!json["inner"].IsNull) Inner = json["inner"].Number;
            if (!json["outer"].IsNull) Outer = json["outer"].Number;
        }
    }

    /// <summary>A camera. It looks along its object's -Z.</summary>
    public sealed class SceneCamera
    {
        public double? FieldOfView { get; }
        public double? Height { get; }

        internal SceneCamera(Json json)
        {
            if (!json["field_of_view"].IsNull) FieldOfView = json["field_of_view"].Number;
            if (!json["height"].IsNull) Height = json["height"].Number;
        }
    }

    /// <summary>A trigger volume.</summary>
    public sealed class SceneVolume
    {
        public string Id { get; }
        public string Parent { get; }
        public Vector3 Position { get; }
        public Quaternion Rotation { get; }
        public string Shape { get; }
        public Vector3 Size { get; }
        public bool Enabled { get; }
        public IReadOnlyList<string> Tags { get; }

        internal SceneVolume(Json json)
        {
            Id = json["id"].Text;
            if (!json["parent"].IsNull) Parent = json["parent"].Text;
            Position = json["position"].Vector3;
            Rotation = json["rotation"].Quaternion;
            Shape = json["shape"].Text;
            Size = json["size"].Vector3;
            Enabled = json["enabled"].Bool;
            Tags = json["tags"].List(entry => entry.Text);
        }
    }

    /// <summary>A project's settings.</summary>
    public sealed class Settings
    {
        public string Name { get; }
        public string Language { get; }
        public string StartLevel { get; }
        public string Opening { get; }
        public IReadOnlyList<string> Levels { get; }
        public IReadOnlyList<string> Boards { get; }
        public uint MinPlayers { get; }
        public uint MaxPlayers { get; }
        public Answers.Body Body { get; }

        internal Settings(Json json)
        {
            Name = json["name"].Text;
            Language = json["language"].Text;
            StartLevel = json["start_level"].Text;
            if (!json["opening"].IsNull) Opening = json["opening"].Text;
            Levels = json["levels"].List(entry => entry.Text);
            Boards = json["boards"].List(entry => entry.Text);
            MinPlayers = (uint)json["min_players"].Integer;
            MaxPlayers = (uint)json["max_players"].Integer;
            Body = new Answers.Body(json["body"]);
        }
    }

    /// <summary>A player's size, in metres, and what they can walk on.</summary>
    public sealed class Body
    {
        public float Height { get; }
        public float Radius { get; }
        public float Middle { get; }
        public float Step { get; }
        public float Slope { get; }
        public float Speed { get; }
        public Answers.ModelFile Model { get; }

        internal Body(Json json)
        {
            Height = json["height"].Single;
            Radius = json["radius"].Single;
            Middle = json["middle"].Single;
            Step = json["step"].Single;
            Slope = json["slope"].Single;
            Speed = json["speed"].Single;
            if (!json["model"].IsNull) Model = new Answers.ModelFile(json["model"]);
        }
    }

    /// <summary>A sound.</summary>
    public sealed class SoundFile
    {
        public string Id { get; }
        public string File { get; }

        internal SoundFile(Json json)
        {
            Id = json["id"].Text;
            if (!json["file"].IsNull) File = json["file"].Text;
        }
    }

    /// <summary>Where a player is.</summary>
    public sealed class Whereabouts
    {
        public uint Player { get; }
        public string Level { get; }
        public Vector3 Position { get; }

        internal Whereabouts(Json json)
        {
            Player = (uint)json["player"].Integer;
            Level = json["level"].Text;
            Position = json["position"].Vector3;
        }
    }

    /// <summary>An object that a template has made.</summary>
    public sealed class Spawned
    {
        public string Object { get; }
        public string Template { get; }
        public string Level { get; }
        public Vector3 Position { get; }

        internal Spawned(Json json)
        {
            Object = json["object"].Text;
            Template = json["template"].Text;
            Level = json["level"].Text;
            Position = json["position"].Vector3;
        }
    }

    /// <summary>The paint on a surface, as a square grid of cells.</summary>
    public sealed class Paint
    {
        public double Coverage { get; }
        public IReadOnlyList<IReadOnlyList<bool>> Rows { get; }

        internal Paint(Json json)
        {
            Coverage = json["coverage"].Number;
            Rows = json["rows"].List(entry => entry.List(inner => inner.Bool));
        }
    }

    /// <summary>One of the game's endings.</summary>
    public sealed class Ending
    {
        public string Id { get; }
        public bool Loss { get; }

        internal Ending(Json json)
        {
            Id = json["id"].Text;
            Loss = json["loss"].Bool;
        }
    }

    /// <summary>Why a choice is disabled.</summary>
    public sealed class Disabled
    {
        public string Reason { get; }
        public string Condition { get; }
        public IReadOnlyList<KeyValuePair<string, object>> Values { get; }

        internal Disabled(Json json)
        {
            Reason = json["reason"].Text;
            if (!json["condition"].IsNull) Condition = json["condition"].Text;
            Values = json["values"].List(entry => new KeyValuePair<string, object>(entry[0].Text, entry[1].Value));
        }
    }
}
