//! Ids and references. A slot can be had only from `read` and `write`, so the recorded sets are always whole.

use std::sync::Arc;

use throughline_schemas::command::{Command, PLACES};
use throughline_schemas::content::{Dialogue, Owner, Scope};
use throughline_schemas::id::{self, Id, MAX_ID_CHARS, Named};
use throughline_schemas::names::{Definition, Namespace};
use throughline_schemas::problem::{Code, Problem};
use throughline_schemas::site::Site;

use super::Compiler;
use crate::Value;
use crate::program::{Domain, Ix, Resource, Role, Slot, State};

/// A suggestion searches every name of its kind, so past this many problems there are none.
const MOST_SUGGESTIONS: usize = 500;

impl<'a> Compiler<'a> {
    pub fn check_ids(&mut self) {
        for (kind, Definition { name, site }, first) in self.program.names.definitions() {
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
        let namespace = self.program.names.namespace_of_reference(self.project, site, T::KIND);
        let position = self.program.names.position(&namespace, id).filter(|_| !id.is_empty());
        if position.is_none() {
            let problem = self.unknown(&[namespace], id, site);
            self.problems.extend(problem);
        }
        position.map(Ix::new)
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
            _ if self.project.may_hide(name) => None,
            (_, Some(owner), None) => {
                Some(problem(format!("`{name}` must be a {noun} of a {}, and none is at hand", owner.noun())))
            }
            _ => {
                let searched = namespaces.iter().filter(|_| self.problems.len() < MOST_SUGGESTIONS);
                let known = searched.flat_map(|namespace| self.program.names.all(namespace)).map(|it| &*it.name);
                let problem = problem(format!("there is no {noun} called `{name}`")).suggesting(name, known);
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

    pub fn command(&mut self, line: &str, site: &Site) -> Option<()> {
        let command = match Command::parse(line) {
            Ok(command) => command,
            Err(message) => return self.report(Code::SYNTAX, site.clone(), message),
        };
        for reference in command.references() {
            let namespaces = reference.namespaces(&self.program.names);
            if namespaces.iter().all(|namespace| self.program.names.position(namespace, reference.name).is_none()) {
                let start = reference.name.as_ptr().addr() - line.as_ptr().addr();
                let problem = self.unknown(&namespaces, reference.name, site);
                self.problems.extend(problem.map(|it| it.within(start..start + reference.name.len())));
                return None;
            }
        }
        Some(())
    }

    pub fn new_slot(&mut self, name: Arc<str>, role: Role, scope: Scope, domain: Domain, initial: Value) -> Ix<Slot> {
        let offset = self.slot_counts[scope as usize];
        self.slot_counts[scope as usize] += 1;
        self.program.slots.push(Slot { name, role, scope, offset, initial, domain })
    }

    pub fn new_flag(&mut self, name: Arc<str>, role: Role, initial: bool) -> Ix<Slot> {
        self.new_slot(name, role, Scope::World, Domain::Bool, initial.into())
    }

    pub fn read<T: Stateful>(&mut self, index: Ix<T>) -> T::Handle {
        let (resource, handle) = self.touch(index);
        self.access.reads.insert(resource);
        handle
    }

    pub fn write<T: Stateful>(&mut self, index: Ix<T>) -> T::Handle {
        let (resource, handle) = self.touch(index);
        self.access.writes.insert(resource);
        handle
    }

    fn touch<T: Stateful>(&mut self, index: Ix<T>) -> (Resource, T::Handle) {
        let (resource, handle) = T::state(index, &self.program);
        self.access.needs_player |= match resource {
            Resource::Slot(slot) => self.program.slots[slot].scope == Scope::Player,
            Resource::Quest(quest) => self.content(quest).is_some_and(|it| it.owner == Owner::Player),
            Resource::Mission(mission) => self.content(mission).is_some_and(|it| it.owner == Owner::Player),
            Resource::Section(section) => {
                let dialogue = self.project.get::<Dialogue>(&self.site_of(section).truncated(0));
                dialogue.is_some_and(|it| it.owner == Owner::Player)
            }
            _ => false,
        };
        self.access.needs_match |=
            matches!(resource, Resource::Slot(slot) if self.program.slots[slot].scope == Scope::Instance);
        (resource, handle)
    }

    pub fn resolve_to_read<T: Stateful>(&mut self, id: &Id<T>, site: &Site) -> Option<T::Handle> {
        self.resolve(id, site).map(|index| self.read(index))
    }

    pub fn resolve_to_write<T: Stateful>(&mut self, id: &Id<T>, site: &Site) -> Option<T::Handle> {
        self.resolve(id, site).map(|index| self.write(index))
    }
}

/// Content that has state while the game runs.
pub trait Stateful: Named + Sized {
    /// What compiled code holds to reach that state.
    type Handle;

    fn state(index: Ix<Self>, program: &crate::program::Compiled) -> (Resource, Self::Handle);
}

macro_rules! stateful {
    (slots { $($slotted:ident: |$program:ident, $index:ident| $slot:expr,)* } own { $($own:ident),* }) => {
        $(impl Stateful for throughline_schemas::content::$slotted {
            type Handle = Ix<Slot>;

            fn state($index: Ix<Self>, $program: &crate::program::Compiled) -> (Resource, Ix<Slot>) {
                (Resource::Slot($slot), $slot)
            }
        })*

        $(impl Stateful for throughline_schemas::content::$own {
            type Handle = Ix<Self>;

            fn state(index: Ix<Self>, _: &crate::program::Compiled) -> (Resource, Ix<Self>) {
                (Resource::$own(index), index)
            }
        })*
    };
}

stateful! {
    slots {
        Variable: |program, index| program.variables[index],
        Tag: |program, index| program.tags[index],
        Item: |program, index| program.items[index],
        Question: |program, index| program.questions[index].solved,
        Board: |program, index| program.boards[index].won,
        Door: |program, index| program.doors[index],
        Volume: |program, index| program.volumes[index].enabled,
    }
    own { Signal, Quest, Flow, Mission, Reply, Timeline, Ending, Function, Section, Agent }
}
