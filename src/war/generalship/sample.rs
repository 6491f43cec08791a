//! One moment of a battle: where each regiment stood, and how much fight each side had left.

use crate::rules::Side;
use crate::scenario::{CreatureGroup, Regiment};
use crate::war::census::RegimentCensus;
use crate::war::field::Whereabouts;
use crate::war::regiments::RegimentState;
use crate::war::world::War;

pub(crate) struct BattleSample {
    pub tick: u64,
    /// The heroes' first.
    pub regiments: Vec<RegimentSample>,
    /// By [`Side`], from 1 down to 0, at which it is beaten.
    pub strengths: [f64; 2],
}

pub(crate) struct RegimentSample {
    pub census: RegimentCensus,
    /// The mean of its cells, if any of it is on the field.
    pub centre: Option<[f32; 2]>,
    /// What it has lost of its side's strength.
    pub(super) strength_lost: f64,
}

impl BattleSample {
    pub(super) fn of(war: &War) -> Self {
        let whereabouts = Whereabouts::new(war.world().resource());
        let states = war.regiment_states();
        let plans = war.regiment_plans();
        let mut side_lives = [0.0; 2];
        for (state, plan) in states.iter().zip(plans) {
            side_lives[state.census.side as usize] += first_life(plan);
        }

        let mut regiments = Vec::new();
        for (number, (state, plan)) in states.iter().zip(plans).enumerate() {
            let side = state.census.side;
            let centre = whereabouts.centre(side, number);
            regiments.push(RegimentSample {
                census: state.census.clone(),
                centre: centre.map(|centre| (centre.as_vec2() + 0.5).to_array()),
                strength_lost: share_spent(state, plan) * first_life(plan)
                    / side_lives[side as usize],
            });
        }

        let strength_of = |side: Side| {
            let own = regiments.iter().filter(|own| own.census.side == side);
            let lost: f64 = own.map(|own| own.strength_lost).sum();
            // A side is no further from defeat than its vital regiments are.
            let vital = states.iter().zip(plans);
            let vital = vital.filter(|(state, plan)| plan.is_vital && state.census.side == side);
            let spent = vital.map(|(state, plan)| share_spent(state, plan));
            (1.0 - spent.fold(lost, f64::max)).max(0.0)
        };
        Self {
            tick: war.census().tick,
            strengths: Side::BOTH.map(strength_of),
            regiments,
        }
    }
}

/// How near a regiment is to being wiped out or routed, whichever is nearer: from 0 to 1.
fn share_spent(state: &RegimentState, plan: &Regiment) -> f64 {
    if state.census.is_routed() {
        return 1.0;
    }
    let count = plan.count.max(1) as f64;
    let lost = state.census.lost as f64 / count;
    let shaken = match plan.morale {
        Some(morale) => 100.0 * state.shock as f64 / (f64::from(morale) * count),
        None => 0.0,
    };
    lost.max(shaken).min(1.0)
}

fn first_life(regiment: &Regiment) -> f64 {
    let life =
        |group: &CreatureGroup| f64::from(group.count) * f64::from(group.creature.stats.life);
    regiment.count as f64 * regiment.groups.iter().map(life).sum::<f64>()
}
