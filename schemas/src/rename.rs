//! Finds the references to an id, in fields, expressions and commands, and rewrites them.

use std::collections::HashMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::command::Command;
use crate::content::{
    Agent, MANIFEST_FILE, MINIGAME_TAG, Manifest, Override, Rename, Spot, TypedParameter, VoiceOver, Volume, WAIVERS,
    Waiver, tag_value,
};
use crate::expression::{self, Form, Syntax, Word};
use crate::id::{Kind, continues_id, is_well_formed};
use crate::names::{Names, Namespace};
use crate::reflect::{Change, Leaf};
use crate::site::{Site, Step};
use crate::{Project, cast, phrase, strings};

/// One mention of an id: bytes of the text at a site.
#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    pub site: Site,
    pub range: Range<usize>,
}

/// Every reference to some records, in the order of the files.
pub fn usages_of(project: &Project, names: &Names, records: &[Site]) -> Vec<Usage> {
    let identities = records.iter().filter_map(|site| Some((site, project.at(site)?.identity()?)));
    let wanted: FxHashSet<_> =
        identities.map(|(site, (kind, id))| (Namespace::of_definition(project, site, kind), id)).collect();
    let ids: FxHashSet<_> = wanted.iter().map(|(_, id)| *id).collect();
    let may_mention = |leaf: &Leaf, text: &str| match leaf {
        Leaf::Id(..) => text.split('/').any(|step| ids.contains(step)),
        Leaf::Phrase(_) if !text.contains('{') => false,
        _ => ids.contains(text) || text.split(|c| !continues_id(c)).any(|word| ids.contains(word)),
    };

    let mut found = Vec::new();
    for (file, asset) in project.assets.iter().take_while(|_| !wanted.is_empty()) {
        asset.reflect().for_each_leaf(&mut |path, leaf| {
            let Some(text) =
                leaf.text().filter(|text| path.last() != Some(&Step::Field("id")) && may_mention(&leaf, text))
            else {
                return;
            };
            let site = Site { file: file.clone(), path: path.to_vec() };
            for (namespace, range) in mentions_in(project, names, &site, &leaf) {
                if wanted.contains(&(namespace, &text[range.clone()])) {
                    found.push(Usage { site: site.clone(), range });
                }
            }
        });
    }
    found
}

/// Each id that the value at a site names, with its bytes in that value's text.
pub fn mentions_in(project: &Project, names: &Names, site: &Site, leaf: &Leaf) -> Vec<(Namespace, Range<usize>)> {
    Mentions { project, names, site, list: Vec::new() }.of(leaf)
}

/// Gives the record at `site` a new id. References follow it, unless the old id or the new one is shared with another
/// record or malformed: then nobody could tell afterwards what they meant, so they stay as they are.
pub fn rename(project: &mut Project, site: &Site, new: &str) -> Option<()> {
    let (names, before) = (Names::of(project), project.clone());
    let (kind, old) = project.at(site)?.identity()?;
    let namespace = Namespace::of_definition(project, site, kind);
    let shared = names.all(&namespace).iter().any(|it| it.site != *site && [old, new].contains(&&*it.name));
    let follow = !shared && !old.is_empty() && is_well_formed(new);
    let usages = if follow { usages_of(project, &names, std::slice::from_ref(site)) } else { Vec::new() };
    // What a prefab's part owns is within `prefab/part`.
    let outer = project.at(&site.truncated(0)).and_then(|it| it.identity()).filter(|it| it.0 == Kind::Prefab);
    let within = match (namespace.owner.as_ref().and_then(|owner| project.at(owner)?.identity()), outer) {
        (Some(owner), Some(prefab)) if owner != prefab => format!("{}/{}", prefab.1, owner.1),
        (owner, _) => owner.map_or("", |(_, id)| id).into(),
    };
    let record = Rename { kind: kind.noun().into(), within, from: old.into(), to: new.into() };
    let is_saved = old != new && is_saved(kind);
    if follow && let Some(waivers) = project.get_mut::<Vec<Waiver>>(&site.truncated(0).join(WAIVERS)) {
        waivers.iter_mut().filter(|waiver| waiver.only == record.from).for_each(|waiver| waiver.only = new.into());
    }
    if follow {
        move_spots(project, namespace.owner.as_ref(), [&record.from, new].map(|id| Spot::key(kind, id)));
    }
    if follow && is_saved {
        remember(project, record);
    }

    project.change(&site.join("id"), Change::Set(Leaf::Id(kind, new.to_owned().into())))?;
    // Backwards, so that a splice does not shift the ranges still to come.
    for Usage { site, range } in usages.into_iter().rev() {
        strings::splice(project, &site, range, new)?;
    }
    strings::follow_keys(&before, project);
    if kind == Kind::Character {
        cast::follow(&before, project, site);
    }
    Some(())
}

