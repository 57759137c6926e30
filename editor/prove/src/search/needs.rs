//! Where a player has to be before a step, to do their part in it and then be in time for what comes after.

use throughline_runtime::internal::Ix;
use throughline_schemas::Time;

use crate::game::Game;
use crate::ground::Spot;
use crate::time::{Movement, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appointment {
    /// With none, anywhere in the view will do.
    pub spot: Option<Spot>,
    /// Where the player can walk all the while until then.
    pub view: Ix<View>,
}

#[derive(Clone, Copy, Default)]
pub struct Need {
    /// The one that they have before the step.
    pub appointment: Option<Appointment>,
    /// If that is for this very step, how long before it.
    pub early: Option<Time>,
    /// How long they need from the step to their next one.
    pub walk: Option<Time>,
}

impl Need {
    pub fn is_kept(&self) -> bool {
        self.appointment.is_some() && self.early.is_none()
    }
}

/// Each way in which one player can do their part in a step, and then keep an appointment.
pub fn needs(game: &Game, movement: &Movement, later: Option<Appointment>) -> Vec<Need> {
    let [before, after] = movement.views;
    let from = |spot: Spot| match later {
        Some(Appointment { spot: Some(to), view }) => game.walk(view, [spot, to]).map(Some),
        Some(Appointment { spot: None, view }) => game.walks.view(view).has(spot.sector).then_some(Some(Time::ZERO)),
        None => Some(None),
    };
    let now =
        |spot, view, early, walk| Need { appointment: Some(Appointment { spot, view }), early: Some(early), walk };
    let mut needs = Vec::new();
    if let Some(to) = movement.to {
        let Some(walk) = from(to) else { return needs };
        match movement.from {
            Some((spot, early)) => needs.push(now(Some(spot), before, early, walk)),
            None if movement.within.is_empty() => needs.push(Need { walk, ..Need::default() }),
            None => {
                needs.push(now(None, game.narrowed(before, before, &movement.within), Time::ZERO, walk));
                needs.extend(
                    game.gates([before; 2], &movement.within)
                        .into_iter()
                        .map(|it| now(Some(it), before, Time::ZERO, walk)),
                );
            }
        }
    } else if movement.within.is_empty() && (later.is_none() || before == after) {
        needs.push(Need { appointment: later, ..Need::default() });
    } else {
        // They walk on through the step, or are at the edge of where it leaves them just in time.
        let view = game.narrowed(later.map_or(after, |it| it.view), before, &movement.within);
        let (spot, within) = (later.and_then(|it| it.spot), game.walks.view(view));
        if spot.map_or(!within.sectors.is_empty(), |it| within.has(it.sector)) {
            needs.push(Need {
                appointment: Some(Appointment { spot, view }),
                early: later.is_none().then_some(Time::ZERO),
                walk: None,
            });
        }
        for gate in
            game.gates([before, after], &movement.within).into_iter().chain(spot.filter(|it| within.has(it.sector)))
        {
            needs.extend(from(gate).map(|walk| now(Some(gate), before, Time::ZERO, walk)));
        }
    }
    needs.retain(|need| need.appointment.is_none() || !game.walks.view(before).is_held);
    needs
}
