//! How a character is shown as it gets about: it turns smoothly, and fades between standing and walking.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec3Swizzles};

/// In seconds.
const FADE: f32 = 0.18;
/// It counts as walking for this many seconds after it moved, since the game moves it less often than it is drawn.
const PAUSE: f32 = 0.07;
/// The share of the way still to turn that falls off each second, as an exponent.
const TURN_RATE: f32 = 14.0;
/// In seconds, and in metres. After a longer jump in time or place there is nothing to smooth.
const LONGEST_GAP: f32 = 1.0;
const LONGEST_STRIDE: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Gait {
    /// In radians about Y, from +Z, which is the way that a glTF model faces.
    pub heading: f32,
    /// From 0, standing, to 1, walking.
    pub walking: f32,
    at: Vec3,
    time: f32,
    moved_at: f32,
}

impl Gait {
    pub fn new(at: Vec3, facing: Vec3, time: f32) -> Self {
        Self { heading: facing.x.atan2(facing.z), walking: 0.0, at, time, moved_at: f32::NEG_INFINITY }
    }

    /// Takes in where it is and faces at the game's time, in seconds.
    pub fn follow(&mut self, at: Vec3, facing: Vec3, time: f32) {
        // Only what is level counts, since a lift carries one who stands.
        let (elapsed, stride, wanted) = (time - self.time, at.xz().distance(self.at.xz()), Self::new(at, facing, time));
        if !(0.0..=LONGEST_GAP).contains(&elapsed) || stride > LONGEST_STRIDE {
            *self = wanted;
            return;
        }
        if stride > 1e-4 {
            self.moved_at = time;
        }
        let change = if time - self.moved_at < PAUSE { elapsed / FADE } else { -elapsed / FADE };
        self.walking = (self.walking + change).clamp(0.0, 1.0);
        let turn = (wanted.heading - self.heading + PI).rem_euclid(TAU) - PI;
        self.heading += turn * (1.0 - (-TURN_RATE * elapsed).exp());
        (self.at, self.time) = (at, time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_fades_into_a_walk_turns_the_short_way_and_stands_on_a_lift() {
        let (start, facing) = (Vec3::new(0.2, 0.0, -1.0), Vec3::new(-0.2, 0.0, -1.0));
        let mut gait = Gait::new(Vec3::ZERO, start, 0.0);
        gait.follow(facing * 0.08, facing, 0.02);
        assert!(gait.walking > 0.0 && gait.walking < 0.5);
        for step in 2..=30 {
            gait.follow(facing * 0.08 * step as f32, facing, 0.02 * step as f32);
            assert!(gait.heading.cos() < -0.9, "it turned through +Z");
        }
        assert!(gait.walking == 1.0 && gait.heading.sin() < -0.19);
        for step in 31..=60 {
            gait.follow(gait.at + Vec3::Y * 0.05, facing, 0.02 * step as f32);
        }
        assert_eq!(gait.walking, 0.0);
    }
}
