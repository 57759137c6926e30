//! Gives a save game's players other numbers. A game chooses its own, and the editor's plays count from 1.

use super::{Alarm, Contender, Context, Conversation, Machine, Match, Purpose, Run, Save, State};
use crate::{PlayerId, Target};

#[doc(hidden)]
impl Save {
    /// In order.
    pub fn players(&self) -> Vec<PlayerId> {
        self.0.players.iter().map(|player| PlayerId(player.id)).collect()
    }

    /// Its first players get these numbers, which must be in order, and any others the next ones up.
    #[must_use]
    pub fn renumbered(mut self, numbers: &[PlayerId]) -> Self {
        let (old, last) = (self.players(), numbers.last().map_or(0, |last| last.0));
        let new =
            Vec::from_iter(numbers.iter().map(|it| it.0).chain((1..).map(|it| last.wrapping_add(it))).take(old.len()));
        for id in self.0.player_ids() {
            *id = old.iter().position(|it| it.0 == *id).map_or(*id, |seat| new[seat]);
        }
        self
    }
}

impl State {
    fn player_ids(&mut self) -> Vec<&mut u32> {
        #[rustfmt::skip]
        let Self {
            players, machines, conversations, tallies, agents, matches, queue, spawned, runs, timers, channels, sweep,
            remarks, remark_cooldowns, watching, controlled,
            version: _, renames: _, now: _, started: _, dice: _, runs_started: _, objects_spawned: _, matches_opened: _,
            ending: _, world: _, spent: _, selection: _, connections: _, pins: _, canvases: _, open_files: _, poses: _,
            carriers: _, flags: _, rotations: _, fixed: _,
        } = self;
        let mut ids = Vec::from_iter(controlled);
        ids.extend(players.iter_mut().map(|player| &mut player.id));
        ids.extend(queue.iter_mut().map(|queued| &mut queued.player));
        ids.extend(tallies.iter_mut().filter_map(|(owner, ..)| owner.as_mut()));
        ids.extend(channels.iter_mut().filter_map(|channel| channel.viewer.as_mut()));
        ids.extend(remarks.iter_mut().filter_map(|remark| remark.owner.as_mut()));
        ids.extend(remark_cooldowns.iter_mut().filter_map(|(owner, ..)| owner.as_mut()));
        ids.extend(sweep.iter_mut().flat_map(|sweep| &mut sweep.passes).map(|(player, ..)| player));
        for Machine { owner, context, then, replies, .. } in machines {
            ids.extend(owner.iter_mut().chain(&mut context.player).chain(later(then)));
            ids.extend(replies.iter_mut().filter_map(|(_, player)| player.as_mut()));
        }
        for Conversation { owner, context, waiting, .. } in
            conversations.iter_mut().chain(watching.iter_mut().map(|it| &mut it.1))
        {
            ids.extend(owner.iter_mut().chain(&mut context.player));
            ids.extend(waiting.iter_mut().filter_map(|(_, context, _)| context.player.as_mut()));
        }
        for Run { controls, context, only_for, then, .. } in runs {
            ids.extend(controls.iter_mut().flatten().chain(&mut context.player).chain(only_for).chain(later(then)));
        }
        for (_, alarm) in timers {
            match alarm {
                Alarm::Effects(_, Context { player, .. })
                | Alarm::Cooldown { player, .. }
                | Alarm::Hook { player, .. }
                | Alarm::Choice(player)
                | Alarm::Remark(player) => ids.extend(player),
                Alarm::Run(_) | Alarm::Match(..) | Alarm::Vote(_) => {}
            }
        }
        for agent in agents {
            for target in agent.sightings.iter_mut().map(|(_, target, ..)| target).chain(&mut agent.focus) {
                if let Target::Player(PlayerId(id)) = target {
                    ids.push(id);
                }
            }
        }
        for Match { players, objectives, winner, .. } in matches {
            ids.extend(players.iter_mut().flat_map(|it| [&mut it.id].into_iter().chain(&mut it.last_hit_by)));
            for contender in objectives.iter_mut().flat_map(|(.., by)| by).chain(winner) {
                if let Contender::Player(id) = contender {
                    ids.push(id);
                }
            }
        }
        for prop in spawned.iter_mut().filter_map(|it| it.prop.as_mut()) {
            if let (_, Purpose::Mount(rider)) = prop {
                ids.extend(rider);
            }
        }
        ids
    }
}

fn later<T>(then: &mut Option<(T, Context)>) -> Option<&mut u32> {
    then.as_mut()?.1.player.as_mut()
}
