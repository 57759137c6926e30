//! The steps that are open in a state: the logic's own moves, less those that are out of reach or make no difference.

use throughline_runtime::internal::{Ix, Logic, Move};
use throughline_runtime::{PlayerId, Said, Target};
use throughline_schemas::content::{Sense, Trigger, Verb};

use super::{Game, GameState, Step, player_at, seat_of};
use crate::analysis::{StateVar, StepKind};
use crate::ground::Sector;

impl Game<'_> {
    /// Less those in which time passes, which depend on what is left on the countdowns.
    pub fn steps(&self, state: &GameState) -> Vec<(StepKind, Step)> {
        let ranges = Vec::from_iter((0..self.analysis.players).map(|seat| self.range_of(state, seat)));
        let moves = state.logic.moves(self.analysis.compiled).into_iter();
        let mut steps = Vec::from_iter(moves.filter_map(|chosen| Some((kind_of(&chosen)?, Step::Play(chosen)))));
        for player in state.logic.players() {
            self.walks(state, player, &ranges[seat_of(player)], &mut steps);
            self.inputs(player, &mut steps);
        }
        if self.kinds.contains_key(&StepKind::Agents) {
            self.agents(&state.logic, &mut steps);
        }
        self.attendance(state, &mut steps);
        if self.mode.is_permissive() && state.logic.conversations().next().is_some() {
            for (player, section) in state
                .logic
                .players()
                .flat_map(|it| self.analysis.compiled.dialogue.entries().map(move |entry| (it, entry)))
            {
                steps.push((StepKind::Talk, Step::Play(Move::Talk(player, section))));
            }
        }
        if is_at_a_command(&state.logic) {
            steps.retain(|(_, step)| matches!(step, Step::Play(Move::Set(..) | Move::Respond(_, None))));
        }
        steps.retain(|(kind, step)| {
            let range = step.player().map_or(&[][..], |player| &ranges[seat_of(player)]);
            self.kinds.contains_key(kind) && self.stands_for(state, step, range).is_none_or(|it| !it.is_empty())
        });
        steps
    }

    /// Whether time passes. A command takes none on the stage.
    pub fn can_wait(&self, logic: &Logic) -> bool {
        !is_at_a_command(logic)
    }

    fn walks(&self, state: &GameState, player: PlayerId, range: &[Ix<Sector>], steps: &mut Vec<(StepKind, Step)>) {
        let logic = &state.logic;
        if logic.is_held(player) {
            return;
        }
        for zone in self.roaming_zones(state) {
            if logic.inside(player).contains(&zone) {
                steps.push((StepKind::Walk, Step::Play(Move::Cross(player, zone, Trigger::Exit))));
            } else if logic.level_of(self.analysis.compiled, zone) == logic.level(player) {
                steps.push((StepKind::Touch(zone.volume), Step::Enter(player, zone)));
            }
        }
        if self.is_in_a_roaming_zone(state, seat_of(player)) {
            return;
        }
        for &sector in range {
            for (position, passage) in self.ground[sector].passages.iter().enumerate() {
                let kind = match passage.crossings[..] {
                    [(placement, _)] if self.islands.contains_key(&passage.to) => {
                        StepKind::Touch(self.volume_of(placement))
                    }
                    _ if !self.is_open(state, passage) || self.is_quiet(state, passage) => continue,
                    _ if self.may_take(logic, player, passage) => StepKind::Walk,
                    _ => continue,
                };
                steps.push((kind, Step::Walk(player, sector, position)));
            }
        }
    }

    fn inputs(&self, player: PlayerId, steps: &mut Vec<(StepKind, Step)>) {
        for &kind in self.kinds.range(StepKind::Set(Ix::new(0))..).map(|(kind, _)| kind) {
            match kind {
                StepKind::Set(slot) => {
                    let (values, _) = self.analysis.range_of(slot);
                    steps.extend(values.into_iter().map(|value| (kind, Step::Play(Move::Set(player, slot, value)))));
                }
                StepKind::Raise(signal) => steps.push((kind, Step::Play(Move::Raise(player, signal)))),
                StepKind::Queue(minigame) => steps.push((kind, Step::Play(Move::Queue(player, minigame)))),
                _ => {}
            }
        }
    }

    /// Anyone but the last player can leave, and someone new takes the first seat that is free.
    fn attendance(&self, state: &GameState, steps: &mut Vec<(StepKind, Step)>) {
        let leaving = state.logic.players().filter(|_| state.logic.players().len() > 1).map(Move::Leave);
        let joining = (0..self.analysis.players).find(|seat| !self.is_present(state, *seat)).map(player_at);
        steps.extend(leaving.chain(joining.map(Move::Join)).map(|chosen| (StepKind::Attend, Step::Play(chosen))));
    }

    /// Where bodies are is the game's business, so an agent may sense anything and may succeed or fail at any moment.
    fn agents(&self, logic: &Logic, steps: &mut Vec<(StepKind, Step)>) {
        let (program, mut moves) = (self.analysis.compiled, Vec::new());
        for (agent, mind) in
            program.agents.all.iter().map(|(it, _)| (it, logic.mind(it))).filter(|(_, mind)| mind.awake)
        {
            if mind.doing.is_some() {
                moves.extend([Move::Finish(agent, true), Move::Finish(agent, false)]);
            }
            for &sensor in mind.parts().flat_map(|part| &program.agents.parts[part].sensors) {
                let targets: Vec<_> = match &program.agents.sensors[sensor].content.sense {
                    Sense::Microphone { .. } | Sense::Other => vec![Target::Point([0.0; 3])],
                    Sense::Camera { looks_for, .. } if looks_for.is_empty() => {
                        logic.players().map(Target::Player).collect()
                    }
                    Sense::Camera { looks_for, .. } => {
                        let placed =
                            program.levels.objects.values().map(|it| &it.content).filter(|it| it.has_tag(looks_for));
                        let mut ids = Vec::from_iter(placed.map(|it| it.id.shared()));
                        // One is as good as another, unless the agent can go on to carry it off.
                        if !self.slice.has(StateVar::Carried) {
                            ids.truncate(1);
                        }
                        if ids.is_empty() {
                            ids.push(looks_for.as_str().into());
                        }
                        ids.into_iter().map(Target::Object).collect()
                    }
                };
                moves.extend(targets.into_iter().map(|target| Move::Sense(agent, sensor, target)));
            }
        }
        steps.extend(moves.into_iter().map(|it| (StepKind::Agents, Step::Play(it))));
    }
}

