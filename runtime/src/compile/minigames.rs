//! Compiles minigames, and finds their maps from volumes' tags.

use throughline_schemas::Time;
use throughline_schemas::content::{self, MAP_TAG, MINIGAME_TAG, Phase, VARIANT_TAG, Volume, WinCondition, tag_value};
use throughline_schemas::id::Kind;
use throughline_schemas::site::{Site, Step};

use super::{Compiler, entries};
use crate::Arena;
use crate::program::{Countdown, Ix, Map, Minigame, Mount, Resource, Serves, Win};

impl<'a> Compiler<'a> {
    pub fn maps(&mut self) {
        let volumes: Vec<_> = self.program.volumes.iter().map(|(volume, _)| volume).collect();
        for &volume in &volumes {
            self.program.volumes[volume].serves = self.served_by(volume).unwrap_or_default();
        }
        for minigame in (0..self.project.all::<content::Minigame>().count()).map(Ix::new) {
            if self.program.maps_of(minigame).next().is_none() {
                self.add_map(minigame, None, None);
            }
        }
        for volume in volumes {
            let maps = match self.program.volumes[volume].serves {
                Serves::Any => continue,
                Serves::Minigame(minigame) => self.program.maps_of(minigame).collect(),
                Serves::Map(map) => vec![map],
            };
            maps.into_iter().for_each(|map| self.program.maps[map].volumes.push(volume));
        }
    }

    fn served_by(&mut self, volume: Ix<Volume>) -> Option<Serves> {
        let content = self.content(volume)?;
        content.tags_with(MINIGAME_TAG).next()?;
        let [minigame, map, variant] =
            [MINIGAME_TAG, MAP_TAG, VARIANT_TAG].map(|key| self.only_tag(volume, content, key));
        let (site, name) = minigame?;
        let Some(minigame) = self.program.find(name).filter(|_| !name.is_empty()) else {
            self.has_unread_maps |= self.project.may_hide(name);
            let range = tag_value(&content.tags[site.index()?], MINIGAME_TAG)?;
            self.problems.extend(self.unknown(&[Kind::Minigame.into()], name, &site).map(|it| it.within(range)));
            return None;
        };
        let is_placed = !matches!(self.program.volumes[volume].mount, Mount::Template(_));
        self.require(
            is_placed,
            site,
            "a template's volume is about the match of whoever enters it, and takes no such tag",
        )?;
        for (site, name) in map.iter().chain(&variant) {
            let message = "give it a name with no `/`, which is what sets a map apart from its variant";
            self.require(!name.is_empty() && !name.contains('/'), site.clone(), message)?;
        }
        if let (None, Some((site, _))) = (&map, &variant) {
            self.require(false, site.clone(), "a variant is of a map: tag the volume `map=NAME` too")?;
        }
        self.program.volumes[volume].in_play.then(|| match map {
            None => Serves::Minigame(minigame),
            Some((_, map)) => Serves::Map(self.add_map(minigame, Some(map), variant.map(|(_, name)| name))),
        })
    }

    fn only_tag(&mut self, volume: Ix<Volume>, content: &'a Volume, key: &'a str) -> Option<(Site, &'a str)> {
        let site = self.site_of(volume).clone();
        let mut tags = content.tags_with(key).map(|(index, value)| (site.item("tags", index), value));
        let first = tags.next();
        for (site, _) in tags {
            self.require(false, site, &format!("a volume has only one `{key}`"));
        }
        first
    }

    fn add_map(&mut self, minigame: Ix<content::Minigame>, map: Option<&str>, variant: Option<&str>) -> Ix<Map> {
        let arena = Arena::of(&self.program.id(minigame), map, variant);
        let name = arena.name().into();
        self.program.map(minigame, &arena.name()).unwrap_or_else(|| {
            self.program.maps.push(Map { minigame, arena, name, volumes: Vec::new(), activators: Vec::new() })
        })
    }

