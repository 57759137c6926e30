//! The planner against exhaustive search, with flags, numbers, and costs that depend on them.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throughline_runtime::Session;
use throughline_runtime::internal::Judgement;

use crate::world::*;

/// Three flags, and then two numbers from 0 to `TOP`.
type State = [i64; 5];
const TOP: i64 = 4;

/// A flag is to be the value's parity. A number is to be at least it, or at most.
#[derive(Clone, Copy, Debug)]
struct Test(usize, i64, bool);

#[derive(Clone, Debug)]
struct Step {
    needs: Vec<Test>,
    /// A flag is set to the value's parity. A number has it added.
    changes: BTreeMap<usize, i64>,
    cost: i64,
    /// It costs the first number on top.
    tolled: bool,
}

impl Test {
    fn holds(&self, state: &State) -> bool {
        match *self {
            Self(fact @ 0..3, value, _) => state[fact] == value % 2,
            Self(fact, value, true) => state[fact] >= value,
            Self(fact, value, false) => state[fact] <= value,
        }
    }

    fn written(&self) -> String {
        match *self {
            Self(fact @ 0..3, value, _) => {
                format!(r#"Expression("{}f{fact}"),"#, if value % 2 == 1 { "" } else { "not " })
            }
            Self(fact, value, least) => {
                format!(r#"Expression("f{fact} {} {value}"),"#, if least { ">=" } else { "<=" })
            }
        }
    }
}

impl Step {
    fn taken(&self, state: &State) -> Option<(State, i64)> {
        let mut after = *state;
        for (&fact, &by) in &self.changes {
            after[fact] = if fact < 3 { by.rem_euclid(2) } else { (state[fact] + by).clamp(0, TOP) };
        }
        self.needs
            .iter()
            .all(|it| it.holds(state))
            .then_some((after, self.cost + if self.tolled { state[3] } else { 0 }))
    }

    fn written(&self, at: usize) -> String {
        let claims = self.changes.iter().map(|(&fact, &by)| {
            let to = if fact < 3 {
                (by.rem_euclid(2) == 1).to_string()
            } else {
                format!("max(0, min({TOP}, f{fact} + {by}))")
            };
            format!(r#"SetVariable(variable: "f{fact}", to: "{to}"),"#)
        });
        let (needs, toll) =
            (String::from_iter(self.needs.iter().map(Test::written)), if self.tolled { " + f3" } else { "" });
        format!(
            r#"(id: "s{at}", needs: [{needs}], claims: [{}], cost: "{}{toll}"),"#,
            String::from_iter(claims),
            self.cost
        )
    }
}

fn tests(how_many: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Test>> {
    proptest::collection::vec(
        (0..5usize, 0..=TOP, any::<bool>()).prop_map(|(fact, value, least)| Test(fact, value, least)),
        how_many,
    )
}

fn step() -> impl Strategy<Value = Step> {
    (tests(0..3), proptest::collection::btree_map(0..5usize, -2..3i64, 1..4), 0..7i64, proptest::bool::weighted(0.2))
        .prop_map(|(needs, changes, cost, tolled)| Step { needs, changes, cost, tolled })
}

fn cheapest(steps: &[Step], goal: &[Test]) -> Option<i64> {
    let (mut costs, mut pending) = (BTreeMap::from([([0; 5], 0)]), vec![[0; 5]]);
    while let Some(state) = pending.pop() {
        for (after, price) in steps.iter().filter_map(|step| step.taken(&state)) {
            let cost = costs[&state] + price;
            if costs.get(&after).is_none_or(|known| cost < *known) {
                costs.insert(after, cost);
                pending.push(after);
            }
        }
    }
    costs.iter().filter(|(state, _)| goal.iter().all(|it| it.holds(state))).map(|(_, cost)| *cost).min()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_plan_works_and_none_is_cheaper(steps in proptest::collection::vec(step(), 4..12), goal in tests(1..5), flags_alone: bool) {
let (mut steps, mut goal) = (steps, goal);
// With nothing but flags, the planner takes its short cuts.
for step in steps.iter_mut().filter(|_| flags_alone) {
(step.changes, step.tolled) = (step.changes.iter().map(|(fact, by)| (fact % 3, *by)).collect(), false);
step.needs.iter_mut().chain(&mut goal).for_each(|test| test.0 %= 3);
}
        let facts = (0..5).map(|at| format!(r#"(id: "f{at}", scope: Agent, holds: {}),"#, if at < 3 { "Bool()" } else { "Int()" }));
        let assets = [
            &*format!(r#"Declarations(id: "facts", variables: [{}])"#, String::from_iter(facts)),
            &format!(r#"Core(id: "c", goals: [(id: "g", wants: [{}])])"#, String::from_iter(goal.iter().map(Test::written))),
            &format!(r#"Part(id: "p", actions: [{}])"#, String::from_iter(steps.iter().enumerate().map(|(at, it)| it.written(at)))),
            r#"Agent(id: "bot", core: "c", bays: [(id: "b", part: "p")], awake: false)"#,
        ];
        let found = match Session::new(&compiled(&project("", &assets)), 0).deliberate("bot", None, u64::MAX).unwrap().remove(0).1 {
            Judgement::Met => Some(0),
            Judgement::Planned(plan) => {
                let take = |(state, cost), step: usize| steps[step].taken(&state).map(|(after, price)| (after, cost + price));
                let (end, cost) = plan.actions.iter().map(|it| it.position()).try_fold(([0; 5], 0), take).unwrap();
                prop_assert!(goal.iter().all(|it| it.holds(&end)) && plan.cost == cost as f64);
                Some(cost)
            }
            other => {
                prop_assert!(matches!(other, Judgement::Impossible(lacks) if !lacks.is_empty()));
                None
            }
        };
        prop_assert_eq!(found, cheapest(&steps, &goal));
    }
}
