//! Thins out effects that come too fast, as under autoplay or a held key.

use std::collections::BTreeMap;

use super::order::SoundEffect;

/// A busy turn is heard in full, and a stream of turns at `STEADY_RATE` effects a second.
const BURST: f64 = 6.0;
const STEADY_RATE: f64 = 3.0;
const MAXIMUM_AT_ONCE: usize = 2;
/// Seconds before the same effect may play again.
const REPEAT_GAP: f64 = 0.12;
const VERDICT_GAP: f64 = 2.0;
/// The part of the allowance that a swing or a button leaves for what is more telling.
const RESERVE: f64 = 2.0;

#[derive(Default)]
pub struct Limiter {
    /// When the allowance will be whole again.
    rested_at: f64,
    last_played: BTreeMap<SoundEffect, f64>,
}

impl Limiter {
    /// Those of one frame's effects that are to be heard.
    pub fn admit(&mut self, mut asked: Vec<SoundEffect>, now: f64) -> Vec<SoundEffect> {
        asked.sort_by(|a, b| b.cmp(a));
        asked
            .into_iter()
            .filter(|&effect| self.admit_one(effect, now))
            .take(MAXIMUM_AT_ONCE)
            .collect()
    }

    fn admit_one(&mut self, effect: SoundEffect, now: f64) -> bool {
        let allowance = BURST - (self.rested_at - now).max(0.0) * STEADY_RATE;
        let has_room = match effect {
            _ if effect.is_verdict() => true,
            SoundEffect::Button | SoundEffect::Swing => allowance >= 1.0 + RESERVE,
            _ => allowance >= 1.0,
        };

        let gap = if effect.is_verdict() {
            VERDICT_GAP
        } else {
            REPEAT_GAP
        };
        let last_played = self.last_played.get(&effect);
        let is_too_soon = last_played.is_some_and(|last| now - last < gap);

        let is_admitted = has_room && !is_too_soon;
        if is_admitted {
            self.last_played.insert(effect, now);
            self.rested_at = self.rested_at.max(now) + 1.0 / STEADY_RATE;
        }
        is_admitted
    }
}

#[cfg(test)]
mod tests {
    use super::SoundEffect::*;
    use super::*;

    #[test]
    fn of_many_at_once_the_most_telling_are_heard() {
        let heard = Limiter::default().admit(vec![Swing, Hit, Death, Death, Heal], 0.0);
        assert_eq!(heard, [Death, Hit]);
    }

    #[test]
    fn a_busy_turn_is_heard_in_full() {
        let mut limiter = Limiter::default();
        let turn = [Button, Swing, Hit, Poison, Swing, Hit, Block, Poison, Death];
        for (beat, effect) in turn.into_iter().enumerate() {
            assert_eq!(limiter.admit(vec![effect], beat as f64 * 0.2), [effect]);
        }
    }

    #[test]
    fn a_flood_is_thinned_but_its_verdict_is_heard_once() {
        let mut limiter = Limiter::default();
        let heard = (0..600)
            .flat_map(|frame| limiter.admit(vec![Swing, Hit, Miss], f64::from(frame) / 60.0))
            .count();
        assert!((25..=36).contains(&heard), "{heard} in ten seconds");
        assert_eq!(limiter.admit(vec![Victory], 10.0), [Victory]);
        assert_eq!(limiter.admit(vec![Victory], 10.5), []);
    }
}
