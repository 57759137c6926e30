//! A frame with 1,000 agents of 20 actions each, in which a tenth learn something that changes their plans.

use std::error::Error;
use std::time::{Duration, Instant};

use throughline_runtime::{AgentChange, Event, Input, Program, Project, Session, Time};

const AGENTS: usize = 1000;
const FRAMES: usize = 600;

/// What it needs, what it claims, and its cost. A `-` clears a flag. Every one can matter to the goal.
const ACTIONS: [(&str, &str, u32); 20] = [
    ("", "at_armoury -at_cover -near", 3),
    ("at_armoury -alarm", "has_gun", 1),
    ("at_armoury", "has_ammo", 1),
    ("at_armoury has_key", "has_gun has_ammo", 3),
    ("", "has_key", 6),
    ("has_gun has_ammo", "loaded -has_ammo", 1),
    ("", "at_cover -at_armoury -near", 2),
    ("at_cover", "spotted", 1),
    ("", "spotted", 5),
    ("spotted loaded", "aimed", 1),
    ("aimed loaded at_cover", "won -loaded -aimed", 1),
    ("aimed loaded", "won -loaded -aimed", 4),
    ("", "has_knife", 4),
    ("spotted", "near -at_cover -at_armoury", 5),
    ("near has_knife", "won", 4),
    ("near", "won", 12),
    ("at_armoury -alarm", "has_grenade", 4),
    ("has_grenade spotted at_cover", "won -has_grenade", 3),
    ("has_key", "-alarm", 2),
    ("alarm at_cover", "spotted aimed", 4),
];

fn project() -> Project {
    let list = |words: &str, write: fn(&str, bool) -> String| {
        Vec::from_iter(words.split_whitespace().map(|it| write(it.trim_start_matches('-'), !it.starts_with('-'))))
            .join(", ")
    };
    let actions = ACTIONS.iter().enumerate().map(|(at, (needs, claims, cost))| {
        let needs = list(needs, |fact, is| format!(r#"Expression("{}{fact}")"#, if is { "" } else { "not " }));
        let claims = list(claims, |fact, to| format!(r#"SetVariable(variable: "{fact}", to: "{to}")"#));
        format!(r#"(id: "a{at}", needs: [{needs}], claims: [{claims}], cost: "{cost}"),"#)
    });
    let facts =
        "at_armoury at_cover near alarm has_gun has_ammo has_key loaded spotted aimed won has_knife has_grenade";
    let facts = list(facts, |fact, _| format!(r#"(id: "{fact}", holds: Bool(), scope: Agent)"#));
    let agents = (0..AGENTS).map(|at| format!(r#"Agent(id: "n{at}", core: "c", bays: [(id: "b", part: "p")])"#));
    let shared = [
        format!(r#"Declarations(id: "d", variables: [{facts}])"#),
        format!(r#"Part(id: "p", actions: [{}])"#, String::from_iter(actions)),
        r#"Core(id: "c", goals: [(id: "g", wants: [Expression("won")])])"#.into(),
    ];
    let files = shared.into_iter().chain(agents).enumerate().map(|(at, text)| (format!("{at}.ron"), text));
    Project::load(files.chain([("project.ron".into(), "Project(format: 1)".into())]))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut session, ids) =
        (Session::new(&Program::compile(&project())?, 0), Vec::from_iter((0..AGENTS).map(|at| format!("n{at}"))));
    session.advance(Time::ZERO)?;
    session.take_outputs().for_each(drop);
    let mut times = Vec::new();
    for frame in 0..FRAMES {
        let start = Instant::now();
        for id in ids.iter().skip(frame % 10).step_by(10) {
            session.apply(Input::tell(id, "alarm", frame / 10 % 2 == 0))?;
        }
        session.advance(Time::from_micros(16_667))?;
        let is_plan = |event: &Event| matches!(event, Event::Agent { change: AgentChange::Planned { .. }, .. });
        let plans = session.take_outputs().filter(|output| is_plan(&output.event)).count();
        times.push(start.elapsed());
        assert_eq!(plans, AGENTS / 10);
    }
    times.sort();
    println!(
        "a frame: mean {:.2?}, 95th percentile {:.2?}",
        times.iter().sum::<Duration>() / FRAMES as u32,
        times[FRAMES * 95 / 100]
    );
    Ok(())
}
