//! The faces and the icons of the `contract` sample.

use crate::drawing::{Drawing, disc, outline, oval, pair, polygon, stroke, without};

const INK: u32 = 0x2b2230;
const PAPER: u32 = 0xf2ece0;
const GOLD: u32 = 0xe0b24a;

#[derive(Clone, Copy)]
pub enum Mood {
    Plain,
    Cross,
    Amused,
}

/// Each with its path in the sample.
pub fn contract_pictures() -> Vec<(&'static str, Vec<u8>)> {
    let portraits = [
        ("portraits/senior_partner.png", senior_partner(Mood::Plain)),
        ("portraits/senior_partner_coldly.png", senior_partner(Mood::Cross)),
        ("portraits/junior_partner.png", junior_partner(Mood::Plain)),
        ("portraits/junior_partner_amused.png", junior_partner(Mood::Amused)),
        ("portraits/odile.png", odile(Mood::Plain)),
        ("portraits/odile_cross.png", odile(Mood::Cross)),
        ("portraits/odile_pleased.png", odile(Mood::Amused)),
    ];
    let icons = [("icons/button.png", button()), ("icons/tips.png", tips())];
    let portraits = portraits.into_iter().map(|(path, drawing)| (path, drawing.png(192)));
    portraits.chain(icons.into_iter().map(|(path, drawing)| (path, drawing.png(64)))).collect()
}

pub fn backdrop(ground: u32, halo: u32) -> Drawing {
    let mut drawing = Drawing::default();
    drawing.fill(ground, disc([50.0, 50.0], 100.0));
    drawing.fill(halo, disc([50.0, 46.0], 40.0));
    drawing
}

pub fn bust(drawing: &mut Drawing, coat: u32, [skin, shade]: [u32; 2], breadth: f32) {
    drawing.fill(coat, oval([50.0, 106.0], [breadth * 2.1, 31.0]));
    drawing.fill(PAPER, polygon([[39.0, 75.0], [61.0, 75.0], [50.0, 98.0]]));
    drawing.fill(shade, stroke([[50.0, 62.0], [50.0, 74.0]], 15.0));
    drawing.fill(shade, pair(oval([50.0 - breadth, 49.0], [3.4, 5.0])));
    drawing.fill(skin, oval([50.0, 46.0], [breadth, 25.0]));
    drawing.fill(shade, stroke([[50.5, 48.0], [52.0, 55.0], [49.0, 55.5]], 1.8));
}

pub fn features(drawing: &mut Drawing, mood: Mood, brows: u32, lips: u32) {
    let (brow, eye, [corner, middle]) = match mood {
        Mood::Plain => ([39.5, 39.0], 2.1, [62.5, 62.8]),
        Mood::Cross => ([38.0, 42.0], 1.3, [64.0, 62.0]),
        Mood::Amused => ([39.0, 36.8], 1.7, [60.5, 64.0]),
    };
    drawing.fill(brows, pair(stroke([[37.0, brow[0]], [45.5, brow[1]]], 2.2)));
    drawing.fill(INK, pair(oval([41.5, 46.0], [2.0, eye])));
    let between = corner * 0.25 + middle * 0.75;
    drawing.fill(lips, pair(stroke([[43.5, corner], [46.5, between], [50.0, middle]], 1.9)));
}

fn senior_partner(mood: Mood) -> Drawing {
    let (mut drawing, grey) = (backdrop(0x22344a, 0x2d4561), 0xd5d8dc);
    drawing.fill(grey, pair(oval([30.5, 39.0], [5.5, 10.0])));
    bust(&mut drawing, 0x171c28, [0xe6b99a, 0xc9977a], 20.5);
    drawing.fill(0x9c2f35, polygon([[47.5, 82.0], [52.5, 82.0], [54.0, 101.0], [46.0, 101.0]]));
    features(&mut drawing, mood, grey, 0x8a5348);
    drawing.fill(grey, pair(stroke([[49.0, 58.3], [44.5, 58.8], [40.5, 61.0]], 3.0)));
    drawing.fill(GOLD, outline(disc([58.5, 46.0], 5.6), 1.1));
    drawing.fill(GOLD, stroke([[63.5, 49.0], [67.5, 66.0], [67.0, 82.0]], 0.6));
    drawing
}

fn junior_partner(mood: Mood) -> Drawing {
    let (mut drawing, hair) = (backdrop(0x1f4a44, 0x2a5f57), 0x1c1820);
    drawing.fill(hair, without(oval([50.0, 47.0], [25.5, 31.0]), oval([50.0, 88.0], [80.0, 21.0])));
    bust(&mut drawing, 0xb8893a, [0xa9714f, 0x8b5a3e], 18.5);
    drawing.fill(hair, without(oval([50.0, 41.0], [22.0, 23.0]), oval([54.0, 53.0], [24.0, 21.0])));
    features(&mut drawing, mood, hair, 0x7c1f2c);
    drawing.fill(GOLD, pair(disc([31.5, 56.0], 1.9)));
    drawing
}

fn odile(mood: Mood) -> Drawing {
    let (mut drawing, hair) = (backdrop(0x40294a, 0x553762), 0xa8522f);
    drawing.fill(hair, disc([50.0, 17.0], 9.5));
    drawing.fill(hair, oval([50.0, 39.0], [22.0, 21.0]));
    bust(&mut drawing, 0x8a54a0, [0xf0c9ad, 0xd8a78a], 18.5);
    drawing.fill(hair, pair(without(oval([50.0, 41.0], [20.5, 22.0]), oval([58.0, 55.0], [28.0, 26.0]))));
    features(&mut drawing, mood, 0x7d3a20, 0xa9564f);
    drawing.fill(INK, pair(outline(oval([41.5, 46.5], [6.0, 4.8]), 0.9)));
    drawing.fill(INK, stroke([[47.5, 46.0], [52.5, 46.0]], 0.9));
    drawing.fill(GOLD, disc([58.0, 95.0], 2.2));
    drawing
}

fn button() -> Drawing {
    let mut drawing = Drawing::default();
    drawing.fill(GOLD, disc([50.0, 50.0], 44.0));
    drawing.fill(0xb8893a, outline(disc([50.0, 50.0], 33.0), 5.0));
    for y in [40.0, 60.0] {
        drawing.fill(INK, pair(disc([40.0, y], 5.5)));
    }
    drawing
}

fn tips() -> Drawing {
    let mut drawing = Drawing::default();
    for (centre, face) in [([35.0, 38.0], 0xb9bec7), ([64.0, 46.0], 0xc9824f), ([45.0, 66.0], GOLD)] {
        drawing.fill(INK, disc(centre, 29.0));
        drawing.fill(face, disc(centre, 26.0));
        drawing.fill(PAPER, without(outline(disc(centre, 19.0), 3.0), disc([centre[0] + 9.0, centre[1] + 9.0], 24.0)));
    }
    drawing
}
