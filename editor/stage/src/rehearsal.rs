//! A game's first moment with some things supposed, for asking what an agent would do.

use throughline_runtime::{Input, Program, Session};
use throughline_schemas::content::{Scope, Variable};

use crate::answers::typed_value;

/// Each supposition names one of the agent's facts, or a variable, and has its value as typed.
pub fn rehearse(program: &Program, agent: &str, suppositions: &[(String, String)]) -> Result<Session, String> {
    let (mut session, compiled) = (Session::new(program, 0), program.compiled());
    for (name, typed) in suppositions {
        let is_fact = compiled
            .find::<Variable>(name)
            .is_some_and(|it| compiled.slots[compiled.declared.variables[it]].scope == Scope::Agent);
        let value = typed_value(compiled, name, typed);
        session
            .apply(if is_fact { Input::tell(agent, name, value) } else { Input::set(name, value) })
            .map_err(|it| it.to_string())?;
    }
    Ok(session)
}
