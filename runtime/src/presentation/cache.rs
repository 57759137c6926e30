//! Each channel's current segment, side by side, so that playing forward searches no keys and chases no pointers.

use throughline_schemas::Time;

use super::channel::Channel;
use super::segment::Segment;

/// It goes by the channels' positions. A channel that it lacks is worked out from its keys, to the same value.
#[derive(Clone, Debug, Default)]
pub struct Cache {
    expiries: Vec<Time>,
    segments: Vec<Segment>,
    /// Kept for its capacity.
    expired: Vec<usize>,
}

impl Cache {
    #[inline(always)]
    pub fn get(&self, position: usize, now: Time) -> Option<&Segment> {
        self.segments.get(position).filter(|_| now < self.expiries[position])
    }

    pub fn expire(&mut self, position: usize) {
        if let Some(expiry) = self.expiries.get_mut(position) {
            *expiry = Time::ZERO;
        }
    }

    /// The clock must not go back afterwards.
    pub fn refresh(&mut self, channels: &[Channel], now: Time) {
        self.expiries.resize(channels.len(), Time::ZERO);
        self.segments.resize(channels.len(), Segment::still(false.into()));
        // Finding them first lets the processor fetch several channels' keys at once.
        self.expired.reserve(channels.len());
        self.expired.extend((self.expiries.iter().enumerate()).filter(|(_, at)| **at <= now).map(|(it, _)| it));
        for position in self.expired.drain(..) {
            (self.segments[position], self.expiries[position]) = channels[position].segment(now);
        }
    }
}
