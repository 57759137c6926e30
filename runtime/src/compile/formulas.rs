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

pub fn compile(compiler: &mut Compiler) {
    for definition in compiler.program.names.all(&Kind::Formula.into()).to_vec() {
        let cause = compiler.cause(&definition.site);
        compiler.program.formulas.push(Guard { cause, expr: Expr::constant(false), access: Access::default() });
        compiler.formulas.push(Progress::Waiting);
        if let Some(variable) = compiler.program.find::<Variable>(&definition.name) {
            let message = format!("there is a variable called `{}` too", definition.name);
            let problem = Problem::new(Code::DUPLICATE_ID, definition.site.join("id"), message);
            compiler.problems.push(problem.related_to(compiler.site_of(variable).join("id")));
        }
    }
    for formula in compiler.program.formulas.indices() {
        work_out(compiler, formula);
    }
}

/// It is compiled now, if it has not been.
pub fn formula_type(compiler: &mut Compiler, formula: Ix<Formula>) -> Option<Type> {
    if compiler.formulas[formula.position()] == Progress::Open {
        let message = format!("`{}` is worked out from itself", compiler.program.id(formula));
        return compiler.report(Code::CYCLE, compiler.site_of(formula).join("is"), message);
    }
    work_out(compiler, formula);
    let Progress::Done { of, .. } = compiler.formulas[formula.position()] else { return None };
    Some(of)
}

fn work_out(compiler: &mut Compiler, formula: Ix<Formula>) {
    if compiler.formulas[formula.position()] == Progress::Waiting {
        compiler.formulas[formula.position()] = Progress::Open;
        compiler.formulas[formula.position()] = compile_formula(compiler, formula).unwrap_or(Progress::Failed);
    }
}

fn compile_formula(compiler: &mut Compiler, formula: Ix<Formula>) -> Option<Progress> {
    let (site, text) = (compiler.site_of(formula).join("is"), &compiler.content(formula)?.is.0);
    let limits =
        format!("with the formulas that it names, a formula has at most {MAX_DEPTH} levels and {MAX_TERMS} terms");
    let open = compiler.formulas.iter().filter(|it| **it == Progress::Open).count();
    compiler.require(open <= MAX_DEPTH, site.clone(), &limits)?;
    let (expr, of) = compiler.typed_expression(text, 0..text.len(), &site)?;
    let (terms, depth) = size_of_expr(compiler, &expr);
    compiler.require(terms <= MAX_TERMS && depth < MAX_DEPTH, site, &limits)?;
    let access = compiler.access_of(|recorder| recorder.expr(&expr));
    let compiled = &mut compiler.program.formulas[formula];
    (compiled.expr, compiled.access) = (expr, access);
    Some(Progress::Done { of, terms, depth: depth + 1 })
}

fn size_of_expr(compiler: &Compiler, expr: &Expr) -> (usize, usize) {
    match expr {
        Expr::Formula(named) if let Progress::Done { terms, depth, .. } = compiler.formulas[named.position()] => {
            (terms, depth)
        }
        _ => {
            expr.parts().iter().map(|part| size_of_expr(compiler, part)).fold((1, 0), |a, b| (a.0 + b.0, a.1.max(b.1)))
        }
    }
}
