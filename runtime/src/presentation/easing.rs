//! How progress between two keys is shaped.

use std::f64::consts::{FRAC_PI_2, TAU};

use throughline_schemas::content::{Ease, Easing};

/// The share of the way covered after the share `t` of the time. Hermite slopes are taken as flat.
#[doc(hidden)]
pub fn ease(ease: &Ease, t: f64) -> f64 {
    match *ease {
        Ease::Linear => t,
        Ease::Step => t.floor(),
        Ease::In(easing) => ease_in(easing, t),
        Ease::Out(easing) => 1.0 - ease_in(easing, 1.0 - t),
        Ease::InOut(easing) if t < 0.5 => half_in(easing, 2.0 * t) / 2.0,
        Ease::InOut(easing) => 1.0 - half_in(easing, 2.0 - 2.0 * t) / 2.0,
        Ease::Bezier { x1, y1, x2, y2 } => bezier(y1, y2, bezier_parameter(x1, x2, t)),
        Ease::Hermite { .. } => t * t * (3.0 - 2.0 * t),
    }
}

const OVERSHOOT: f64 = 1.70158;

fn ease_in(easing: Easing, t: f64) -> f64 {
    match easing {
        _ if t <= 0.0 || t >= 1.0 => t.clamp(0.0, 1.0),
        Easing::Sine => 1.0 - (t * FRAC_PI_2).cos(),
        Easing::Quad => t.powi(2),
        Easing::Cubic => t.powi(3),
        Easing::Quart => t.powi(4),
        Easing::Quint => t.powi(5),
        Easing::Expo => (10.0 * (t - 1.0)).exp2(),
        Easing::Circ => 1.0 - (1.0 - t * t).sqrt(),
        Easing::Back => back(OVERSHOOT, t),
        Easing::Elastic => elastic(0.3, t),
        Easing::Bounce => bounce(t),
    }
}

/// The first half of an in-out easing. By convention two of them swing wider there than when they ease in alone.
fn half_in(easing: Easing, t: f64) -> f64 {
    match easing {
        Easing::Back => back(OVERSHOOT * 1.525, t),
        Easing::Elastic if t > 0.0 => elastic(0.45, t),
        _ => ease_in(easing, t),
    }
}

fn back(overshoot: f64, t: f64) -> f64 {
    t * t * ((overshoot + 1.0) * t - overshoot)
}

fn elastic(period: f64, t: f64) -> f64 {
    (10.0 * (t - 1.0)).exp2() * ((t - 1.0) * TAU / period).cos()
}

/// Parabolas of one curvature, each half as wide as the one after it.
fn bounce(t: f64) -> f64 {
    let before_end = (1.0 - t) * 2.75;
    let arcs = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
    arcs.into_iter()
        .map(|(middle, half_width): (f64, f64)| half_width.powi(2) - (before_end - middle).powi(2))
        .fold(0.0, f64::max)
}

fn bezier(first: f64, second: f64, s: f64) -> f64 {
    3.0 * (1.0 - s) * s * ((1.0 - s) * first + s * second) + s.powi(3)
}

/// Newton's method, kept within a bracket because the curve may be flat in places.
fn bezier_parameter(x1: f64, x2: f64, x: f64) -> f64 {
    let (mut low, mut high, mut s) = (0.0, 1.0, x);
    for _ in 0..40 {
        let error = bezier(x1, x2, s) - x;
        if error.abs() < 1e-10 {
            break;
        }
        (low, high) = if error > 0.0 { (low, s) } else { (s, high) };
        let slope = 3.0 * ((1.0 - s).powi(2) * x1 + 2.0 * (1.0 - s) * s * (x2 - x1) + s * s * (1.0 - x2));
        s = Some(s - error / slope).filter(|next| low < *next && *next < high).unwrap_or((low + high) / 2.0);
    }
    s
}

#[cfg(test)]
mod tests {
    use Easing::*;

    use super::*;

    #[test]
    fn easings_have_their_usual_values() {
        for (shape, t, expected) in [
            (Ease::In(Bounce), 0.5, 0.234375),
            (Ease::Out(Bounce), 0.9, 0.988125),
            (Ease::Out(Quad), 0.5, 0.75),
            (Ease::InOut(Cubic), 0.25, 0.0625),
            (Ease::In(Back), 0.5, -0.087698),
            (Ease::InOut(Back), 0.25, -0.099682),
            (Ease::Out(Elastic), 0.5, 1.015625),
            (Ease::Bezier { x1: 0.25, y1: 0.0, x2: 0.75, y2: 1.0 }, 0.25, 0.18235),
            (Ease::Bezier { x1: 1.0, y1: 0.0, x2: 0.0, y2: 1.0 }, 0.5, 0.5),
        ] {
            assert!((ease(&shape, t) - expected).abs() < 1e-5, "{shape:?} at {t} is {}", ease(&shape, t));
        }
    }

    #[test]
    fn every_easing_starts_at_its_key_and_ends_at_the_next() {
        for easing in [Sine, Quad, Cubic, Quart, Quint, Expo, Circ, Back, Elastic, Bounce] {
            for shape in [Ease::In(easing), Ease::Out(easing), Ease::InOut(easing)] {
                assert_eq!((ease(&shape, 0.0), ease(&shape, 1.0)), (0.0, 1.0), "{shape:?}");
            }
        }
    }
}
