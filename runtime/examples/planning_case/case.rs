//! A planning problem in STRIPS form, and the same problem as a project.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use throughline_schemas::id;

#[derive(Deserialize)]
pub struct Case {
    pub facts: Vec<String>,
    pub init: BTreeSet<String>,
    pub goal: Vec<String>,
    pub actions: Vec<Action>,
}

/// It deletes, and then adds.
#[derive(Deserialize)]
pub struct Action {
    pub name: String,
    pub pre: Vec<String>,
    #[serde(default)]
    pub pre_not: Vec<String>,
    pub add: Vec<String>,
    pub del: Vec<String>,
    pub cost: Option<f64>,
}

impl Action {
    pub fn needs(&self) -> impl Iterator<Item = (&str, bool)> {
        self.pre.iter().map(|it| (&**it, true)).chain(self.pre_not.iter().map(|it| (&**it, false)))
    }

    pub fn results(&self) -> BTreeMap<&str, bool> {
        self.del.iter().map(|it| (&**it, false)).chain(self.add.iter().map(|it| (&**it, true))).collect()
    }
}

/// An id for each name, in order.
fn ids<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let unique = |name: &String| {
        let id = id::unique(&id::from_text(name).unwrap_or("unnamed".into()), |id| taken.contains(id));
        taken.insert(id.clone());
        id
    };
    names.map(unique).collect()
}

fn list<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(write)).join(", "))
}

impl Case {
    /// It holds the problem twice. The agent `solver` plans over facts, and a player clicks objects that set variables.
    pub fn files(&self) -> [(&'static str, String); 7] {
        let facts: BTreeMap<_, _> = self.facts.iter().map(String::as_str).zip(ids(self.facts.iter())).collect();
        let actions = Vec::from_iter(self.actions.iter().zip(ids(self.actions.iter().map(|it| &it.name))));
        let name = |prefix: &str, fact: &str| format!("{prefix}_{}", facts.get(fact).map_or(fact, String::as_str));
        let holds = |prefix, (fact, wanted): (&str, bool)| {
            format!(r#"Expression("{}{}")"#, if wanted { "" } else { "not " }, name(prefix, fact))
        };
        let needs = |prefix, action: &Action| list(action.needs(), |need| holds(prefix, need));
        let sets = |prefix, action: &Action| {
            list(action.results(), |(fact, to)| {
                format!(r#"SetVariable(variable: "{}", to: "{to}")"#, name(prefix, fact))
            })
        };
        let goal = |prefix| list(&self.goal, |fact| holds(prefix, (fact, true)));
        let variables = [("fact", "Agent"), ("world", "World")]
            .into_iter()
            .flat_map(|scope| self.facts.iter().map(move |fact| (scope, fact)));
        let variables = list(variables, |((prefix, scope), fact)| {
            format!(
                r#"(id: "{}", holds: Bool(default: {}), scope: {scope})"#,
                name(prefix, fact),
                self.init.contains(fact)
            )
        });
        let planned = list(&actions, |(it, id)| {
            format!(
                r#"(id: "{id}", needs: {}, claims: {}, cost: "{}")"#,
                needs("fact", it),
                sets("fact", it),
                it.cost.unwrap_or(1.0)
            )
        });
        let objects = list(&actions, |(it, id)| {
            format!(
                r#"(id: "{id}", interactions: [(id: "do", on: Click, who: All({}), effects: {})])"#,
                needs("world", it),
                sets("world", it)
            )
        });
        [
            ("project.ron", r#"Project(format: 1, name: "Planning case", start_level: "room", max_players: 1)"#.into()),
            (
                "declarations.ron",
                format!(r#"Declarations(id: "facts", variables: {variables}, endings: [(id: "solved")])"#),
            ),
            (
                "solver.ron",
                r#"Agent(id: "solver", core: "purpose", bays: [(id: "hands", part: "means")], awake: false)"#.into(),
            ),
            ("purpose.ron", format!(r#"Core(id: "purpose", goals: [(id: "goal", wants: {})])"#, goal("fact"))),
            ("means.ron", format!(r#"Part(id: "means", actions: {planned})"#)),
            (
                "room.ron",
                format!(
                    r#"Level(id: "room", rooms: [(id: "floor")], spawn_points: [(id: "start")], objects: {objects})"#
                ),
            ),
            (
                "referee.ron",
                format!(
                    r#"Flow(id: "referee", start: "playing", automatic: true, states: [
                    (id: "playing", transitions: [(to: "over", guard: All({}))]), (id: "over", on_enter: [EndGame("solved")])])"#,
                    goal("world")
                ),
            ),
        ]
    }
}
