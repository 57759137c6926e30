//! Compiles minigames, and finds their maps from volumes' tags.

use throughline_schemas::Time;
use throughline_schemas::content::{self, MAP_TAG, MINIGAME_TAG, Phase, VARIANT_TAG, Volume, WinCondition, tag_value};
use throughline_schemas::id::Kind;
use throughline_schemas::site::{Site, Step};

use super::{Compiler, entries};
use crate::Arena;
use crate::program::{Countdown, Ix, Map, Minigame, Mount, Resource, Serves, Win};

pub fn find_maps(compiler: &mut Compiler) {
    let earlier_problems = compiler.problems.len();
    for volume in compiler.program.levels.volumes.indices() {
        compiler.program.levels.volumes[volume].serves = served_by(compiler, volume).unwrap_or_default();
    }
    compiler.has_unread_maps |= compiler.problems.len() > earlier_problems;
    for minigame in (0..compiler.project.all::<content::Minigame>().count()).map(Ix::new) {
        if compiler.program.minigames.maps_of(minigame).next().is_none() {
            add_map(compiler, minigame, None, None);
        }
    }
    for volume in compiler.program.levels.volumes.indices() {
        let maps = match compiler.program.levels.volumes[volume].serves {
            Serves::Any => continue,
            Serves::Minigame(minigame) => compiler.program.minigames.maps_of(minigame).collect(),
            Serves::Map(map) => vec![map],
        };
        for map in maps {
            compiler.program.minigames.maps[map].volumes.push(volume);
        }
    }
}

fn served_by(compiler: &mut Compiler, volume: Ix<Volume>) -> Option<Serves> {
    let content = compiler.content(volume)?;
    content.tags_with(MINIGAME_TAG).next()?;
    let [minigame, map, variant] =
        [MINIGAME_TAG, MAP_TAG, VARIANT_TAG].map(|key| only_tag(compiler, volume, content, key));
    let (site, name) = minigame?;
    let Some(minigame) = compiler.program.find(name).filter(|_| !name.is_empty()) else {
        compiler.has_unread_maps |= compiler.project.may_hide(name);
        let range = tag_value(&content.tags[site.index()?], MINIGAME_TAG)?;
        compiler.problems.extend(compiler.unknown(&[Kind::Minigame.into()], name, &site).map(|it| it.within(range)));
        return None;
    };
    let is_placed = !matches!(compiler.program.levels.volumes[volume].mount, Mount::Template(_));
    compiler.require(
        is_placed,
        site,
        "a template's volume is about the match of whoever enters it, and takes no such tag",
    )?;
    for (site, name) in map.iter().chain(&variant) {
        let message = "give it a name with no `/`, which is what sets a map apart from its variant";
        compiler.require(!name.is_empty() && !name.contains('/'), site.clone(), message)?;
    }
    if let (None, Some((site, _))) = (&map, &variant) {
        compiler.require(false, site.clone(), "a variant is of a map: tag the volume `map=NAME` too")?;
    }
    compiler.counts(compiler.program.levels.volumes[volume].level).then(|| match map {
        None => Serves::Minigame(minigame),
        Some((_, map)) => Serves::Map(add_map(compiler, minigame, Some(map), variant.map(|(_, name)| name))),
    })
}

fn only_tag<'a>(
    compiler: &mut Compiler<'a>,
    volume: Ix<Volume>,
    content: &'a Volume,
    key: &'a str,
) -> Option<(Site, &'a str)> {
    let site = compiler.site_of(volume).clone();
    let mut tags = content.tags_with(key).map(|(index, value)| (site.item("tags", index), value));
    let first = tags.next();
    for (site, _) in tags {
        compiler.require(false, site, &format!("a volume has only one `{key}`"));
    }
    first
}

fn add_map(
    compiler: &mut Compiler,
    minigame: Ix<content::Minigame>,
    map: Option<&str>,
    variant: Option<&str>,
) -> Ix<Map> {
    let arena = Arena::of(&compiler.program.id(minigame), map, variant);
    let name = arena.name().into();
    compiler.program.minigames.map(minigame, &arena.name()).unwrap_or_else(|| {
        compiler.program.minigames.maps.push(Map { minigame, arena, name, volumes: Vec::new(), activators: Vec::new() })
    })
}

