//! A sensible choice of stop: the first of the best route to the end of the region. Worth is counted in life.

use super::definition::StopKind;
use super::map::MapStop;
use super::rehearsal::{Rehearsal, Rehearser};

// Each of these is a share of the hero's greatest life.
/// What a reward saves at each later fork.
const REWARD_WORTH: f64 = 0.012;
pub(super) const COIN_WORTH: f64 = 0.002;
/// Below this, each point lost costs so many more.
const LOW_LIFE: f64 = 0.5;
const LOW_LIFE_PENALTY: f64 = 2.0;
/// What a shop asks for a reward.
const USUAL_PRICE: f64 = 45.0;

/// The hero, some way along a route.
#[derive(Clone, Copy)]
struct Traveller {
    life: f64,
    coins: f64,
    /// What its rewards are worth, less the risks that it has run.
    gains: f64,
}

impl Rehearser<'_> {
    /// Only the foes at this fork are rehearsed. A later one costs what its kind usually does.
    pub fn best_stop(&self) -> usize {
        let run = self.run;
        let open = run.open_stops();
        if open.len() == 1 {
            return open.start;
        }

        let fork = run.path().len();
        let traveller = Traveller {
            life: f64::from(run.hero().stats.life),
            coins: f64::from(run.holdings().coins),
            gains: 0.0,
        };
        let worth_by = |place: usize| {
            let stop = &run.map[fork].stops[place];
            let rehearse = |foe| self.rehearse(run.hero(), &[foe], &Rehearsal::default());
            let loss = stop.foe.as_ref().map_or(0.0, |foe| rehearse(foe).mean_loss);
            (place, self.worth_from(fork, stop, loss, traveller))
        };
        best_of(open.map(worth_by)).expect("every stop leads somewhere")
    }

    /// Of the best route from a stop that costs so much life.
    fn worth_from(&self, fork: usize, stop: &MapStop, loss: f64, traveller: Traveller) -> f64 {
        let map = &self.run.map;
        let max_life = f64::from(self.run.hero().profile.max_life);
        let after = self.after_stop(fork, stop.kind, loss, traveller);
        let Some(next) = map
            .get(fork + 1)
            .filter(|next| next.region == map[fork].region)
        else {
            return after.gains + after.life + COIN_WORTH * max_life * after.coins;
        };

        let worths = next.stops[stop.next.clone()].iter().map(|onward| {
            let loss = usual_loss(onward.kind) * max_life;
            self.worth_from(fork + 1, onward, loss, after)
        });
        worths.fold(f64::MIN, f64::max)
    }

    fn after_stop(
        &self,
        fork: usize,
        kind: StopKind,
        loss: f64,
        mut traveller: Traveller,
    ) -> Traveller {
        let run = self.run;
        let max_life = f64::from(run.hero().profile.max_life);
        let reward_worth = REWARD_WORTH * max_life * (run.map.len() - fork - 1) as f64;
        traveller.life -= loss;
        traveller.coins += f64::from(run.coins_at(kind));

        let rewards = match kind {
            StopKind::Foe => 1.0,
            StopKind::Elite | StopKind::Boss => 1.6,
            StopKind::Event => 0.6,
            StopKind::Shop => {
                let bought = (traveller.coins / USUAL_PRICE).floor();
                traveller.coins -= bought * USUAL_PRICE;
                bought
            }
            StopKind::Rest => {
                let full_gain = max_life * f64::from(run.rest_percent()) / 100.0;
                let gain = full_gain.min(max_life - traveller.life);
                if run.expedition.rest_upgrades > 0 && gain < reward_worth {
                    1.0
                } else {
                    traveller.life += gain;
                    0.0
                }
            }
        };
        traveller.gains += rewards * reward_worth;
        if loss > 0.0 {
            traveller.gains += worth_of_life(traveller.life, max_life) - traveller.life;
        }
        traveller
    }
}

/// As a share of the hero's greatest life.
fn usual_loss(kind: StopKind) -> f64 {
    match kind {
        StopKind::Foe => 0.08,
        StopKind::Elite => 0.17,
        StopKind::Boss => 0.3,
        StopKind::Rest | StopKind::Shop | StopKind::Event => 0.0,
    }
}

/// The less there is, the more each point counts.
pub(super) fn worth_of_life(life: f64, max_life: f64) -> f64 {
    life - LOW_LIFE_PENALTY * (LOW_LIFE * max_life - life).max(0.0)
}

/// Of equals, the last.
pub(super) fn best_of<T>(choices: impl Iterator<Item = (T, f64)>) -> Option<T> {
    let best = choices.max_by(|a, b| a.1.total_cmp(&b.1));
    best.map(|(choice, _)| choice)
}
