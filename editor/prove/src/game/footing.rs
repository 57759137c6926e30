//! Moves players within a step, and settles where they stood if that turns out to make a difference.

use std::mem;

use glam::Vec3;
use throughline_runtime::PlayerId;
use throughline_runtime::internal::{Ix, Move, Zone};
use throughline_schemas::content::{Level, Object, Trigger};
use throughline_stage::Stage;

use super::clocks::Bounce;
use super::dropping::Lying;
use super::pacing::Origin;
use super::reaching::{Need, Stand};
use super::stepping::{Order, StepRun};
use super::{Game, GameState, Trust, player_at, seat_of};
use crate::ground::{Placement, Sector, Spot};

/// For an origin that says only which spot will do, and not how far from it the player may be.
pub const ANY_DISTANCE: f32 = 1e6;

impl Game<'_> {
    /// Where someone who is sent to a point comes to stand.
    pub(super) fn spot_at(&self, state: &GameState, level: Ix<Level>, point: Vec3) -> Spot {
        self.ground.of(level).spot_at(point, &|barrier| self.is_up(state, level, barrier))
    }
}

impl StepRun<'_, '_> {
    pub fn join(&mut self, seat: usize) {
        let levels = &self.game.analysis.compiled.levels;
        let entrance = levels.all[levels.start].entrances.iter().cycle().nth(seat).copied().unwrap_or_default();
        let spot = self.game.spot_at(&self.state, levels.start, entrance.into());
        self.arrive(seat, spot, 0.0);
        self.play(Move::Join(player_at(seat)));
        for zone in self.game.zones_around(&self.state, spot.sector) {
            self.cross(player_at(seat), zone, Trigger::Enter);
        }
        self.switched_on.clear();
        self.follow_up();
    }

    /// From now on, where they stood before can make no more difference.
    pub fn arrive(&mut self, seat: usize, spot: Spot, radius: f32) {
        let sector = self.game.resting(spot.sector);
        self.ranges[seat] = vec![sector];
        self.ends[seat] = Some(Origin::new(Spot::new(sector, spot.position()), radius));
    }

    pub fn stand(&mut self, seat: usize, stand: Stand) {
        self.stands[seat].take_if(|it| it.need == Need::Within && self.ends[seat].is_none());
        if self.ends[seat].is_none() {
            self.stands[seat].get_or_insert(stand);
        }
        self.trust = self.trust.max(if stand.is_certain { Trust::Certain } else { Trust::Uncertain });
        match stand.need {
            Need::Near(radius) => self.arrive(seat, Spot::new(stand.sector, stand.spot), radius),
            Need::Somewhere | Need::Border(_) => self.arrive(seat, Spot::new(stand.sector, stand.spot), ANY_DISTANCE),
            Need::Within => self.ranges[seat] = vec![stand.sector],
        }
    }

    /// Settles in which sector of their range a player was all along.
    pub fn locate(&mut self, seat: usize) -> Ix<Sector> {
        let sector = self.choices.pick(&self.ranges[seat]).unwrap_or(self.state.at.players[seat]);
        if self.ranges[seat].len() > 1 {
            self.stand(seat, self.game.stand_in(sector, Need::Within));
        }
        sector
    }

    /// Locates a player whose range has been cut in two.
    fn narrow_down(&mut self, seat: usize) {
        if let range @ [first, _, ..] = &self.ranges[seat][..] {
            let region = self.game.region(&self.state, *first);
            if !range.iter().all(|sector| region.contains(sector)) {
                self.locate(seat);
            }
        }
    }

    /// Writes down where the step has left each player.
    pub fn come_to_rest(&mut self, before: &GameState) {
        for seat in 0..self.ranges.len() {
            self.narrow_down(seat);
            self.state.at.origins[seat] = self.game.origin([before, &self.state], seat, self.ends[seat]);
            self.state.at.players[seat] = self.ranges[seat].first().copied().unwrap_or_default();
            self.state.at.players[seat] = self.game.range_of(&self.state, seat).first().copied().unwrap_or_default();
        }
    }

    pub fn go_through(&mut self, player: PlayerId, from: Ix<Sector>, position: usize) {
        let (seat, passage) = (seat_of(player), &self.game.ground[from].passages[position]);
        let further = passage.ends[0].distance(passage.ends[1]);
        self.stand(seat, Stand { further, ..Stand::new(from, passage.ends[0], Need::Border(position)) });
        // Nobody stays in an island.
        let end = if self.game.resting(passage.to) == passage.to { passage.ends[1] } else { passage.ends[0] };
        self.arrive(seat, Spot::new(passage.to, end), passage.radius() + further);
        self.pass_through(player, &passage.crossings);
    }

    pub fn pass_through(&mut self, player: PlayerId, crossings: &[(Ix<Placement>, Trigger)]) {
        for &(placement, trigger) in crossings {
            // A teleport ends a walk.
            if !self.orders.iter().any(|order| matches!(order, Order::Teleport(sent, _) if *sent == player)) {
                for zone in self.game.zones_at(&self.state, placement) {
                    self.cross(player, zone, trigger);
                }
            }
        }
    }

