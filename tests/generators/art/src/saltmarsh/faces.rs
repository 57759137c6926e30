//! The cast's portraits, in the colours of their figures.

use super::Files;
use super::folk::{BRACK, HOB, MARIT, ORLA, PIP, Person, VANE, WREN};
use super::palette::{CHALK, DEEP, INK, NAVY, OCHRE, PLUM, Paint, RED, ROSE, SAND, SHALLOW, STONE, TEAL};
use crate::drawing::{Drawing, disc, oval, pair, polygon, stroke, without};
use crate::portraits::Mood::{self, Amused, Cross, Plain};
use crate::portraits::{backdrop, bust, features};

pub fn all() -> Files {
    let portraits = [
        ("wren", wren(Plain)),
        ("wren_stern", wren(Cross)),
        ("wren_smiling", wren(Amused)),
        ("hob", hob(Plain)),
        ("hob_smiling", hob(Amused)),
        ("orla", orla(Plain)),
        ("orla_stern", orla(Cross)),
        ("orla_smiling", orla(Amused)),
        ("marit", marit(Plain)),
        ("marit_smiling", marit(Amused)),
        ("pip", pip(Plain)),
        ("pip_smiling", pip(Amused)),
        ("vane", vane(Plain)),
        ("vane_stern", vane(Cross)),
        ("vane_smiling", vane(Amused)),
        ("brack", brack(Plain)),
        ("brack_stern", brack(Cross)),
    ];
    portraits.map(|(name, drawing)| (name, drawing.png(192))).into()
}

/// All but a hat. `breadth` is half of the face's.
fn sitter(person: &Person, ground: Paint, breadth: f32, mood: Mood) -> Drawing {
    let mut drawing = backdrop(ground.darker().0, ground.0);
    drawing.fill(person.hair.0, oval([50.0, 41.0], [breadth + 3.5, 22.0]));
    bust(&mut drawing, person.coat.0, [person.skin.0, person.skin.darker().0], breadth);
    drawing.fill(person.trim.0, stroke([[37.0, 77.0], [50.0, 81.0], [63.0, 77.0]], 10.0));
    drawing.fill(person.trim.darker().0, stroke([[56.0, 84.0], [59.0, 102.0]], 9.0));
    features(&mut drawing, mood, person.hair.darker().0, RED.darker().darker().0);
    drawing
}

/// The top of an oval, down to a height.
fn dome(drawing: &mut Drawing, paint: Paint, [across, up]: [f32; 2], y: f32) {
    let below = polygon([[0.0, y], [100.0, y], [100.0, 100.0], [0.0, 100.0]]);
    drawing.fill(paint.0, without(oval([50.0, y], [across, up]), below));
}

fn wren(mood: Mood) -> Drawing {
    let mut drawing = sitter(&WREN, DEEP, 18.5, mood);
    drawing.fill(WREN.hair.0, stroke([[30.0, 52.0], [28.0, 68.0], [31.0, 88.0]], 6.5));
    dome(&mut drawing, OCHRE, [21.0, 21.0], 31.0);
    drawing.fill(OCHRE.darker().0, pair(stroke([[19.0, 40.0], [32.0, 31.5], [50.0, 29.0]], 6.0)));
    drawing
}

fn hob(mood: Mood) -> Drawing {
    let mut drawing = sitter(&HOB, SHALLOW, 20.5, mood);
    drawing.fill(STONE.0, without(oval([50.0, 62.0], [22.0, 22.0]), oval([50.0, 46.0], [26.0, 21.0])));
    drawing.fill(STONE.0, pair(stroke([[49.0, 58.0], [41.0, 59.5], [35.0, 65.0]], 4.0)));
    drawing.fill(NAVY.0, oval([50.0, 23.0], [26.0, 10.5]));
    drawing.fill(INK.0, oval([50.0, 31.0], [21.0, 4.0]));
    drawing.fill(OCHRE.0, disc([50.0, 22.0], 3.0));
    drawing
}

fn orla(mood: Mood) -> Drawing {
    let mut drawing = sitter(&ORLA, NAVY, 19.0, mood);
    drawing.fill(CHALK.darker().0, disc([50.0, 14.0], 9.0));
    drawing.fill(CHALK.0, pair(without(oval([50.0, 40.0], [21.5, 22.0]), oval([58.0, 55.0], [28.0, 26.0]))));
    drawing.fill(ORLA.skin.darker().0, pair(stroke([[37.0, 51.0], [43.0, 52.0]], 1.0)));
    drawing.fill(ORLA.skin.darker().0, pair(stroke([[42.0, 57.0], [39.5, 63.0]], 1.0)));
    drawing
}

fn marit(mood: Mood) -> Drawing {
    let mut drawing = sitter(&MARIT, TEAL, 19.5, mood);
    dome(&mut drawing, OCHRE, [23.5, 20.0], 34.0);
    drawing.fill(OCHRE.darker().0, stroke([[29.0, 32.0], [62.0, 17.0]], 1.8));
    drawing.fill(OCHRE.0, oval([66.0, 14.0], [8.0, 5.5]));
    drawing.fill(CHALK.0, pair(disc([30.5, 56.5], 2.3)));
    drawing
}

fn pip(mood: Mood) -> Drawing {
    let mut drawing = sitter(&PIP, SHALLOW, 20.0, mood);
    drawing.fill(ROSE.0, pair(oval([37.5, 55.0], [4.5, 3.2])));
    dome(&mut drawing, OCHRE, [22.0, 19.0], 31.0);
    drawing.fill(OCHRE.darker().0, stroke([[30.0, 30.0], [70.0, 30.0]], 7.0));
    drawing.fill(CHALK.0, disc([50.0, 10.0], 6.0));
    drawing
}

fn vane(mood: Mood) -> Drawing {
    let mut drawing = sitter(&VANE, ROSE, 16.5, mood);
    drawing.fill(INK.0, polygon([[46.0, 67.0], [54.0, 67.0], [50.0, 79.0]]));
    drawing.fill(INK.0, polygon([[30.0, -1.0], [70.0, -1.0], [68.0, 30.0], [32.0, 30.0]]));
    drawing.fill(PLUM.0, polygon([[31.4, 20.0], [68.6, 20.0], [68.2, 27.0], [31.8, 27.0]]));
    drawing.fill(INK.0, oval([50.0, 30.0], [29.0, 3.8]));
    drawing
}

fn brack(mood: Mood) -> Drawing {
    let mut drawing = sitter(&BRACK, SAND, 22.5, mood);
    drawing.fill(BRACK.hair.0, pair(stroke([[49.0, 58.0], [41.0, 58.5], [34.0, 63.0]], 4.6)));
    drawing.fill(PLUM.0, oval([50.0, 7.0], [4.0, 8.0]));
    dome(&mut drawing, STONE, [23.0, 21.0], 32.0);
    drawing.fill(STONE.darker().0, oval([50.0, 31.5], [34.0, 3.8]));
    drawing
}
