//! One goal, with those of an agent's actions that can matter to it, over a state that holds only what they change.

use std::collections::{BTreeMap, BTreeSet};

use throughline_schemas::content::{Action, Goal};

use super::{Facts, bits, has, set};
use crate::Value;
use crate::program::{self, Compiled, Expr, Ix, Need, Slot};

/// A slot, and whether it is wanted set or clear.
type Literal = (Ix<Slot>, bool);

#[derive(Debug)]
pub struct Domain {
    pub(super) goal: Ix<Goal>,
    /// How many words a state has. Flags come first, and take `flag_words` of them.
    pub(super) width: usize,
    pub(super) flag_words: usize,
    storage: BTreeMap<Ix<Slot>, Storage>,
    pub(super) steps: Vec<Step>,
    /// For each step in turn, three masks: what it needs, clears and sets.
    pub(super) masks: Vec<u64>,
    pub(super) wanted: Vec<u64>,
    pub(super) wants: Rest,
    /// The masks say all, so a state is never the better for a bit that is clear, and a step that sets none is futile.
    pub(super) is_plain: bool,
}

#[derive(Clone, Copy, Debug)]
enum Storage {
    /// A flag that something needs to be clear has a second bit for that, so that every need is a bit that is set.
    Flag {
        set: usize,
        clear: Option<usize>,
    },
    Word(usize),
}

/// The positions of the needs that are no bit of a mask.
#[derive(Debug, Default)]
pub(super) struct Rest {
    /// No step changes what they read.
    pub fixed: Vec<usize>,
    pub varying: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Step {
    pub action: Ix<Action>,
    pub needs: Rest,
    /// Its claims have to be worked out in each state. Its masks then hold all that it might do.
    pub computes: bool,
    pub cost_varies: bool,
    /// Of the bits that it needs, the one that fewest others do. It is tried only in states that have that.
    pub key: Option<usize>,
}

/// Works back from the goal. An action matters if it can make something so that is wanted; then what it needs is.
fn what_matters(
    program: &Compiled,
    goal: &program::Goal,
    actions: &[Ix<Action>],
) -> (Vec<Ix<Action>>, BTreeSet<Literal>) {
    let either_way = |slots: Vec<Ix<Slot>>| slots.into_iter().flat_map(|slot| [(slot, true), (slot, false)]);
    let asked =
        |need: &Need| need.literal.map_or_else(|| either_way(need.reads.clone()).collect(), |literal| vec![literal]);
    let mut givers = BTreeMap::<_, Vec<_>>::new();
    for (&index, (slot, value)) in
        actions.iter().flat_map(|index| program.agents.actions[*index].claims.iter().map(move |claim| (index, claim)))
    {
        let ways =
            [true, false].into_iter().filter(|way| !matches!(value, Expr::Constant(Value::Bool(it)) if it != way));
        for way in ways {
            givers.entry((*slot, way)).or_default().push(index);
        }
    }
    let (mut pending, mut wanted, mut kept) =
        (Vec::from_iter(goal.wants.iter().flat_map(asked)), BTreeSet::new(), BTreeSet::new());
    while let Some(literal) = pending.pop() {
        wanted.insert(literal);
        for action in givers
            .remove(&literal)
            .into_iter()
            .flatten()
            .filter(|it| kept.insert(*it))
            .map(|it| &program.agents.actions[it])
        {
            let computed = action.claims.iter().map(|(_, value)| value).chain([&action.cost]);
            pending.extend(
                action.needs.iter().flat_map(asked).chain(computed.flat_map(|it| either_way(program.slots_in(it)))),
            );
        }
    }
    (actions.iter().copied().filter(|it| kept.remove(it)).collect(), wanted)
}

impl Domain {
    pub fn new(program: &Compiled, goal: Ix<Goal>, actions: &[Ix<Action>]) -> Self {
        let (actions, wanted) = what_matters(program, &program.agents.goals[goal], actions);
        let claimed = actions.iter().flat_map(|it| &program.agents.actions[*it].claims).map(|(slot, _)| *slot);
        let changing: BTreeSet<_> =
            claimed.filter(|slot| wanted.contains(&(*slot, true)) || wanted.contains(&(*slot, false))).collect();
        let (flags, others): (Vec<_>, Vec<_>) =
            changing.into_iter().partition(|slot| matches!(program.slots[*slot].domain, program::Domain::Bool));
        let mut count = 0usize;
        let mut next = || {
            count += 1;
            count - 1
        };
        let mut storage: BTreeMap<_, _> = flags
            .iter()
            .map(|slot| (*slot, Storage::Flag { set: next(), clear: wanted.contains(&(*slot, false)).then(&mut next) }))
            .collect();
        let flag_words = count.div_ceil(64).max(1);
        storage.extend(others.iter().zip(flag_words..).map(|(slot, word)| (*slot, Storage::Word(word))));
        let width = flag_words + others.len();

        let mut domain = Self {
            goal,
            width,
            flag_words,
            storage,
            steps: Vec::new(),
            masks: Vec::new(),
            wanted: Vec::new(),
            wants: Rest::default(),
            is_plain: false,
        };
        (domain.wanted, domain.wants) = domain.sort_needs(&program.agents.goals[goal].wants);
        for action in actions {
            domain.add_step(program, action);
        }
        let is_plain = |step: &Step| step.needs.varying.is_empty() && !step.computes && !step.cost_varies;
        domain.is_plain = others.is_empty() && domain.wants.varying.is_empty() && domain.steps.iter().all(is_plain);
        let mut users = vec![0; flag_words * 64];
        (0..domain.steps.len()).flat_map(|step| bits(domain.needed(step))).for_each(|bit| users[bit] += 1);
        for step in 0..domain.steps.len() {
            domain.steps[step].key = bits(domain.needed(step)).min_by_key(|bit| users[*bit]);
        }
        domain
    }