/// Keeps a node in its place in the graphs of agents: of its owner, if it has one, or else of all.
fn move_spots(project: &mut Project, owner: Option<&Site>, [old, new]: [String; 2]) {
    let agents = project.all::<Agent>().filter(|(site, _)| owner.is_none_or(|owner| owner == site));
    let spots = agents
        .filter_map(|(site, agent)| Some(site.item("layout", agent.layout.iter().position(|it| it.node == old)?)));
    for site in Vec::from_iter(spots) {
        project.get_mut::<Spot>(&site).into_iter().for_each(|spot| spot.node.clone_from(&new));
    }
}

/// Whether a save game can hold an id of that kind.
fn is_saved(kind: Kind) -> bool {
    use Kind::*;
    !matches!(
        kind,
        Declarations
            | Signal
            | Sound
            | Shake
            | Function
            | Script
            | Room
            | Missions
            | Playtest
            | Formula
            | Dialogue
            | Translation
            | TypedParameter
            | Character
            | VoiceOver
    )
}

/// Makes translations, recordings and save games follow lines that have been given other ids, each from the first to the second.
pub fn follow_lines(project: &mut Project, changes: Vec<(String, String)>) {
    for (from, to) in changes.iter().cloned() {
        remember(project, Rename { kind: Kind::Line.noun().into(), within: String::new(), from, to });
    }
    let changes = HashMap::from_iter(changes);
    strings::change_keys(project, &changes);
    let affected =
        project.all::<VoiceOver>().filter(|(_, it)| it.takes.iter().any(|it| changes.contains_key(&*it.line)));
    for site in Vec::from_iter(affected.map(|(site, _)| site)) {
        for take in project.get_mut::<VoiceOver>(&site).into_iter().flat_map(|voice| &mut voice.takes) {
            if let Some(id) = changes.get(&*take.line) {
                take.line = id.as_str().into();
            }
        }
    }
}

/// Makes save games follow an id.
pub fn remember(project: &mut Project, rename: Rename) {
    let Some(Manifest { renames, .. }) = project.get_mut(&Site::of(&MANIFEST_FILE.into())) else { return };
    if renames.pop_if(|last| last.reversed() == rename).is_none() {
        renames.push(rename);
    }
}

impl Rename {
    #[must_use]
    pub fn reversed(&self) -> Self {
        Self { from: self.to.clone(), to: self.from.clone(), ..self.clone() }
    }
}

struct Mentions<'a> {
    project: &'a Project,
    names: &'a Names,
    site: &'a Site,
    list: Vec<(Namespace, Range<usize>)>,
}

