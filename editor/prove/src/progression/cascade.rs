//! What can follow from a happening with nobody choosing it.

use throughline_runtime::internal::{Ix, Table};

use super::{Drive, Happening, Link, Progression};

/// Which cascades count.
#[derive(Clone, Copy, PartialEq)]
pub enum Cascade {
    /// By way of sequels.
    Sequels,
    /// By way of what their effects wake, too.
    Waking,
    /// By way of the sequels that can go on happening for ever.
    Lasting,
}

impl Progression {
    /// For each happening, whether it is one of some, or one of those can follow from it.
    pub fn leading_to(&self, cascade: Cascade, is_wanted: impl Fn(&Happening) -> bool) -> Table<Happening, bool> {
        let counts = |it: &Ix<Happening>| cascade != Cascade::Lasting || !self.stability.is_final[*it];
        let mut open = Vec::from_iter(self.happenings.indices().filter(|it| counts(it) && is_wanted(&self[*it])));
        let mut leads = Table::from_iter(self.happenings.values().map(|_| false));
        while let Some(happening) = open.pop() {
            if std::mem::replace(&mut leads[happening], true) {
                continue;
            }
            let causes = self[happening].causes.iter().filter(|cause| cause.link != Link::Chosen);
            open.extend(causes.map(|cause| cause.from).filter(counts));
            if cascade == Cascade::Waking {
                open.extend(self.wakers(happening));
            }
        }
        leads
    }

    /// The happenings whose effects can set one going that waits for them.
    pub fn wakers(&self, index: Ix<Happening>) -> Vec<Ix<Happening>> {
        let happening = &self[index];
        let waits = happening.causes.iter().any(|cause| cause.link == Link::Waiting) && !happening.is_a_choice();
        let wakers_of = |fact| match happening.drive {
            Drive::Switched => self.writers(self.facts[fact].quantity),
            Drive::Automatic(_) | Drive::Restless => self.achievers(fact),
            Drive::Caused if waits => self.achievers(fact),
            Drive::Caused | Drive::Step(_) | Drive::Stray | Drive::Acted => &[],
        };
        happening.needs.facts().flat_map(wakers_of).copied().collect()
    }

    /// The other sequels that can follow from a cause along with one of them.
    pub fn siblings(&self, cause: Ix<Happening>, sequel: Ix<Happening>) -> impl Iterator<Item = Ix<Happening>> {
        let branch = self[cause].branches.iter().find(|branch| branch.members.contains(&sequel));
        let is_beside = move |other| other != sequel && !branch.is_some_and(|it| it.members.contains(&other));
        self.links_from(cause).filter(move |(other, it)| is_beside(*other) && it.link != Link::Chosen).map(|it| it.0)
    }
}
