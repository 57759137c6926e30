use throughline_schemas::content::Object;
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};

use crate::Analysis;
use crate::rule::{Check, Rule};

pub const RULE: Rule = Rule {
    code: Code::warning("too-few-poses"),
    summary: "A corrupt room has fewer poses, there or back, than the game has players.",
    why: "Each player is sent to one child of the group, so some would land on one another.",
    remedy: "Give the group a child for each of `max_players`.",
    check: Check::Global(check),
    ..Rule::BASE
};

fn check(analysis: &Analysis) -> Vec<Problem> {
    let program = analysis.program.compiled();
    let players = program.players.as_ref().map_or(1, |players| *players.end() as usize);
    let rooms =
        analysis.missions().filter_map(|(site, it)| Some((site.join("corrupt_room"), it.corrupt_room.as_ref()?)));
    let groups = rooms.flat_map(|(site, room)| [(site.join("there"), &room.there), (site.join("back"), &room.back)]);
    let problems = groups.filter_map(|(site, group)| {
        // An object with no children is a pose itself.
        let poses = program.levels.objects[program.find::<Object>(group)?].children.len().max(1);
        let message = format!("{players} can play, and `{group}` has a pose for {poses}: give it a child for each");
        (poses < players && !analysis.doubts.cover(Kind::Object, group)).then(|| Problem::new(RULE.code, site, message))
    });
    problems.collect()
}

#[cfg(test)]
mod tests {
    use throughline_schemas::Project;

    use crate::Analysis;

    fn problems(players: u32) -> Vec<String> {
        let level = r#"Level(id: "l", rooms: [(id: "r")], spawn_points: [(id: "s")], objects: [
            (id: "pair"), (id: "left", parent: "pair"), (id: "right", parent: "pair"), (id: "spot"),
        ])"#;
        let missions = r#"Missions(id: "all", missions: [
            (id: "m", automatic: true, objective: Click("spot"), corrupt_room: (room: "r", there: "pair", back: "spot")),
        ])"#;
        let manifest = format!("Project(format: 1, max_players: {players})");
        let analysis =
            Analysis::of(Project::load([("project.ron", &*manifest), ("l.ron", level), ("m.ron", missions)]));
        analysis.problems.iter().map(|it| format!("{} at {}", it.code.name, it.site)).collect()
    }

    #[test]
    fn every_player_needs_a_pose_there_and_one_back() {
        let [there, back] =
            ["there", "back"].map(|it| format!("too-few-poses at m.ron › missions 1 › corrupt_room › {it}"));
        assert_eq!(problems(1), [""; 0]);
        assert_eq!(problems(2), [&*back]);
        assert_eq!(problems(3), [back, there]);
    }
}
