// Made from the runtime's types by `UPDATE_EXPECT=1 cargo test -p throughline-ffi`.

using System.Collections.Generic;
using System.Numerics;

namespace Throughline
{
    public partial class ThroughlineInput
    {
        /// <summary>A player joins. Volumes test one point of a player, so give the middle of the body, here and when they move. With no `level`, they join in the start level.</summary>
        public static Input Join(uint player, Vector3 at, string level = null) =>
            new Input("join", "player", player, "at", at, "level", level);

        /// <summary>As `join`, with what the query `progress` gave when they last played.</summary>
        public static Input Rejoin(uint player, Vector3 at, string progress, string level = null) =>
            new Input("rejoin", "player", player, "at", at, "progress", progress, "level", level);

        /// <summary>A player leaves.</summary>
        public static Input Leave(uint player) =>
            new Input("leave", "player", player);

        /// <summary>A player moves in a straight line, and crosses every volume on the way.</summary>
        public static Input Walk(uint player, Vector3 to) =>
            new Input("walk", "player", player, "to", to);

        /// <summary>A player moves at once, and crosses nothing on the way. With no `level`, they arrive in the one that they were last sent to.</summary>
        public static Input Teleport(uint player, Vector3 to, string level = null) =>
            new Input("teleport", "player", player, "to", to, "level", level);

        /// <summary>The game has moved an object's origin to a point of the world. `rotation` is a quaternion, in the world too. With none, it stays turned as it was.</summary>
        public static Input Pose(string @object, Vector3 position, Quaternion? rotation = null) =>
            new Input("pose", "object", @object, "position", position, "rotation", Json.Parts(rotation));

        /// <summary>A player clicks an object. Give what the game's ray hit first, even if it is a mere part.</summary>
        public static Input Click(uint player, string @object) =>
            new Input("click", "player", player, "object", @object);

        /// <summary>A player tries to push an object.</summary>
        public static Input Push(uint player, string @object) =>
            new Input("push", "player", player, "object", @object);

        /// <summary>A player reaches for an object at a point of the world. The query `grip` says how near they must be.</summary>
        public static Input Grab(uint player, string @object, Vector3 at) =>
            new Input("grab", "player", player, "object", @object, "at", at);

        /// <summary>A player uses what they hold on an object.</summary>
        public static Input UseOn(uint player, string @object) =>
            new Input("use_on", "player", player, "object", @object);

        /// <summary>A player lets go of what they hold.</summary>
        public static Input Release(uint player) =>
            new Input("release", "player", player);

        /// <summary>A player tries to throw what they hold.</summary>
        public static Input Throw(uint player) =>
            new Input("throw", "player", player);

        /// <summary>A player makes a round mark on a surface, whose sides run from 0 to 1.</summary>
        public static Input Paint(uint player, string @object, Vector2 at, float radius) =>
            new Input("paint", "player", player, "object", @object, "at", at, "radius", radius);

        /// <summary>A player wipes a round spot of a surface.</summary>
        public static Input Erase(uint player, string @object, Vector2 at, float radius) =>
            new Input("erase", "player", player, "object", @object, "at", at, "radius", radius);

        /// <summary>A player opens one of a terminal's files.</summary>
        public static Input Open(uint player, string terminal, string file) =>
            new Input("open", "player", player, "terminal", terminal, "file", file);

        /// <summary>A player closes the file that a terminal shows.</summary>
        public static Input Close(uint player, string terminal) =>
            new Input("close", "player", player, "terminal", terminal);

        /// <summary>Raises a signal.</summary>
        public static Input Signal(string signal, uint? by = null) =>
            new Input("signal", "signal", signal, "by", by);

        /// <summary>Sets a variable. One that each player or each match has needs `by`.</summary>
        public static Input Set(string variable, object value, uint? by = null) =>
            new Input("set", "variable", variable, "value", value, "by", by);

        /// <summary>Gives a player so many of an item.</summary>
        public static Input Give(uint player, string item, uint count) =>
            new Input("give", "player", player, "item", item, "count", count);

        /// <summary>Takes so many of an item from a player, down to none.</summary>
        public static Input Take(uint player, string item, uint count) =>
            new Input("take", "player", player, "item", item, "count", count);

        /// <summary>Adds a tag. One that each player or each match has needs `by`.</summary>
        public static Input AddTag(string tag, uint? by = null) =>
            new Input("add_tag", "tag", tag, "by", by);

        /// <summary>Removes a tag. One that each player or each match has needs `by`.</summary>
        public static Input RemoveTag(string tag, uint? by = null) =>
            new Input("remove_tag", "tag", tag, "by", by);

