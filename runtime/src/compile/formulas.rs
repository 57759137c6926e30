//! Compiles derived variables, each when it is first named, so that they can be declared in any order.

use throughline_schemas::content::{Formula, Variable};
use throughline_schemas::id::Kind;
use throughline_schemas::problem::{Code, Problem};

use super::Compiler;
use super::expression::Type;
use crate::program::{Access, Expr, Guard, Ix};

// With those that it names written out. They bound the time and the stack that one reading takes.
const MAX_TERMS: usize = 2_000;
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Waiting,
    Open,
    Failed,
    Done { of: Type, terms: usize, depth: usize },
}

impl Compiler<'_> {
    pub fn formulas(&mut self) {
        for definition in self.program.names.all(&Kind::Formula.into()).to_vec() {
            let cause = self.cause(&definition.site);
            self.program.formulas.push(Guard { cause, expr: Expr::constant(false), access: Access::default() });
            self.formulas.push(Progress::Waiting);
            if let Some(variable) = self.program.find::<Variable>(&definition.name) {
                let message = format!("there is a variable called `{}` too", definition.name);
                let problem = Problem::new(Code::DUPLICATE_ID, definition.site.join("id"), message);
                self.problems.push(problem.related_to(self.site_of(variable).join("id")));
            }
        }
        (0..self.formulas.len()).for_each(|position| self.work_out(Ix::new(position)));
    }

    /// Its type. What it reads counts as read by whatever is being compiled.
    pub fn read_formula(&mut self, formula: Ix<Formula>) -> Option<Type> {
        if self.formulas[formula.position()] == Progress::Open {
            let message = format!("`{}` is worked out from itself", self.program.id(formula));
            return self.report(Code::CYCLE, self.site_of(formula).join("is"), message);
        }
        self.work_out(formula);
        self.access.include(&self.program.formulas[formula].access);
        let Progress::Done { of, .. } = self.formulas[formula.position()] else { return None };
        Some(of)
    }

    fn work_out(&mut self, formula: Ix<Formula>) {
        if self.formulas[formula.position()] == Progress::Waiting {
            self.formulas[formula.position()] = Progress::Open;
            self.formulas[formula.position()] = self.formula(formula).unwrap_or(Progress::Failed);
        }
    }

    fn formula(&mut self, formula: Ix<Formula>) -> Option<Progress> {
        let (site, text) = (self.site_of(formula).join("is"), &self.content(formula)?.is.0);
        let limits =
            format!("with the formulas that it names, a formula has at most {MAX_DEPTH} levels and {MAX_TERMS} terms");
        let open = self.formulas.iter().filter(|it| **it == Progress::Open).count();
        self.require(open <= MAX_DEPTH, site.clone(), &limits)?;
        let (typed, access) = self.recording(|this| this.typed_expression(text, 0..text.len(), &site));
        let (expr, of) = typed?;
        let (terms, depth) = self.size(&expr);
        self.require(terms <= MAX_TERMS && depth < MAX_DEPTH, site, &limits)?;
        let compiled = &mut self.program.formulas[formula];
        (compiled.expr, compiled.access) = (expr, access);
        Some(Progress::Done { of, terms, depth: depth + 1 })
    }

    fn size(&self, expr: &Expr) -> (usize, usize) {
        match expr {
            Expr::Formula(named) if let Progress::Done { terms, depth, .. } = self.formulas[named.position()] => {
                (terms, depth)
            }
            _ => expr.parts().iter().map(|part| self.size(part)).fold((1, 0), |a, b| (a.0 + b.0, a.1.max(b.1))),
        }
    }
}
