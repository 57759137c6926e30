//! What movers do to whoever, and whatever, is on them or in their way.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use throughline_runtime::internal::{Compiled, Ix};
use throughline_schemas::content::{Object, Verb};

use crate::{Barrier, Floor, Footing, Patch, World};

impl World {
    /// Where someone who stood on one floor stands on a later one.
    pub fn settle(&self, [old, new]: [&Floor; 2], footing: Footing) -> Footing {
        let mut feet = footing.position;
        if let Some(mover) = footing.patch.and_then(|patch| old[patch].carrier)
            && let [Some(from), Some(to)] = [old, new].map(|floor| floor.places()[mover as usize])
            && from != to
        {
            feet = Some(to.transform_point3(from.inverse().transform_point3(feet)))
                .filter(|it| it.is_finite())
                .unwrap_or(feet);
        }
        new.standing(feet).unwrap_or_else(|| self.come_to_rest(new, feet, &|_| false))
    }

    /// Where someone ends up who is at a point: there, a little aside, on what is below, or else on the nearest floor.
    pub fn come_to_rest(&self, floor: &Floor, feet: Vec3, is_up: &impl Fn(Barrier) -> bool) -> Footing {
        let (body, walls) = (self.body(), self.sight(&[], &|_| false));
        // A mover shoves nobody through a wall, or through a floor that stays.
        let can_go = |patch: &Patch| {
            patch.is_open(is_up) && walls.is_free(body.middle(feet), body.middle(patch.nearest(feet.xz())))
        };
        let around = floor.patches_in([feet.xz() - 2.0 * body.radius, feet.xz() + 2.0 * body.radius]).into_iter();
        let spots = around.filter(|(_, patch)| patch.nearest(feet.xz()).y <= feet.y + body.step && can_go(patch));
        let falls = |spot: &Footing| feet.y - spot.position.y > body.step;
        let near = spots.map(|(patch, _)| floor.footing(patch, feet.xz())).min_by(|a, b| {
            falls(a).cmp(&falls(b)).then(a.position.distance(feet).total_cmp(&b.position.distance(feet)))
        });
        (near.or_else(|| floor.nearest_on(feet, |_, patch| can_go(patch))))
            .or_else(|| floor.nearest_on(feet, |_, patch| patch.is_open(is_up)))
            .unwrap_or(Footing { position: feet, patch: None })
    }

    /// The mover that an object lies on, while the object and the movers are at some places.
    pub fn mover_under(&self, object: Ix<Object>, place: &Affine3A, places: &[Option<Affine3A>]) -> Option<usize> {
        let (origin, gap) = (Vec3::from(place.translation), Vec3::Y * self.body().step / 2.0);
        let foot = origin - Vec3::Y * self.rise(Some(object), place);
        let mut movers = self.movers().all.iter().zip(places);
        movers.position(|(mover, within)| {
            let bears = |within: Affine3A| {
                mover
                    .parts
                    .iter()
                    .any(|part| part.shape.0.cast(&(within * part.place), foot + gap, -2.0 * gap, 1.0).is_some())
            };
            within.is_some_and(bears)
        })
    }

    /// The mover that an object goes with from the start: one that it hangs from, or if it is loose, one that it lies on.
    pub fn bearer(&self, program: &Compiled, object: Ix<Object>) -> Option<usize> {
        let above =
            program.levels.lineage(object).find_map(|it| self.movers().all.iter().position(|mover| mover.object == it));
        above.or_else(|| {
            let loose = program.levels.model(object, Verb::Grab)?;
            self.mover_under(
                loose,
                &program.levels.placed_within(loose, Affine3A::IDENTITY),
                &self.movers().first_places(),
            )
        })
    }
}
