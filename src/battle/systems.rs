//! The systems of a turn. They decide every fight that is played.

use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;

use super::dice::Cup;
use super::{
    Bombs, Cargo, Cast, Charisma, Command, Dice, DwemthysArray, Happening, Identity, Ledger, Life, Loot, Outcome,
    Record, Strength, Weapon,
};
use crate::rules::dice::Slot;
use crate::rules::{Move, Side, Stats, turn};

pub(crate) fn boxed<M>(system: impl IntoSystem<(), (), M>) -> BoxedSystem {
    Box::new(IntoSystem::into_system(system))
}

/// Each system, in order, with the name under which the inspector steps through it.
fn in_order() -> [(&'static str, BoxedSystem); 8] {
    [
        ("make_move", boxed(make_move)),
        ("hit", boxed(hit)),
        ("power_up (foe)", boxed(power_up)),
        ("wound_or_kill (foe)", boxed(wound_or_kill)),
        ("loot", boxed(loot)),
        ("retaliate", boxed(retaliate)),
        ("power_up (hero)", boxed(power_up)),
        ("wound_or_kill (hero)", boxed(wound_or_kill)),
    ]
}

/// What the systems of a turn hand on to each other.
#[derive(Resource)]
pub(super) struct Turn {
    pub hero: (Entity, Identity),
    pub foe: (Entity, Identity),
    pub choice: Move,
    pub cup: Cup,
    pub happenings: Vec<Happening>,
    /// These two are here, and not resources of their own, because each lookup costs a twentieth of a turn.
    pub ledger: Ledger,
    pub systems: Vec<(&'static str, BoxedSystem)>,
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
    pub fn new(world: &mut World, dice: &Dice) -> Self {
        let mut systems = Vec::from(in_order());
        for (_, system) in &mut systems {
            system.initialize(world);
        }
        let nobody = (Entity::PLACEHOLDER, Identity::HERO);
        Self {
            hero: nobody,
            foe: nobody,
            choice: Move::Boomerang,
            cup: Cup::new(dice),
            happenings: Vec::with_capacity(16),
            ledger: Ledger {
                dice: dice.clone(),
                record: Record::default(),
                trace: 0,
                outcome: None,
                next_system: None,
            },
            systems,
            blow: None,
            foe_died: false,
            is_over: true,
        }
    }

    /// Begins a fight. The buffers of the last serve again, so that a run of a simulation allocates nothing.
    pub fn reset(&mut self, hero: Entity, foe: (Entity, Identity), dice: Dice) {
        (self.hero.0, self.foe, self.cup, self.blow) = (hero, foe, Cup::new(&dice), None);
        self.happenings.clear();
        let mut record = std::mem::take(&mut self.ledger.record);
        record.clear();
        self.ledger = Ledger { dice, record, trace: 0, outcome: None, next_system: None };
    }

    pub fn open(&mut self, choice: Move) {
        (self.choice, self.foe_died, self.is_over) = (choice, false, false);
        self.happenings.clear();
        self.cup.shake();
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

    fn end_with(&mut self, happening: Happening) {
        self.happenings.push(happening);
        self.is_over = true;
    }
}

// A quirk of the original: a dead hero still rolls its sword, spends its bombs and eats.
fn make_move(mut turn: ResMut<Turn>, mut creatures: Query<(&mut Life, &Charisma, &mut Weapon, &mut Bombs)>) -> Result {
    let foe_life = creatures.get(turn.foe.0)?.0.0;
    let (mut life, charisma, mut weapon, mut bombs) = creatures.get_mut(turn.hero.0)?;
    match turn.choice {
        Move::Boomerang | Move::Sword => {}
        Move::Lettuce => {
            let gain = turn.cup.roll(Slot::Move, charisma.0);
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
        .unwrap_or_else(|| turn.cup.roll(Slot::Move, turn::sword_sides(turn::last_digit(foe_life))));
    Ok(())
}

fn hit(mut turn: ResMut<Turn>, creatures: Query<(&Life, &Strength, &Weapon)>) -> Result {
    let (hero, who) = turn.hero;
    let (life, strength, weapon) = creatures.get(hero)?;
    if turn.is_over {
        return Ok(());
    }
    if turn::is_dead(life.0) {
        turn.end_with(Happening::TooDead(who));
    } else {
        let damage = turn.cup.roll(Slot::HeroDamage, weapon.0 + strength.0);
        turn.happenings.push(Happening::Hit(damage));
        turn.blow = Some(Blow { victim: turn.foe, damage });
    }
    Ok(())
}

fn power_up(mut turn: ResMut<Turn>, mut creatures: Query<(&mut Life, &Charisma)>) -> Result {
    let Some(Blow { victim: (victim, who), .. }) = turn.blow else { return Ok(()) };
    let (mut life, charisma) = creatures.get_mut(victim)?;
    let slot = if who.side() == Side::Hero { Slot::HeroMagick } else { Slot::FoeMagick };
    let power = turn.cup.roll(slot, charisma.0);
    if turn::powers_up(power) {
        life.0 = turn::heal(life.0, turn::magick_gain(power));
        turn.happenings.push(Happening::Magick(who, power));
    }
    Ok(())
}

fn wound_or_kill(mut turn: ResMut<Turn>, mut lives: Query<&mut Life>) -> Result {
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

fn loot(
    mut turn: ResMut<Turn>,
    mut array: ResMut<DwemthysArray>,
    cast: Res<Cast>,
    mut cargoes: Query<&mut Cargo>,
    mut creatures: Query<(&mut Life, &mut Strength, &mut Charisma, &mut Bombs)>,
) -> Result {
    if !turn.foe_died {
        return Ok(());
    }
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

fn retaliate(mut turn: ResMut<Turn>, creatures: Query<(&Strength, &Weapon)>) -> Result {
    if !turn.is_over {
        let (strength, weapon) = creatures.get(turn.foe.0)?;
        let damage = turn.cup.roll(Slot::FoeDamage, weapon.0 + strength.0);
        turn.happenings.push(Happening::Retaliated(damage));
        turn.blow = Some(Blow { victim: turn.hero, damage });
    }
    Ok(())
}
