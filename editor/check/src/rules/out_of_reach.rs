use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};
use throughline_runtime::internal::{Compiled, Ix, Mount, Occasion, Solid};
use throughline_schemas::content::{Level, Object, Property, Verb, Volume};
use throughline_schemas::problem::{Code, Problem};
use throughline_world::{Footing, Sight};

use crate::rule::{Check, Rule};
use crate::{Analysis, Survey};

pub const RULE: Rule = Rule {
    code: Code::warning("out-of-reach"),
    summary: "No player could get to a spawn point, an object that they can handle, or a volume that has hooks.",
    why: "No walk leads there from where players begin or are sent, even with every door open, every lift running and \
        every link allowed. What a timeline, an agent or a player can move is not judged.",
    remedy: "Show where one can walk, and look for the gap. Move it, or add stairs or a link. If only your own game can \
        get there, as it can to a pit that players fall into, waive this.",
    check: Check::Global(check),
    ..Rule::BASE
};

struct Search<'a> {
    analysis: &'a Analysis,
    program: &'a Compiled,
    survey: &'a Survey,
    /// With every door open, and no mover in the way.
    sight: Sight,
    /// The objects that timelines move or scale, and those that they turn.
    moved: &'a [BTreeSet<Ix<Object>>; 2],
}

fn check(analysis: &Analysis) -> Vec<Problem> {
    let (program, mut problems) = (analysis.program.compiled(), Vec::new());
    let mut moved = [program.agents.all.values().filter_map(|agent| agent.object).collect(), BTreeSet::new()];
    moved[0]
        .extend(program.levels.objects.iter().filter(|(_, it)| !it.destinations.is_empty()).map(|(index, _)| index));
    for (_, track) in program.timelines.all.values().flat_map(|timeline| timeline.moving_tracks()) {
        match track.property {
            Property::Visible => {}
            Property::Rotation => moved[1].extend(program.possible_targets(&track.target)),
            _ => moved[0].extend(program.possible_targets(&track.target)),
        }
    }
    for survey in analysis.surveys.iter().filter(|survey| is_sound(analysis, survey)) {
        let Some(level) = analysis.project.get::<Level>(&survey.level) else { continue };
        let search = Search { analysis, program, survey, sight: survey.world.sight(&[], &|_| false), moved: &moved };
        search.level(level, &mut problems);
    }
    problems
}

/// Otherwise all that is in the level may seem out of reach, for one mistake that is reported already.
fn is_sound(analysis: &Analysis, Survey { level, world, .. }: &Survey) -> bool {
    let has_faults = |field| analysis.has_error(&level.join(field));
    world.fault.is_none()
        && world.is_whole()
        && analysis.errors().all(|problem| problem.code != Code::UNKNOWN_REFERENCE)
        && !["rooms", "doors", "spawn_points", "objects", "volumes"].into_iter().any(has_faults)
}

