//! The pictures of what players carry.

use super::Files;
use super::palette::{CHALK, FOAM, NAVY, OCHRE, Paint, RED, SHALLOW, TAR, WOOD};
use crate::drawing::{Drawing, Shape, disc, outline, oval, pair, polygon, stroke};

pub fn all() -> Files {
    let copper = RED.darker();
    let icons: [(&str, Vec<(Paint, Shape)>); 8] = [
        ("penny", vec![(WOOD, disc([50.0, 50.0], 40.0)), (copper, outline(disc([50.0, 50.0], 28.0), 6.0))]),
        (
            "key",
            vec![
                (OCHRE, outline(disc([30.0, 30.0], 16.0), 10.0)),
                (OCHRE, stroke([[42.0, 42.0], [84.0, 84.0], [74.0, 92.0]], 10.0)),
                (OCHRE, stroke([[68.0, 68.0], [58.0, 78.0]], 10.0)),
            ],
        ),
        ("oil", vec![(TAR, stroke([[50.0, 12.0], [50.0, 30.0]], 16.0)), (OCHRE, oval([50.0, 60.0], [30.0, 36.0]))]),
        (
            "pie",
            vec![
                (OCHRE, oval([50.0, 50.0], [40.0, 24.0])),
                (WOOD, polygon([[6.0, 52.0], [94.0, 52.0], [82.0, 80.0], [18.0, 80.0]])),
                (TAR, pair(stroke([[42.0, 35.0], [36.0, 43.0]], 4.0))),
            ],
        ),
        (
            "bun",
            vec![(WOOD, oval([50.0, 55.0], [40.0, 30.0])), (CHALK, pair(stroke([[30.0, 38.0], [70.0, 66.0]], 6.0)))],
        ),
        (
            "float",
            vec![
                (SHALLOW, disc([50.0, 54.0], 38.0)),
                (OCHRE, stroke([[13.0, 54.0], [87.0, 54.0]], 6.0)),
                (OCHRE, outline(oval([50.0, 54.0], [16.0, 38.0]), 5.0)),
            ],
        ),
        (
            "goose",
            vec![
                (CHALK, oval([42.0, 70.0], [34.0, 22.0])),
                (OCHRE, polygon([[72.0, 14.0], [97.0, 24.0], [72.0, 30.0]])),
                (CHALK, stroke([[62.0, 64.0], [66.0, 21.0]], 20.0)),
                (NAVY, disc([68.0, 19.0], 3.0)),
            ],
        ),
        (
            "lens",
            vec![
                (OCHRE, stroke([[50.0, 22.0], [50.0, 78.0]], 40.0)),
                (FOAM, oval([50.0, 50.0], [36.0, 38.0])),
                (SHALLOW, outline(disc([50.0, 50.0], 24.0), 4.0)),
                (CHALK, disc([50.0, 50.0], 11.0)),
            ],
        ),
    ];
    let file = |(name, shapes): (&'static str, Vec<(Paint, Shape)>)| {
        let mut drawing = Drawing::default();
        for (paint, shape) in shapes {
            drawing.fill(paint.0, shape);
        }
        (name, drawing.png(64))
    };
    icons.map(file).into()
}
