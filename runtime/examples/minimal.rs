//! The least that a game does: `cargo run -p throughline-runtime --example minimal -- GAME.bundle`.

use throughline_runtime::{Event, Input, PlayerId, Program, Project, Session, Time};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bundle = std::fs::read(std::env::args_os().nth(1).ok_or("give a bundle")?)?;
    let program = Program::compile(&Project::from_bundle(&bundle)?)?;
    let (mut session, player) = (Session::new(&program, 7), PlayerId(1));
    session.apply(Input::join(player, [0.0, 0.9, 2.2]))?;

    for frame in 0..600 {
        session.apply(Input::walk(player, [(frame as f32 * 0.05).min(2.8), 0.9, 2.2]))?;
        session.advance(Time::from_millis(16))?;
        for output in session.take_outputs() {
            match output.event {
                Event::Door { door, locked, .. } => println!("set the lock of {door} to {locked}"),
                other => println!("{other}"),
            }
        }
        session.animated(Some(player)).for_each(|it| println!("set {} of {} to {}", it.property, it.object, it.value));
    }
    Ok(())
}