        /// <summary>Gives up a quest that can be abandoned. One that each player has needs `by`.</summary>
        public static Input Abandon(string quest, uint? by = null) =>
            new Input("abandon", "quest", quest, "by", by);

        /// <summary>Starts a timeline, whose tracks look for names under `root`. The receipt holds the run's id.</summary>
        public static Input Run(string timeline, string root = null, IReadOnlyDictionary<string, object> parameters = null, uint? by = null) =>
            new Input("run", "timeline", timeline, "root", root, "parameters", parameters, "by", by);

        /// <summary>Stops a run, and the runs nested in it.</summary>
        public static Input Stop(ulong run) =>
            new Input("stop", "run", run);

        /// <summary>Applies the rest of a run's effects at once, and ends it or its lap. It stops short at a choice.</summary>
        public static Input Skip(ulong run) =>
            new Input("skip", "run", run);

        /// <summary>Stops a run's playhead, and those of the runs nested in it.</summary>
        public static Input Pause(ulong run) =>
            new Input("pause", "run", run);

        /// <summary>Lets a paused run go on.</summary>
        public static Input Resume(ulong run) =>
            new Input("resume", "run", run);

        /// <summary>Puts a run at so many seconds. Going forward is skipping, and going back undoes no effect and repeats none.</summary>
        public static Input Seek(ulong run, double to) =>
            new Input("seek", "run", run, "to", to);

        /// <summary>Starts a run of a flow.</summary>
        public static Input RunFlow(string flow, string root = null, IReadOnlyDictionary<string, object> parameters = null, uint? by = null) =>
            new Input("run_flow", "flow", flow, "root", root, "parameters", parameters, "by", by);

        /// <summary>Answers the output `awaiting`: for the player `by`, or else for all.</summary>
        public static Input Reply(string reply, uint? by = null) =>
            new Input("reply", "reply", reply, "by", by);

        /// <summary>Starts a conversation. One that each player has needs `by`. It is refused during a locked one.</summary>
        public static Input Talk(string section, uint? by = null) =>
            new Input("talk", "section", section, "by", by);

        /// <summary>Ends the own conversation of `by`, or else the party's, even if it is locked.</summary>
        public static Input EndTalk(uint? by = null) =>
            new Input("end_talk", "by", by);

        /// <summary>Plays a section as a remark, unless a conversation, another remark or its cooldown is in the way.</summary>
        public static Input Remark(string section, uint? by = null) =>
            new Input("remark", "section", section, "by", by);

        /// <summary>Goes on from a line or a command, in the own conversation of `by` or else in the party's.</summary>
        public static Input Next(uint? by = null) =>
            new Input("next", "by", by);

        /// <summary>Makes a choice, by its position from 0 among those on offer. If its condition has stopped holding, the choices are offered anew instead.</summary>
        public static Input Choose(uint position, uint? by = null) =>
            new Input("choose", "position", position, "by", by);

        /// <summary>One of an agent's sensors has noticed something, at a point of the world. Give it again for as long as it does.</summary>
        public static Input Sense(string agent, string sensor, Target what, Vector3 at) =>
            new Input("sense", "agent", agent, "sensor", sensor, "what", what, "at", at);

        /// <summary>The action that an agent was asked for is over.</summary>
        public static Input Finish(string agent, bool success) =>
            new Input("finish", "agent", agent, "success", success);

        /// <summary>Sets one of an agent's facts.</summary>
        public static Input Tell(string agent, string fact, object value) =>
            new Input("tell", "agent", agent, "fact", fact, "value", value);

        /// <summary>Puts a part in one of an agent's bays, or with none, empties that.</summary>
        public static Input Attach(string agent, string bay, string part = null) =>
            new Input("attach", "agent", agent, "bay", bay, "part", part);

        /// <summary>Gives an agent a core, or with none, takes its core out.</summary>
        public static Input SetCore(string agent, string core = null) =>
            new Input("set_core", "agent", agent, "core", core);

        /// <summary>Ties a string between two pieces of evidence.</summary>
        public static Input Connect(string a, string b, uint? by = null) =>
            new Input("connect", "a", a, "b", b, "by", by);

        /// <summary>Takes off the string between two pieces of evidence.</summary>
        public static Input Disconnect(string a, string b, uint? by = null) =>
            new Input("disconnect", "a", a, "b", b, "by", by);

        /// <summary>Pins a piece of evidence elsewhere on its board.</summary>
        public static Input MoveEvidence(string evidence, Vector2 to, uint? by = null) =>
            new Input("move_evidence", "evidence", evidence, "to", to, "by", by);

        /// <summary>Finishes a mission that allows cheats. None does in a release.</summary>
        public static Input Cheat(string mission, uint? by = null) =>
            new Input("cheat", "mission", mission, "by", by);

