//! Pulls a way through portals taut.

use glam::Vec2;

/// The corners of the shortest way from a start to an end, each with how many of the gates it has passed by then.
/// A gate is a left end and a right end, such that the left is anticlockwise from the right.
pub fn corners(start: Vec2, gates: &[[Vec2; 2]], end: Vec2) -> Vec<(Vec2, usize)> {
    let (mut corners, mut apex, mut next) = (Vec::new(), start, 0);
    // The two sides of the funnel, each with the gate that it ends at.
    let mut sides = [(start, 0); 2];
    while next <= gates.len() {
        let gate = gates.get(next).copied().unwrap_or([end; 2]);
        for (side, inward) in [(0, -1.0), (1, 1.0)] {
            let turn = |from: Vec2| (from - apex).perp_dot(gate[side] - apex) * inward;
            let (other, at) = sides[1 - side];
            if turn(sides[side].0) < 0.0 {
                continue;
            }
            if other == apex || sides[side].0 == apex || turn(other) <= 0.0 {
                sides[side] = (gate[side], next);
                continue;
            }
            // It has crossed the other side, whose end the way must go round.
            corners.push((other, at + 1));
            (apex, next, sides) = (other, at, [(other, at); 2]);
            break;
        }
        next += 1;
    }
    corners.push((end, gates.len()));
    corners
}
