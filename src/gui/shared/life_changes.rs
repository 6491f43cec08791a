//! What each of a turn's happenings did to a life.

use crate::battle::{Cast, Happening, Identity, Status};
use crate::rules::Side;
use crate::rules::action::magick_gain;
use crate::scenario::State;

/// A happening, with the foe that fought as it happened.
pub struct TrackedHappening {
    pub happening: Happening,
    pub foe: Identity,
    /// Whose life it changed, and by how much: past any guard, and up to any ceiling.
    pub life: (Identity, i32),
}

/// `before` is the fight as the turn began.
pub fn steps<'a>(
    happenings: &'a [Happening],
    before: (&Status, &State),
    cast: &'a Cast,
) -> impl Iterator<Item = TrackedHappening> + 'a {
    let (status, state) = before;
    let mut tracker = LifeTracker {
        hero: status.hero,
        foe: status.foe,
        lives: [state.hero.life, state.foe.life],
        ceilings: [state.hero.max_life, state.foe.max_life],
        cast,
    };
    (0..happenings.len())
        .map(move |index| tracker.follow(happenings[index], &happenings[index + 1..]))
}

struct LifeTracker<'a> {
    hero: Identity,
    foe: Identity,
    /// By [`Side`], as are the ceilings.
    lives: [i32; 2],
    ceilings: [i32; 2],
    cast: &'a Cast,
}

impl LifeTracker<'_> {
    fn follow(&mut self, happening: Happening, later: &[Happening]) -> TrackedHappening {
        let (creature, change) = match happening {
            Happening::Lettuce(life) => self.gain(self.hero, life),
            Happening::Magick(creature, power) => self.gain(creature, magick_gain(power)),
            Happening::PickedUp(creature, loot) => {
                let item = self.cast.scenario.catalogue.item(loot.0);
                self.gain(creature, item.bonus.0.life)
            }
            Happening::Healed(creature, life) => (creature, life),
            Happening::Hit(damage) => (self.foe, blocked(later) - damage),
            Happening::Retaliated(damage) => (self.hero, blocked(later) - damage),
            Happening::Bitten(creature, life) => (creature, -life),
            _ => (self.hero, 0),
        };
        let life = &mut self.lives[creature.side() as usize];
        *life = life.saturating_add(change);

        if let Happening::Emerged(next) = happening {
            self.foe = next;
            // It can't gain by magick until the next turn, so its ceiling is never asked for.
            self.lives[Side::Array as usize] = 0;
            self.ceilings[Side::Array as usize] = 0;
        }
        TrackedHappening {
            happening,
            foe: self.foe,
            life: (creature, change),
        }
    }

    fn gain(&self, creature: Identity, offered: i32) -> (Identity, i32) {
        let side = creature.side() as usize;
        let room = self.ceilings[side].saturating_sub(self.lives[side]);
        (creature, offered.min(room).max(0))
    }
}

/// What a guard took of a blow, from the happenings that come after that blow.
fn blocked(later: &[Happening]) -> i32 {
    let is_magick = |happening: &Happening| matches!(happening, Happening::Magick(..));
    match later.iter().find(|happening| !is_magick(happening)) {
        Some(&Happening::Blocked(_, blocked)) => blocked,
        _ => 0,
    }
}
