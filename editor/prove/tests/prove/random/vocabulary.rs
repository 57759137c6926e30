//! How the generator writes each effect and each condition.
//!
//! Neither match has a wildcard, so a new variant does not compile until it has a phrase here. In a phrase, `$tag`,
//! `$effect` and `$condition` are filled in at random. One that is listed twice comes up twice as often.

use throughline_schemas::content::{Condition, Effect};
use throughline_schemas::reflect::{Change, Reflect, Shape};

/// What a project must have for a phrase to mean anything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    /// Every project has these, in both clusters.
    Tags,
    /// Likewise. Its phrases hold other phrases.
    Nesting,
    FallingTags,
    Counter,
    FallingCounter,
    GameVariable,
    GameCode,
    EarlyEnding,
    Quest,
    Timeline,
    Flow,
    Dialogue,
    Missions,
    Board,
    Agent,
    Minigame,
    Door,
    Teleport,
    SwitchedVolume,
    Key,
    Items,
    Spawning,
    Travel,
    Hiding,
    Plate,
    Prefabs,
    Vocabulary,
    /// A quest that watches state, and that can fail, be abandoned and repeat.
    Favour,
    /// A conversation that may be locked, closable or timed, and a remark.
    Parley,
    /// A timeline that says a line and offers a choice, and a script that plays one.
    Cutscene,
}

/// What the list that a phrase is in must offer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Player,
    /// It runs only once, so what piles up cannot do so without end.
    Once,
    Match,
    AgentsAction,
    TimelineStart,
    SpawnedSource,
}

#[derive(Clone, Copy)]
pub struct Phrase {
    pub system: System,
    pub needs: &'static [Need],
    pub text: &'static str,
}

impl System {
    fn says(self, text: &'static str) -> Vec<Phrase> {
        self.given(&[], text)
    }

    fn given(self, needs: &'static [Need], text: &'static str) -> Vec<Phrase> {
        vec![Phrase { system: self, needs, text }]
    }
}

/// One value of each variant of a content enum.
pub fn variants<T: Reflect + Default>() -> Vec<T> {
    let mut values = Vec::new();
    let Shape::Choice { variants, .. } = T::default().shape() else { panic!("it is no enum") };
    for index in 0..variants.len() {
        let mut value = T::default();
        value.change(Change::Variant(index)).unwrap();
        values.push(value);
    }
    values
}

fn in_a_match(text: &'static str) -> Vec<Phrase> {
    System::Minigame.given(&[Need::Match], text)
}

fn once_in_a_match(text: &'static str) -> Vec<Phrase> {
    System::Minigame.given(&[Need::Match, Need::Once], text)
}

