//! The systems of a turn. They decide every fight that is played.

use std::sync::Arc;

use bevy::prelude::*;

use super::dice::Roller;
use super::{
    Bombs, Cargo, Cast, Charisma, Command, Dice, DwemthysArray, Happening, Identity, Ledger, Life, Loot, Outcome,
    Record, Strength, Weapon,
};
use crate::rules::dice::Slot;
use crate::rules::{Move, Side, Stats, turn};
use crate::scenario::Scenario;

/// What the systems of a turn hand on to each other.
pub(super) struct Turn {
    pub hero: (Entity, Identity),
    pub foe: (Entity, Identity),
    pub choice: Move,
    pub roller: Roller,
    pub happenings: Vec<Happening>,
    pub ledger: Ledger,
    /// The hit that is being taken.
    blow: Option<Blow>,
    foe_died: bool,
    is_over: bool,
}

#[derive(Clone, Copy)]
struct Blow {
    victim: (Entity, Identity),
    damage: i32,
}

impl Turn {
    pub fn new(dice: &Dice) -> Self {
        let nobody = (Entity::PLACEHOLDER, Identity::HERO);
        Self {
            hero: nobody,
            foe: nobody,
            choice: Move::Boomerang,
            roller: Roller::new(dice),
            happenings: Vec::with_capacity(16),
            ledger: Ledger {
                dice: dice.clone(),
                record: Record::default(),
                trace: 0,
                outcome: None,
                next_system: None,
            },
            blow: None,
            foe_died: false,
            is_over: true,
        }
    }

    /// Begins a fight. The buffers of the last serve again, so that a run of a simulation allocates nothing.
    pub fn reset(&mut self, dice: Dice) {
        (self.roller, self.blow) = (Roller::new(&dice), None);
        self.happenings.clear();
        let mut record = std::mem::take(&mut self.ledger.record);
        record.clear();
        self.ledger = Ledger { dice, record, trace: 0, outcome: None, next_system: None };
    }

    pub fn open(&mut self, choice: Move) {
        (self.choice, self.foe_died, self.is_over) = (choice, false, false);
        self.happenings.clear();
        self.roller.begin_turn();
        self.ledger.record.push(Command::Play(choice), 1);
        self.ledger.next_system = Some(0);
    }

    pub fn close(&mut self) {
        let outcome = match self.happenings.last() {
            Some(Happening::Died(who)) if who.side() == Side::Hero => Some(Outcome::Lost),
            Some(Happening::Won) => Some(Outcome::Won),
            _ => None,
        };
        self.ledger.outcome = self.ledger.outcome.or(outcome);
    }

    pub fn goes_on(&self) -> bool {
        !self.is_over
    }

    pub fn foe_died(&self) -> bool {
        self.foe_died
    }

    fn end_with(&mut self, happening: Happening) {
        self.happenings.push(happening);
        self.is_over = true;
    }
}

// A quirk of the original: a dead hero still rolls its sword, spends its bombs and eats.
pub(super) fn make_move(
    InMut(turn): InMut<Turn>,
    mut creatures: Query<(&mut Life, &Charisma, &mut Weapon, &mut Bombs)>,
) -> Result {
    let foe_life = creatures.get(turn.foe.0)?.0.0;
    let (mut life, charisma, mut weapon, mut bombs) = creatures.get_mut(turn.hero.0)?;
    match turn.choice {
        Move::Boomerang | Move::Sword => {}
        Move::Lettuce => {
            let gain = turn.roller.roll(Slot::Move, charisma.0);
            life.0 = turn::heal(life.0, gain);
            turn.happenings.push(Happening::Lettuce(gain));
        }
        Move::Bomb if bombs.0 > 0 => bombs.0 -= 1,
        Move::Bomb => {
            turn.end_with(Happening::OutOfBombs);
            return Ok(());
        }
    }
    weapon.0 = turn
        .choice
        .weapon()
        .unwrap_or_else(|| turn.roller.roll(Slot::Move, turn::sword_sides(turn::last_digit(foe_life))));
    Ok(())
}