        /// <summary>A player joins a minigame's queue.</summary>
        public static Input Queue(uint player, string minigame) =>
            new Input("queue", "player", player, "minigame", minigame);

        /// <summary>A player leaves their queue, or their match.</summary>
        public static Input Withdraw(uint player) =>
            new Input("withdraw", "player", player);

        /// <summary>A queued player votes for a map, such as `castle` or `castle/night`.</summary>
        public static Input Vote(uint player, string map) =>
            new Input("vote", "player", player, "map", map);

        /// <summary>A player hits another of their match.</summary>
        public static Input Hit(uint player, uint victim) =>
            new Input("hit", "player", player, "victim", victim);

        /// <summary>Says the present state again as outputs, from `restaged` on, for a game that has just loaded a save. With `by`, they are for that one player, who has just joined.</summary>
        public static Input Restage(uint? by = null) =>
            new Input("restage", "by", by);
    }

    public sealed partial class Query
    {
        /// <summary>The seconds since the game began.</summary>
        public static Query Now() =>
            new Query("now");

        /// <summary>A variable's value. One that each player or each match has needs a player.</summary>
        public static Query Variable(string variable, uint? player = null) =>
            new Query("variable", "variable", variable, "player", player);

        /// <summary>What a player's own conversation waits at, or else the party's: an object with a `line`, a `command` or `choices`.</summary>
        public static Query Conversation(uint? player = null) =>
            new Query("conversation", "player", player);

        /// <summary>That conversation's rules: whether it is `locked` or `closable`, and the `time_left` to choose in.</summary>
        public static Query ConversationRules(uint? player = null) =>
            new Query("conversation_rules", "player", player);

        /// <summary>The line of a remark that a player is being shown: their own, or else the party's.</summary>
        public static Query Remark(uint? player = null) =>
            new Query("remark", "player", player);

        /// <summary>What timelines' clips show a player now: `runs`, `shots`, `animations`, `attachments`, `lines` and `sounds`.</summary>
        public static Query Cutscene(uint? viewer = null) =>
            new Query("cutscene", "viewer", viewer);

        /// <summary>Every character: `id`, `name`, `colour`, `body`, and `portraits`, each a mood paired with its picture.</summary>
        public static Query Characters() =>
            new Query("characters");

        /// <summary>Whether a tag is there. One that each player or each match has needs a player.</summary>
        public static Query HasTag(string tag, uint? player = null) =>
            new Query("has_tag", "tag", tag, "player", player);

        /// <summary>What a player carries: each with `item`, `count`, `name`, `description` and `icon`.</summary>
        public static Query Inventory(uint player) =>
            new Query("inventory", "player", player);

        /// <summary>Every quest that a player has had: `id`, `title`, `description`, `status`, `entries`, `counters`, `time_left`, `can_be_abandoned` and `completions`. The status is `active`, `succeeded`, `failed` or `abandoned`.</summary>
        public static Query Journal(uint player) =>
            new Query("journal", "player", player);

        /// <summary>All that is a player's own, as text to keep for the input `rejoin`.</summary>
        public static Query Progress(uint player) =>
            new Query("progress", "player", player);

        /// <summary>Whether a door is locked.</summary>
        public static Query IsLocked(string door) =>
            new Query("is_locked", "door", door);

        /// <summary>The ids of the volumes with a tag.</summary>
        public static Query VolumesTagged(string tag) =>
            new Query("volumes_tagged", "tag", tag);

        /// <summary>One property of an object, whether or not a timeline has set it.</summary>
        public static Query Property(string @object, string property, uint? viewer = null) =>
            new Query("property", "object", @object, "property", property, "viewer", viewer);

        /// <summary>Where players who join the start level can begin, each as a place for the feet.</summary>
        public static Query Entrances() =>
            new Query("entrances");

        /// <summary>The level that a player is in.</summary>
        public static Query Level(uint player) =>
            new Query("level", "player", player);

        /// <summary>Whether an object is in play: neither it nor an ancestor is hidden or removed by an effect, or yet to be spawned.</summary>
        public static Query IsShown(string @object) =>
            new Query("is_shown", "object", @object);

        /// <summary>Where an object's origin is in the world.</summary>
        public static Query WorldPosition(string @object) =>
            new Query("world_position", "object", @object);

        /// <summary>Where a volume's centre is in the world.</summary>
        public static Query VolumeCentre(string volume) =>
            new Query("volume_centre", "volume", volume);

        /// <summary>The colour of the light that a player sees by.</summary>
        public static Query Lighting(uint player) =>
            new Query("lighting", "player", player);