    pub(super) fn bit(&self, (slot, wanted): Literal) -> Option<usize> {
        let Storage::Flag { set, clear } = *self.storage.get(&slot)? else { return None };
        if wanted { Some(set) } else { clear }
    }

    pub(super) fn changes(&self, slots: &[Ix<Slot>]) -> bool {
        slots.iter().any(|slot| self.storage.contains_key(slot))
    }

    fn sort_needs(&self, needs: &[Need]) -> (Vec<u64>, Rest) {
        let (mut mask, mut rest) = (vec![0; self.width], Rest::default());
        for (position, need) in needs.iter().enumerate() {
            match need.literal.and_then(|literal| self.bit(literal)) {
                Some(bit) => set(&mut mask, bit, true),
                None if self.changes(&need.reads) => rest.varying.push(position),
                None => rest.fixed.push(position),
            }
        }
        (mask, rest)
    }

    fn add_step(&mut self, program: &Compiled, index: Ix<Action>) {
        let action = &program.agents.actions[index];
        let (needed, needs) = self.sort_needs(&action.needs);
        // Claims are written over a state of zeros and over one of ones, which shows what they set and what they clear.
        let (mut sets, mut keeps, mut computes) = (vec![0; self.width], vec![!0; self.width], false);
        let mut might = Vec::new();
        for (slot, value) in action.claims.iter().filter(|(slot, _)| self.storage.contains_key(slot)) {
            if let Expr::Constant(value) = value {
                [&mut sets, &mut keeps]
                    .into_iter()
                    .for_each(|state| _ = self.write(program, state, *slot, value.clone()));
            } else {
                computes = true;
                might.extend([true, false].into_iter().filter_map(|way| self.bit((*slot, way))));
            }
        }
        for bit in might {
            set(&mut sets, bit, true);
        }
        self.masks.extend(needed.into_iter().chain(keeps.into_iter().map(|word| !word)).chain(sets));
        let cost_varies = self.changes(&program.slots_in(&action.cost));
        self.steps.push(Step { action: index, needs, computes, cost_varies, key: None });
    }

    pub(super) fn needed(&self, step: usize) -> &[u64] {
        &self.masks[3 * step * self.width..][..self.flag_words]
    }

    pub(super) fn given(&self, step: usize) -> &[u64] {
        &self.masks[(3 * step + 2) * self.width..][..self.flag_words]
    }

    /// `None` if the slot cannot hold that. One that the state lacks is passed over.
    pub(super) fn write(&self, program: &Compiled, state: &mut [u64], slot: Ix<Slot>, value: Value) -> Option<()> {
        let (Some(storage), domain) = (self.storage.get(&slot), &program.slots[slot].domain) else { return Some(()) };
        match (*storage, domain.admit(value).ok()?, domain) {
            (Storage::Flag { set: bit, clear }, value, _) => {
                set(state, bit, value.is_true());
                if let Some(bit) = clear {
                    set(state, bit, !value.is_true());
                }
            }
            (Storage::Word(word), Value::Int(number), _) => state[word] = number as u64,
            (Storage::Word(word), Value::Text(case), program::Domain::Cases(cases)) => {
                state[word] = cases.iter().position(|it| *it == case)? as u64
            }
            (Storage::Word(word), number, _) => state[word] = number.as_number()?.to_bits(),
        }
        Some(())
    }

    /// `None` for a slot that no step changes.
    pub fn read(&self, program: &Compiled, state: &[u64], slot: Ix<Slot>) -> Option<Value> {
        Some(match (*self.storage.get(&slot)?, &program.slots[slot].domain) {
            (Storage::Flag { set, .. }, _) => has(state, set).into(),
            (Storage::Word(word), program::Domain::Int(..)) => (state[word] as i64).into(),
            (Storage::Word(word), program::Domain::Cases(cases)) => {
                Value::Text(cases.get(state[word] as usize)?.clone())
            }
            (Storage::Word(word), _) => f64::from_bits(state[word]).into(),
        })
    }

    pub(super) fn start(&self, program: &Compiled, facts: &mut dyn Facts) -> Vec<u64> {
        let mut state = vec![0; self.width];
        for &slot in self.storage.keys() {
            let value = facts.value(&Expr::Slot(slot), None).unwrap_or_else(|| program.slots[slot].initial.clone());
            self.write(program, &mut state, slot, value);
        }
        state
    }
}
