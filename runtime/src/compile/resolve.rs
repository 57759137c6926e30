//! Ids and references.

use std::sync::Arc;

use throughline_schemas::command::PLACES;
use throughline_schemas::content::Scope;
use throughline_schemas::id::{self, Id, Kind, MAX_ID_CHARS, Named};
use throughline_schemas::names::{Definition, Namespace};
use throughline_schemas::prefab::is_a_specimens;
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use super::Compiler;
use crate::Value;
use crate::program::{Compiled, Domain, Ix, Role, Slot, State};

/// A suggestion searches every name of its kind, so past this many problems there are none.
const MOST_SUGGESTIONS: usize = 500;

impl<'a> Compiler<'a> {
    pub fn check_ids(&mut self) {
        for (kind, Definition { name, site }, first) in self.program.names.definitions() {
            // A part's id is checked in its prefab.
            if self.expansion.is_derived(site) {
                continue;
            }
            let problem = |code, message: String| Problem::new(code, site.join("id"), message);
            if name.is_empty() {
                self.problems.push(problem(Code::MALFORMED_ID, format!("this {} has no id", kind.noun())));
            } else if !id::is_well_formed(name) {
                let rule = format!("use up to {MAX_ID_CHARS} letters, digits and `_`, and start with no digit");
                self.problems.push(problem(Code::MALFORMED_ID, format!("`{name}` is not an id: {rule}")));
            } else if let Some(first) = first {
                let message = format!("there is another {} called `{name}`", kind.noun());
                self.problems.push(problem(Code::DUPLICATE_ID, message).related_to(first.site.join("id")));
            }
        }
    }

    pub fn resolve<T: Named>(&mut self, id: &Id<T>, site: &Site) -> Option<Ix<T>> {
        self.resolve_kind(T::KIND, id, site).map(Ix::new)
    }

    pub fn resolve_kind(&mut self, kind: Kind, id: &str, site: &Site) -> Option<usize> {
        let id = self.meaning(kind, id, site)?;
        self.resolve_as_written(kind, &id, site)
    }

    /// With no regard to the names that a prefab or a rule set has for itself.
    pub fn resolve_as_written(&mut self, kind: Kind, id: &str, site: &Site) -> Option<usize> {
        let namespace = self.program.names.namespace_of_reference(self.project, site, kind);
        let position = if id.is_empty() { None } else { self.program.names.position(&namespace, id) };
        match position {
            Some(position) if kind == Kind::SpawnPoint => {
                _ = self.program.levels.named_spawn_points.insert(Ix::new(position))
            }
            Some(_) => {}
            None => {
                let problem = self.unknown(&[namespace], id, site);
                self.problems.extend(problem);
            }
        }
        position
    }

    pub fn resolve_optional<T: Named>(&mut self, id: &Option<Id<T>>, site: &Site) -> Option<Ix<T>> {
        self.resolve(id.as_ref()?, site)
    }

    /// `None` only if an id is given and unknown.
    pub fn resolve_if_given<T: Named>(&mut self, id: &Option<Id<T>>, site: &Site) -> Option<Option<Ix<T>>> {
        id.as_ref().map_or(Some(None), |id| self.resolve(id, site).map(Some))
    }

    /// The problem for a name that none of the namespaces has. There is none if an unreadable file may define the name,
    /// or if a malformed id is what it stands for, since one mistake should give one problem.
    pub fn unknown(&self, namespaces: &[Namespace], name: &str, site: &Site) -> Option<Problem> {
        let kind = namespaces.first()?.kind;
        let noun = if namespaces.len() == PLACES.len() { "place" } else { kind.noun() };
        let problem = |message: String| Problem::new(Code::UNKNOWN_REFERENCE, site.clone(), message);
        match (name, kind.owner(), &namespaces[0].owner) {
            ("", ..) => Some(problem(format!("no {noun} is chosen"))),
            _ if self.project.may_hide(name) || self.may_hide_part(name) => None,
            (_, Some(owner), None) => {
                Some(problem(format!("`{name}` must be a {noun} of a {}, and none is at hand", owner.noun())))
            }
            _ if kind == Kind::TypedParameter && namespaces[0].owner.is_none() => None,
            _ => {
                let searched = if self.problems.len() < MOST_SUGGESTIONS { namespaces } else { &[] };
                let local = self.local_namespaces(kind, site);
                let known = searched.iter().chain(&local).flat_map(|it| self.program.names.all(it)).map(|it| &*it.name);
                let problem = problem(format!("there is no {noun} called `{name}`"))
                    .suggesting(name, known.filter(|it| !is_a_specimens(it)));
                let mends_to_it = |meant: &str| !id::is_well_formed(meant) && id::words(meant).eq(name.split('_'));
                (!problem.meant.as_deref().is_some_and(mends_to_it)).then_some(problem)
            }
        }
    }

    /// A quest's node or a flow's state, as a state of its machine.
    pub fn resolve_state<T: Named>(&mut self, id: &Id<T>, site: &Site) -> Option<Ix<State>> {
        self.resolve(id, site).map(|index| Ix::new(index.position()))
    }

    pub fn start<T: Named>(&mut self, id: &Id<T>, graph: &Site) -> Option<Ix<State>> {
        if id.is_empty() {
            let message = format!("this has no start: choose the {} that it begins at", T::KIND.noun());
            return self.report(Code::NO_START, graph.join("start"), message);
        }
        self.resolve_state(id, &graph.join("start"))
    }

    pub fn site_of<T: Named>(&self, index: Ix<T>) -> &Site {
        &self.program.definition(index).site
    }

    /// The content that a resolved id names.
    pub fn content<T: Named>(&self, index: Ix<T>) -> Option<&'a T> {
        self.project.get(self.site_of(index))
    }

    pub fn new_slot(&mut self, name: Arc<str>, role: Role, scope: Scope, domain: Domain, initial: Value) -> Ix<Slot> {
        let offset = self.slot_counts[scope as usize];
        self.slot_counts[scope as usize] += 1;
        self.program.slots.push(Slot { name, role, scope, offset, initial, domain })
    }

    pub fn new_flag(&mut self, name: Arc<str>, role: Role, initial: bool) -> Ix<Slot> {
        self.new_slot(name, role, Scope::World, Domain::Bool, initial.into())
    }

    pub fn resolve_slot<T: Slotted>(&mut self, id: &Id<T>, site: &Site) -> Option<Ix<Slot>> {
        self.resolve(id, site).map(|index| self.slot(index))
    }

    pub fn slot<T: Slotted>(&self, index: Ix<T>) -> Ix<Slot> {
        T::slot(index, &self.program)
    }
}

/// Content whose state is one slot.
pub trait Slotted: Named + Sized {
    fn slot(index: Ix<Self>, program: &Compiled) -> Ix<Slot>;
}

macro_rules! slotted {
    ($($content:ident: |$program:ident, $index:ident| $slot:expr,)*) => {
        $(impl Slotted for throughline_schemas::content::$content {
            fn slot($index: Ix<Self>, $program: &Compiled) -> Ix<Slot> {
                $slot
            }
        })*
    };
}

slotted! {
    Variable: |program, index| program.declared.variables[index],
    Tag: |program, index| program.declared.tags[index],
    Item: |program, index| program.declared.items[index],
    Question: |program, index| program.boards.questions[index].solved,
    Board: |program, index| program.boards.all[index].won,
    Door: |program, index| program.levels.doors[index],
    Volume: |program, index| program.levels.volumes[index].enabled,
}
