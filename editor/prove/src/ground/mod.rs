//! The level's floor, cut into places: stretches within which a player can move without going through a door or through
//! the side of a volume.

mod sheet;

use glam::{Affine3A, Vec3};
use throughline_runtime::internal::{Compiled, Ix, Slot, Solid};
use throughline_schemas::content::{Door, Level, Trigger, Volume};
use throughline_stage::{Floor, Footing, middle};

use self::sheet::Sheet;
use crate::Limit;

/// A volume that stays where it is.
pub struct Fixture {
    pub volume: Ix<Volume>,
    solid: Solid,
    /// The least and the greatest corner of a box around it.
    bounds: [Vec3; 2],
    centre: Vec3,
}

impl Fixture {
    pub fn new(program: &Compiled, volume: Ix<Volume>, world: Affine3A) -> Self {
        let shape = program.volumes[volume].shape;
        let half = world.matrix3.abs() * (Vec3::from(shape.size()) / 2.0);
        let centre = Vec3::from(world.translation);
        Self { volume, solid: Solid::new(shape, world), bounds: [centre - half, centre + half], centre }
    }

    fn holds(&self, feet: Vec3) -> bool {
        self.solid.contains(middle(feet).into())
    }

    /// How far along a straight walk it is entered, and how far along it is left.
    fn crossings(&self, from: Vec3, to: Vec3) -> [Option<f32>; 2] {
        let (enter, exit) = self.solid.crossing(middle(from).into(), middle(to).into()).unwrap_or((1.0, 0.0));
        let (starts_in, ends_in) = (self.holds(from), self.holds(to));
        let passes = enter < exit && enter > 0.0 && exit < 1.0;
        [(!starts_in && (ends_in || passes)).then_some(enter), (!ends_in && (starts_in || passes)).then_some(exit)]
    }
}

pub struct Place {
    pub room: usize,
    /// Where the feet of someone who stands in it may be.
    pub spot: Vec3,
    /// The volumes that it lies in, in order.
    pub volumes: Vec<Ix<Volume>>,
    pub passages: Vec<Passage>,
}

#[derive(Clone, Debug)]
pub struct Passage {
    pub to: Ix<Place>,
    pub lock: Option<Ix<Slot>>,
    /// In the order in which they come.
    pub crossings: Vec<(Ix<Volume>, Trigger)>,
    /// Where to set out from, and where to go.
    pub ends: [Vec3; 2],
}

/// A short, straight walk.
struct Stride {
    ends: [(Ix<Place>, Vec3); 2],
    /// The fixtures that it may meet, by their positions.
    past: Vec<usize>,
}

pub struct Ground {
    pub floor: Floor,
    fixtures: Vec<Fixture>,
    /// One for each room.
    sheets: Vec<Sheet>,
    pub places: Vec<Place>,
}

impl std::ops::Index<Ix<Place>> for Ground {
    type Output = Place;

    fn index(&self, place: Ix<Place>) -> &Place {
        &self.places[place.position()]
    }
}

impl Ground {
    pub fn new(program: &Compiled, level: &Level, fixtures: Vec<Fixture>) -> Result<Self, Limit> {
        let floor = Floor::of(level);
        let lanes = Vec::from_iter(floor.lanes().map(|(door, ends)| (program.find::<Door>(door), ends)));
        let (mut sheets, mut places, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for (room, corners) in floor.rooms().enumerate() {
            let thresholds = lanes.iter().flat_map(|(_, ends)| ends).filter(|end| end.area == room);
            let mut sheet = Sheet::new(corners, &fixtures, thresholds.map(|end| end.position))?;
            steps.extend(sheet.divide(room, &fixtures, &mut places));
            sheets.push(sheet);
        }
        let mut ground = Self { floor, fixtures, sheets, places };
        steps.iter().for_each(|stride| ground.link(stride, None));
        for (door, ends) in lanes {
            let past = ends.iter().flat_map(|end| &ground.sheets[end.area].near).copied().collect();
            let stride = Stride { ends: ends.map(|end| (ground.place_of(end), end.position)), past };
            ground.link(&stride, door.map(|door| program.doors[door]));
        }
        Ok(ground)
    }

    /// Adds the passage each way, unless one like it is there.
    fn link(&mut self, &Stride { ends: [a, b], ref past }: &Stride, lock: Option<Ix<Slot>>) {
        for [(from, start), (to, end)] in [[a, b], [b, a]] {
            let ends = [start, end];
            let mut crossings = Vec::new();
            for fixture in past.iter().map(|it| &self.fixtures[*it]) {
                let sides = fixture.crossings(ends[0], ends[1]).into_iter().zip([Trigger::Enter, Trigger::Exit]);
                crossings.extend(sides.filter_map(|(along, trigger)| Some((along?, fixture.volume, trigger))));
            }
            // As in the runtime, leaving one volume comes before entering another at the same point.
            crossings.sort_by(|a, b| {
                a.0.total_cmp(&b.0).then((a.2 == Trigger::Enter, a.1).cmp(&(b.2 == Trigger::Enter, b.1)))
            });
            crossings.dedup();
            let crossings = Vec::from_iter(crossings.into_iter().map(|(_, volume, trigger)| (volume, trigger)));
            let passages = &mut self.places[from.position()].passages;
            if from != to && !passages.iter().any(|it| (it.to, it.lock, &it.crossings) == (to, lock, &crossings)) {
                passages.push(Passage { to, lock, crossings, ends });
            }
        }
    }

    fn place_of(&self, Footing { position, area }: Footing) -> Ix<Place> {
        let sheet = &self.sheets[area];
        let holding = sheet.near.iter().map(|it| &self.fixtures[*it]).filter(|it| it.holds(position));
        let volumes = Vec::from_iter(holding.map(|it| it.volume));
        let around = sheet.around(position);
        around.iter().copied().find(|place| self[*place].volumes == volumes).unwrap_or(around[0])
    }

    /// The place of the floor that is nearest to a point.
    pub fn place_at(&self, point: Vec3) -> Ix<Place> {
        self.place_of(self.floor.nearest(point))
    }

    /// The places from which an object is within reach, each with a spot to stand on. They are all in its own room.
    /// One that is out of reach from the floor counts as within it from below.
    pub fn within_reach(&self, object: Affine3A, reach: f32) -> Vec<(Ix<Place>, Vec3)> {
        let (below, inverse) = (self.floor.nearest(object.translation.into()), object.inverse());
        let gap = |feet: Vec3| {
            let (middle, half) = (Vec3::from(middle(feet)), Vec3::splat(0.5));
            let local = inverse.transform_point3(middle);
            middle.distance(object.transform_point3(if local.is_finite() {
                local.clamp(-half, half)
            } else {
                Vec3::ZERO
            }))
        };
        let radius = reach + (object.matrix3.abs() * Vec3::splat(0.5)).length();
        let mut spots = vec![(self.place_of(below), below.position)];
        for (place, spot) in self.sheets[below.area].within(below.position, radius) {
            if spots.iter().all(|(known, _)| *known != place) && gap(spot) <= reach {
                spots.push((place, spot));
            }
        }
        spots
    }

    /// The volumes that some walk on the floor goes into.
    pub fn entered(&self) -> impl Iterator<Item = Ix<Volume>> {
        let crossed = self.places.iter().flat_map(|it| &it.passages).flat_map(|it| &it.crossings).map(|it| it.0);
        crossed.chain(self.places.iter().flat_map(|place| place.volumes.iter().copied()))
    }
}
