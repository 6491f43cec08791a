//! What each of a turn's happenings did to a life.

use crate::battle::{Cast, Happening, Identity, Status};
use crate::rules::action::magick_gain;
use crate::rules::{Side, TriggerId};
use crate::scenario::State;

/// A happening, with the foe that fought as it happened.
pub struct TrackedHappening {
    pub happening: Happening,
    pub foe: Identity,
    /// Whose life it changed, and by how much: past any guard, and up to any ceiling.
    pub life: (Identity, i32),
    /// The trigger whose hit or miss it is.
    pub trigger: Option<TriggerId>,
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
        aiming_trigger: None,
        cast,
    };
    (0..happenings.len())
        .map(move |index| tracker.follow(happenings[index], &happenings[index + 1..]))
}

/// What a turn's changes add up to, for a creature that is left with `life`.
pub fn life_reached(life: i32, cast: &Cast) -> i32 {
    if has_triggers(cast) {
        life.max(0)
    } else {
        life
    }
}

/// One that is due lifts a life to 0, and tells of nothing if it then doesn't fire.
fn has_triggers(cast: &Cast) -> bool {
    !cast.rulebook().triggers.is_empty()
}

struct LifeTracker<'a> {
    hero: Identity,
    foe: Identity,
    /// By [`Side`], as are the ceilings.
    lives: [i32; 2],
    ceilings: [i32; 2],
    /// The last to fire, while its hit or miss is still to come.
    aiming_trigger: Option<TriggerId>,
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
            Happening::Triggered(..) => self.rise_to_zero(),
            Happening::Died(_) if has_triggers(self.cast) => self.rise_to_zero(),
            _ => (self.hero, 0),
        };
        let life = &mut self.lives[creature.side() as usize];
        *life = life.saturating_add(change);

        if let Happening::Emerged(next) = happening {
            self.foe = next;
            let creature = self.cast.creature(next.cast_id);
            let vitals = creature
                .profile
                .vitals(&creature.stats, self.cast.rulebook());
            self.lives[Side::Array as usize] = vitals.life;
            self.ceilings[Side::Array as usize] = vitals.max_life;
        }
        TrackedHappening {
            happening,
            foe: self.foe,
            life: (creature, change),
            trigger: self.trigger_of(happening),
        }
    }

    fn trigger_of(&mut self, happening: Happening) -> Option<TriggerId> {
        match happening {
            Happening::Triggered(_, fired, _) => {
                let effects = &self.cast.rulebook().trigger(fired.0).effects;
                self.aiming_trigger = effects.damage.as_ref().map(|_| fired.0);
                None
            }
            Happening::Hit(_) | Happening::Retaliated(_) | Happening::Missed(_) => {
                self.aiming_trigger.take()
            }
            _ => None,
        }
    }

    /// For a trigger, a life below 0 counts as 0. One blow puts only one life there.
    fn rise_to_zero(&self) -> (Identity, i32) {
        let [hero, foe] = self.lives;
        let (creature, life) = if foe < 0 {
            (self.foe, foe)
        } else {
            (self.hero, hero)
        };
        (creature, life.min(0).saturating_neg())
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
