//! 10,000 tracks, played forward and sought at random, beside `bevy_curve` and `keyframe`.
//!
//! The contenders take turns and each keeps its best round, so that a busy machine slows them alike.

use std::error::Error;
use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use bevy_curve::{Curve, UnevenSampleAutoCurve};
use bevy_math::Vec3;
use keyframe::functions::Linear;
use keyframe::{AnimationSequence, CanTween, Keyframe};
use throughline_runtime::internal::Rehearsal;
use throughline_runtime::{Input, Program, Project, Session, Time, Value};

/// Each has a position track and a transparency track.
const OBJECTS: usize = 5_000;
const KEYS: usize = 10;
const DURATION_MILLIS: i64 = 10_000;
const FRAME: Time = Time::from_micros(16_666);
const FRAMES: i64 = 600;
const ROUNDS: usize = 15;

type Outcome<T> = Result<T, Box<dyn Error>>;
/// A number is the first of the three.
type Sample = [f32; 3];
type Track = Vec<(Time, Sample)>;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as i64 % limit
    }

    /// No two tracks have their keys at the same times.
    fn track(&mut self) -> Track {
        let mut times = std::collections::BTreeSet::from([0, DURATION_MILLIS]);
        while times.len() < KEYS {
            times.insert(self.below(DURATION_MILLIS));
        }
        times
            .into_iter()
            .map(|time| (Time::from_millis(time), [(); 3].map(|()| self.below(256) as f32 / 256.0)))
            .collect()
    }
}

trait Contender {
    /// Goes back to the start. It is not timed.
    fn reset(&mut self) {}

    /// Writes the value of every track at that time.
    fn sample(&mut self, time: Time, frame: &mut [[Sample; 2]]);
}