impl Mentions<'_> {
    fn of(mut self, leaf: &Leaf) -> Vec<(Namespace, Range<usize>)> {
        match leaf {
            Leaf::Id(kind, name) => self.path(*kind, name, 0),
            Leaf::Expression(text) => expression::parse(text).iter().for_each(|syntax| self.expression(syntax)),
            Leaf::Phrase(text) => {
                for within in phrase::placeholders(text) {
                    let known = self.list.len();
                    expression::parse(&text[within.clone()]).iter().for_each(|syntax| self.expression(syntax));
                    for (_, range) in &mut self.list[known..] {
                        *range = within.start + range.start..within.start + range.end;
                    }
                }
            }
            Leaf::Command(line) => {
                for reference in Command::parse(line).iter().flat_map(Command::references) {
                    let (name, start) = (reference.name, reference.name.as_ptr().addr() - line.as_ptr().addr());
                    let namespaces = reference.namespaces(self.names);
                    if name.contains('/') {
                        namespaces.iter().for_each(|namespace| self.path(namespace.kind, name, start));
                        self.list.sort_by_key(|(_, range)| range.start);
                        self.list.dedup();
                    } else {
                        self.first_defined(namespaces, name, start..start + name.len());
                    }
                }
            }
            Leaf::Text(tag) if self.project.get::<Volume>(&self.site.parent().parent()).is_some() => {
                self.list.extend(tag_value(tag, MINIGAME_TAG).map(|value| (Kind::Minigame.into(), value)));
            }
            Leaf::Text(rule) if let Some(namespace) = self.rules_of_overridden_part() => {
                self.list.push((namespace, 0..rule.len()));
            }
            Leaf::Text(text) if let Some(scope) = self.names.scope(self.project, self.site) => {
                let parameters = Namespace::within(&scope, Kind::TypedParameter);
                self.list.extend(phrase::placeholders(text).into_iter().map(|range| (parameters.clone(), range)));
            }
            _ => {}
        }
        self.list
    }

    /// `start` is where the reference begins in the site's text.
    fn path(&mut self, kind: Kind, text: &str, start: usize) {
        let mentions = self.names.mentions(self.project, self.site, kind, text).into_iter();
        self.list.extend(mentions.map(|(namespace, range)| (namespace, start + range.start..start + range.end)));
    }

    /// The hooks or the interactions that an override's `within` chooses among.
    fn rules_of_overridden_part(&self) -> Option<Namespace> {
        let (list, path) = self.project.get::<Override>(&self.site.parent())?.part.split();
        let [part, rule] =
            if list == "objects" { [Kind::Object, Kind::Interaction] } else { [Kind::Volume, Kind::Hook] };
        let parts = Namespace::within(&self.names.scope(self.project, self.site)?, part);
        Some(Namespace::within(self.names.site(&parts, path.rsplit('/').next()?)?, rule))
    }

    fn first_defined(&mut self, namespaces: impl IntoIterator<Item = Namespace>, name: &str, range: Range<usize>) {
        let found = namespaces.into_iter().find(|namespace| self.names.position(namespace, name).is_some());
        self.list.extend(found.map(|namespace| (namespace, range)));
    }

    fn call(&mut self, function: &Word, arguments: &[Syntax]) {
        let built_in = expression::BUILT_INS.contains(&function.text);
        let callees = if built_in { &[Kind::Function][..] } else { &[Kind::Function, Kind::RuleSet, Kind::Script] };
        let callee = callees.iter().find_map(|kind| Some((*kind, self.names.site(&(*kind).into(), function.text)?)));
        self.list.extend(callee.map(|(kind, _)| (kind.into(), function.span.clone())));

        let parameters = callee.and_then(|(_, site)| self.project.get::<Vec<TypedParameter>>(&site.join("parameters")));
        for (position, argument) in arguments.iter().enumerate() {
            let kind = match callee {
                Some(_) => parameters.and_then(|all| Some(all.get(position)?.default.id()?.0)),
                None => expression::id_argument(function.text),
            };
            match (kind, &argument.form) {
                (Some(kind), Form::Name(name)) => self.path(kind, name, argument.span.start),
                _ => self.expression(argument),
            }
        }
    }

    fn expression(&mut self, syntax: &Syntax) {
        match &syntax.form {
            Form::Name(name) => {
                let scope = self.names.scope(self.project, self.site);
                let local = scope.and_then(|scope| self.names.local(self.project, &scope, None, name));
                let parameters = Namespace::of_parameters(self.project, self.site);
                let namespaces = local.into_iter().chain([parameters, Kind::Variable.into(), Kind::Formula.into()]);
                self.first_defined(namespaces, name, syntax.span.clone());
            }
            Form::Case { enumeration, case } => match self.names.site(&Kind::Enumeration.into(), enumeration.text) {
                Some(owner) => {
                    self.list.push((Kind::Enumeration.into(), enumeration.span.clone()));
                    self.list.push((Namespace::within(owner, Kind::Case), case.span.clone()));
                }
                None => {
                    let path = format!("{}/{}", enumeration.text.replace('.', "/"), case.text);
                    for (namespace, step) in self.names.mentions(self.project, self.site, Kind::Variable, &path) {
                        let start = enumeration.span.start;
                        let span = if step.end == path.len() {
                            case.span.clone()
                        } else {
                            start + step.start..start + step.end
                        };
                        self.list.push((namespace, span));
                    }
                }
            },
            Form::Call { function, arguments } => self.call(function, arguments),
            Form::Not(inner) | Form::Negate(inner) => self.expression(inner),
            Form::Binary(_, sides) => sides.iter().for_each(|side| self.expression(side)),
            Form::Bool(_) | Form::Int(_) | Form::Number(_) | Form::Text(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text;

    fn project() -> Project {
        Project::load([
            (
                "d.ron",
                r#"Declarations(id: "d", variables: [(id: "n", holds: Int()), (id: "m", holds: Int())], tags: [(id: "n")])"#,
            ),
            ("a.ron", r#"Quest(id: "a", start: "x", nodes: [(id: "x")])"#),
            ("b.ron", r#"Quest(id: "b", start: "x", nodes: [(id: "x")])"#),
            (
                "p.ron",
                r#"Playtest(id: "p", steps: [Do("set  n 1"), Expect(Expression("(n)+n > 1 and has_tag(n)")),
                   Expect(QuestAt(quest: "a", node: "x")), Expect(QuestAt(quest: "b", node: "x"))])"#,
            ),
        ])
    }

    fn renamed(file: &str, list: &'static str, new: &str) -> String {
        let mut project = project();
        rename(&mut project, &Site::of(&file.into()).item(list, 0), new).unwrap();
        project.assets.values().map(|asset| text::write(asset).unwrap()).collect()
    }

    #[test]
    fn a_rename_splices_expressions_and_commands_and_spares_other_kinds() {
        let text = renamed("d.ron", "variables", "count");
        assert!(text.contains("set  count 1") && text.contains("(count)+count > 1 and has_tag(n)"), "{text}");
    }

    #[test]
    fn a_node_is_renamed_only_within_its_own_quest() {
        let text = renamed("a.ron", "nodes", "y");
        assert!(text.contains(r#"quest: "a", node: "y""#) && text.contains(r#"quest: "b", node: "x""#), "{text}");
        assert_eq!(text.matches(r#"start: "y""#).count(), 1);
    }

    #[test]
    fn references_do_not_follow_into_an_id_that_is_taken() {
        assert!(renamed("d.ron", "variables", "m").contains("(n)+n > 1"));
    }
}
