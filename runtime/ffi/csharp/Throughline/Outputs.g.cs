// Made from the runtime's types by `UPDATE_EXPECT=1 cargo test -p throughline-ffi`.

using System.Collections.Generic;
using System.Numerics;

namespace Throughline
{
    public partial class Output
    {
        static Output Of(string kind, Json json)
        {
            switch (kind)
            {
                case "joined": return new JoinedOutput(json);
                case "left": return new LeftOutput(json);
                case "entered": return new EnteredOutput(json);
                case "exited": return new ExitedOutput(json);
                case "teleport": return new TeleportOutput(json);
                case "arrived": return new ArrivedOutput(json);
                case "visibility": return new VisibilityOutput(json);
                case "moved": return new MovedOutput(json);
                case "prefab_spawned": return new PrefabSpawnedOutput(json);
                case "noticed": return new NoticedOutput(json);
                case "clicked": return new ClickedOutput(json);
                case "pushed": return new PushedOutput(json);
                case "grabbed": return new GrabbedOutput(json);
                case "released": return new ReleasedOutput(json);
                case "thrown": return new ThrownOutput(json);
                case "used": return new UsedOutput(json);
                case "painted": return new PaintedOutput(json);
                case "terminal": return new TerminalOutput(json);
                case "signal": return new SignalOutput(json);
                case "variable": return new VariableOutput(json);
                case "tag": return new TagOutput(json);
                case "item": return new ItemOutput(json);
                case "door": return new DoorOutput(json);
                case "volume": return new VolumeOutput(json);
                case "timeline_started": return new TimelineStartedOutput(json);
                case "timeline_ended": return new TimelineEndedOutput(json);
                case "playhead": return new PlayheadOutput(json);
                case "restaged": return new RestagedOutput(json);
                case "posed": return new PosedOutput(json);
                case "held": return new HeldOutput(json);
                case "control": return new ControlOutput(json);
                case "subtitle": return new SubtitleOutput(json);
                case "timeline_refused": return new TimelineRefusedOutput(json);
                case "marker": return new MarkerOutput(json);
                case "sound": return new SoundOutput(json);
                case "shake": return new ShakeOutput(json);
                case "script": return new ScriptOutput(json);
                case "spawned": return new SpawnedOutput(json);
                case "despawned": return new DespawnedOutput(json);
                case "quest_node": return new QuestNodeOutput(json);
                case "task": return new TaskOutput(json);
                case "quest_ended": return new QuestEndedOutput(json);
                case "journal": return new JournalOutput(json);
                case "flow_state": return new FlowStateOutput(json);
                case "flow_ended": return new FlowEndedOutput(json);
                case "awaiting": return new AwaitingOutput(json);
                case "replied": return new RepliedOutput(json);
                case "mission_stage": return new MissionStageOutput(json);
                case "objective": return new ObjectiveOutput(json);
                case "placed": return new PlacedOutput(json);
                case "room_cloned": return new RoomClonedOutput(json);
                case "room_destroyed": return new RoomDestroyedOutput(json);
                case "lighting": return new LightingOutput(json);
                case "queue joined": return new QueueJoinedOutput(json);
                case "queue left": return new QueueLeftOutput(json);
                case "queue vote_opened": return new QueueVoteOpenedOutput(json);
                case "queue voted": return new QueueVotedOutput(json);
                case "queue vote_closed": return new QueueVoteClosedOutput(json);
                case "queue refused": return new QueueRefusedOutput(json);
                case "match phase": return new MatchPhaseOutput(json);
                case "match countdown": return new MatchCountdownOutput(json);
                case "match round": return new MatchRoundOutput(json);
                case "match status": return new MatchStatusOutput(json);
                case "match left": return new MatchLeftOutput(json);
                case "match team": return new MatchTeamOutput(json);
                case "match score": return new MatchScoreOutput(json);
                case "match team_score": return new MatchTeamScoreOutput(json);
                case "match lives": return new MatchLivesOutput(json);
                case "match kill": return new MatchKillOutput(json);
                case "match timer": return new MatchTimerOutput(json);
                case "match objective": return new MatchObjectiveOutput(json);
                case "match message": return new MatchMessageOutput(json);
                case "match pickup": return new MatchPickupOutput(json);
                case "match npc": return new MatchNpcOutput(json);
                case "match mounted": return new MatchMountedOutput(json);
                case "match blocks": return new MatchBlocksOutput(json);
                case "match result": return new MatchResultOutput(json);
                case "match closed": return new MatchClosedOutput(json);
                case "section": return new SectionOutput(json);
                case "line": return new LineOutput(json);
                case "choices": return new ChoicesOutput(json);
                case "chose": return new ChoseOutput(json);
                case "command": return new CommandOutput(json);
                case "dialogue_end": return new DialogueEndOutput(json);
                case "remark": return new RemarkOutput(json);
                case "remark_end": return new RemarkEndOutput(json);
                case "progress_lost": return new ProgressLostOutput(json);
                case "agent planned": return new AgentPlannedOutput(json);
                case "agent idle": return new AgentIdleOutput(json);
                case "agent reached": return new AgentReachedOutput(json);
                case "agent acts": return new AgentActsOutput(json);
                case "agent finished": return new AgentFinishedOutput(json);
                case "agent cancelled": return new AgentCancelledOutput(json);
                case "agent believes": return new AgentBelievesOutput(json);
                case "agent part": return new AgentPartOutput(json);
                case "agent core": return new AgentCoreOutput(json);
                case "agent socket": return new AgentSocketOutput(json);
                case "agent carries": return new AgentCarriesOutput(json);
                case "agent awake": return new AgentAwakeOutput(json);
                case "noise": return new NoiseOutput(json);
                case "connection": return new ConnectionOutput(json);
                case "evidence_moved": return new EvidenceMovedOutput(json);
                case "question": return new QuestionOutput(json);
                case "board_won": return new BoardWonOutput(json);
                case "ending": return new EndingOutput(json);
                case "error": return new ErrorOutput(json);
                default: return new Output(json);
            }
        }
    }

