//! Makes guards and blocks, each with a record of what it reads and writes.

use std::mem;

use throughline_schemas::content::{Condition, Effect};
use throughline_schemas::site::Site;

use super::Compiler;
use crate::program::{Access, Block, Deferred, Expr, Guard, Ix, Op};
use crate::save::{Address, fingerprint};

impl Compiler<'_> {
    pub fn recording<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> (T, Access) {
        let outer = mem::take(&mut self.access);
        let compiled = compile(self);
        let inner = mem::replace(&mut self.access, outer);
        (compiled, inner)
    }

    /// Records what something touches that is neither a condition nor a list of effects.
    pub fn noting<T>(&mut self, site: &Site, compile: impl FnOnce(&mut Self) -> T) -> T {
        let (compiled, access) = self.recording(compile);
        if !(access.reads.is_empty() && access.writes.is_empty()) {
            self.program.other_accesses.push((site.clone(), access));
        }
        compiled
    }

    pub fn guard(&mut self, condition: &Condition, site: &Site) -> Ix<Guard> {
        self.guard_of(site, |this| this.condition(condition, site))
    }

    pub fn guard_of(&mut self, site: &Site, compile: impl FnOnce(&mut Self) -> Option<Expr>) -> Ix<Guard> {
        let (expr, access) = self.recording(compile);
        let guard = Guard { cause: self.cause(site), expr: expr.unwrap_or(Expr::constant(false)), access };
        self.program.guards.push(guard)
    }

    pub fn block(&mut self, effects: &[Effect], site: &Site) -> Ix<Block> {
        self.block_of(site, |this| this.effects(effects, site))
    }

    pub fn block_of(&mut self, site: &Site, compile: impl FnOnce(&mut Self) -> Vec<Op>) -> Ix<Block> {
        let (ops, access) = self.recording(compile);
        let block = Block { cause: self.cause(site), ops, access };
        self.program.blocks.push(block)
    }

    /// A block that the one being compiled sets up for later.
    pub fn later_block(&mut self, effects: &[Effect], site: &Site) -> Ix<Block> {
        let block = self.block(effects, site);
        self.access.include(&self.program.blocks[block].access);
        let owner = Address::around(self.project, site);
        self.program.deferred.push(Deferred { block, owner, fingerprint: fingerprint(effects) });
        block
    }
}
