//! For each happening, those that have come before it in every play that it is in.

use fixedbitset::FixedBitSet;
use throughline_runtime::internal::{Ix, Table};

use super::{Drive, Happening, Need, Progression, Snapshot, Subject};

/// A game that would take more goes without.
const MOST_BITS: usize = 1 << 31;

#[derive(Default)]
pub struct Landmarks {
    /// The bit of each happening that changes something or is of note.
    bits: Table<Happening, Option<usize>>,
    /// `None` for what cannot happen.
    before: Table<Happening, Option<FixedBitSet>>,
    width: usize,
}

impl Landmarks {
    pub(super) fn of(progression: &Progression) -> Self {
        let is_of_note = |it: &Happening| {
            !it.effects.is_empty() || !matches!(it.subject, Subject::Nothing | Subject::Row(_) | Subject::Line(_))
        };
        let (mut numbers, all) = (0.., progression.happenings.values());
        let bits = Table::from_iter(all.clone().map(|it| if is_of_note(it) { numbers.next() } else { None }));
        let mut landmarks = Self { bits, before: all.map(|_| None).collect(), width: numbers.start };
        if landmarks.width * progression.happenings.len() > MOST_BITS {
            return landmarks;
        }
        let order = progression.outlook(&Snapshot::initial(progression), |_| true).order;
        loop {
            let mut has_changed = false;
            for &happening in &order {
                let before = landmarks.work_out(progression, happening);
                has_changed |= before != landmarks.before[happening];
                landmarks.before[happening] = before;
            }
            if !has_changed {
                return landmarks;
            }
        }
    }

    pub fn precedes(&self, earlier: Ix<Happening>, later: Ix<Happening>) -> bool {
        self.bits[earlier].zip(self.before[later].as_ref()).is_some_and(|(bit, before)| before[bit])
    }

    fn work_out(&self, progression: &Progression, index: Ix<Happening>) -> Option<FixedBitSet> {
        let happening = &progression[index];
        let mut before = self.of_need(progression, &happening.needs)?;
        if happening.drive == Drive::Caused && index != progression.start() {
            before.union_with(&common(happening.causes.iter().map(|cause| self.up_to(cause.from)))?);
        }
        Some(before)
    }

    fn up_to(&self, happening: Ix<Happening>) -> Option<FixedBitSet> {
        let mut all = self.before[happening].clone()?;
        all.extend(self.bits[happening]);
        Some(all)
    }

    fn of_need(&self, progression: &Progression, need: &Need) -> Option<FixedBitSet> {
        let mut all = FixedBitSet::with_capacity(self.width);
        match need {
            Need::Fact(fact) if !progression.is_true_at_first(*fact) => {
                return common(progression.achievers(*fact).iter().map(|achiever| self.up_to(*achiever)));
            }
            Need::After(other) => return self.up_to(*other),
            Need::Any(parts) => return common(parts.iter().map(|part| self.of_need(progression, part))),
            Need::All(parts) => {
                for part in parts {
                    all.union_with(&self.of_need(progression, part)?);
                }
            }
            Need::Fact(_) | Need::Fetched(_) | Need::Unknown => {}
        }
        Some(all)
    }
}

impl Progression {
    /// The first time, a happening cannot have come of anything that has to come after it.
    pub fn first_causes(&self, index: Ix<Happening>) -> impl Iterator<Item = Ix<Happening>> {
        self[index].causes.iter().map(|cause| cause.from).filter(move |cause| !self.landmarks.precedes(index, *cause))
    }
}

/// What all of some ways have in common, of those that are known to be open.
fn common(ways: impl Iterator<Item = Option<FixedBitSet>>) -> Option<FixedBitSet> {
    ways.flatten().reduce(|mut all, way| {
        all.intersect_with(&way);
        all
    })
}
