//! Projects of quests that have nothing to do with each other.

use throughline_schemas::Project;

fn list(count: usize, write: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(write)).join(", ")
}

/// Each quest has four nodes, and an object of its own to click for each of its three tasks. The `spoilt` one's second
/// object works only once, and so can be spent too early.
pub fn independent(count: usize, with_ending: bool, spoilt: Option<usize>) -> Project {
    let tasks = |write: &dyn Fn(usize, usize) -> String| list(count, |quest| list(3, |task| write(quest, task)));
    let signals = tasks(&|quest, task| format!(r#"(id: "done_{quest}_{task}")"#));
    let objects = tasks(&|quest, task| {
        let once = spoilt == Some(quest) && task == 1;
        format!(
            r#"(id: "lever_{quest}_{task}", interactions: [
                (id: "pull", on: Click, once: {once}, effects: [RaiseSignal("done_{quest}_{task}")])])"#
        )
    });
    let endings = if with_ending { r#"(id: "all_done")"# } else { "" };
    let mut files = vec![
        ("project.ron".into(), "Project(format: 1)".into()),
        ("declarations.ron".into(), format!(r#"Declarations(id: "all", signals: [{signals}], endings: [{endings}])"#)),
        ("level.ron".into(), format!(r#"Level(id: "level", rooms: [(id: "hall")], objects: [{objects}])"#)),
    ];
    files.extend((0..count).map(|quest| {
        let nodes = list(3, |task| {
            format!(
                r#"(id: "stage_{task}", tasks: [(id: "task_{task}", signal: "done_{quest}_{task}")],
                    transitions: [(to: "stage_{}")])"#,
                task + 1
            )
        });
        let text = format!(
            r#"Quest(id: "quest_{quest}", start: "stage_0", nodes: [{nodes}, (id: "stage_3", ends: Success)])"#
        );
        (format!("quest_{quest}.ron"), text)
    }));
    let all = list(count, |quest| format!(r#"QuestAt(quest: "quest_{quest}", node: "stage_3")"#));
    let referee = format!(
        r#"Flow(id: "referee", start: "waiting", automatic: true, states: [
            (id: "waiting", transitions: [(to: "over", guard: All([{all}]))]),
            (id: "over", ends: true, on_enter: [EndGame("all_done")])])"#
    );
    if with_ending {
        files.push(("referee.ron".to_owned(), referee));
    }
    Project::load(files)
}