impl Search<'_> {
    fn level(&self, level: &Level, problems: &mut Vec<Problem>) {
        let mut report = |list, index, message| {
            let site = self.survey.level.item(list, index).join("position");
            problems.push(Problem::new(RULE.code, site, message));
        };
        let used = self.analysis.used_spawn_points(level);
        for (index, spawn) in level.spawn_points.iter().enumerate().filter(|(_, spawn)| !used.contains(spawn)) {
            if !self.is_reached(self.survey.world.chart.nearest(spawn.position.into())) {
                report(
                    "spawn_points",
                    index,
                    format!("no player can get to `{}`, and nothing sends one there", spawn.id),
                );
            }
        }
        for (index, object) in level.objects.iter().enumerate() {
            if self.program.find(&object.id).is_some_and(|it| !self.may_be_handled(it)) {
                report("objects", index, format!("no player can get within {} m of `{}`", object.reach, object.id));
            }
        }
        for (index, volume) in level.volumes.iter().enumerate() {
            if self.program.find(&volume.id).is_some_and(|it| !self.may_be_entered(it)) {
                report("volumes", index, format!("no player can get into `{}`", volume.id));
            }
        }
    }

    fn is_reached(&self, footing: Footing) -> bool {
        footing.patch.is_some_and(|patch| self.survey.reachable.contains(patch))
    }

    fn may_be_handled(&self, object: Ix<Object>) -> bool {
        let (program, world) = (self.program, &self.survey.world);
        let is_moved = |it| self.moved[0].contains(&it) || (it != object && self.moved[1].contains(&it));
        if !program.levels.objects[object].can_be_handled() || program.levels.lineage(object).any(is_moved) {
            return true;
        }
        if world.bearer(program, object).is_some_and(|mover| world.movers().all[mover].object != object) {
            return true;
        }
        let mut parts = vec![object];
        while let Some(part) = parts.pop() {
            let target = world.target(program, part, object, |it| program.levels.placed_within(it, Affine3A::IDENTITY));
            if target.stances(&world.chart, &self.sight).into_iter().any(|stance| self.is_reached(stance)) {
                return true;
            }
            parts.extend(&program.levels.objects[part].children);
        }
        false
    }

    fn may_be_entered(&self, volume: Ix<Volume>) -> bool {
        let (program, volume, chart) = (self.program, &self.program.levels.volumes[volume], &self.survey.world.chart);
        let is_moved = |object| {
            self.moved.iter().any(|objects| objects.contains(&object))
                || [Verb::Grab, Verb::Push].into_iter().any(|verb| program.levels.model(object, verb).is_some())
        };
        let place = match volume.mount {
            Mount::Level => volume.local,
            Mount::Object(parent) if !program.levels.lineage(parent).any(is_moved) => {
                program.levels.placed_within(parent, volume.local)
            }
            Mount::Object(_) | Mount::Template(_) => return true,
        };
        let is_for_players = |on| matches!(on, Occasion::Volume(_, trigger) if trigger.has_a_player());
        let is_passed = |ends: [Vec3; 2]| {
            let [from, to] = ends.map(|feet| chart.body().middle(feet));
            Solid::new(volume.shape, place).crossing(from, to).is_some_and(|(enter, exit)| enter < 1.0 && exit > 0.0)
        };
        let (centre, half) =
            (Vec3::from(place.translation), place.matrix3.abs() * Vec3::from(volume.shape.size()) / 2.0);
        let is_on_the_way = |[min, max]: [Vec3; 2]| {
            chart.body().middle(min).cmple(centre + half).all() && chart.body().middle(max).cmpge(centre - half).all()
        };
        !volume.hooks.iter().any(|hook| is_for_players(program.levels.hooks[*hook].on))
            || chart.spots_in(volume.shape, place).any(|spot| self.is_reached(spot))
            || self.survey.reachable.links.iter().copied().any(is_passed)
            || self.survey.reachable.rides.iter().copied().any(is_on_the_way)
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    /// A floor with a ledge 4 m above its far end, on which stand a lever, a volume and a spare spawn point.
    fn tower(more_objects: &str, more: &str) -> String {
        format!(
            r#"Level(id: "l", open_ground: Off, {more}
                spawn_points: [(id: "start"), (id: "spare", position: (8, 4, 0), entrance: false)],
                objects: [
                    (id: "floor", look: Box, solid: true, position: (0, -0.5, 0), scale: (20, 1, 6)),
                    (id: "ledge", look: Box, solid: true, position: (8, 3.9, 0), scale: (4, 0.2, 6)),
                    (id: "lever", look: Box, position: (8, 4.5, 0), reach: 4, interactions: [(id: "pull", on: Click)]),
                    {more_objects}
                ],
                volumes: [(id: "top", position: (8, 5, 2), shape: Sphere(radius: 1), hooks: [(id: "in", on: Enter)])])"#
        )
    }

    #[test]
    fn what_is_upstairs_is_out_of_reach_until_something_leads_there() {
        assert_eq!(
            problems(&[&tower("", "")]),
            ["objects 3", "spawn_points 2", "volumes 1"].map(|it| format!("out-of-reach at 0.ron › {it} › position"))
        );
        let ramp = r#"(id: "ramp", look: Box, solid: true, position: (3, 1.9, 2), rotation: (0, 0, 33.7), scale: (7.3, 0.2, 2))"#;
        assert_eq!(problems(&[&tower(ramp, "")]), [""; 0]);
        let ladder = r#"links: [(id: "ladder", position: (5, 0, 0), to: (6.5, 4, 0))],"#;
        assert_eq!(problems(&[&tower("", ladder)]), [""; 0]);
        let drop = r#"links: [(id: "drop", position: (6.5, 4, 0), to: (5, 0, 0), two_way: false)],"#;
        assert_eq!(problems(&[&tower("", drop)]).len(), 3);
    }

    #[test]
    fn a_lift_leads_to_where_it_stops() {
        let level = tower(r#"(id: "lift", look: Box, solid: true, position: (5, 0, 0), scale: (2, 0.2, 2))"#, "");
        let rise = |height| {
            format!(
                r#"Timeline(id: "rise", duration: 2, tracks: [(id: "up", kind: Property(target: Object("lift"),
                    property: Position, keys: [(value: AtStart), (value: Vector(5, {height}, 0))]))])"#
            )
        };
        assert_eq!(problems(&[&level, &rise(3.9)]), [""; 0]);
        assert!(problems(&[&level, &rise(1.0)]).contains(&"out-of-reach at 0.ron › volumes 1 › position".into()));
    }

    #[test]
    fn a_room_needs_a_door_and_a_locked_one_will_do() {
        let level = |doors| {
            format!(
                r#"Level(id: "l", spawn_points: [(id: "s")], rooms: [(id: "a"), (id: "b", position: (8, 0, 0))], doors: [{doors}],
                    objects: [(id: "bell", position: (5, 1, 0), interactions: [(id: "ring", on: Click)])])"#
            )
        };
        assert_eq!(problems(&[&level("")]), ["out-of-reach at 0.ron › objects 1 › position"]);
        assert_eq!(problems(&[&level(r#"(id: "d", from: "a", to: "b", position: (4, 0, 3), locked: true)"#)]), [""; 0]);
    }
}