    pub fn minigames(&mut self) {
        for (site, minigame) in self.project.all::<content::Minigame>() {
            self.minigame(minigame, &site);
        }
        for map in (0..self.program.maps.values().len()).map(Ix::new) {
            let program = &self.program;
            let activators =
                program.hooks_of(map).filter(|hook| program.hook_writes(*hook, Resource::Phase(Phase::Active)));
            self.program.maps[map].activators = activators.collect();
        }
    }

    fn minigame(&mut self, content: &content::Minigame, site: &Site) {
        self.check_numbers(content, site);
        let index = Ix::new(self.program.minigames.values().len());
        let mut teams = Vec::new();
        for (site, team) in entries(site, "teams", &content.teams) {
            let Some(team) = self.resolve(team, &site) else { continue };
            let is_new = self.require(!teams.contains(&team), site, "this team is listed already");
            teams.extend(is_new.map(|()| team));
        }
        for (site, timer) in entries(site, "timers", &content.timers) {
            self.require(timer.length > Time::ZERO, site.join("length"), "a timer needs a length");
            let on_elapsed = self.block(&timer.on_elapsed, &site.join("on_elapsed"));
            self.program.match_timers.push(Countdown { minigame: index, length: timer.length, on_elapsed });
        }
        for (site, objective) in entries(site, "objectives", &content.objectives) {
            self.require(objective.needed > 0, site.join("needed"), "an objective needs at least 1");
            self.program.match_objectives.push((index, objective.clone()));
        }
        let wins =
            entries(site, "win_conditions", &content.win_conditions).filter_map(|(site, it)| self.win(it, &site));
        let wins = wins.collect();
        let rewards = entries(site, "rewards", &content.rewards)
            .map(|(site, reward)| (reward.to, self.block(&reward.effects, &site.join("effects"))))
            .collect();
        let exit = self.resolve_optional(&content.exit, &site.join("exit"));

        let ((), access) = self.recording(|this| {
            this.access.reads.extend([Resource::Matches, Resource::Players, Resource::Chance]);
            this.access.writes.extend([Resource::Matches, Resource::Carriers]);
            this.touch_all_items();
            exit.iter().for_each(|_| this.moves_players());
            let program = &this.program;
            let own = program.maps_of(index).flat_map(|map| program.flags_of(map));
            this.access.writes.extend(own.map(Resource::Slot));
        });
        let cause = self.cause(site);
        self.program.minigames.push(Minigame { content: content.clone(), cause, teams, wins, rewards, exit, access });
    }

    fn win(&mut self, win: &WinCondition, site: &Site) -> Option<Win> {
        let payload = site.join(Step::PAYLOAD);
        Some(match win {
            WinCondition::LastStanding => Win::LastStanding,
            WinCondition::ScoreReaches(score) => {
                self.require(*score > 0, payload, "a score to reach is at least 1").map(|()| Win::Score(*score))?
            }
            WinCondition::ObjectiveComplete(objective) => {
                let objective = self.resolve(objective, &payload)?;
                let is_own = self.site_of(objective).file == site.file;
                self.require(is_own, payload, "this is another minigame's objective")
                    .map(|()| Win::Objective(objective))?
            }
        })
    }

    fn check_numbers(&mut self, minigame: &content::Minigame, site: &Site) {
        let content::Minigame { min_players, max_players, lives, .. } = *minigame;
        self.require(min_players > 0, site.join("min_players"), "a match needs at least one player");
        self.require(max_players >= min_players, site.join("max_players"), "the most players is less than the fewest");
        self.require(lives > 0, site.join("lives"), "a player starts with at least one life");
        for (field, time) in [
            ("countdown", minigame.countdown),
            ("round_length", minigame.round_length),
            ("overtime", minigame.overtime),
            ("sudden_death", minigame.sudden_death),
            ("ending_length", minigame.ending_length),
        ] {
            self.require_duration(time, site.join(field));
        }
    }
}