pub(super) fn hit(InMut(turn): InMut<Turn>, creatures: Query<(&Life, &Strength, &Weapon)>) -> Result {
    let (hero, who) = turn.hero;
    let (life, strength, weapon) = creatures.get(hero)?;
    if turn::is_dead(life.0) {
        turn.end_with(Happening::TooDead(who));
    } else {
        let damage = turn.roller.roll(Slot::HeroDamage, weapon.0 + strength.0);
        turn.happenings.push(Happening::Hit(damage));
        turn.blow = Some(Blow { victim: turn.foe, damage });
    }
    Ok(())
}

pub(super) fn power_up(InMut(turn): InMut<Turn>, mut creatures: Query<(&mut Life, &Charisma)>) -> Result {
    let Some(Blow { victim: (victim, who), .. }) = turn.blow else { return Ok(()) };
    let (mut life, charisma) = creatures.get_mut(victim)?;
    let slot = if who.side() == Side::Hero { Slot::HeroMagick } else { Slot::FoeMagick };
    let power = turn.roller.roll(slot, charisma.0);
    if turn::powers_up(power) {
        life.0 = turn::heal(life.0, turn::magick_gain(power));
        turn.happenings.push(Happening::Magick(who, power));
    }
    Ok(())
}

pub(super) fn wound_or_kill(InMut(turn): InMut<Turn>, mut lives: Query<&mut Life>) -> Result {
    let Some(Blow { victim: (victim, who), damage }) = turn.blow.take() else { return Ok(()) };
    let mut life = lives.get_mut(victim)?;
    life.0 = turn::wound(life.0, damage);
    turn.ledger.fold_in(life.0);
    if turn::is_dead(life.0) {
        turn.happenings.push(Happening::Died(who));
        turn.foe_died = who.side() == Side::Array;
    }
    Ok(())
}

pub(super) fn loot(
    InMut(turn): InMut<Turn>,
    mut array: ResMut<DwemthysArray>,
    cast: Res<Cast>,
    mut cargoes: Query<&mut Cargo>,
    mut creatures: Query<(&mut Life, &mut Strength, &mut Charisma, &mut Bombs)>,
) -> Result {
    let (hero, who) = turn.hero;
    let (mut life, mut strength, mut charisma, mut bombs) = creatures.get_mut(hero)?;
    for &item in std::mem::take(&mut cargoes.get_mut(turn.foe.0)?.0).iter() {
        let before = Stats { life: life.0, strength: strength.0, charisma: charisma.0, weapon: 0, bombs: bombs.0 };
        let after = before.boosted(cast.scenario.catalogue.item(item).bonus);
        (life.0, strength.0, charisma.0, bombs.0) = (after.life, after.strength, after.charisma, after.bombs);
        turn.happenings.push(Happening::PickedUp(who, Loot(item)));
    }
    array.fallen += 1;
    turn.foe = array.foe();
    if array.is_empty() {
        turn.end_with(Happening::Won);
    } else {
        turn.happenings.push(Happening::Emerged(array.foe().1));
    }
    Ok(())
}

pub(super) fn retaliate(InMut(turn): InMut<Turn>, creatures: Query<(&Strength, &Weapon)>) -> Result {
    let (strength, weapon) = creatures.get(turn.foe.0)?;
    let damage = turn.roller.roll(Slot::FoeDamage, weapon.0 + strength.0);
    turn.happenings.push(Happening::Retaliated(damage));
    turn.blow = Some(Blow { victim: turn.hero, damage });
    Ok(())
}

/// Between fights of one scenario, puts back the creatures that play has changed, and visits no other.
pub(super) fn restore(
    (InMut(turn), InRef(scenario)): (InMut<Turn>, InRef<Arc<Scenario>>),
    cast: Res<Cast>,
    mut array: ResMut<DwemthysArray>,
    mut creatures: Query<(&mut Life, &mut Strength, &mut Charisma, &mut Weapon, &mut Bombs, &mut Cargo)>,
) -> bool {
    if turn.ledger.record.edits() > 0 || !Arc::ptr_eq(&cast.scenario, scenario) {
        return false;
    }
    let touched = std::mem::take(&mut array.fallen) + 1;
    for &(entity, who) in array.line.iter().take(touched).chain([&turn.hero]) {
        let Ok((mut life, mut strength, mut charisma, mut weapon, mut bombs, mut cargo)) = creatures.get_mut(entity)
        else {
            return false;
        };
        (_, *life, *strength, *charisma, *weapon, *bombs, *cargo) = cast.body(who.id, who.role);
    }
    turn.foe = array.foe();
    true
}
