//! Constants for a project's ids, so that a game's compiler finds a misspelt or a renamed one.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::path::Path;

use throughline_document::has_extension;
use throughline_runtime::Program;
use throughline_schemas::id::{self, Kind};
use throughline_schemas::names::Namespace;
use throughline_schemas::prefab::is_specimen;
use throughline_schemas::summary::capitalised;

use crate::{Output, OutputError};

/// An export replaces only a file that begins as it does.
const HEADING: &str = "// [ids] Written by `throughline export ids`. Do not edit it: export it again.\n";

/// The kinds whose ids a game gives or gets, each with the name of its group.
const GROUPS: [(Kind, &str); 42] = [
    (Kind::Action, "action"),
    (Kind::Agent, "agent"),
    (Kind::Bay, "bay"),
    (Kind::Board, "board"),
    (Kind::Case, "enum_case"),
    (Kind::Character, "character"),
    (Kind::Core, "core"),
    (Kind::Door, "door"),
    (Kind::Ending, "ending"),
    (Kind::Evidence, "evidence"),
    (Kind::File, "file"),
    (Kind::Flow, "flow"),
    (Kind::FlowState, "flow_state"),
    (Kind::Function, "function"),
    (Kind::Goal, "goal"),
    (Kind::Item, "item"),
    (Kind::Level, "level"),
    (Kind::Minigame, "minigame"),
    (Kind::Mission, "mission"),
    (Kind::Model, "model"),
    (Kind::NavLink, "link"),
    (Kind::Node, "quest_node"),
    (Kind::Object, "object"),
    (Kind::Part, "part"),
    (Kind::Prefab, "prefab"),
    (Kind::Quest, "quest"),
    (Kind::Question, "question"),
    (Kind::Reply, "reply"),
    (Kind::Room, "room"),
    (Kind::Script, "script"),
    (Kind::Section, "section"),
    (Kind::Sensor, "sensor"),
    (Kind::Signal, "signal"),
    (Kind::Sound, "sound"),
    (Kind::SpawnPoint, "spawn_point"),
    (Kind::Tag, "tag"),
    (Kind::Task, "task"),
    (Kind::Team, "team"),
    (Kind::Template, "template"),
    (Kind::Timeline, "timeline"),
    (Kind::Variable, "variable"),
    (Kind::Volume, "volume"),
];

/// In C#, no constant can have one of these names, or its class's.
const INHERITED: [&str; 7] =
    ["Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Rust,
    C,
    CSharp,
}

impl Language {
    pub fn of_file(path: &Path) -> Option<Self> {
        let endings = [(Self::Rust, &["rs"][..]), (Self::C, &["h", "hpp"]), (Self::CSharp, &["cs"])];
        endings.into_iter().find(|(_, endings)| has_extension(path, endings)).map(|(language, _)| language)
    }

    fn constant(self, id: &str) -> String {
        let words = Vec::from_iter(id::words(id).flat_map(|it| it.split('_')).filter(|it| !it.is_empty()));
        let name = match self {
            Self::Rust | Self::C => words.join("_").to_uppercase(),
            Self::CSharp => words.into_iter().map(capitalised).collect(),
        };
        if name.starts_with(id::starts_id) { name } else { format!("N{name}") }
    }
}

/// Each id by what it is called among its kind, which for one that has an owner begins with the owner's id.
fn ids_of(program: &Program, kind: Kind) -> BTreeMap<String, &str> {
    let (names, mut ids) = (&program.compiled().names, BTreeMap::new());
    let all = |namespace: Namespace| names.all(&namespace).iter().filter(|it| !is_specimen(&it.site));
    match kind.owner() {
        None => ids.extend(all(kind.into()).map(|it| (it.name.to_string(), &*it.name))),
        Some(owner) => {
            for owner in all(owner.into()) {
                let own = all(Namespace::within(&owner.site, kind));
                ids.extend(own.map(|it| (format!("{}/{}", owner.name, it.name), &*it.name)));
            }
        }
    }
    ids
}

/// Returns how many constants it wrote.
pub fn export(output: Output, program: &Program, language: Language) -> Result<usize, OutputError> {
    let (mut code, mut count, mut taken) = (String::new(), 0, HashSet::new());
    for (kind, group) in GROUPS {
        let (title, mut lines) = (language.constant(group), String::new());
        let prefix = if language == Language::C { format!("ID_{title}_") } else { String::new() };
        match language {
            Language::Rust => taken.clear(),
            Language::C => {}
            Language::CSharp => taken = INHERITED.into_iter().chain([&*title]).map(String::from).collect(),
        }
        for (called, id) in ids_of(program, kind) {
            let name = id::unique(&(prefix.clone() + &language.constant(&called)), |name| taken.contains(name));
            _ = match language {
                Language::Rust => writeln!(lines, "    pub const {name}: &str = \"{id}\";"),
                Language::C => writeln!(lines, "#define {name} \"{id}\""),
                Language::CSharp => writeln!(lines, "        public const string {name} = \"{id}\";"),
            };
            taken.insert(name);
            count += 1;
        }
        code += &match language {
            _ if lines.is_empty() => continue,
            Language::Rust => format!("\n#[allow(dead_code)]\npub mod {group} {{\n{lines}}}\n"),
            Language::C => format!("\n{lines}"),
            Language::CSharp => format!("\n    public static class {title}\n    {{\n{lines}    }}\n"),
        };
    }
    let code = match language {
        Language::Rust => code,
        Language::C => format!("\n#ifndef THROUGHLINE_IDS_H\n#define THROUGHLINE_IDS_H\n{code}\n#endif\n"),
        Language::CSharp => format!("\npublic static class Ids\n{{{code}}}\n"),
    };
    output.write((HEADING.to_owned() + &code).as_bytes())?;
    Ok(count)
}
