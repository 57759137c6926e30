//! The guards of transitions, cut into their conjuncts. While one conjunct is false, the others make no difference.

use std::collections::BTreeMap;

use throughline_runtime::internal::Expr;

use super::{Mask, Memo, Packing};
use crate::analysis::{Origin, StateVar, StateVars, conjuncts};
use crate::game::Game;

const MOST_REMEMBERED: usize = 1 << 16;

pub struct Conjunct<'a> {
    pub expr: &'a Expr,
    pub reads: StateVars,
    mask: Mask,
}

pub struct Conditions<'a> {
    pub all: Vec<Conjunct<'a>>,
    /// For the rule of each guard that reads nothing but the world's values, quests and missions: its conjuncts.
    pub gates: BTreeMap<usize, Vec<usize>>,
    /// Of each conjunct, in the state that was last judged.
    pub truths: Vec<bool>,
    memo: Memo<bool>,
}

impl<'a> Conditions<'a> {
    pub fn new(game: &Game<'a>, packing: &Packing) -> Self {
        let (program, mut all, mut gates) = (game.analysis.compiled, Vec::new(), BTreeMap::new());
        for (index, rule) in game.slice.rules(&game.analysis.rules) {
            let Origin::Guard(.., guard) = rule.origin else { continue };
            let parts = conjuncts(&program.guards[guard].expr).into_iter().map(|expr| {
                let reads = StateVar::plainly_read(program, expr)?;
                Some(Conjunct { expr, mask: packing.mask_of_the_logic(|var| reads.contains(&var)), reads })
            });
            if let Some(parts) = parts.collect::<Option<Vec<_>>>() {
                gates.insert(index, (all.len()..).take(parts.len()).collect());
                all.extend(parts);
            }
        }
        Self { all, gates, truths: Vec::new(), memo: Memo::new(packing.width, MOST_REMEMBERED) }
    }

    pub fn judge(&mut self, game: &Game, packing: &Packing, state: &[u64]) {
        let mut unpacked = None;
        self.truths.clear();
        self.memo.make_room();
        for (position, conjunct) in self.all.iter().enumerate() {
            let truth = self.memo.get(position as u64, state, &conjunct.mask).copied().unwrap_or_else(|| {
                let unpacked = unpacked.get_or_insert_with(|| packing.unpack(game, state));
                let truth = unpacked.logic.meets(game.analysis.compiled, conjunct.expr);
                self.memo.put(truth);
                truth
            });
            self.truths.push(truth);
        }
    }
}
