use glam::Vec3;
use throughline_runtime::internal::{Hook, Mount, Occasion, Resource, Solid};
use throughline_schemas::content::{Effect, SpawnPoint, Trigger};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;
use throughline_world::Body;

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("teleport-into-trigger"),
    summary: "A volume's hook teleports players to a spawn point inside that same volume.",
    why: "They never leave it: a tick sends them back again and again, and an enter hook does not fire for them any \
        more. Exit hooks are not reported, nor are hooks that fire once or turn their volume off. A volume is judged \
        where it stands before any timeline moves it.",
    remedy: "Move the spawn point out of the volume, or choose another.",
    related: "they land here",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    analysis.program.compiled().levels.hooks.values().filter_map(|hook| problem(analysis, hook)).collect()
}

fn problem(analysis: &Analysis, hook: &Hook) -> Option<Problem> {
    let program = analysis.program.compiled();
    let Occasion::Volume(volume, Trigger::Enter | Trigger::Tick { .. }) = hook.on else { return None };
    let (volume, blocks) = (&program.levels.volumes[volume], hook.effects.iter().map(|block| &program.blocks[*block]));
    let writes = |resource| blocks.clone().any(|block| block.access.writes.contains(&resource));
    if !writes(Resource::Positions) || hook.spent.is_some() || writes(Resource::Slot(volume.enabled)) {
        return None;
    }
    let world = match volume.mount {
        Mount::Level => volume.local,
        Mount::Object(parent) => program.levels.placed_within(parent, volume.local),
        Mount::Template(_) => return None,
    };
    let solid = Solid::new(volume.shape, world);

    blocks.flat_map(|block| teleports(analysis, block.cause.site())).find_map(|(site, id)| {
        let is_beside = |landing: &&Site| landing.file == hook.cause.site().file;
        let landing = analysis.names().site(&Kind::SpawnPoint.into(), id).filter(is_beside)?;
        let feet = Vec3::from(analysis.project.get::<SpawnPoint>(landing)?.position);
        // A rule set's teleport is wrong only for this one of its users.
        let site = if hook.cause.site().contains(&site) { site } else { hook.cause.site().join("rule_sets") };
        let message = format!("this teleports players to `{id}`, which is still inside `{}`", volume.id);
        solid
            .contains(Body::of(&analysis.project).middle(feet))
            .then(|| Problem::new(RULE.code, site, message).related_to(landing.join("id")))
    })
}

/// The teleports at any depth of a list of effects, each with its spawn point.
fn teleports<'a>(analysis: &'a Analysis, list: &Site) -> Vec<(Site, &'a str)> {
    let mut found = Vec::new();
    analysis.project.at(list).into_iter().for_each(|effects| {
        effects.for_each_leaf(&mut |path, _| {
            let site = list.extended(path);
            if let Some(Effect::Teleport(spawn_point)) = analysis.project.get(&site.parent()) {
                found.push((site, &**spawn_point));
            }
        });
    });
    found
}

#[cfg(test)]
mod tests {
    use crate::rules::problems;

    fn of(hook: &str) -> Vec<String> {
        let level = format!(
            r#"Level(id: "l", spawn_points: [(id: "origin"), (id: "deck", position: (10, 0, 0))],
                objects: [(id: "ship", position: (10, 0, 0))],
                volumes: [(id: "pad", parent: "ship", position: (0, 1, 0), shape: Box(size: (2, 1, 2)), hooks: [(id: "h", {hook})])])"#
        );
        let found = problems(&[&level, r#"RuleSet(id: "aboard", effects: [Teleport("deck")])"#]);
        found.iter().map(|it| it.replace("teleport-into-trigger at 0.ron › volumes 1 › hooks 1 › ", "")).collect()
    }

    #[test]
    fn a_teleport_must_land_outside_the_volume_where_it_stands_in_the_world() {
        assert_eq!(of(r#"on: Enter, effects: [Teleport("deck")]"#), ["effects 1"]);
        assert_eq!(of(r#"on: Enter, effects: [Teleport("origin")]"#), [""; 0]);
        assert_eq!(
            of(r#"on: Enter, effects: [After(delay: 1, effects: [Teleport("deck")])]"#),
            ["effects 1 › effects 1"]
        );
        assert_eq!(of(r#"on: Tick(interval: 1), rule_sets: ["aboard"]"#), ["rule_sets"]);
    }

    #[test]
    fn bringing_players_back_or_moving_them_once_is_no_mistake() {
        assert_eq!(of(r#"on: Exit, effects: [Teleport("deck")]"#), [""; 0]);
        assert_eq!(of(r#"on: Enter, once: true, effects: [Teleport("deck")]"#), [""; 0]);
        assert_eq!(of(r#"on: Enter, effects: [DisableVolume("pad"), Teleport("deck")]"#), [""; 0]);
    }
}