fn compile(objects: &[[Track; 2]]) -> Outcome<Program> {
    let (mut level, mut tracks) = (String::new(), String::new());
    for (index, [position, transparency]) in objects.iter().enumerate() {
        write!(level, r#"(id: "o{index}"),"#)?;
        for (property, keys) in [("Position", position), ("Transparency", transparency)] {
            let target = format!(r#"target: Object("o{index}"), property: {property}"#);
            write!(tracks, r#"(id: "{property}{index}", kind: Property({target}, keys: ["#)?;
            for (time, [x, y, z]) in keys {
                let value =
                    if property == "Position" { format!("Vector({x}, {y}, {z})") } else { format!("Number({x})") };
                write!(tracks, "(time: {}, value: {value}),", time.seconds())?;
            }
            tracks.push_str("])),");
        }
    }
    Ok(Program::compile(&Project::load([
        ("project.ron", "Project(format: 1)".to_owned()),
        ("level.ron", format!(r#"Level(id: "level", objects: [{level}])"#)),
        ("all.ron", format!(r#"Timeline(id: "all", duration: {}, tracks: [{tracks}])"#, DURATION_MILLIS / 1000)),
    ]))?)
}

fn read(session: &Session, frame: &mut [[Sample; 2]]) {
    let mut samples = frame.as_flattened_mut().iter_mut();
    for animated in session.animated(None) {
        let Some(sample) = samples.next() else { break };
        match animated.value {
            Value::Vector(vector) => *sample = vector,
            Value::Number(number) => sample[0] = number as f32,
            _ => {}
        }
    }
}

struct Playing {
    at_start: Session,
    session: Session,
}

impl Contender for Playing {
    fn reset(&mut self) {
        self.session = self.at_start.clone();
    }

    fn sample(&mut self, time: Time, frame: &mut [[Sample; 2]]) {
        assert!(self.session.advance(time - self.session.now()).is_ok());
        read(&self.session, frame);
    }
}

impl Contender for Rehearsal {
    fn sample(&mut self, time: Time, frame: &mut [[Sample; 2]]) {
        read(self.seek(time), frame);
    }
}

struct Bevy(Vec<(UnevenSampleAutoCurve<Vec3>, UnevenSampleAutoCurve<f32>)>);

impl Bevy {
    fn new(objects: &[[Track; 2]]) -> Outcome<Self> {
        let curves = objects.iter().map(|[position, transparency]| {
            Ok((
                UnevenSampleAutoCurve::new(position.iter().map(|(at, it)| (at.seconds() as f32, Vec3::from(*it))))?,
                UnevenSampleAutoCurve::new(transparency.iter().map(|(at, it)| (at.seconds() as f32, it[0])))?,
            ))
        });
        Ok(Self(curves.collect::<Outcome<_>>()?))
    }
}

impl Contender for Bevy {
    fn sample(&mut self, time: Time, frame: &mut [[Sample; 2]]) {
        let time = time.seconds() as f32;
        for ((position, transparency), samples) in self.0.iter().zip(frame) {
            samples[0] = position.sample_clamped(time).into();
            samples[1][0] = transparency.sample_clamped(time);
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Point(Vec3);

impl CanTween for Point {
    fn ease(from: Self, to: Self, time: impl keyframe::num_traits::Float) -> Self {
        Self(from.0.lerp(to.0, time.to_f32().unwrap_or_default()))
    }
}

struct Keyframes(Vec<(AnimationSequence<Point>, AnimationSequence<f32>)>);

impl Keyframes {
    fn new(objects: &[[Track; 2]]) -> Self {
        fn sequence<T>(track: &Track, value: fn(Sample) -> T) -> AnimationSequence<T> {
            track.iter().map(|(at, it)| Keyframe::new(value(*it), at.seconds(), Linear)).collect::<Vec<_>>().into()
        }
        Self(objects.iter().map(|[a, b]| (sequence(a, |it| Point(it.into())), sequence(b, |it| it[0]))).collect())
    }
}

impl Contender for Keyframes {
    fn sample(&mut self, time: Time, frame: &mut [[Sample; 2]]) {
        let time = time.seconds();
        for ((position, transparency), samples) in self.0.iter_mut().zip(frame) {
            position.advance_to(time);
            transparency.advance_to(time);
            samples[0] = position.now().0.into();
            samples[1][0] = transparency.now();
        }
    }
}

fn race(title: &str, times: &[Time], mut contenders: [&mut dyn Contender; 3]) {
    let mut frames = [(); 3].map(|()| vec![[[0.0; 3]; 2]; OBJECTS]);
    for time in times {
        contenders.iter_mut().zip(&mut frames).for_each(|(contender, frame)| contender.sample(*time, frame));
        let [ours, peers @ ..] = frames.each_ref().map(|frame| frame.as_flattened().as_flattened());
        // `bevy_curve` keeps time in an f32, which is off by up to a thousandth of the shortest gap between keys.
        let agrees = |peer: &&[f32]| ours.iter().zip(*peer).all(|(ours, theirs)| (ours - theirs).abs() < 2e-3);
        assert!(peers.iter().all(agrees), "the values differ at {time}");
    }

    let mut best = [Duration::MAX; 3];
    for _ in 0..ROUNDS {
        for ((contender, frame), best) in contenders.iter_mut().zip(&mut frames).zip(&mut best) {
            contender.reset();
            let start = Instant::now();
            times.iter().for_each(|time| contender.sample(*time, black_box(frame)));
            *best = start.elapsed().min(*best);
        }
    }
    let [ours, bevy, keyframe] = best.map(|round| round.as_secs_f64() * 1e6 / times.len() as f64);
    let lead = bevy.min(keyframe) / ours;
    println!(
        "{title}: throughline {ours:.1} µs, bevy_curve {bevy:.1} µs, keyframe {keyframe:.1} µs: {lead:.2}× the faster"
    );
}

fn main() -> Outcome<()> {
    let mut random = Random(1);
    let objects: Vec<_> = (0..OBJECTS).map(|_| [random.track(), random.track()]).collect();
    let program = compile(&objects)?;
    let (mut bevy, mut keyframes) = (Bevy::new(&objects)?, Keyframes::new(&objects));

    let mut session = Session::new(&program, 0);
    session.apply(Input::run("all"))?;
    let frames: Vec<_> = (1..=FRAMES).map(|frame| Time::from_micros(frame * FRAME.micros())).collect();
    race("a frame forward", &frames, [&mut Playing { at_start: session.clone(), session }, &mut bevy, &mut keyframes]);

    let seeks: Vec<_> = (0..FRAMES).map(|_| Time::from_micros(random.below(DURATION_MILLIS * 1000))).collect();
    race("a random seek", &seeks, [&mut Rehearsal::new(&program, Input::run("all"))?, &mut bevy, &mut keyframes]);
    Ok(())
}
