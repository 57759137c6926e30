//! What a state must at least still cost.
//!
//! Each flag that is wanted and clear has to be set, and so has each that all the ways of setting such a flag need. An
//! action's cost is shared out among the flags of that kind that it sets, so adding up the least shares never
//! overestimates.
//!
//! A goal of one flag that several actions set has little that all ways need. So each of those actions is tried as the
//! ending: its cost, and the estimate for what it needs.

use super::{Domain, bits, bits_of, contains};

/// With more, trying each would take longer than it saves.
const MOST_ENDINGS: usize = 8;

#[derive(Clone, Debug)]
pub struct Estimator {
    /// The cost of each way to end, and one after another, masks of what they need.
    endings: (Vec<f64>, Vec<u64>),
    /// For each flag, the least that it costs. It is infinite for one that nothing sets.
    shares: Vec<f64>,
    /// For each flag, a mask of what every way of setting it needs.
    before: Vec<u64>,
    /// Every cost is a whole number, and so is that of every plan.
    whole: bool,
    /// Kept for their capacity.
    scratch: [Vec<u64>; 2],
}

/// Takes out the steps that could never be done, even if no flag were ever cleared. Returns the flags that could be set.
pub fn keep_reachable(domain: &Domain, start: &[u64], usable: &mut Vec<u32>) -> Vec<u64> {
    let (mut reached, mut done) = (start[..domain.flag_words].to_vec(), 0);
    loop {
        let before = done;
        for at in before..usable.len() {
            if contains(&reached, domain.needed(usable[at] as usize)) {
                for (word, given) in reached.iter_mut().zip(domain.given(usable[at] as usize)) {
                    *word |= given;
                }
                usable.swap(done, at);
                done += 1;
            }
        }
        if done == before {
            usable.truncate(done);
            usable.sort_unstable();
            return reached;
        }
    }
}

impl Estimator {
    /// `costs` has the least that each step costs.
    pub fn new(domain: &Domain, usable: &[u32], costs: &[f64]) -> Self {
        let (words, steps) = (domain.flag_words, || usable.iter().map(|step| *step as usize));
        let (mut before, mut has_giver) = (vec![0; words * words * 64], vec![0u64; words]);
        for (step, bit) in steps().flat_map(|step| bits(domain.given(step)).map(move |bit| (step, bit))) {
            let is_first = !super::has(&has_giver, bit);
            super::set(&mut has_giver, bit, true);
            for (common, needed) in before[bit * words..].iter_mut().zip(domain.needed(step)) {
                *common = if is_first { *needed } else { *common & needed };
            }
        }
        let whole = steps().all(|step| costs[step].fract() == 0.0 && !domain.steps[step].cost_varies);
        let wanted = &domain.wanted[..words];
        let givers = || steps().filter(|step| contains(domain.given(*step), wanted));
        let endings = match bits(wanted).count() == 1 && (2..=MOST_ENDINGS).contains(&givers().count()) {
            true => (
                givers().map(|step| costs[step]).collect(),
                givers().flat_map(|step| domain.needed(step)).copied().collect(),
            ),
            false => (vec![0.0], wanted.to_vec()),
        };
        let mut ever = vec![0; words];
        for (at, needed) in endings.1.iter().enumerate() {
            ever[at % words] |= needed;
        }
        let mut estimator = Self {
            endings,
            shares: vec![f64::INFINITY; words * 64],
            before,
            whole,
            scratch: [vec![0; words], vec![0; words]],
        };
        // In a state with no flag set, all that can ever be owed is.
        Self::owe::<0>(&mut estimator.scratch, &estimator.before, &ever, &vec![0; words], |_| {});
        for step in steps() {
            let owed = || domain.given(step).iter().zip(&estimator.scratch[0]).map(|(given, owed)| given & owed);
            let share = costs[step] / f64::from(owed().map(u64::count_ones).sum::<u32>());
            for bit in owed().enumerate().flat_map(|(word, bits)| bits_of(word, bits)) {
                estimator.shares[bit] = estimator.shares[bit].min(share);
            }
        }
        estimator
    }

    /// Visits each flag that has yet to be set, and leaves them all in `owed`.
    #[inline(always)]
    fn owe<const WIDTH: usize>(
        [owed, fresh]: &mut [Vec<u64>; 2],
        before: &[u64],
        wanted: &[u64],
        state: &[u64],
        mut visit: impl FnMut(usize),
    ) {
        let words = if WIDTH == 0 { owed.len() } else { WIDTH };
        let (owed, fresh, state) = (&mut owed[..words], &mut fresh[..words], &state[..words]);
        for word in 0..words {
            owed[word] = wanted[word] & !state[word];
            fresh[word] = owed[word];
        }
        while let Some(word) = fresh.iter().position(|bits| *bits != 0) {
            for bit in bits_of(word, std::mem::take(&mut fresh[word])) {
                visit(bit);
                for (word, before) in before[bit * words..][..words].iter().enumerate() {
                    let new = before & !state[word] & !owed[word];
                    (owed[word], fresh[word]) = (owed[word] | new, fresh[word] | new);
                }
            }
        }
    }

    /// `WIDTH` is the number of words of flags, or 0 if that is not known beforehand.
    #[inline(always)]
    pub fn estimate<const WIDTH: usize>(&mut self, wanted: &[u64], state: &[u64]) -> f64 {
        let words = if WIDTH == 0 { self.scratch[0].len() } else { WIDTH };
        let mut sum = if contains(&state[..words], &wanted[..words]) { 0.0 } else { f64::INFINITY };
        for (cost, needed) in self.endings.0.iter().zip(self.endings.1.chunks_exact(words)) {
            if *cost < sum {
                let mut total = *cost;
                Self::owe::<WIDTH>(&mut self.scratch, &self.before, needed, state, |bit| total += self.shares[bit]);
                sum = sum.min(total);
            }
        }
        // A little less, since shares that add up to a whole may come to a hair more.
        let sum = sum * (1.0 - 1e-12);
        if self.whole && sum < 1e15 { (sum as i64 + i64::from(sum > 0.0)) as f64 } else { sum }
    }
}