        /// <summary>What a player can try on an object, likeliest first: each with `verb`, `object`, `text` and `reach`.</summary>
        public static Query Prompts(uint player, string @object) =>
            new Query("prompts", "player", player, "object", @object);

        /// <summary>Where a grab at a point takes hold, as `at`, and how near the player must be, as `reach`.</summary>
        public static Query Grip(string @object, Vector3 at) =>
            new Query("grip", "object", @object, "at", at);

        /// <summary>The object that a player holds.</summary>
        public static Query Held(uint player) =>
            new Query("held", "player", player);

        /// <summary>The share of a surface that is painted, from 0 to 1.</summary>
        public static Query Coverage(string @object) =>
            new Query("coverage", "object", @object);

        /// <summary>A terminal's files: each with `id`, `title`, `text` and `open`.</summary>
        public static Query Files(string terminal) =>
            new Query("files", "terminal", terminal);

        /// <summary>The node that the party's quest is at.</summary>
        public static Query QuestNode(string quest) =>
            new Query("quest_node", "quest", quest);

        /// <summary>A player's quests and missions: each with `id`, `title`, `at`, any `time_left`, and `counters`, which have `id`, `text`, `count`, `needed`, `optional` and any `markers`.</summary>
        public static Query Hud(uint player) =>
            new Query("hud", "player", player);

        /// <summary>The replies that flows wait for from a player, each paired with the seconds that they have waited.</summary>
        public static Query Awaited(uint player) =>
            new Query("awaited", "player", player);

        /// <summary>Every minigame's queue: `minigame`, `title`, `players` paired with their votes, `needed`, `maps` and `vote_left`.</summary>
        public static Query Queues() =>
            new Query("queues");

        /// <summary>Every match that is under way, each as `scoreboard` gives it.</summary>
        public static Query Matches() =>
            new Query("matches");

        /// <summary>A player's match: `arena`, `title`, `phase`, `round`, `rounds`, `time_left`, `players`, `teams`, `timers`, `objectives` and `blocks`.</summary>
        public static Query Scoreboard(uint player) =>
            new Query("scoreboard", "player", player);

        /// <summary>An evidence board: `title`, `evidence`, `strings`, `questions` and `won`.</summary>
        public static Query Board(string board, uint? player = null) =>
            new Query("board", "board", board, "player", player);

        /// <summary>What an agent is to be doing: `action`, `target`, `range` and `duration`.</summary>
        public static Query Activity(string agent) =>
            new Query("activity", "agent", agent);

        /// <summary>What an agent believes of one of its facts.</summary>
        public static Query Fact(string agent, string fact) =>
            new Query("fact", "agent", agent, "fact", fact);

        /// <summary>The sensors of the parts that an agent has now.</summary>
        public static Query Sensors(string agent) =>
            new Query("sensors", "agent", agent);

        /// <summary>Every agent: `id`, `object`, `movement`, `speed`, `awake`, `carrying`, `cameras` and `microphones`.</summary>
        public static Query Agents() =>
            new Query("agents");

        /// <summary>All that it takes to build a level as a viewer sees it now: `file`, `open_ground`, `sun`, `rooms`, `doors`, `links`, `spawn_points`, `objects` and `volumes`.</summary>
        public static Query Scene(string level, uint? viewer = null) =>
            new Query("scene", "level", level, "viewer", viewer);

        /// <summary>The project's `name`, `language`, `start_level`, `opening`, `levels`, `boards`, `min_players`, `max_players`, and the player's `body`.</summary>
        public static Query Settings() =>
            new Query("settings");

        /// <summary>Every sound: `id` and `file`.</summary>
        public static Query Sounds() =>
            new Query("sounds");

        /// <summary>Every player: `player`, `level` and `position`.</summary>
        public static Query Players() =>
            new Query("players");

        /// <summary>The ids of the tags that the world has, and those of a player and of their match.</summary>
        public static Query Tags(uint? player = null) =>
            new Query("tags", "player", player);

        /// <summary>The objects that templates have made: each with `object`, `template`, `level` and `position`.</summary>
        public static Query Spawned() =>
            new Query("spawned");

        /// <summary>The paint on a surface: its `coverage`, and 32 `rows` of 32 cells, each true if it is painted.</summary>
        public static Query Paint(string @object) =>
            new Query("paint", "object", @object);

        /// <summary>The ending that the game has reached: its `id`, and whether it is a `loss`.</summary>
        public static Query Ending() =>
            new Query("ending");

        /// <summary>Why the choice at a position from 0 is disabled: a `reason`, and for `unmet`, the `condition` and the `values` that it read.</summary>
        public static Query WhyDisabled(uint position, uint? player = null) =>
            new Query("why_disabled", "position", position, "player", player);
    }
}
