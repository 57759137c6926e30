//! Writes queues and matches down by ids, and reads them back into content that may have changed.

use std::sync::Arc;

use throughline_schemas::content::{Phase, Scope};
use throughline_schemas::id::Named;

use super::{Clock, Contender, Match, MatchId, Participant, Progress, Prop, Queued};
use crate::logic::restore::values;
use crate::logic::save::settings;
use crate::logic::{Logic, Turn};
use crate::program::{Compiled, Ix, Purpose};
use crate::save::{self, Finder};
use crate::{Arena, Event, MatchChange, PlayerId};

fn find<T: Named>(id: &Option<Arc<str>>, finder: &mut Finder) -> Option<Ix<T>> {
    finder.find(id.as_ref()?)
}

impl Contender {
    fn save(self, program: &Compiled) -> save::Contender {
        match self {
            Self::Team(team) => save::Contender::Team(program.id(team)),
            Self::Player(player) => save::Contender::Player(player.0),
        }
    }

    fn restore(saved: &Option<save::Contender>, finder: &mut Finder) -> Option<Self> {
        match saved.as_ref()? {
            save::Contender::Team(team) => finder.find(team).map(Self::Team),
            save::Contender::Player(player) => Some(Self::Player(PlayerId(*player))),
        }
    }
}

impl Clock {
    pub fn save(self, program: &Compiled) -> save::Clock {
        match self {
            Self::Phase => save::Clock::Phase,
            Self::Round => save::Clock::Round,
            Self::Timer(timer) => save::Clock::Timer(program.id(timer)),
        }
    }

    pub fn restore(saved: &save::Clock, finder: &mut Finder) -> Option<Self> {
        match saved {
            save::Clock::Phase => Some(Self::Phase),
            save::Clock::Round => Some(Self::Round),
            save::Clock::Timer(timer) => finder.find(timer).map(Self::Timer),
        }
    }
}

impl Prop {
    pub fn save(self, program: &Compiled) -> (u64, save::Purpose) {
        let purpose = match self.purpose {
            Purpose::Pickup(item, count) => save::Purpose::Pickup(program.id(item), count),
            Purpose::Npc(team) => save::Purpose::Npc(team.map(|team| program.id(team))),
            Purpose::Mount => save::Purpose::Mount(self.rider.map(|rider| rider.0)),
        };
        (self.of.0, purpose)
    }

    pub fn restore((of, purpose): &(u64, save::Purpose), finder: &mut Finder) -> Option<Self> {
        let (purpose, rider) = match purpose {
            save::Purpose::Pickup(item, count) => (Purpose::Pickup(finder.find(item)?, *count), None),
            save::Purpose::Npc(team) => (Purpose::Npc(find(team, finder)), None),
            save::Purpose::Mount(rider) => (Purpose::Mount, rider.map(PlayerId)),
        };
        Some(Self { of: MatchId(*of), purpose, rider })
    }
}

impl Queued {
    pub fn save(&self, program: &Compiled) -> save::Queued {
        let vote = self.vote.map(|map| program.minigames.maps[map].name.clone());
        save::Queued { player: self.player.0, minigame: program.id(self.minigame), vote }
    }
}

impl Match {
    pub(in crate::logic) fn save(&self, program: &Compiled) -> save::Match {
        let spawn_point = |index: Option<_>| index.map(|index| program.id(index));
        let players = self.players.iter().map(|it| save::Participant {
            id: it.id.0,
            status: it.status,
            team: it.team.map(|team| program.id(team)),
            score: it.score,
            lives: it.lives,
            spawn_point: spawn_point(it.spawn_point),
            last_hit_by: it.last_hit_by.map(|player| player.0),
        });
        let objectives = self.objectives.iter().map(|(objective, it)| {
            (program.id(*objective), it.status, it.count, it.completed_by.map(|by| by.save(program)))
        });
        save::Match {
            id: self.id.0,
            minigame: program.id(program.minigames.maps[self.map].minigame),
            map: program.minigames.maps[self.map].name.clone(),
            phase: self.phase,
            round: self.round,
            players: players.collect(),
            teams: self.teams.iter().map(|it| (program.id(it.id), it.score, spawn_point(it.spawn_point))).collect(),
            spawn_point: spawn_point(self.spawn_point),
            elapsed: self.elapsed.iter().map(|timer| program.id(*timer)).collect(),
            objectives: objectives.collect(),
            blocks: self.blocks.iter().map(|(volume, block)| (program.id(*volume), block.clone())).collect(),
            winner: self.winner.map(|winner| winner.save(program)),
            values: settings(program, Scope::Instance, &self.values),
        }
    }