    /// <summary>A player joined.</summary>
    public sealed class JoinedOutput : Output
    {
        public uint Player { get; }

        internal JoinedOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A player left.</summary>
    public sealed class LeftOutput : Output
    {
        public uint Player { get; }

        internal LeftOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A player came into a volume. Exactly one `Exited` follows.</summary>
    public sealed class EnteredOutput : Output
    {
        public uint Player { get; }
        public string Volume { get; }

        internal EnteredOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Volume = json["volume"].Text;
        }
    }

    /// <summary>A player is no longer in a volume.</summary>
    public sealed class ExitedOutput : Output
    {
        public uint Player { get; }
        public string Volume { get; }

        internal ExitedOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Volume = json["volume"].Text;
        }
    }

    /// <summary>The game is to move a player at once, feet at `position`, and to report it with `Input::teleport`. Where they are sent to a pose, `spawn_point` is that object, and `facing` the level direction to turn them in.</summary>
    public sealed class TeleportOutput : Output
    {
        public uint Player { get; }
        public string SpawnPoint { get; }
        public Vector3 Position { get; }
        public Vector3? Facing { get; }
        public string Level { get; }

        internal TeleportOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            SpawnPoint = json["spawn_point"].Text;
            Position = json["position"].Vector3;
            if (!json["facing"].IsNull) Facing = json["facing"].Vector3;
            if (!json["level"].IsNull) Level = json["level"].Text;
        }
    }

    /// <summary>A player is now in another level. There is no `from` for one who joined there.</summary>
    public sealed class ArrivedOutput : Output
    {
        public uint Player { get; }
        public string Level { get; }
        public string From { get; }

        internal ArrivedOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Level = json["level"].Text;
            if (!json["from"].IsNull) From = json["from"].Text;
        }
    }

    /// <summary>The game is to show an object and all below it, or to hide them. One that is `removed` does not come back, unless it is a spawner's copy that is spawned again.</summary>
    public sealed class VisibilityOutput : Output
    {
        public string Object { get; }
        public bool Shown { get; }
        public bool Removed { get; }

        internal VisibilityOutput(Json json) : base(json)
        {
            Object = json["object"].Text;
            Shown = json["shown"].Bool;
            Removed = json["removed"].Bool;
        }
    }

    /// <summary>The game is to put an object at once where the object `to` is.</summary>
    public sealed class MovedOutput : Output
    {
        public string Object { get; }
        public string To { get; }

        internal MovedOutput(Json json) : base(json)
        {
            Object = json["object"].Text;
            To = json["to"].Text;
        }
    }

    /// <summary>The game is to make a copy of a prefab, as new, where its spawner is. The ids of its parts begin with `object`.</summary>
    public sealed class PrefabSpawnedOutput : Output
    {
        public string Object { get; }
        public string Prefab { get; }
        public string Spawner { get; }

        internal PrefabSpawnedOutput(Json json) : base(json)
        {
            Object = json["object"].Text;
            Prefab = json["prefab"].Text;
            Spawner = json["spawner"].Text;
        }
    }

    /// <summary>A volume noticed an object or an agent's body come in, or go out.</summary>
    public sealed class NoticedOutput : Output
    {
        public string Volume { get; }
        public string Object { get; }
        public bool Inside { get; }

        internal NoticedOutput(Json json) : base(json)
        {
            Volume = json["volume"].Text;
            Object = json["object"].Text;
            Inside = json["inside"].Bool;
        }
    }

    /// <summary>A player clicked an object.</summary>
    public sealed class ClickedOutput : Output
    {
        public uint Player { get; }
        public string Object { get; }

        internal ClickedOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Object = json["object"].Text;
        }
    }

    /// <summary>The game is to let a player push an object.</summary>
    public sealed class PushedOutput : Output
    {
        public uint Player { get; }
        public string Object { get; }

        internal PushedOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Object = json["object"].Text;
        }
    }

    /// <summary>The game is to put an object in a player's hand, held at `grip` in the object's own space.</summary>
    public sealed class GrabbedOutput : Output
    {
        public uint Player { get; }
        public string Object { get; }
        public Vector3 Grip { get; }

        internal GrabbedOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Object = json["object"].Text;
            Grip = json["grip"].Vector3;
        }
    }

    /// <summary>An object left a player's hand. If it is `returned`, the game is to put it back where the level has it.</summary>
    public sealed class ReleasedOutput : Output
    {
        public uint Player { get; }
        public string Object { get; }
        public bool Returned { get; }

        internal ReleasedOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Object = json["object"].Text;
            Returned = json["returned"].Bool;
        }
    }

    /// <summary>The game is to send flying the object that a player has just released.</summary>
    public sealed class ThrownOutput : Output
    {
        public uint Player { get; }
        public string Object { get; }

        internal ThrownOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Object = json["object"].Text;
        }
    }

    /// <summary>A player used the object that they hold on another.</summary>
    public sealed class UsedOutput : Output
    {
        public uint Player { get; }
        public string Held { get; }
        public string Object { get; }

        internal UsedOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Held = json["held"].Text;
            Object = json["object"].Text;
        }
    }

    /// <summary>The game is to draw or wipe a round mark. `coverage` is the share of the surface that is now painted.</summary>
    public sealed class PaintedOutput : Output
    {
        public uint Player { get; }
        public string Object { get; }
        public Vector2 At { get; }
        public float Radius { get; }
        public bool Erased { get; }
        public double Coverage { get; }

        internal PaintedOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Object = json["object"].Text;
            At = json["at"].Vector2;
            Radius = json["radius"].Single;
            Erased = json["erased"].Bool;
            Coverage = json["coverage"].Number;
        }
    }

    /// <summary>A terminal shows one of its files, or with none, its list.</summary>
    public sealed class TerminalOutput : Output
    {
        public uint Player { get; }
        public string Object { get; }
        public string File { get; }

        internal TerminalOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Object = json["object"].Text;
            if (!json["file"].IsNull) File = json["file"].Text;
        }
    }

    /// <summary>A signal was raised, or taken back.</summary>
    public sealed class SignalOutput : Output
    {
        public string Signal { get; }
        public bool Reverted { get; }

        internal SignalOutput(Json json) : base(json)
        {
            Signal = json["signal"].Text;
            Reverted = json["reverted"].Bool;
        }
    }

    /// <summary>A variable changed. The player or the arena is its owner, if each player or each match has one.</summary>
    public sealed class VariableOutput : Output
    {
        public string Variable { get; }
        public uint? Player { get; }
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public object Value { get; }

        internal VariableOutput(Json json) : base(json)
        {
            Variable = json["variable"].Text;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
            if (!json["minigame"].IsNull) Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Value = json["value"].Value;
        }
    }

    /// <summary>The world, a player or a match gained or lost a tag.</summary>
    public sealed class TagOutput : Output
    {
        public string Tag { get; }
        public uint? Player { get; }
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public bool Present { get; }

        internal TagOutput(Json json) : base(json)
        {
            Tag = json["tag"].Text;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
            if (!json["minigame"].IsNull) Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Present = json["present"].Bool;
        }
    }

    /// <summary>A player now carries `count` of an item.</summary>
    public sealed class ItemOutput : Output
    {
        public string Item { get; }
        public uint Player { get; }
        public long Count { get; }

        internal ItemOutput(Json json) : base(json)
        {
            Item = json["item"].Text;
            Player = (uint)json["player"].Integer;
            Count = json["count"].Integer;
        }
    }

    /// <summary>A door was locked or unlocked.</summary>
    public sealed class DoorOutput : Output
    {
        public string Door { get; }
        public bool Locked { get; }

        internal DoorOutput(Json json) : base(json)
        {
            Door = json["door"].Text;
            Locked = json["locked"].Bool;
        }
    }

    /// <summary>A volume was turned on or off.</summary>
    public sealed class VolumeOutput : Output
    {
        public string Volume { get; }
        public bool Enabled { get; }

        internal VolumeOutput(Json json) : base(json)
        {
            Volume = json["volume"].Text;
            Enabled = json["enabled"].Bool;
        }
    }

    /// <summary>A timeline started. A client plays it from this, and from the `playhead`s that follow.</summary>
    public sealed class TimelineStartedOutput : Output
    {
        public string Timeline { get; }
        public ulong Run { get; }
        public uint? Player { get; }
        public uint? OnlyFor { get; }
        public string Root { get; }
        public IReadOnlyDictionary<string, object> Parameters { get; }
        public IReadOnlyDictionary<string, object> Openings { get; }

        internal TimelineStartedOutput(Json json) : base(json)
        {
            Timeline = json["timeline"].Text;
            Run = (ulong)json["run"].Integer;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
            if (!json["only_for"].IsNull) OnlyFor = (uint)json["only_for"].Integer;
            if (!json["root"].IsNull) Root = json["root"].Text;
            Parameters = json["parameters"].Values;
            if (!json["openings"].IsNull) Openings = json["openings"].Values;
        }
    }

    /// <summary>A run reached its end, or was stopped before it.</summary>
    public sealed class TimelineEndedOutput : Output
    {
        public string Timeline { get; }
        public ulong Run { get; }
        public bool Stopped { get; }

        internal TimelineEndedOutput(Json json) : base(json)
        {
            Timeline = json["timeline"].Text;
            Run = (ulong)json["run"].Integer;
            Stopped = json["stopped"].Bool;
        }
    }

    /// <summary>A run is now `at` that time, and goes on at that `speed`, which is 0 while it is paused or waits.</summary>
    public sealed class PlayheadOutput : Output
    {
        public string Timeline { get; }
        public ulong Run { get; }
        public double At { get; }
        public double Speed { get; }
        public string State { get; }

        internal PlayheadOutput(Json json) : base(json)
        {
            Timeline = json["timeline"].Text;
            Run = (ulong)json["run"].Integer;
            At = json["at"].Number;
            Speed = json["speed"].Number;
            if (!json["state"].IsNull) State = json["state"].Text;
        }
    }

    /// <summary>The outputs that follow say the present state again. The game is to forget what was spawned, moved and animated.</summary>
    public sealed class RestagedOutput : Output
    {

        internal RestagedOutput(Json json) : base(json)
        {
        }
    }

    /// <summary>In restaging: the game is to put an object at this point of the world, where it was last moved to.</summary>
    public sealed class PosedOutput : Output
    {
        public string Object { get; }
        public Vector3 Position { get; }
        public Quaternion? Rotation { get; }

        internal PosedOutput(Json json) : base(json)
        {
            Object = json["object"].Text;
            Position = json["position"].Vector3;
            if (!json["rotation"].IsNull) Rotation = json["rotation"].Quaternion;
        }
    }

    /// <summary>In restaging: a run that has ended has left a property at this value, for everyone or `only_for` one player.</summary>
    public sealed class HeldOutput : Output
    {
        public string Object { get; }
        public string Property { get; }
        public object Value { get; }
        public ulong Run { get; }
        public uint? OnlyFor { get; }

        internal HeldOutput(Json json) : base(json)
        {
            Object = json["object"].Text;
            Property = json["property"].Text;
            Value = json["value"].Value;
            Run = (ulong)json["run"].Integer;
            if (!json["only_for"].IsNull) OnlyFor = (uint)json["only_for"].Integer;
        }
    }

    /// <summary>A cutscene has `taken` a player's control, so that the game is to keep them from walking, or has given it back.</summary>
    public sealed class ControlOutput : Output
    {
        public uint Player { get; }
        public bool Taken { get; }

        internal ControlOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Taken = json["taken"].Bool;
        }
    }

    /// <summary>A run came to one of its lines. It needs no answer, and the query `cutscene` lists it for as long as it is on.</summary>
    public sealed class SubtitleOutput : Output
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
        public ulong Run { get; }

        internal SubtitleOutput(Json json) : base(json)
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
            Run = (ulong)json["run"].Integer;
        }
    }

    /// <summary>A timeline did not start.</summary>
    public sealed class TimelineRefusedOutput : Output
    {
        public string Timeline { get; }
        public string Reason { get; }

        internal TimelineRefusedOutput(Json json) : base(json)
        {
            Timeline = json["timeline"].Text;
            Reason = json["reason"].Text;
        }
    }

    /// <summary>A run passed one of its markers.</summary>
    public sealed class MarkerOutput : Output
    {
        public ulong Run { get; }
        public string Name { get; }

        internal MarkerOutput(Json json) : base(json)
        {
            Run = (ulong)json["run"].Integer;
            Name = json["name"].Text;
        }
    }

    /// <summary>The game is to play a sound. A `gain` of 1 is as recorded.</summary>
    public sealed class SoundOutput : Output
    {
        public string Sound { get; }
        public double Gain { get; }
        public ulong? Run { get; }

        internal SoundOutput(Json json) : base(json)
        {
            Sound = json["sound"].Text;
            Gain = json["gain"].Number;
            if (!json["run"].IsNull) Run = (ulong)json["run"].Integer;
        }
    }

    /// <summary>The game is to shake the camera by `amplitude` metres, `frequency` times a second: at full strength for `sustain`, then dying down over `fade_out`.</summary>
    public sealed class ShakeOutput : Output
    {
        public string Shake { get; }
        public double Amplitude { get; }
        public double Frequency { get; }
        public double Sustain { get; }
        public double FadeOut { get; }

        internal ShakeOutput(Json json) : base(json)
        {
            Shake = json["shake"].Text;
            Amplitude = json["amplitude"].Number;
            Frequency = json["frequency"].Number;
            Sustain = json["sustain"].Number;
            FadeOut = json["fade_out"].Number;
        }
    }

    /// <summary>The game is to run one of its scripts.</summary>
    public sealed class ScriptOutput : Output
    {
        public string Script { get; }
        public IReadOnlyList<object> Arguments { get; }
        public IReadOnlyDictionary<string, object> Parameters { get; }

        internal ScriptOutput(Json json) : base(json)
        {
            Script = json["script"].Text;
            Arguments = json["arguments"].List(entry => entry.Value);
            if (!json["parameters"].IsNull) Parameters = json["parameters"].Values;
        }
    }

    /// <summary>The game is to make an object from a template. Other outputs will call it `object`.</summary>
    public sealed class SpawnedOutput : Output
    {
        public string Object { get; }
        public string Template { get; }
        public Vector3 Position { get; }
        public string Level { get; }

        internal SpawnedOutput(Json json) : base(json)
        {
            Object = json["object"].Text;
            Template = json["template"].Text;
            Position = json["position"].Vector3;
            if (!json["level"].IsNull) Level = json["level"].Text;
        }
    }

    /// <summary>The game is to remove a spawned object.</summary>
    public sealed class DespawnedOutput : Output
    {
        public string Object { get; }

        internal DespawnedOutput(Json json) : base(json)
        {
            Object = json["object"].Text;
        }
    }

    /// <summary>A quest reached a node. Here and below, `player` is its owner, if each player has one.</summary>
    public sealed class QuestNodeOutput : Output
    {
        public string Quest { get; }
        public string Node { get; }
        public uint? Player { get; }

        internal QuestNodeOutput(Json json) : base(json)
        {
            Quest = json["quest"].Text;
            Node = json["node"].Text;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A task appeared, or its count or its stage changed. It is complete when `count` equals `needed`.</summary>
    public sealed class TaskOutput : Output
    {
        public string Quest { get; }
        public string Task { get; }
        public string Text { get; }
        public uint Count { get; }
        public uint Needed { get; }
        public uint? Player { get; }

        internal TaskOutput(Json json) : base(json)
        {
            Quest = json["quest"].Text;
            Task = json["task"].Text;
            Text = json["text"].Text;
            Count = (uint)json["count"].Integer;
            Needed = (uint)json["needed"].Integer;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A quest ended, in success or in an intended failure, or it was abandoned.</summary>
    public sealed class QuestEndedOutput : Output
    {
        public string Quest { get; }
        public bool Success { get; }
        public uint? Player { get; }
        public bool? Abandoned { get; }

        internal QuestEndedOutput(Json json) : base(json)
        {
            Quest = json["quest"].Text;
            Success = json["success"].Bool;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
            if (!json["abandoned"].IsNull) Abandoned = json["abandoned"].Bool;
        }
    }

    /// <summary>A quest's node wrote an entry in the journal.</summary>
    public sealed class JournalOutput : Output
    {
        public string Quest { get; }
        public string Node { get; }
        public string Text { get; }
        public uint? Player { get; }

        internal JournalOutput(Json json) : base(json)
        {
            Quest = json["quest"].Text;
            Node = json["node"].Text;
            Text = json["text"].Text;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A run of a flow entered a state.</summary>
    public sealed class FlowStateOutput : Output
    {
        public string Flow { get; }
        public string State { get; }

        internal FlowStateOutput(Json json) : base(json)
        {
            Flow = json["flow"].Text;
            State = json["state"].Text;
        }
    }

    /// <summary>A run of a flow reached an end state.</summary>
    public sealed class FlowEndedOutput : Output
    {
        public string Flow { get; }

        internal FlowEndedOutput(Json json) : base(json)
        {
            Flow = json["flow"].Text;
        }
    }

    /// <summary>A flow waits for the game to give `Input::reply` for each player.</summary>
    public sealed class AwaitingOutput : Output
    {
        public string Reply { get; }

        internal AwaitingOutput(Json json) : base(json)
        {
            Reply = json["reply"].Text;
        }
    }

    /// <summary>The game replied for one player, or for all.</summary>
    public sealed class RepliedOutput : Output
    {
        public string Reply { get; }
        public uint? Player { get; }

        internal RepliedOutput(Json json) : base(json)
        {
            Reply = json["reply"].Text;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A mission is now `locked`, `available`, `running`, `solved`, `seal_held` or `seal_placed`.</summary>
    public sealed class MissionStageOutput : Output
    {
        public string Mission { get; }
        public string Stage { get; }
        public uint? Player { get; }

        internal MissionStageOutput(Json json) : base(json)
        {
            Mission = json["mission"].Text;
            Stage = json["stage"].Text;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A mission's objective appeared, or its counter changed.</summary>
    public sealed class ObjectiveOutput : Output
    {
        public string Mission { get; }
        public string Text { get; }
        public uint Count { get; }
        public uint Needed { get; }
        public uint? Player { get; }

        internal ObjectiveOutput(Json json) : base(json)
        {
            Mission = json["mission"].Text;
            Text = json["text"].Text;
            Count = (uint)json["count"].Integer;
            Needed = (uint)json["needed"].Integer;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>The game is to fix a piece, a key or a seal where the object `at` is.</summary>
    public sealed class PlacedOutput : Output
    {
        public string Object { get; }
        public string At { get; }

        internal PlacedOutput(Json json) : base(json)
        {
            Object = json["object"].Text;
            At = json["at"].Text;
        }
    }

    /// <summary>The game is to make its copy of a corrupt room. Players are about to be sent there.</summary>
    public sealed class RoomClonedOutput : Output
    {
        public string Room { get; }

        internal RoomClonedOutput(Json json) : base(json)
        {
            Room = json["room"].Text;
        }
    }

    /// <summary>The game is to remove its copy of a corrupt room.</summary>
    public sealed class RoomDestroyedOutput : Output
    {
        public string Room { get; }

        internal RoomDestroyedOutput(Json json) : base(json)
        {
            Room = json["room"].Text;
        }
    }

    /// <summary>A player came into a room whose light, in sRGB, differs from the last.</summary>
    public sealed class LightingOutput : Output
    {
        public uint Player { get; }
        public string Room { get; }
        public Vector4 Colour { get; }

        internal LightingOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Room = json["room"].Text;
            Colour = json["colour"].Vector4;
        }
    }

    /// <summary>A player joined it.</summary>
    public sealed class QueueJoinedOutput : Output
    {
        public string Minigame { get; }
        public uint Player { get; }

        internal QueueJoinedOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A player left it, and not for a match.</summary>
    public sealed class QueueLeftOutput : Output
    {
        public string Minigame { get; }
        public uint Player { get; }

        internal QueueLeftOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>The queued players can vote among these maps.</summary>
    public sealed class QueueVoteOpenedOutput : Output
    {
        public string Minigame { get; }
        public IReadOnlyList<string> Maps { get; }
        public double Length { get; }

        internal QueueVoteOpenedOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            Maps = json["maps"].List(entry => entry.Text);
            Length = json["length"].Number;
        }
    }

    /// <summary>A player cast or changed their vote.</summary>
    public sealed class QueueVotedOutput : Output
    {
        public string Minigame { get; }
        public uint Player { get; }
        public string Map { get; }

        internal QueueVotedOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            Player = (uint)json["player"].Integer;
            Map = json["map"].Text;
        }
    }

    /// <summary>The vote is over. With no map, it was cancelled.</summary>
    public sealed class QueueVoteClosedOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }

        internal QueueVoteClosedOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
        }
    }

    /// <summary>A match could not open. Each of its players gets this, and the game is to show them the reason.</summary>
    public sealed class QueueRefusedOutput : Output
    {
        public string Minigame { get; }
        public uint Player { get; }
        public string Reason { get; }

        internal QueueRefusedOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            Player = (uint)json["player"].Integer;
            Reason = json["reason"].Text;
        }
    }

    /// <summary>It is now `WAITING_FOR_PLAYERS`, `STARTING`, `ACTIVE`, `OVERTIME`, `SUDDEN_DEATH`, `ENDING` or `RESETTING`.</summary>
    public sealed class MatchPhaseOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public string Phase { get; }

        internal MatchPhaseOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Phase = json["phase"].Text;
        }
    }

    /// <summary>Its countdown began. With no length, it was called off for want of players.</summary>
    public sealed class MatchCountdownOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public double? Length { get; }

        internal MatchCountdownOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            if (!json["length"].IsNull) Length = json["length"].Number;
        }
    }

    /// <summary>A round began.</summary>
    public sealed class MatchRoundOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public long Round { get; }

        internal MatchRoundOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Round = json["round"].Integer;
        }
    }

    /// <summary>A player is now `waiting`, `playing`, `eliminated` or `spectating`. The first is how they come in.</summary>
    public sealed class MatchStatusOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public uint Player { get; }
        public string Status { get; }

        internal MatchStatusOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Player = (uint)json["player"].Integer;
            Status = json["status"].Text;
        }
    }

    /// <summary>A player is no longer in it.</summary>
    public sealed class MatchLeftOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public uint Player { get; }

        internal MatchLeftOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A player is now on a team.</summary>
    public sealed class MatchTeamOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public uint Player { get; }
        public string Team { get; }

        internal MatchTeamOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Player = (uint)json["player"].Integer;
            Team = json["team"].Text;
        }
    }

    /// <summary>A player's score changed.</summary>
    public sealed class MatchScoreOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public uint Player { get; }
        public long Score { get; }

        internal MatchScoreOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Player = (uint)json["player"].Integer;
            Score = json["score"].Integer;
        }
    }

    /// <summary>A team's score changed.</summary>
    public sealed class MatchTeamScoreOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public string Team { get; }
        public long Score { get; }

        internal MatchTeamScoreOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Team = json["team"].Text;
            Score = json["score"].Integer;
        }
    }

    /// <summary>A player's lives changed.</summary>
    public sealed class MatchLivesOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public uint Player { get; }
        public long Lives { get; }

        internal MatchLivesOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Player = (uint)json["player"].Integer;
            Lives = json["lives"].Integer;
        }
    }

    /// <summary>A player is credited with another's defeat.</summary>
    public sealed class MatchKillOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public uint Player { get; }
        public uint Victim { get; }

        internal MatchKillOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Player = (uint)json["player"].Integer;
            Victim = (uint)json["victim"].Integer;
        }
    }

    /// <summary>A timer was `started` or `stopped`, or has `elapsed`.</summary>
    public sealed class MatchTimerOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public string Timer { get; }
        public string State { get; }

        internal MatchTimerOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Timer = json["timer"].Text;
            State = json["state"].Text;
        }
    }

    /// <summary>An objective's progress changed, or it is now `inactive`, `active`, `complete` or `failed`.</summary>
    public sealed class MatchObjectiveOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public string Objective { get; }
        public string Status { get; }
        public uint Count { get; }
        public uint Needed { get; }

        internal MatchObjectiveOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Objective = json["objective"].Text;
            Status = json["status"].Text;
            Count = (uint)json["count"].Integer;
            Needed = (uint)json["needed"].Integer;
        }
    }

    /// <summary>The game is to show a player a message.</summary>
    public sealed class MatchMessageOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public uint Player { get; }
        public string Text { get; }

        internal MatchMessageOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Player = (uint)json["player"].Integer;
            Text = json["text"].Text;
        }
    }

    /// <summary>The object that was just spawned is a pickup. Entering one of its volumes takes it.</summary>
    public sealed class MatchPickupOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public string Object { get; }
        public string Item { get; }
        public uint Count { get; }

        internal MatchPickupOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Object = json["object"].Text;
            Item = json["item"].Text;
            Count = (uint)json["count"].Integer;
        }
    }

    /// <summary>The game is to bring the object that was just spawned to life, until it is despawned.</summary>
    public sealed class MatchNpcOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public string Object { get; }
        public string Team { get; }

        internal MatchNpcOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Object = json["object"].Text;
            if (!json["team"].IsNull) Team = json["team"].Text;
        }
    }

    /// <summary>The game is to seat a player on the object that was just spawned, until it is despawned.</summary>
    public sealed class MatchMountedOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public uint Player { get; }
        public string Object { get; }

        internal MatchMountedOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Player = (uint)json["player"].Integer;
            Object = json["object"].Text;
        }
    }

    /// <summary>The game is to fill a volume with blocks of a kind, or with none, to remove those that it placed there.</summary>
    public sealed class MatchBlocksOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public string Volume { get; }
        public string Block { get; }

        internal MatchBlocksOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Volume = json["volume"].Text;
            if (!json["block"].IsNull) Block = json["block"].Text;
        }
    }

    /// <summary>The result. With no winners and no team, it is a draw.</summary>
    public sealed class MatchResultOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }
        public IReadOnlyList<uint> Winners { get; }
        public string Team { get; }

        internal MatchResultOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
            Winners = json["winners"].List(entry => (uint)entry.Integer);
            if (!json["team"].IsNull) Team = json["team"].Text;
        }
    }

    /// <summary>Its map is clean, and free for another match.</summary>
    public sealed class MatchClosedOutput : Output
    {
        public string Minigame { get; }
        public string Map { get; }
        public string Variant { get; }

        internal MatchClosedOutput(Json json) : base(json)
        {
            Minigame = json["minigame"].Text;
            if (!json["map"].IsNull) Map = json["map"].Text;
            if (!json["variant"].IsNull) Variant = json["variant"].Text;
        }
    }

    /// <summary>A conversation entered a section. Here and below, `player` is its owner, unless it is the party's.</summary>
    public sealed class SectionOutput : Output
    {
        public string Section { get; }
        public uint? Player { get; }
        public bool? Locked { get; }

        internal SectionOutput(Json json) : base(json)
        {
            Section = json["section"].Text;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
            if (!json["locked"].IsNull) Locked = json["locked"].Bool;
        }
    }

    /// <summary>The game is to show a line, and to give `Input::next` when it has been read.</summary>
    public sealed class LineOutput : Output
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
        public uint? Player { get; }

        internal LineOutput(Json json) : base(json)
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
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>The game is to offer choices, and to give `Input::choose`. If none is enabled, the conversation has gone on.</summary>
    public sealed class ChoicesOutput : Output
    {
        public IReadOnlyList<Choice> Choices { get; }
        public uint? Player { get; }

        internal ChoicesOutput(Json json) : base(json)
        {
            Choices = json["choices"].List(entry => new Choice(entry));
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A choice was made.</summary>
    public sealed class ChoseOutput : Output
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
        public uint? Player { get; }

        internal ChoseOutput(Json json) : base(json)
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
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>The game is to act on a dialogue's command, and to give `Input::next` when it has.</summary>
    public sealed class CommandOutput : Output
    {
        public string Text { get; }
        public uint? Player { get; }
        public string Script { get; }
        public IReadOnlyDictionary<string, object> Parameters { get; }

        internal CommandOutput(Json json) : base(json)
        {
            Text = json["text"].Text;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
            if (!json["script"].IsNull) Script = json["script"].Text;
            if (!json["parameters"].IsNull) Parameters = json["parameters"].Values;
        }
    }

    /// <summary>A conversation is over. There is none for one that another takes the place of.</summary>
    public sealed class DialogueEndOutput : Output
    {
        public uint? Player { get; }
        public bool? Resumes { get; }

        internal DialogueEndOutput(Json json) : base(json)
        {
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
            if (!json["resumes"].IsNull) Resumes = json["resumes"].Bool;
        }
    }

    /// <summary>The game is to show a line of a remark, in place of the last, while play goes on. It needs no answer.</summary>
    public sealed class RemarkOutput : Output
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
        public string Section { get; }
        public uint? Player { get; }

        internal RemarkOutput(Json json) : base(json)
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
            Section = json["section"].Text;
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
        }
    }

    /// <summary>A remark is over. If it was `cut` off, the game is to stop its recording.</summary>
    public sealed class RemarkEndOutput : Output
    {
        public uint? Player { get; }
        public bool Cut { get; }

        internal RemarkEndOutput(Json json) : base(json)
        {
            if (!json["player"].IsNull) Player = (uint)json["player"].Integer;
            Cut = json["cut"].Bool;
        }
    }

    /// <summary>Something of a returning player's progress no longer exists, and was left out.</summary>
    public sealed class ProgressLostOutput : Output
    {
        public uint Player { get; }
        public string Message { get; }

        internal ProgressLostOutput(Json json) : base(json)
        {
            Player = (uint)json["player"].Integer;
            Message = json["message"].Text;
        }
    }

    /// <summary>It has a new plan.</summary>
    public sealed class AgentPlannedOutput : Output
    {
        public string Agent { get; }
        public string Goal { get; }
        public IReadOnlyList<string> Actions { get; }
        public double Cost { get; }

        internal AgentPlannedOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            Goal = json["goal"].Text;
            Actions = json["actions"].List(entry => entry.Text);
            Cost = json["cost"].Number;
        }
    }

    /// <summary>It has given up its plan, and has no other.</summary>
    public sealed class AgentIdleOutput : Output
    {
        public string Agent { get; }

        internal AgentIdleOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
        }
    }

    /// <summary>It has reached its goal.</summary>
    public sealed class AgentReachedOutput : Output
    {
        public string Agent { get; }
        public string Goal { get; }

        internal AgentReachedOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            Goal = json["goal"].Text;
        }
    }

    /// <summary>The game is to have it do this, in place of anything else, and then to give `Input::finish`.</summary>
    public sealed class AgentActsOutput : Output
    {
        public string Agent { get; }
        public string Action { get; }
        public Target Target { get; }
        public double Range { get; }
        public double Duration { get; }

        internal AgentActsOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            Action = json["action"].Text;
            if (!json["target"].IsNull) Target = new Target(json["target"]);
            Range = json["range"].Number;
            Duration = json["duration"].Number;
        }
    }

    /// <summary>The game has reported how an action ended.</summary>
    public sealed class AgentFinishedOutput : Output
    {
        public string Agent { get; }
        public string Action { get; }
        public bool Success { get; }

        internal AgentFinishedOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            Action = json["action"].Text;
            Success = json["success"].Bool;
        }
    }

    /// <summary>The game is to have it stop what it is doing.</summary>
    public sealed class AgentCancelledOutput : Output
    {
        public string Agent { get; }
        public string Action { get; }

        internal AgentCancelledOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            Action = json["action"].Text;
        }
    }

    /// <summary>One of its facts changed.</summary>
    public sealed class AgentBelievesOutput : Output
    {
        public string Agent { get; }
        public string Fact { get; }
        public object Value { get; }

        internal AgentBelievesOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            Fact = json["fact"].Text;
            Value = json["value"].Value;
        }
    }

    /// <summary>One of its bays now holds that part, or none.</summary>
    public sealed class AgentPartOutput : Output
    {
        public string Agent { get; }
        public string Bay { get; }
        public string Part { get; }

        internal AgentPartOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            Bay = json["bay"].Text;
            if (!json["part"].IsNull) Part = json["part"].Text;
        }
    }

    /// <summary>It now has that core, or none.</summary>
    public sealed class AgentCoreOutput : Output
    {
        public string Agent { get; }
        public string Core { get; }

        internal AgentCoreOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            if (!json["core"].IsNull) Core = json["core"].Text;
        }
    }

    /// <summary>The value in a socket changed.</summary>
    public sealed class AgentSocketOutput : Output
    {
        public string Agent { get; }
        public string Bay { get; }
        public string Socket { get; }
        public object Value { get; }

        internal AgentSocketOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            Bay = json["bay"].Text;
            Socket = json["socket"].Text;
            Value = json["value"].Value;
        }
    }

    /// <summary>The game is to have it carry an object, or put that down.</summary>
    public sealed class AgentCarriesOutput : Output
    {
        public string Agent { get; }
        public string Object { get; }
        public bool Carried { get; }

        internal AgentCarriesOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            Object = json["object"].Text;
            Carried = json["carried"].Bool;
        }
    }

    /// <summary>It woke, or fell asleep.</summary>
    public sealed class AgentAwakeOutput : Output
    {
        public string Agent { get; }
        public bool Awake { get; }

        internal AgentAwakeOutput(Json json) : base(json)
        {
            Agent = json["agent"].Text;
            Awake = json["awake"].Bool;
        }
    }

    /// <summary>The game is to tell the microphones that hear this. One that an agent made is not for that agent's own.</summary>
    public sealed class NoiseOutput : Output
    {
        public Target At { get; }
        public double Loudness { get; }
        public string Agent { get; }

        internal NoiseOutput(Json json) : base(json)
        {
            At = new Target(json["at"]);
            Loudness = json["loudness"].Number;
            if (!json["agent"].IsNull) Agent = json["agent"].Text;
        }
    }

    /// <summary>A string was tied between two pieces of evidence, or taken off.</summary>
    public sealed class ConnectionOutput : Output
    {
        public string A { get; }
        public string B { get; }
        public bool Connected { get; }

        internal ConnectionOutput(Json json) : base(json)
        {
            A = json["a"].Text;
            B = json["b"].Text;
            Connected = json["connected"].Bool;
        }
    }

    /// <summary>A piece of evidence was pinned elsewhere.</summary>
    public sealed class EvidenceMovedOutput : Output
    {
        public string Evidence { get; }
        public Vector2 To { get; }

        internal EvidenceMovedOutput(Json json) : base(json)
        {
            Evidence = json["evidence"].Text;
            To = json["to"].Vector2;
        }
    }

    /// <summary>A board's question is now solved, or no longer is.</summary>
    public sealed class QuestionOutput : Output
    {
        public string Question { get; }
        public bool Solved { get; }

        internal QuestionOutput(Json json) : base(json)
        {
            Question = json["question"].Text;
            Solved = json["solved"].Bool;
        }
    }

    /// <summary>All of a board's questions are solved. That is for good.</summary>
    public sealed class BoardWonOutput : Output
    {
        public string Board { get; }

        internal BoardWonOutput(Json json) : base(json)
        {
            Board = json["board"].Text;
        }
    }

    /// <summary>The game reached one of its endings.</summary>
    public sealed class EndingOutput : Output
    {
        public string Ending { get; }

        internal EndingOutput(Json json) : base(json)
        {
            Ending = json["ending"].Text;
        }
    }

    /// <summary>Something in the content could not be done, and changed nothing.</summary>
    public sealed class ErrorOutput : Output
    {
        public string Message { get; }

        internal ErrorOutput(Json json) : base(json)
        {
            Message = json["message"].Text;
        }
    }

    /// <summary>One of the choices on offer.</summary>
    public sealed class Choice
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
        public bool Enabled { get; }
        public double? Timeout { get; }

        internal Choice(Json json)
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
            Enabled = json["enabled"].Bool;
            if (!json["timeout"].IsNull) Timeout = json["timeout"].Number;
        }
    }

    /// <summary>A stretch of a line that was marked, as `[wave size=2]so[/wave]` marks "so".</summary>
    public sealed partial class Markup
    {
        public string Name { get; }
        public ByteRange Range { get; }
        public IReadOnlyList<KeyValuePair<string, string>> Properties { get; }

        internal Markup(Json json)
        {
            Name = json["name"].Text;
            Range = new ByteRange(json["range"]);
            Properties = json["properties"].List(entry => new KeyValuePair<string, string>(entry[0].Text, entry[1].Text));
        }
    }
}
