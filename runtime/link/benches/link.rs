//! What the live link costs a game in a frame, and how soon an edit is in the game.
//!
//! `cargo bench -p throughline-link` plays the sample `manor`. With `-- FILE.bundle`, it plays that.

use std::error::Error;
use std::time::{Duration, Instant};

use throughline_link::Link;
use throughline_link::internal::Remote;
use throughline_runtime::{Input, PlayerId, Program, Project, Session, Time};
use throughline_samples::Sample;
use throughline_schemas::content::Manifest;
use throughline_schemas::site::Site;

const CODE: &str = "K7QM-2XHD";
const FRAME: Duration = Duration::from_micros(16_667);
const FRAMES: u32 = 600;
const EDITS: u64 = 10;

/// How long the game's thread was busy in a frame in which its player walked, and whether an edit came in.
fn frame(session: &mut Session, link: Option<&mut Link>) -> Result<(Duration, bool), Box<dyn Error>> {
    let (begun, [x, y, z]) = (Instant::now(), session.entrances().first().copied().unwrap_or_default());
    session.apply(Input::walk(PlayerId(1), [x + session.now().seconds().sin() as f32 / 2.0, y + 0.9, z]))?;
    session.advance(Time::from_seconds(FRAME.as_secs_f64()))?;
    let is_edited = link.is_some_and(|link| link.update(session).reloaded);
    session.take_outputs().for_each(drop);
    let taken = begun.elapsed();
    std::thread::sleep(FRAME.saturating_sub(taken));
    Ok((taken, is_edited))
}

fn measure(name: &str, session: &mut Session, mut link: Option<&mut Link>) -> Result<(), Box<dyn Error>> {
    let frames = (0..FRAMES).map(|_| Ok(frame(session, link.as_deref_mut())?.0));
    let mut times = frames.collect::<Result<Vec<_>, Box<dyn Error>>>()?;
    times.sort();
    let (mean, p95) = (times.iter().sum::<Duration>() / FRAMES, times[times.len() * 95 / 100]);
    println!("a frame {name}: mean {mean:.1?}, p95 {p95:.1?}, longest {:.1?}", times[times.len() - 1]);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut project = match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(bundle) => Project::from_bundle(&std::fs::read(bundle)?)?,
        None => Project::load(Sample::named("manor").ok_or("there is no such sample")?.assets()),
    };
    let program = Program::compile(&project)?;
    let mut session = Session::new(&program, 0);
    session.apply(Input::join(PlayerId(1), [0.0, 0.9, 0.0]))?;
    measure("with no link", &mut session, None)?;

    let mut link = Link::listen_at(&program, CODE, "127.0.0.1:0")?;
    let address = link.address().ok_or("it does not listen")?.to_string();
    let remote = Remote::call(&address, CODE, session.settings().name, || {});
    remote.send_content(1, &project);
    while !frame(&mut session, Some(&mut link))?.1 {}
    measure("with an editor attached", &mut session, Some(&mut link))?;
    assert!(link.update(&mut session).attached && std::iter::from_fn(|| remote.next()).count() >= FRAMES as usize);

    let (mut longest, mut longest_frame) = (Duration::ZERO, Duration::ZERO);
    for version in 2..2 + EDITS {
        let settings = project.get_mut::<Manifest>(&Site::of(&"project.ron".into())).ok_or("there are no settings")?;
        settings.player.speed = version as f64;
        let sent = Instant::now();
        remote.send_content(version, &project);
        while session.body().speed != version as f32 {
            longest_frame = longest_frame.max(frame(&mut session, Some(&mut link))?.0);
        }
        longest = longest.max(sent.elapsed());
    }
    println!("an edit is in the game within {longest:.1?}, in a frame of at most {longest_frame:.1?}");
    Ok(())
}