    fn restore(saved: &save::Match, finder: &mut Finder) -> Option<Self> {
        let program = finder.program;
        let map = program.minigames.map(finder.find(&saved.minigame)?, &saved.map);
        let map =
            map.or_else(|| finder.lose(format!("the map `{}` of `{}` no longer exists", saved.map, saved.minigame)))?;
        let mut game = Self {
            phase: saved.phase,
            round: saved.round,
            spawn_point: find(&saved.spawn_point, finder),
            elapsed: saved.elapsed.iter().filter_map(|timer| finder.find(timer)).collect(),
            blocks: saved
                .blocks
                .iter()
                .filter_map(|(volume, block)| Some((finder.find(volume)?, block.clone())))
                .collect(),
            winner: Contender::restore(&saved.winner, finder),
            values: values(&saved.values, Scope::Instance, finder),
            ..Self::new(program, MatchId(saved.id), map)
        };
        for (team, score, spawn_point) in &saved.teams {
            if let Some(team) = finder.find(team).and_then(|id| game.teams.iter_mut().find(|it| it.id == id)) {
                (team.score, team.spawn_point) = (*score, find(spawn_point, finder));
            }
        }
        for (objective, status, count, by) in &saved.objectives {
            if let Some(progress) = finder.find(objective).and_then(|id| game.objectives.get_mut(&id)) {
                *progress = Progress { status: *status, count: *count, completed_by: Contender::restore(by, finder) };
            }
        }
        let players = saved.players.iter().map(|it| Participant {
            id: PlayerId(it.id),
            status: it.status,
            team: find(&it.team, finder).filter(|team| game.teams.iter().any(|it| it.id == *team)),
            score: it.score,
            lives: it.lives.max(0),
            spawn_point: find(&it.spawn_point, finder),
            last_hit_by: it.last_hit_by.map(PlayerId),
        });
        game.players = players.collect();
        Some(game)
    }
}

impl Logic {
    /// A match that is gone is closed in `ended`, with its blocks.
    pub(in crate::logic) fn restore_matches(
        &mut self,
        state: &save::State,
        finder: &mut Finder,
        ended: &mut Vec<Event>,
    ) {
        self.matches_opened = state.matches_opened;
        let is_here = |player: PlayerId| state.players.iter().any(|it| it.id == player.0);
        for saved in &state.matches {
            let is_new = |it: &Match| self.match_on(it.map).is_none() && (1..=state.matches_opened).contains(&saved.id);
            if let Some(mut game) = Match::restore(saved, finder).filter(is_new) {
                game.players.retain(|it| is_here(it.id) && self.match_of(it.id).is_none());
                self.matches.insert(self.matches.partition_point(|it| it.map < game.map), game);
                continue;
            }
            let mut parts = saved.map.split('/').filter(|part| !part.is_empty()).map(Arc::from);
            let arena = Arena { minigame: saved.minigame.clone(), map: parts.next(), variant: parts.next() };
            let cleared =
                saved.blocks.iter().map(|(volume, _)| MatchChange::Blocks { volume: volume.clone(), block: None });
            ended.extend(
                cleared.chain([MatchChange::Closed]).map(|change| Event::Match { arena: arena.clone(), change }),
            );
        }
        let gone = |prop: Prop| !self.matches.iter().any(|game| game.id == prop.of);
        ended.extend(
            self.spawned.extract_if(.., |it| it.prop.is_some_and(gone)).map(|it| Event::Despawned { object: it.id }),
        );
        for saved in &state.queue {
            let player = PlayerId(saved.player);
            let is_free = is_here(player) && self.match_of(player).is_none();
            if let Some(minigame) = finder.find(&saved.minigame).filter(|_| is_free) {
                let vote = saved.vote.as_ref().and_then(|map| finder.program.minigames.map(minigame, map));
                self.queue.push(Queued { player, minigame, vote });
            }
        }
    }
}

impl Turn<'_> {
    /// After an edit, a queue may have enough players, and a player's team may be gone.
    pub(in crate::logic) fn resume_minigames(&mut self) {
        for at in 0..self.logic.matches.len() {
            for seat in 0..self.logic.matches[at].players.len() {
                if self.logic.matches[at].phase > Phase::Starting {
                    self.set_status(at, seat, self.logic.matches[at].players[seat].status);
                }
            }
        }
        self.program.minigames.all.iter().for_each(|(minigame, _)| self.serve(minigame));
    }
}