fn is_at_a_command(logic: &Logic) -> bool {
    logic.conversations().any(|(_, said)| matches!(said, Said::Command(_)))
}

/// `None` for the moves that the ground and the countdowns stand in for.
fn kind_of(chosen: &Move) -> Option<StepKind> {
    Some(match *chosen {
        Move::Interact(_, _, Verb::Release) => StepKind::Release,
        Move::Interact(_, object, verb) => StepKind::Handle(object, verb as u8),
        Move::Paint(_, object, _) | Move::Open(_, object, _) => StepKind::Operate(object),
        Move::Reply(_, reply) => StepKind::Reply(reply),
        Move::Vote(..) | Move::Hit(..) => StepKind::Compete,
        Move::Talk(..) | Move::Respond(..) | Move::EndTalk(_) => StepKind::Talk,
        Move::Abandon(_, quest) => StepKind::Abandon(quest),
        Move::Connect(..) => StepKind::Connect,
        _ => return None,
    })
}

impl Step {
    pub fn player(&self) -> Option<PlayerId> {
        match *self {
            Self::Walk(player, ..) | Self::Enter(player, _) => Some(player),
            Self::Play(Move::Respond(player, _)) => player,
            Self::Play(
                Move::Join(player)
                | Move::Leave(player)
                | Move::Cross(player, ..)
                | Move::Interact(player, ..)
                | Move::Paint(player, ..)
                | Move::Open(player, ..)
                | Move::Reply(player, _)
                | Move::Vote(player, _)
                | Move::Hit(player, _)
                | Move::Talk(player, _)
                | Move::EndTalk(player)
                | Move::Abandon(player, _)
                | Move::Connect(player, ..)
                | Move::Set(player, ..)
                | Move::Queue(player, _)
                | Move::Arrive(player, _)
                | Move::Raise(player, _),
            ) => Some(player),
            Self::Start
            | Self::Due(_)
            | Self::Older(_)
            | Self::Play(Move::Wait | Move::Linger(_) | Move::Notice(..) | Move::Sense(..) | Move::Finish(..)) => None,
        }
    }
}