pub fn compile(compiler: &mut Compiler) {
    for (site, minigame) in compiler.project.all::<content::Minigame>() {
        compile_minigame(compiler, minigame, &site);
    }
    for map in compiler.program.minigames.maps.indices() {
        let program = &compiler.program;
        let activators =
            program.hooks_of(map).filter(|hook| program.hook_writes(*hook, Resource::Phase(Phase::Active)));
        compiler.program.minigames.maps[map].activators = activators.collect();
    }
}

fn compile_minigame(compiler: &mut Compiler, content: &content::Minigame, site: &Site) {
    check_numbers(compiler, content, site);
    let index = Ix::new(compiler.program.minigames.all.len());
    let mut teams = Vec::new();
    for (site, team) in entries(site, "teams", &content.teams) {
        let Some(team) = compiler.resolve(team, &site) else { continue };
        if compiler.require(!teams.contains(&team), site, "this team is listed already").is_some() {
            teams.push(team);
        }
    }
    for (site, timer) in entries(site, "timers", &content.timers) {
        compiler.require(timer.length > Time::ZERO, site.join("length"), "a timer needs a length");
        let on_elapsed = compiler.block(&timer.on_elapsed, &site.join("on_elapsed"));
        compiler.program.minigames.timers.push(Countdown { minigame: index, length: timer.length, on_elapsed });
    }
    for (site, objective) in entries(site, "objectives", &content.objectives) {
        compiler.require(objective.needed > 0, site.join("needed"), "an objective needs at least 1");
        compiler.program.minigames.objectives.push((index, objective.clone()));
    }
    let wins = entries(site, "win_conditions", &content.win_conditions)
        .filter_map(|(site, it)| compile_win(compiler, it, &site));
    let wins = wins.collect();
    let rewards = entries(site, "rewards", &content.rewards)
        .map(|(site, reward)| (reward.to, compiler.block(&reward.effects, &site.join("effects"))))
        .collect();
    let exit = compiler.resolve_optional(&content.exit, &site.join("exit"));

    let access = compiler.access_of(|recorder| recorder.minigame(index, exit.is_some()));
    let cause = compiler.cause(site);
    compiler.program.minigames.all.push(Minigame {
        content: content.clone(),
        cause,
        teams,
        wins,
        rewards,
        exit,
        access,
    });
}

fn compile_win(compiler: &mut Compiler, win: &WinCondition, site: &Site) -> Option<Win> {
    let payload = site.join(Step::PAYLOAD);
    Some(match win {
        WinCondition::LastStanding => Win::LastStanding,
        WinCondition::ScoreReaches(score) => {
            compiler.require(*score > 0, payload, "a score to reach is at least 1")?;
            Win::Score(*score)
        }
        WinCondition::ObjectiveComplete(objective) => {
            let objective = compiler.resolve(objective, &payload)?;
            let is_own = compiler.site_of(objective).file == site.file;
            compiler.require(is_own, payload, "this is another minigame's objective")?;
            Win::Objective(objective)
        }
    })
}

fn check_numbers(compiler: &mut Compiler, minigame: &content::Minigame, site: &Site) {
    let content::Minigame { min_players, max_players, lives, .. } = *minigame;
    compiler.require(min_players > 0, site.join("min_players"), "a match needs at least one player");
    compiler.require(max_players >= min_players, site.join("max_players"), "the most players is less than the fewest");
    compiler.require(lives > 0, site.join("lives"), "a player starts with at least one life");
    for (field, time) in [
        ("countdown", minigame.countdown),
        ("round_length", minigame.round_length),
        ("overtime", minigame.overtime),
        ("sudden_death", minigame.sudden_death),
        ("ending_length", minigame.ending_length),
    ] {
        compiler.require_duration(time, site.join(field));
    }
}
