//! The kit's pieces, by name.

use serde_json::json;

use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::{building, props};

type Shape = (&'static str, fn() -> Mesh);

const PIECES: [Shape; 16] = [
    ("floor", building::floor),
    ("wall", building::wall),
    ("doorway", building::doorway),
    ("stairs", building::stairs),
    ("ramp", building::ramp),
    ("pillar", building::pillar),
    ("crate", props::wooden_crate),
    ("chest", props::chest),
    ("key", props::key),
    ("lift", building::lift),
    ("torch", props::torch),
    ("window", building::window),
    ("banner", props::banner),
    ("grate", props::grate),
    ("sign", props::sign),
    ("roof", building::roof),
];

/// The pieces that have a moving part, each with that part and its hinge.
const HINGED: [(&str, Shape, [f64; 3]); 2] =
    [("doorway", ("leaf", building::leaf), [-0.8, 0.0, 0.0]), ("chest", ("lid", props::lid), [0.0, 0.5, -0.35])];

/// Each piece's name and file. Its one root node has that name, and its origin is the middle of its foot.
///
/// | Piece | Width × height × depth | |
/// |---|---|---|
/// | `floor`, `lift` | 4 × 0.25 × 4 | the top is at y = 0 |
/// | `wall` | 4 × 4 × 0.5 | |
/// | `doorway` | 4 × 4 × 0.5 | an opening of 1.6 × 2.6, closed by the child `leaf`, which is hinged at x = -0.8 |
/// | `window` | 4 × 4 × 0.5 | a blended pane of 1.6 × 1.8, from y = 1.2 up |
/// | `stairs` | 4 × 4 × 4 | 16 steps of 0.25, which rise towards -Z |
/// | `ramp` | 4 × 2 × 4 | rises towards -Z |
/// | `roof` | 4 × 2 × 4 | its ridge runs along X |
/// | `pillar` | 0.8 × 4 × 0.8 | |
/// | `crate` | 1 × 1 × 1 | |
/// | `chest` | 1.2 × 0.8 × 0.7 | the child `lid` opens by a negative turn about X |
/// | `key` | 0.5 high | |
/// | `torch` | 0.95 high | an emissive flame |
/// | `banner`, `grate` | 2 and 2.6 high | masked |
/// | `sign` | 1.8 high | an unlit arrow |
pub fn kit() -> Vec<(&'static str, Vec<u8>)> {
    let mut files = Vec::new();
    for (name, _) in PIECES {
        let mut glb = Glb::default();
        let root = add(&mut glb, name);
        files.push((name, glb.finish(name, &[root])));
    }
    files
}

/// Adds a piece's node, and after it that of its moving part. Returns the first.
pub fn add(glb: &mut Glb, piece: &str) -> usize {
    let (name, build) = PIECES.into_iter().find(|(name, _)| *name == piece).expect("a piece of the kit");
    let mesh = glb.mesh(name, build);
    let node = glb.push("nodes", json!({ "name": name, "mesh": mesh }));
    if let Some((_, (part, build), hinge)) = HINGED.into_iter().find(|(owner, ..)| *owner == piece) {
        let mesh = glb.mesh(part, build);
        let child = glb.push("nodes", json!({ "name": part, "mesh": mesh, "translation": hinge }));
        glb.adopt(node, child);
    }
    node
}