pub fn effect_phrases(effect: &Effect) -> Vec<Phrase> {
    use Need::{AgentsAction, Once, Player, SpawnedSource, TimelineStart};
    match effect {
        Effect::RaiseSignal(_) => System::Quest.says(r#"RaiseSignal("ping")"#).repeat(4),
        Effect::RevertSignal(_) => System::Quest.says(r#"RevertSignal("ping")"#),
        Effect::RunTimeline { .. } => [
            System::Timeline.says(r#"RunTimeline(timeline: "show")"#),
            System::Cutscene.says(r#"RunTimeline(timeline: "scene")"#).repeat(3),
            System::Timeline.given(&[Once], r#"RunTimeline(timeline: "show", then: [AddTag("$tag")])"#),
        ]
        .concat(),
        Effect::StopTimeline(_) => {
            [System::Timeline.says(r#"StopTimeline("show")"#), System::Cutscene.says(r#"StopTimeline("scene")"#)]
                .concat()
        }
        Effect::SetVariable { .. } => [
            System::Counter.says(r#"SetVariable(variable: "n", to: "n + 1")"#),
            System::FallingCounter.says(r#"SetVariable(variable: "n", to: "n - 1")"#),
        ]
        .concat(),
        Effect::AddTag(_) => System::Tags.says(r#"AddTag("$tag")"#),
        Effect::RemoveTag(_) => System::FallingTags.says(r#"RemoveTag("$tag")"#),
        Effect::GiveItem { .. } => [
            System::Items
                .given(&[Player], r#"If(condition: Not(HasItem(item: "coin")), then: [GiveItem(item: "coin")])"#),
            System::Items.given(&[Player, Once], r#"GiveItem(item: "coin")"#),
        ]
        .concat()
        .repeat(2),
        Effect::TakeItem { .. } => System::Items.given(&[Player], r#"TakeItem(item: "coin")"#),
        Effect::StartQuest(_) => {
            [System::Quest.says(r#"StartQuest("errand")"#), System::Favour.says(r#"StartQuest("favour")"#)]
                .concat()
                .repeat(2)
        }
        Effect::FailQuest(_) => System::Favour.says(r#"FailQuest("favour")"#),
        Effect::AbandonQuest(_) => System::Favour.says(r#"AbandonQuest("favour")"#),
        Effect::RunFlow { .. } => System::Flow.given(&[Once], r#"RunFlow(flow: "chore", then: [AddTag("$tag")])"#),
        Effect::Talk(_) => [
            System::Dialogue.says(r#"Talk("hello")"#),
            System::Parley.says(r#"Talk("halt")"#).repeat(2),
            System::Cutscene.says(r#"Talk("herald")"#),
        ]
        .concat(),
        Effect::EndTalk => System::Parley.says("EndTalk"),
        Effect::Remark(_) => System::Parley.says(r#"Remark("mutter")"#),
        Effect::StartMission(_) => System::Missions.says(r#"StartMission("job")"#).repeat(2),
        Effect::CheatMission(_) => System::Missions.says(r#"CheatMission("job")"#),
        Effect::LockDoor(_) => System::Door.says(r#"LockDoor("door")"#),
        Effect::UnlockDoor(_) => System::Door.says(r#"UnlockDoor("door")"#).repeat(3),
        Effect::EnableVolume(_) => System::SwitchedVolume.says(r#"EnableVolume("v0")"#),
        Effect::DisableVolume(_) => System::SwitchedVolume.says(r#"DisableVolume("v0")"#),
        Effect::EnableTagged(_) => System::SwitchedVolume.says(r#"EnableTagged("trap")"#),
        Effect::DisableTagged(_) => System::SwitchedVolume.says(r#"DisableTagged("trap")"#),
        Effect::Teleport(_) => [
            System::Teleport.given(&[Player], r#"Teleport("far")"#),
            System::Travel.given(&[Player], r#"Teleport("below")"#).repeat(4),
        ]
        .concat(),
        Effect::SetCheckpoint(_) => System::Travel.given(&[Player], r#"SetCheckpoint("below")"#),
        Effect::ReturnToCheckpoint => System::Travel.given(&[Player], "ReturnToCheckpoint"),
        Effect::Apply { .. } => System::Vocabulary
            .says(r#"Apply(rule_set: "award", arguments: [(parameter: "prize", value: Tag("$tag"))])"#),
        Effect::ShowObject(_) => System::Hiding.says(r#"ShowObject("o1")"#).repeat(2),
        Effect::HideObject(_) => System::Hiding.says(r#"HideObject("o1")"#),
        Effect::RemoveObject(_) => System::Hiding.says(r#"RemoveObject("o2")"#),
        Effect::MoveObject { .. } => [
            System::Plate.says(r#"MoveObject(object: "crate", to: "on_plate")"#).repeat(2),
            System::Plate.says(r#"MoveObject(object: "crate", to: "off_plate")"#),
        ]
        .concat(),
        Effect::SpawnPrefab { .. } => System::Prefabs.says(r#"SpawnPrefab(spawner: "nest")"#),
        Effect::SendPlayers(_) => System::Teleport.says(r#"SendPlayers(Value(Object("poses")))"#),
        Effect::Release => System::Key.given(&[Player], "Release"),
        Effect::PlaySound(_) => System::GameCode.says(r#"PlaySound("chime")"#),
        Effect::CallScript { .. } => System::GameCode.says(r#"CallScript(script: "flash")"#),
        Effect::Evaluate(_) => System::GameCode.says(r#"Evaluate("lucky()")"#),
        Effect::Spawn { .. } => [
            System::Spawning.given(&[Once], r#"Spawn(template: "gem", position: (-3, 1, 3))"#),
            System::Timeline.given(&[TimelineStart], r#"Spawn(template: "spark", into: "prop")"#),
        ]
        .concat(),
        Effect::Despawn(_) => {
            System::Timeline.given(&[TimelineStart], r#"Spawn(template: "spark", into: "prop"), Despawn("prop")"#)
        }
        Effect::DespawnSource => System::Spawning.given(&[SpawnedSource], "DespawnSource"),
        Effect::SetParameter { .. } => System::Timeline
            .given(&[TimelineStart], r#"SetParameter(parameter: "loud", to: Expression("not has_tag($tag)"))"#),
        Effect::If { .. } => [
            System::Nesting.says(r#"If(condition: Expression("dice(2) == 1"), then: [$effect])"#),
            System::Nesting.says("If(condition: $condition, then: [$effect])"),
            System::Nesting.says("If(condition: $condition, then: [$effect], otherwise: [$effect])"),
        ]
        .concat(),
        Effect::After { .. } => [
            System::Nesting.given(&[Once], "After(delay: 1, effects: [$effect])"),
            System::Nesting.given(&[Once], "After(delay: 2, effects: [$effect])"),
        ]
        .concat(),
        Effect::EndGame(_) => System::EarlyEnding.says(r#"EndGame("end")"#),
        Effect::Tell { .. } => [
            System::Agent.says(r#"Tell(agent: "bot", effects: [SetVariable(variable: "fed", to: "true")])"#),
            System::Agent.says(r#"Tell(agent: "bot", effects: [PutDown])"#),
        ]
        .concat(),
        Effect::Attach { .. } => System::Agent.says(r#"Attach(agent: "bot", bay: "hand")"#),
        Effect::SetCore { .. } => System::Agent.says(r#"SetCore(agent: "bot")"#),
        Effect::Repair(_) => System::Agent.says(r#"Repair("bot")"#),
        Effect::Wake(_) => System::Agent.says(r#"Wake("bot")"#).repeat(2),
        Effect::Sleep(_) => System::Agent.says(r#"Sleep("bot")"#),
        Effect::PickUp => System::Agent.given(&[AgentsAction], "PickUp").repeat(2),
        Effect::PutDown => System::Agent.given(&[AgentsAction], "PutDown"),
        Effect::Noise { .. } => System::Agent.given(&[Player], "Noise()"),
        Effect::JoinMinigameQueue(_) => System::Minigame.given(&[Player], r#"JoinMinigameQueue("duel")"#),
        Effect::LeaveMinigameQueue => System::Minigame.given(&[Player], "LeaveMinigameQueue"),
        Effect::VoteForMap(_) => System::Minigame.given(&[Player], r#"VoteForMap("yard")"#),
        Effect::StartQueuedMinigame(_) => System::Minigame.says(r#"StartQueuedMinigame("duel")"#),
        Effect::StartMinigame { .. } => System::Minigame.given(&[Player], r#"StartMinigame(minigame: "duel")"#),
        Effect::SetMinigamePhase(_) => in_a_match("SetMinigamePhase(OVERTIME)"),
        Effect::EndMinigame { .. } => in_a_match("EndMinigame(winner: Player)"),
        Effect::ResetMinigame => in_a_match("ResetMinigame"),
        Effect::SetRound(_) => in_a_match(r#"SetRound(Add("1"))"#),
        Effect::ForEachPlayer(_) => in_a_match("ForEachPlayer([$effect])"),
        Effect::AssignTeam { .. } => in_a_match(r#"AssignTeam(team: "blue")"#),
        Effect::SetPlayerStatus(_) => in_a_match("SetPlayerStatus(Eliminated)"),
        Effect::ModifyScore { .. } => in_a_match(r#"ModifyScore(by: To("1"))"#),
        Effect::AwardKillScore { .. } => once_in_a_match("AwardKillScore()"),
        Effect::ResetScores => in_a_match("ResetScores"),
        Effect::ModifyLives(_) => in_a_match(r#"ModifyLives(Subtract("1"))"#),
        Effect::ModifyCounter { .. } => in_a_match(r#"ModifyCounter(counter: "laps", by: Add("1"))"#),
        Effect::StartTimer(_) => in_a_match(r#"StartTimer("fuse")"#),
        Effect::StopTimer(_) => in_a_match(r#"StopTimer("fuse")"#),
        Effect::SetObjectiveStatus { .. } => in_a_match(r#"SetObjectiveStatus(objective: "flag", status: Failed)"#),
        Effect::ModifyObjectiveProgress { .. } => {
            in_a_match(r#"ModifyObjectiveProgress(objective: "flag", by: Add("1"))"#)
        }
        Effect::SetSpawnPoint { .. } => in_a_match(r#"SetSpawnPoint(spawn_point: "far"), RespawnPlayer"#),
        Effect::RespawnPlayer => in_a_match("RespawnPlayer"),
        Effect::SendMinigameMessage { .. } => in_a_match(r#"SendMinigameMessage(text: "Go")"#),
        Effect::SaveInventory => System::Items.given(&[Player], "SaveInventory"),
        Effect::RestoreInventory => System::Items.given(&[Player], "RestoreInventory"),
        Effect::ClearInventory => System::Items.given(&[Player], "ClearInventory"),
        Effect::SpawnItem { .. } => once_in_a_match(r#"SpawnItem(item: "coin", template: "purse", at: "in")"#),
        Effect::SpawnNpc { .. } => in_a_match(r#"SpawnNpc(template: "spark", at: "in")"#),
        Effect::MountPlayer { .. } => in_a_match(r#"MountPlayer(template: "spark", at: "far")"#),
        Effect::PlaceBlocks { .. } => in_a_match(r#"PlaceBlocks(volume: "ring", block: "stone")"#),
    }
}

pub fn condition_phrases(condition: &Condition) -> Vec<Phrase> {
    match condition {
        Condition::Expression(_) => [
            System::Counter.says(r#"Expression("n >= 2")"#),
            System::FallingCounter.says(r#"Expression("n == 1")"#),
            System::GameVariable.says(r#"Expression("weather")"#),
            System::GameCode.given(&[Need::Player], r#"Expression("lucky()")"#),
            System::Prefabs.says(r#"Expression("casket.is_open")"#),
            System::Dialogue.says(r#"Expression("visits(hello) > 0")"#),
        ]
        .concat(),
        Condition::HasTag(_) => System::Tags.says(r#"HasTag("$tag")"#),
        Condition::HasItem { .. } => System::Items.given(&[Need::Player], r#"HasItem(item: "coin")"#),
        Condition::QuestAt { .. } => System::Quest.says(r#"QuestAt(quest: "errand", node: "done")"#),
        Condition::QuestIs { .. } => [
            System::Favour.says(r#"QuestIs(quest: "favour", status: Succeeded)"#),
            System::Favour.says(r#"QuestIs(quest: "favour", status: Active)"#),
            System::Favour.says(r#"QuestIs(quest: "favour", status: Abandoned)"#),
            System::Favour.says(r#"QuestIs(quest: "favour", status: Failed)"#),
        ]
        .concat(),
        Condition::FlowAt { .. } => System::Flow.says(r#"FlowAt(flow: "cycle", state: "b")"#),
        Condition::MissionAt { .. } => System::Missions.says(r#"MissionAt(mission: "job", stage: Running)"#),
        Condition::MissionReached { .. } => System::Missions.says(r#"MissionReached(mission: "job", stage: Solved)"#),
        Condition::DoorLocked(_) => System::Door.says(r#"DoorLocked("door")"#),
        Condition::Holding(_) => System::Key.given(&[Need::Player], r#"Holding("key")"#),
        Condition::MinigamePhase(_) => in_a_match("MinigamePhase(ACTIVE)"),
        Condition::PlayerInMinigame { .. } => in_a_match(r#"PlayerInMinigame(minigame: "duel")"#),
        Condition::PlayerStatus(_) => in_a_match("PlayerStatus(Playing)"),
        Condition::PlayerScore(_) => in_a_match(r#"PlayerScore(AtMost("0"))"#),
        Condition::TeamScore { .. } => in_a_match(r#"TeamScore(team: "red", is: LessThan("1"))"#),
        Condition::Counter { .. } => in_a_match(r#"Counter(counter: "laps", is: AtMost("1"))"#),
        Condition::CurrentRound(_) => in_a_match(r#"CurrentRound(Exactly("1"))"#),
        Condition::PlayerLives(_) => in_a_match(r#"PlayerLives(AtLeast("1"))"#),
        Condition::TeamCondition { .. } => in_a_match(r#"TeamCondition(team: "red", test: HasPlayer)"#),
        Condition::TimerElapsed(_) => in_a_match(r#"TimerElapsed("fuse")"#),
        Condition::ObjectiveStatus { .. } => in_a_match(r#"ObjectiveStatus(objective: "flag", status: Active)"#),
        Condition::WinConditionMet => in_a_match("WinConditionMet"),
        Condition::Solved(_) => System::Board.says(r#"Solved("who")"#),
        Condition::BoardWon(_) => System::Board.says(r#"BoardWon("case")"#),
        Condition::Believes { .. } => System::Agent.says(r#"Believes(agent: "bot", condition: Expression("fed"))"#),
        Condition::Pursues { .. } => System::Agent.says(r#"Pursues(agent: "bot", goal: "eat")"#),
        Condition::HasPart { .. } => System::Agent.says(r#"HasPart(agent: "bot", part: "tool")"#),
        Condition::HasCore { .. } => System::Agent.says(r#"HasCore(agent: "bot", core: "mind")"#),
        Condition::InLevel(_) => System::Travel.given(&[Need::Player], r#"InLevel("cellar")"#),
        Condition::IsShown(_) => System::Hiding.says(r#"IsShown("o1")"#),
        Condition::Occupied(_) => System::Plate.says(r#"Occupied("plate")"#),
        Condition::ObjectIn { .. } => System::Plate.says(r#"ObjectIn(object: "crate", volume: "plate")"#),
        Condition::Meets { .. } => System::Vocabulary
            .says(r#"Meets(rule_set: "award", arguments: [(parameter: "prize", value: Tag("$tag"))])"#),
        Condition::All(_) => System::Nesting.says("All([$condition, $condition])"),
        Condition::Any(_) => System::Nesting.says("Any([$condition, $condition])"),
        Condition::Not(_) => System::Nesting.says("Not($condition)").repeat(6),
    }
}
