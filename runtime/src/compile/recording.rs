//! Adds guards and blocks to the program, each with what it reads and writes.

use std::mem;

use throughline_schemas::content::{Condition, Effect};
use throughline_schemas::site::Site;

use super::Compiler;
use super::access::Recorder;
use crate::program::{Access, Block, Deferred, Expr, Guard, Ix, Op};
use crate::save::{Address, fingerprint};

impl<'p> Compiler<'p> {
    pub fn guard(&mut self, condition: &Condition, site: &Site) -> Ix<Guard> {
        let expr = self.condition(condition, site);
        self.guard_of(expr.unwrap_or(Expr::constant(false)), site)
    }

    pub fn guard_of(&mut self, expr: Expr, site: &Site) -> Ix<Guard> {
        let access = self.access_of(|recorder| recorder.expr(&expr));
        let cause = self.cause(site);
        self.program.guards.push(Guard { cause, expr, access })
    }

    pub fn block(&mut self, effects: &[Effect], site: &Site) -> Ix<Block> {
        let ops = self.effects(effects, site);
        self.block_of(ops, site)
    }

    pub fn block_of(&mut self, ops: impl IntoIterator<Item = Op>, site: &Site) -> Ix<Block> {
        let ops = Vec::from_iter(ops);
        let access = self.access_of(|recorder| recorder.ops(&ops));
        let cause = self.cause(site);
        self.program.blocks.push(Block { cause, ops, access })
    }

    /// A block that the one being compiled sets up for later.
    pub fn later_block(&mut self, effects: &[Effect], site: &Site) -> Ix<Block> {
        let outer = mem::take(&mut self.in_start_effects);
        let block = self.block(effects, site);
        self.in_start_effects = outer;
        // Each use of a rule set has its own, which belongs to whatever uses it.
        let caller = self.scopes.calls.iter().find_map(|call| call.caller.as_ref());
        let owner = Address::around(self.project, caller.unwrap_or(site));
        let fingerprint = match caller.and_then(|it| it.ancestors().find_map(|it| self.project.get::<Effect>(&it))) {
            Some(call) => fingerprint(&(call, effects)),
            None => fingerprint(effects),
        };
        self.program.deferred.push(Deferred { block, owner, fingerprint });
        block
    }

    /// Records what something touches that is neither a condition nor a list of effects.
    pub fn note(&mut self, site: &Site, record: impl FnOnce(&mut Recorder<'_, 'p>)) -> Option<&Access> {
        let access = self.access_of(record);
        if access.reads.is_empty() && access.writes.is_empty() {
            return None;
        }
        self.program.other_accesses.push((site.clone(), access));
        self.program.other_accesses.last().map(|(_, access)| access)
    }
}
