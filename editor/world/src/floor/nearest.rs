//! Finds the floor that a point stands for.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use throughline_runtime::internal::Solid;
use throughline_schemas::content::VolumeShape;

use super::{Floor, Footing, Index, Patch, PatchId};
use crate::layout::bounds_at;

impl Floor {
    /// How poorly a spot stands for a point. A point belongs to a floor below it rather than to one above.
    fn remoteness(&self, spot: Vec3, point: Vec3) -> f32 {
        let (across, above, body) = (spot.xz().distance(point.xz()), point.y - spot.y, self.body());
        if self.is_plain() {
            return across + if above < -0.1 { -above * 10.0 } else { above.abs() / 10.0 };
        }
        // Something that stands upstairs leaves no floor under itself, and does not belong downstairs for that.
        across + above.abs() / 10.0 + (-above - body.step).max(0.0) * 10.0 + (above - body.height / 2.0).max(0.0) / 2.0
    }

    /// The nearest spot on one of the patches that are wanted.
    pub fn nearest_on(&self, point: Vec3, is_wanted: impl Fn(PatchId, &Patch) -> bool) -> Option<Footing> {
        let whole = match &self.base.index {
            Index::Plain(_) => 0.0,
            Index::Baked(baker) => baker.grid.bounds().map(|it| it.distance(point.xz())).into_iter().sum::<f32>() * 2.0,
        };
        // Most points are on the floor, so it looks close by first.
        let mut radius = self.body().cell();
        loop {
            let is_last = radius >= whole || !point.is_finite();
            let around = if is_last { f32::MAX } else { radius };
            let slots = self.slots_in([point.xz() - around, point.xz() + around]);
            let patches = slots.into_iter().flat_map(|slot| self.patches_with_ids(slot));
            let spots = patches.filter(|(id, patch)| is_wanted(*id, patch)).map(|(id, _)| self.footing(id, point.xz()));
            match spots.map(|it| (self.remoteness(it.position, point), it)).min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((remoteness, footing)) if is_last || remoteness <= radius => return Some(footing),
                None if is_last => return None,
                Some((remoteness, _)) => radius = remoteness.min(radius * 8.0),
                None => radius *= 8.0,
            }
        }
    }

    /// The spot that is nearest to a point, and is not in a doorway, which may lock.
    pub fn nearest(&self, point: Vec3) -> Footing {
        let found = self.nearest_on(point, |_, patch| !patch.is_doorway());
        found.unwrap_or(Footing { position: point, patch: None })
    }

    /// For each patch that has one, a spot at which the body's middle is in a box and passes a test.
    fn spots_where(&self, [min, max]: [Vec3; 2], holds: impl Fn(Vec3) -> bool) -> impl Iterator<Item = Footing> {
        const TRIES: u8 = 8;
        self.patches_in([min.xz(), max.xz()]).into_iter().filter_map(move |(id, patch)| {
            let (low, high) = (patch.min.max(min.xz()), patch.max.min(max.xz()));
            let shares =
                (0..=TRIES).flat_map(|z| (0..=TRIES).map(move |x| Vec2::new(x.into(), z.into()) / f32::from(TRIES)));
            let points =
                [min.xz().midpoint(max.xz())].into_iter().chain(shares.map(|share| low + (high - low) * share));
            points.map(|point| self.footing(id, point)).find(|spot| {
                let middle = self.body().middle(spot.position);
                (min.y..=max.y).contains(&middle.y) && holds(middle)
            })
        })
    }

    /// The spots at which the body's middle is in a volume.
    pub fn spots_in(&self, shape: VolumeShape, place: Affine3A) -> impl Iterator<Item = Footing> {
        let (solid, half) = (Solid::new(shape, place), Vec3::from(shape.size()) / 2.0);
        self.spots_where(bounds_at([-half, half], &place), move |middle| solid.contains(middle))
    }

    /// The patch that someone stands on already, if there is one.
    pub fn standing(&self, feet: Vec3) -> Option<Footing> {
        let tolerance = if self.is_plain() { 1e-4 } else { self.body().climb(self.body().cell()) };
        let near = self.patches_in([feet.xz() - 1e-4, feet.xz() + 1e-4]).into_iter();
        let spots = near.map(|(id, _)| self.footing(id, feet.xz()));
        let rise = |footing: &Footing| (footing.position.y - feet.y).abs();
        spots.filter(|it| rise(it) <= tolerance).min_by(|a, b| rise(a).total_cmp(&rise(b)).then(a.patch.cmp(&b.patch)))
    }

    /// As [`Self::nearest`], except that someone who stands in a doorway stays there.
    pub fn under(&self, feet: Vec3) -> Footing {
        self.standing(feet).unwrap_or_else(|| self.nearest(feet))
    }
}
