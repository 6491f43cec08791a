//! What each of a turn's happenings did to a life.

use crate::battle::{Cast, Happening, Identity, Status};
use crate::rules::Side;
use crate::rules::action::magick_gain;
use crate::scenario::State;

/// A happening, with the foe that fought as it happened.
pub struct Step {
    pub happening: Happening,
    pub foe: Identity,
    /// Whose life it changed, and by how much: past any guard, and up to any ceiling.
    pub life: (Identity, i32),
}

/// `status` and `state` are from before the turn.
pub fn steps<'a>(
    happenings: &'a [Happening],
    (status, state): (&Status, &State),
    cast: &'a Cast,
) -> impl Iterator<Item = Step> + 'a {
    let (hero, mut foe) = (status.hero, status.foe);
    let mut lives = [state.hero, state.foe].map(|vitals| (vitals.life, vitals.max_life));
    happenings
        .iter()
        .enumerate()
        .map(move |(index, &happening)| {
            let gain = |who: Identity, gain: i32| {
                let (life, ceiling) = lives[who.side() as usize];
                (who, gain.min(ceiling.saturating_sub(life)).max(0))
            };
            let blocked = || {
                let after = happenings[index + 1..]
                    .iter()
                    .find(|later| !matches!(later, Happening::Magick(..)));
                if let Some(&Happening::Blocked(_, blocked)) = after {
                    blocked
                } else {
                    0
                }
            };
            let (who, change) = match happening {
                Happening::Lettuce(life) => gain(hero, life),
                Happening::Magick(who, power) => gain(who, magick_gain(power)),
                Happening::PickedUp(who, loot) => {
                    gain(who, cast.scenario.catalogue.item(loot.0).bonus.0.life)
                }
                Happening::Healed(who, life) => (who, life),
                Happening::Hit(damage) => (foe, blocked() - damage),
                Happening::Retaliated(damage) => (hero, blocked() - damage),
                Happening::Bitten(who, life) => (who, -life),
                _ => (hero, 0),
            };
            lives[who.side() as usize].0 = lives[who.side() as usize].0.saturating_add(change);
            if let Happening::Emerged(next) = happening {
                // It can't gain by magick until the next turn, so its ceiling is never asked for.
                (foe, lives[Side::Array as usize]) = (next, (0, 0));
            }
            Step {
                happening,
                foe,
                life: (who, change),
            }
        })
}
