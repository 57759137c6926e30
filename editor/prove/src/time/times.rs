//! A set of readings of some clocks, as a bound on each difference between two of them.
//!
//! Every clock counts down to a moment, and is negative once that is past. This is the difference-bound matrix of timed
//! automata, always kept as tight as it can be.

use throughline_schemas::Time;

/// A clock by its position, or with `None`, the present, which always reads zero.
pub type Clock = Option<usize>;

/// Twice a time in microseconds, and one more if that time itself is allowed. So the lesser bound is the tighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bound(i64);

impl Bound {
    const NONE: Self = Self(i64::MAX);
    pub const ZERO: Self = Self::at_most(Time::ZERO);
    pub const NEGATIVE: Self = Self(0);

    pub const fn at_most(time: Time) -> Self {
        Self(time.micros() * 2 + 1)
    }

    fn plus(self, other: Self) -> Self {
        if self == Self::NONE || other == Self::NONE {
            Self::NONE
        } else {
            Self(self.0 + other.0 - ((self.0 | other.0) & 1))
        }
    }

    /// The bound on the opposite difference that holds just where this one does not.
    fn negated(self) -> Self {
        Self(1 - self.0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Times {
    clocks: usize,
    /// Row by row, with the present first. It is empty if there are no clocks.
    bounds: Vec<Bound>,
}

impl Times {
    /// `source` gives for each new clock the old one that it follows and how far it is ahead of that, unless it can
    /// read anything.
    pub fn select(&self, clocks: usize, source: impl Fn(usize) -> Option<(Clock, Time)>) -> Self {
        if clocks == 0 {
            return Self::default();
        }
        let sources = Vec::from_iter([Some((None, Time::ZERO))].into_iter().chain((0..clocks).map(source)));
        let mut bounds = Vec::with_capacity(sources.len().pow(2));
        for (row, a) in sources.iter().enumerate() {
            bounds.extend(sources.iter().enumerate().map(|(column, b)| match a.zip(*b) {
                Some(((a, ahead), (b, behind))) => self.get(a, b).plus(Bound::at_most(ahead - behind)),
                None if row == column => Bound::ZERO,
                None => Bound::NONE,
            }));
        }
        Self { clocks, bounds }
    }

    pub fn len(&self) -> usize {
        self.clocks
    }

    /// Its first clocks, and after them so many that can read anything.
    pub fn keep(&self, first: usize, free: usize) -> Self {
        self.select(first + free, |clock| (clock < first).then_some((Some(clock), Time::ZERO)))
    }

    /// The readings that [`select`](Self::select) turns into one of `wanted`.
    pub fn leading_to(mut self, wanted: &Self, source: impl Fn(usize) -> Option<(Clock, Time)>) -> Option<Self> {
        let known = wanted.all().filter_map(|clock| Some((clock, clock.map_or(Some((None, Time::ZERO)), &source)?)));
        let known = Vec::from_iter(known);
        for &(a, (from_a, ahead)) in &known {
            for &(b, (from_b, behind)) in &known {
                self = self.with(from_a, from_b, wanted.get(a, b).plus(Bound::at_most(behind - ahead)))?;
            }
        }
        Some(self)
    }

    fn all(&self) -> impl Iterator<Item = Clock> + use<> {
        [None].into_iter().chain((0..self.clocks).map(Some))
    }

    fn position(&self, a: Clock, b: Clock) -> usize {
        a.map_or(0, |a| a + 1) * (self.clocks + 1) + b.map_or(0, |b| b + 1)
    }

    /// The bound on `a` less `b`.
    fn get(&self, a: Clock, b: Clock) -> Bound {
        if a == b { Bound::ZERO } else { self.bounds[self.position(a, b)] }
    }

    fn set(&mut self, a: Clock, b: Clock, bound: Bound) {
        let position = self.position(a, b);
        self.bounds[position] = bound;
    }

    /// The most that a clock can read.
    pub fn most(&self, clock: usize) -> Option<Time> {
        Some(self.get(Some(clock), None)).filter(|it| *it != Bound::NONE).map(|it| Time::from_micros(it.0 >> 1))
    }

    /// Those in which `a` less `b` is within a bound, if there are any.
    pub fn with(mut self, a: Clock, b: Clock, bound: Bound) -> Option<Self> {
        if bound >= self.get(a, b) {
            return Some(self);
        } else if self.get(b, a).plus(bound) < Bound::ZERO {
            return None;
        }
        for from in self.all() {
            let first = self.get(from, a).plus(bound);
            for to in self.all().filter(|to| *to != from) {
                self.set(from, to, self.get(from, to).min(first.plus(self.get(b, to))));
            }
        }
        Some(self)
    }

    /// Those in which a clock reads no less than a time.
    pub fn with_at_least(self, clock: usize, time: Time) -> Option<Self> {
        self.with(None, Some(clock), Bound::at_most(Time::ZERO - time))
    }

    /// Those in which a countdown is up, or those in which it is not.
    pub fn with_due(self, clock: usize, is_due: bool) -> Option<Self> {
        if is_due { self.with(Some(clock), None, Bound::ZERO) } else { self.with(None, Some(clock), Bound::NEGATIVE) }
    }

    /// Those in which none of the first clocks is up.
    pub fn with_none_due(self, countdowns: usize) -> Option<Self> {
        (0..countdowns).try_fold(self, |times, clock| times.with_due(clock, false))
    }

    /// All that they come to as time passes, until one of the first clocks is up.
    pub fn onward(mut self, countdowns: usize) -> Option<Self> {
        for clock in 0..self.clocks {
            self.set(None, Some(clock), Bound::NONE);
        }
        (0..countdowns).try_fold(self, |times, clock| times.with_at_least(clock, Time::ZERO))
    }

    /// All that come to one of them as time passes.
    pub fn backward(mut self) -> Self {
        for clock in 0..self.clocks {
            self.set(Some(clock), None, Bound::NONE);
        }
        self
    }

    /// Lets a clock read less than it does, too.
    pub fn or_less(mut self, clock: usize) -> Self {
        for other in self.all().filter(|other| *other != Some(clock)) {
            self.set(other, Some(clock), Bound::NONE);
        }
        self
    }

    /// Lets a clock read more than it does too, up to zero. Once it can be so far past, it can be any further.
    pub fn or_up_to_zero(mut self, clock: usize, far: Time) -> Option<Self> {
        for other in self.all().filter(|other| *other != Some(clock)) {
            self.set(Some(clock), other, Bound::NONE);
        }
        let is_far_past = |other: usize| {
            other != clock
                && self.most(other).is_some_and(|most| self.get(Some(other), Some(clock)) >= Bound::at_most(most + far))
        };
        if (0..self.clocks).any(is_far_past) && self.get(None, Some(clock)) >= Bound::at_most(far) {
            self = self.or_less(clock);
        }
        self.with(Some(clock), None, Bound::ZERO)
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.bounds.iter().zip(&other.bounds).all(|(own, theirs)| own >= theirs)
    }

    pub fn intersection(self, other: &Self) -> Option<Self> {
        self.leading_to(other, |clock| Some((Some(clock), Time::ZERO)))
    }

    /// Whether each of its readings is among those of one of some others.
    pub fn is_covered_by(&self, others: &[Self]) -> bool {
        let Some((first, rest)) = others.split_first() else { return false };
        let mut inside = self.clone();
        for (a, b) in first.all().flat_map(|a| first.all().map(move |b| (a, b))) {
            let bound = first.get(a, b);
            if bound < inside.get(a, b) {
                if inside.clone().with(b, a, bound.negated()).is_some_and(|outside| !outside.is_covered_by(rest)) {
                    return false;
                }
                let Some(left) = inside.with(a, b, bound) else { return true };
                inside = left;
            }
        }
        true
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.bounds[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: i64) -> Time {
        Time::from_millis(count * 1000)
    }

    fn reading(left: [i64; 2]) -> Times {
        Times::default().select(2, |clock| Some((None, seconds(left[clock]))))
    }

    #[test]
    fn of_two_countdowns_only_the_shorter_can_be_up_first() {
        let times = reading([3, 5]).onward(2).unwrap();
        assert_eq!(times.clone().with_due(0, true).unwrap(), reading([0, 2]));
        assert_eq!(times.with_due(1, true), None);
    }

    #[test]
    fn readings_are_covered_only_if_no_instant_is_left_out() {
        let all = reading([3, 5]).onward(2).unwrap();
        let early = all.clone().with_at_least(0, seconds(1)).unwrap();
        let late = |bound| all.clone().with(Some(0), None, bound).unwrap();
        assert!(all.is_covered_by(&[early.clone(), late(Bound::at_most(seconds(1)))]));
        assert!(!all.is_covered_by(&[early, late(Bound::at_most(Time::from_millis(999)))]));
    }
}
