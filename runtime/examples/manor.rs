//! A whole small game on the runtime. It plays the first two missions of the sample `manor`, and prints each output.
//!
//! ```sh
//! throughline new manor --sample manor
//! throughline export bundle manor --out manor.bundle
//! cargo run -p throughline-runtime --example manor -- manor.bundle
//! ```
//!
//! The game owns the world: here, a ghost who glides through walls. Before each step of its route it looks at the
//! bundle, and goes on in the new content if that was exported again.

use std::error::Error;
use std::io::Write;
use std::path::Path;

use throughline_runtime::{Event, Input, PlayerId, Program, Project, Save, Session, Time};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const PLAYER: PlayerId = PlayerId(1);
const FRAMES_PER_SECOND: u32 = 50;
const METRES_PER_FRAME: f64 = 0.08;
/// Volumes test the middle of a body.
const HALF_HEIGHT: f32 = 0.9;

/// What stands in for a player's hands on the keys.
enum Step {
    Visit(&'static str),
    Wait(u32),
    Grab(&'static str),
    Use(&'static str),
    Checkpoint,
}

const ROUTE: &[Step] = &[
    Step::Visit("gathering"),
    Step::Wait(7),
    Step::Grab("brass_key"),
    Step::Use("lock_cabinet"),
    Step::Visit("kitchen_threshold"),
    Step::Wait(4),
    Step::Grab("dinner_plate"),
    Step::Use("plate_rack"),
    Step::Grab("kettle"),
    Step::Checkpoint,
    Step::Use("kettle_hob"),
    Step::Grab("soup_plate"),
    Step::Use("plate_rack"),
    Step::Wait(4),
    Step::Grab("kitchen_seal"),
    Step::Use("kitchen_socket"),
    Step::Wait(2),
];

struct Game<'a> {
    program: Program,
    session: Session,
    body: [f32; 3],
    log: &'a mut dyn Write,
}

fn main() -> Outcome {
    play(std::env::args_os().nth(1).ok_or("usage: manor BUNDLE")?.as_ref(), &mut std::io::stdout())
}

fn compile(bundle: &[u8]) -> Outcome<Program> {
    Ok(Program::compile(&Project::from_bundle(bundle)?)?)
}

pub fn play(path: &Path, log: &mut dyn Write) -> Outcome {
    let mut bundle = std::fs::read(path)?;
    let program = compile(&bundle)?;
    let session = Session::new(&program, 7);
    let [x, y, z] = *session.entrances().first().ok_or("the level has no entrance")?;
    let mut game = Game { program, session, body: [x, y + HALF_HEIGHT, z], log };
    game.session.apply(Input::join(PLAYER, game.body))?;

    for step in ROUTE {
        if let Some(newer) = std::fs::read(path).ok().filter(|newer| *newer != bundle) {
            bundle = newer;
            game.reload(&bundle)?;
        }
        game.take(step)?;
        game.frame()?;
        game.draw()?;
    }
    Ok(())
}

impl Game<'_> {
    fn take(&mut self, step: &Step) -> Outcome {
        match *step {
            Step::Visit(volume) => self.glide(self.session.volume_centre(volume).ok_or("no such volume")?)?,
            Step::Wait(seconds) => (0..seconds * FRAMES_PER_SECOND).try_for_each(|_| self.frame())?,
            Step::Grab(object) => {
                let at = self.approach(object)?;
                self.session.apply(Input::grab(PLAYER, object, at))?;
            }
            Step::Use(object) => {
                self.approach(object)?;
                self.session.apply(Input::use_on(PLAYER, object))?;
            }
            // A save is text, to keep wherever the game keeps its own state, such as where the body is.
            Step::Checkpoint => self.restore(&self.session.save().to_string().parse()?)?,
        }
        Ok(())
    }

    fn restore(&mut self, save: &Save) -> Outcome {
        let lost;
        (self.session, lost) = Session::restore(&self.program, save);
        Ok(lost.iter().try_for_each(|loss| writeln!(self.log, "lost: {loss}"))?)
    }

    /// A hot reload is a save, a compile and a restore. If the new content is at fault, the old plays on.
    fn reload(&mut self, bundle: &[u8]) -> Outcome {
        match compile(bundle) {
            Ok(program) => self.program = program,
            Err(error) => return Ok(writeln!(self.log, "not reloaded: {error}")?),
        }
        self.restore(&self.session.save())
    }

    fn approach(&mut self, object: &str) -> Outcome<[f32; 3]> {
        let at = self.session.world_position(object).ok_or("no such object")?;
        self.glide(at).map(|()| at)
    }

    /// Moves a little in each frame, until it is there or has been sent elsewhere.
    fn glide(&mut self, to: [f32; 3]) -> Outcome {
        loop {
            let [x, z] = [0, 2].map(|axis| f64::from(to[axis]) - f64::from(self.body[axis]));
            let share = (METRES_PER_FRAME / (x * x + z * z).sqrt()).min(1.0);
            let moved = [self.body[0] + (x * share) as f32, self.body[1], self.body[2] + (z * share) as f32];
            self.body = moved;
            self.session.apply(Input::walk(PLAYER, moved))?;
            self.frame()?;
            if share == 1.0 || self.body != moved {
                return Ok(());
            }
        }
    }

    fn frame(&mut self) -> Outcome {
        self.session.advance(Time::from_seconds(1.0 / f64::from(FRAMES_PER_SECOND)))?;
        // Obeying one output can bring on more.
        while let outputs @ [_, ..] = &Vec::from_iter(self.session.take_outputs())[..] {
            for output in outputs {
                writeln!(self.log, "{}", serde_json::to_string(output)?)?;
                self.obey(&output.event)?;
            }
        }
        Ok(())
    }

    /// A real game would also lock doors, play sounds, and show lines and tasks.
    fn obey(&mut self, event: &Event) -> Outcome {
        let input = match event {
            Event::Teleport { position: [x, y, z], .. } => {
                self.body = [*x, y + HALF_HEIGHT, *z];
                Input::teleport(PLAYER, self.body)
            }
            // This game has no rooms to stream in, so it is ready at once.
            Event::Awaiting { reply, .. } => Input::reply(reply),
            _ => return Ok(()),
        };
        Ok(self.session.apply(input).map(drop)?)
    }

    /// A real game would set each of these on its own objects, in every frame.
    fn draw(&mut self) -> Outcome {
        for animated in self.session.animated(Some(PLAYER)) {
            if let Some(number) = animated.value.as_number() {
                writeln!(self.log, "{} of {}: {}%", animated.property, animated.object, (number * 100.0) as i64)?;
            }
        }
        Ok(())
    }
}