    pub fn cross(&mut self, player: PlayerId, zone: Zone, trigger: Trigger) {
        let is_enter_only = self.game.volumes[&zone.volume].is_enter_only;
        if trigger == Trigger::Enter || !is_enter_only {
            self.play(Move::Cross(player, zone, trigger));
        }
        if is_enter_only {
            self.state.logic.retain_zones(|it| *it != zone);
        }
    }

    /// Has players enter the volumes that have come on around them.
    pub fn notice_volumes(&mut self) {
        let switched_on = mem::take(&mut self.switched_on);
        let is_new =
            |zone: &Zone| switched_on.iter().any(|it| it.volume == zone.volume && [0, zone.copy].contains(&it.copy));
        for seat in 0..self.ranges.len() {
            self.narrow_down(seat);
            let around = self.ranges[seat].first().map(|sector| self.game.zones_around(&self.state, *sector));
            for zone in around.into_iter().flatten().filter(is_new) {
                self.cross(player_at(seat), zone, Trigger::Enter);
            }
        }
    }

    pub fn obey(&mut self, order: Order) {
        match order {
            Order::Teleport(player, _) | Order::Drop(player, ..) | Order::Push(player, _)
                if self.ranges[seat_of(player)].is_empty() => {}
            // It would go on for ever, one step of the stage at a time.
            Order::Teleport(player, to) if self.sent.contains(&(player, to)) || self.bounced.contains(&player) => {
                self.state.at.bounces.retain(|bounce| bounce.seat != seat_of(player));
                self.state.at.bounces.push(Bounce { seat: seat_of(player), to, clock: None });
            }
            Order::Teleport(player, to) => self.teleport(player, to),
            Order::Drop(player, object, length) => self.drop(seat_of(player), object, length),
            Order::Push(player, object) => self.push(seat_of(player), object),
            Order::Put(object, lying) => self.game.lay(&mut self.state.at, object, lying),
        }
    }

    /// Carries out the teleports whose countdowns are up.
    pub fn bounce(&mut self, is_due: impl Fn(usize) -> bool) {
        for Bounce { seat, to, .. } in
            Vec::from_iter(self.state.at.bounces.extract_if(.., |it| it.clock.is_some_and(&is_due)))
        {
            if !self.ranges[seat].is_empty() {
                self.bounced.push(player_at(seat));
                self.teleport(player_at(seat), to);
            }
        }
    }

    fn teleport(&mut self, player: PlayerId, to: Spot) {
        let (game, seat, level) = (self.game, seat_of(player), self.game.ground[to.sector].level);
        self.sent.push((player, to));
        if self.state.logic.level(player) != Some(level) {
            self.play(Move::Arrive(player, level));
            // What they held stays behind.
            let is_left = |order: &Order| matches!(order, Order::Drop(by, object, _) if *by == player && game.analysis.compiled.levels.objects[*object].level != level);
            while let Some(order) = self.orders.iter().position(is_left).and_then(|it| self.orders.remove(it)) {
                self.obey(order);
            }
        }
        let (arrives_in, was_in) =
            (game.zones_around(&self.state, to.sector), game.zones_around(&self.state, self.ranges[seat][0]));
        let left =
            Vec::from_iter(self.state.logic.inside(player).iter().copied().filter(|it| !arrives_in.contains(it)));
        self.arrive(seat, to, 0.0);
        for zone in left {
            self.play(Move::Cross(player, zone, Trigger::Exit));
        }
        for zone in arrives_in.into_iter().filter(|it| !(was_in.contains(it) && game.volumes[&it.volume].is_enter_only))
        {
            self.cross(player, zone, Trigger::Enter);
        }
    }

    fn drop(&mut self, seat: usize, object: Ix<Object>, length: f32) {
        let (game, from) = (self.game, self.locate(seat));
        let landings = Vec::from_iter(
            [None].into_iter().chain(game.landings(&self.state, object, from, length).into_iter().map(Some)),
        );
        let Some(landing) = self.choices.pick(&landings).flatten() else {
            return game.lay(&mut self.state.at, object, Lying::within(from));
        };
        match landing.run_up {
            // Nobody aims what is taken from them in the middle of something else.
            Some([start, _]) if self.ends[seat].is_none() => {
                self.stand(seat, Stand { further: Stage::ARM, ..Stand::new(from, start, Need::Somewhere) });
                self.run_up = landing.run_up;
            }
            _ => self.trust = self.trust.max(Trust::Uncertain),
        }
        game.lay(&mut self.state.at, object, landing.lying);
    }

    /// One push cannot be counted on to take a thing into another sector, and it may.
    fn push(&mut self, seat: usize, object: Ix<Object>) {
        let (game, from) = (self.game, self.locate(seat));
        if game.bearer(object).is_some() {
            return;
        }
        let length = game.analysis.compiled.levels.objects[object].content.reach as f32 + Stage::PUSH;
        let mut places = vec![None];
        places.extend(game.sectors_near(&self.state, from, length).into_iter().chain([from]).map(Some));
        if let Some(sector) = self.choices.pick(&places).flatten() {
            self.trust = self.trust.max(Trust::Uncertain);
            game.lay(&mut self.state.at, object, Lying::within(sector));
        }
    }
}
