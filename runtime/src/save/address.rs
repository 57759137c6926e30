//! How a save game names content, and how those names are found again after renames and deletions.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throughline_schemas::Project;
use throughline_schemas::content::{Level, Object, Rename, Template};
use throughline_schemas::id::{Kind, Named};
use throughline_schemas::names::Namespace;
use throughline_schemas::site::Site;

use crate::copy_id::CopyId;
use crate::program::{Compiled, Ix};

/// An id, with its kind's noun and the id of its owner, if it has one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Address {
    kind: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    within: String,
    pub id: String,
}

impl Address {
    pub fn new(kind: Kind, within: &str, id: &str) -> Self {
        Self { kind: kind.noun().into(), within: within.into(), id: id.into() }
    }

    /// Of the nearest record around a site that has an id.
    pub fn around(project: &Project, site: &Site) -> Self {
        let mut records = site.ancestors().filter_map(|site| project.at(&site)?.identity());
        let Some((kind, id)) = records.next() else { return Self::default() };
        Self::new(kind, records.find(|(owner, _)| Some(*owner) == kind.owner()).map_or("", |(_, id)| id), id)
    }

    pub fn kind(&self) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.noun() == self.kind)
    }

    pub fn within(&self) -> &str {
        &self.within
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind, self.id)?;
        if self.within.is_empty() { Ok(()) } else { write!(f, " of `{}`", self.within) }
    }
}

/// FNV-1a of content as a file has it. Written out because saves depend on it, so no update may change it.
pub fn fingerprint(content: &(impl Serialize + ?Sized)) -> u64 {
    let text = ron::to_string(content).unwrap_or_default();
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// Looks up a save's names in today's content, and lists those that are gone.
pub struct Finder<'a> {
    pub program: &'a Compiled,
    /// From the ids of the save to those of the program.
    steps: Vec<Rename>,
    pub lost: Vec<String>,
}

impl<'a> Finder<'a> {
    /// A rename that only the save knows has since been undone, or merged in another order.
    pub fn new(program: &'a Compiled, known: &[Rename]) -> Self {
        let shared = known.iter().zip(&program.renames).take_while(|(a, b)| a == b).count();
        let undone = known[shared..].iter().rev().map(Rename::reversed);
        Self { program, steps: undone.chain(program.renames[shared..].iter().cloned()).collect(), lost: Vec::new() }
    }

    pub fn follow(&self, address: &Address) -> Address {
        let is_of_a_part = address.within.contains('/') || address.id.contains('/');
        if is_of_a_part && !self.steps.is_empty() {
            return self.follow_part(address).unwrap_or_else(|| address.clone());
        }
        let owner = address.kind().and_then(Kind::owner).map(Kind::noun);
        self.steps.iter().fold(address.clone(), |mut address, step| {
            if (&step.kind, &step.within, &step.from) == (&address.kind, &address.within, &address.id) {
                address.id.clone_from(&step.to);
            } else if Some(&*step.kind) == owner && step.within.is_empty() && step.from == address.within {
                address.within.clone_from(&step.to);
            }
            address
        })
    }

    /// Each step of a part's id, such as `chest/lid`, follows the renames within its own prefab.
    fn follow_part(&self, address: &Address) -> Option<Address> {
        let kind = address.kind()?;
        let (last_kind, path) = kind.owner().map_or((kind, &address.id), |owner| (owner, &address.within));
        let (first, rest) = path.split_once('/')?;
        let (mut today, mut rule) = (self.follow(&Address::new(Kind::Object, "", first)).id, address.id.clone());
        let (mut steps, mut prefab) = (rest.split('/').peekable(), "");
        while let Some(step) = steps.next() {
            let holder = &self.program.levels.objects[self.program.find::<Object>(&today)?];
            // A spawner's copy has its spawner's prefab.
            prefab = holder.content.instance().map_or(prefab, |instance| &instance.prefab);
            let part_kind = if steps.peek().is_some() { Kind::Object } else { last_kind };
            let (part, renamed) = self.follow_within(prefab, (part_kind, step), (kind, &address.id));
            (today, rule) = (format!("{today}/{part}"), renamed.into());
        }
        Some(if kind.owner().is_some() { Address::new(kind, &today, &rule) } else { Address::new(kind, "", &today) })
    }

    /// Today's ids of a part and of a hook of it, given today's id of their prefab.
    fn follow_within<'n>(
        &'n self,
        mut prefab: &'n str,
        (part_kind, mut part): (Kind, &'n str),
        (rule_kind, mut rule): (Kind, &'n str),
    ) -> (&'n str, &'n str) {
        let is_of = |step: &Rename, kind: Kind| step.kind == kind.noun();
        for step in self.steps.iter().rev().filter(|step| is_of(step, Kind::Prefab)) {
            prefab = if step.to == prefab { &step.from } else { prefab };
        }
        for step in &self.steps {
            if is_of(step, Kind::Prefab) && step.from == prefab {
                prefab = &step.to;
            } else if is_of(step, part_kind) && step.within == prefab && step.from == part {
                part = &step.to;
            } else if is_of(step, rule_kind) && step.within.split_once('/') == Some((prefab, part)) && step.from == rule
            {
                rule = &step.to;
            }
        }
        (part, rule)
    }

    /// With none, or with one that is gone, it is the start level.
    pub fn level(&mut self, id: &Option<Arc<str>>) -> Ix<Level> {
        id.as_ref().filter(|id| !id.is_empty()).and_then(|id| self.find(id)).unwrap_or(self.program.levels.start)
    }

    /// Always `None`, so that a caller can report and give up in one step.
    pub fn lose<T>(&mut self, message: String) -> Option<T> {
        if !self.lost.contains(&message) {
            self.lost.push(message);
        }
        None
    }

    /// Its position within its namespace.
    pub fn position(&mut self, address: &Address) -> Option<usize> {
        let (names, today) = (&self.program.names, self.follow(address));
        let found = today.kind().and_then(|kind| {
            let owner = kind.owner().and_then(|owner| names.site(&owner.into(), &today.within)).cloned();
            names.position(&Namespace { kind, owner }, &today.id)
        });
        found.or_else(|| self.lose(format!("the {address} no longer exists")))
    }

    pub fn find<T: Named>(&mut self, id: &str) -> Option<Ix<T>> {
        self.find_in("", id)
    }

    pub fn find_in<T: Named>(&mut self, owner: &str, id: &str) -> Option<Ix<T>> {
        self.position(&Address::new(T::KIND, owner, id)).map(Ix::new)
    }

    /// The owner of something that was found.
    pub fn owner<T: Named>(&self, address: &Address) -> Option<Ix<T>> {
        self.program.find(&self.follow(address).within)
    }

    /// Today's id of a placed or a spawned object.
    pub fn object(&mut self, id: &str) -> Option<Arc<str>> {
        match CopyId::parse(id) {
            None => self.find::<Object>(id).map(|object| self.program.id(object)),
            Some(copy) => {
                let template = self.find::<Template>(copy.original)?;
                Some(CopyId { original: &self.program.id(template), ..copy }.into())
            }
        }
    }
}
