//! Keys, saves and restores queues and matches.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::Arc;

use throughline_schemas::content::Scope;
use throughline_schemas::id::Named;

use super::{Clock, Contender, Match, MatchId, Matches, Participant, Progress, Prop, Queued};
use crate::logic::{Key, Logic, System, values};
use crate::program::{Compiled, Ix, Purpose, Resource};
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
    pub(crate) fn save(self, program: &Compiled) -> save::Clock {
        match self {
            Self::Phase => save::Clock::Phase,
            Self::Round => save::Clock::Round,
            Self::Timer(timer) => save::Clock::Timer(program.id(timer)),
        }
    }

    pub(crate) fn restore(saved: &save::Clock, finder: &mut Finder) -> Option<Self> {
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
    /// No rule depends on blocks.
    fn key(&self, key: &mut Key) {
        let Self {
            id: _,
            map,
            phase,
            round,
            players,
            teams,
            spawn_point,
            elapsed,
            objectives,
            blocks: _,
            winner,
            values,
        } = self;
        (map, phase, round, players, teams, spawn_point, elapsed, objectives, winner).hash(key);
        key.values(values);
    }

    fn save(&self, program: &Compiled) -> save::Match {
        let Self { id, map, phase, round, players, teams, spawn_point, elapsed, objectives, blocks, winner, values } =
            self;
        let name = |index: Option<_>| index.map(|index| program.id(index));
        let players = players.iter().map(|it| save::Participant {
            id: it.id.0,
            status: it.status,
            team: it.team.map(|team| program.id(team)),
            score: it.score,
            lives: it.lives,
            spawn_point: name(it.spawn_point),
            last_hit_by: it.last_hit_by.map(|player| player.0),
        });
        let objectives = objectives.iter().map(|(objective, it)| {
            (program.id(*objective), it.status, it.count, it.completed_by.map(|by| by.save(program)))
        });
        save::Match {
            id: id.0,
            minigame: program.id(program.minigames.maps[*map].minigame),
            map: program.minigames.maps[*map].name.clone(),
            phase: *phase,
            round: *round,
            players: players.collect(),
            teams: teams.iter().map(|it| (program.id(it.id), it.score, name(it.spawn_point))).collect(),
            spawn_point: name(*spawn_point),
            elapsed: elapsed.iter().map(|timer| program.id(*timer)).collect(),
            objectives: objectives.collect(),
            blocks: blocks.iter().map(|(volume, block)| (program.id(*volume), block.clone())).collect(),
            winner: winner.map(|winner| winner.save(program)),
            values: values::save(program, Scope::Instance, values),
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
            values: values::restore(&saved.values, Scope::Instance, finder),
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

impl System for Matches {
    fn new(_: &Compiled) -> Self {
        Self::default()
    }

    fn key(&self, key: &mut Key) {
        let Self { all, queue, last_id: _ } = self;
        (queue, all.len()).hash(key);
        for game in all {
            game.key(key);
        }
    }

    fn save(&self, program: &Compiled, saved: &mut save::State) {
        let Self { all, queue, last_id } = self;
        saved.matches_opened = *last_id;
        saved.matches = all.iter().map(|game| game.save(program)).collect();
        saved.queue = queue.iter().map(|queued| queued.save(program)).collect();
    }

    fn is_among(&self, program: &Compiled, resources: &BTreeSet<Resource>) -> bool {
        resources.iter().any(|resource| match resource {
            Resource::Slot(slot) => program.slots[*slot].scope == Scope::Instance,
            other => *other == Resource::Matches,
        })
    }

    /// A match that is gone is closed in `ended`, with its blocks.
    fn restore(logic: &mut Logic, state: &save::State, finder: &mut Finder, ended: &mut Vec<Event>) {
        let matches = &mut *logic.matches;
        matches.last_id = state.matches_opened;
        let is_here = |player: PlayerId| state.players.iter().any(|it| it.id == player.0);
        for saved in &state.matches {
            let is_new =
                |it: &Match| matches.on_map(it.map).is_none() && (1..=state.matches_opened).contains(&saved.id);
            if let Some(mut game) = Match::restore(saved, finder).filter(is_new) {
                game.players.retain(|it| is_here(it.id) && matches.of_player(it.id).is_none());
                matches.all.insert(matches.all.partition_point(|it| it.map < game.map), game);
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
        let gone = |prop: Prop| !matches.all.iter().any(|game| game.id == prop.of);
        ended.extend(
            logic
                .spawns
                .extract(|it| it.prop.is_some_and(gone))
                .into_iter()
                .map(|it| Event::Despawned { object: it.id }),
        );
        for saved in &state.queue {
            let player = PlayerId(saved.player);
            let is_free = is_here(player) && matches.of_player(player).is_none();
            if let Some(minigame) = finder.find(&saved.minigame)
                && is_free
            {
                let vote = saved.vote.as_ref().and_then(|map| finder.program.minigames.map(minigame, map));
                matches.queue.push(Queued { player, minigame, vote });
            }
        }
    }
}
