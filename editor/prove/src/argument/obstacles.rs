//! What keeps a game from ever coming to a standstill that the player is in charge of.

use throughline_runtime::Time;
use throughline_runtime::internal::{Compiled, Ix, Table};

use crate::progression::{Cascade, Drive, Happening, Link, Progression, Quantity};
use crate::survey::SOON;

type Id = Ix<Happening>;

/// Each with the happening that is at fault.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    /// It can keep moving the player, whatever they do.
    Moves(Id),
    /// It can keep starting conversations or taking control.
    Interrupts(Id),
    /// A conversation that holds the player may never end.
    Holds(Id),
    /// Its effects can be an error, for want of a player.
    LacksAPlayer(Id),
    /// It can bring a loss that the player does not choose, or that takes more than a minute to come.
    Loses(Id),
}

pub fn obstacle(progression: &Progression, program: &Compiled, minds_losses: bool) -> Option<Obstacle> {
    let restless = Vec::from_iter(progression.happenings.indices().filter(|it| progression.stability.is_restless[*it]));
    let changing = |quantity| {
        let quantity = progression.facts.find(quantity)?;
        restless.iter().copied().find(|it| progression[*it].changes(quantity))
    };
    let lacking_a_player = || {
        let leads = [Cascade::Sequels, Cascade::Waking].map(|it| progression.leading_to(it, |it| it.needs_a_player));
        progression
            .playerless
            .iter()
            .find(|(it, cascade)| leads[usize::from(*cascade == Cascade::Waking)][*it])
            .map(|it| it.0)
    };
    let cutscene = progression.cutscenes.iter().copied().find(|it| progression.stability.is_restless[*it]);
    (changing(Quantity::Place).map(Obstacle::Moves))
        .or(changing(Quantity::Attention).or(cutscene).map(Obstacle::Interrupts))
        .or(progression.closing.holding_for_ever.map(Obstacle::Holds))
        .or_else(|| lacking_a_player().map(Obstacle::LacksAPlayer))
        .or_else(|| minds_losses.then(|| forced_loss(progression, program, &restless).map(Obstacle::Loses))?)
}

/// A loss that is under way is no fault if it comes soon. So the player may wait that out first, and needs only to set
/// off no other.
fn forced_loss(progression: &Progression, program: &Compiled, restless: &[Id]) -> Option<Id> {
    let leads = progression.leading_to(Cascade::Waking, |it| it.is_a_loss(program));
    let is_a_way_out = |it: &Id| progression[*it].causes.iter().any(|cause| cause.link == Link::WayOut);
    let mut forced = restless.iter().copied().chain(progression.happenings.indices().filter(is_a_way_out));
    if let Some(forced) = forced.find(|it| leads[*it]) {
        return Some(forced);
    }
    let mut latest = Table::<Happening, Option<Time>>::from_iter(progression.happenings.values().map(|_| None));
    let losses = progression.happenings.iter().filter(|(_, it)| it.is_a_loss(program));
    let mut open = Vec::from_iter(losses.map(|(loss, _)| (loss, Time::ZERO, 0)));
    while let Some((index, mut time, depth)) = open.pop() {
        if let Drive::Automatic(after) = progression[index].drive {
            time += after;
        }
        if latest[index] >= Some(time) {
            continue;
        } else if time > SOON || depth > progression.happenings.len() {
            return Some(index);
        }
        latest[index] = Some(time);
        let causes = progression[index].causes.iter().filter(|cause| cause.link != Link::Chosen);
        open.extend(causes.map(|cause| (cause.from, time + cause.delay, depth + 1)));
        open.extend(progression.wakers(index).into_iter().map(|waker| (waker, time, depth + 1)));
    }
    None
}
