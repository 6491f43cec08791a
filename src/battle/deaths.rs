//! The systems that follow a death, whatever caused it.

use bevy::prelude::*;

use super::array::DwemthysArray;
use super::cast::Cast;
use super::components::{Bombs, Cargo, Charisma, Foe, Identity, Life, Strength, Weapon};
use super::events::{Emerged, Looted};
use super::happening::{Happening, Loot};
use super::ledger::Outcome;
use super::parts::{Parts, PartsReadOnly, PartsReadOnlyItem};
use super::turn::{ActiveCreature, Turn};
use crate::rules::{Rulebook, TraitGain};

fn is_alive(creature: Option<PartsReadOnlyItem>, rulebook: &Rulebook) -> bool {
    creature.is_some_and(|creature| creature.stats.life.0 > 0 && creature.is_whole(rulebook))
}

/// Finds whom something outside the rules has killed, and leaves the foes among them to [`loot`].
pub(super) fn find_dead(
    InMut(turn): InMut<Turn>,
    mut array: ResMut<DwemthysArray>,
    creatures: Query<PartsReadOnly>,
    foes: Query<&Life, With<Foe>>,
) {
    let ActiveCreature {
        entity: hero, who, ..
    } = *turn.hero();
    if is_alive(creatures.get(hero).ok(), &turn.rulebook) {
        turn.hero_is_dead = false;
    } else if !turn.hero_is_dead {
        turn.tell_death(hero, who);
    }
    // Counting is far quicker than looking each one up.
    if foes.iter().filter(|life| life.0 > 0).count() != array.len() {
        array.bring_forward(|foe| !is_alive(creatures.get(foe).ok(), &turn.rulebook));
    }
}

/// The dead at the head of the queue drop their cargo and fall. Then comes the win, or the next foe.
pub(super) fn loot(
    InMut(turn): InMut<Turn>,
    mut array: ResMut<DwemthysArray>,
    cast: Res<Cast>,
    mut cargoes: Query<&mut Cargo>,
    mut creatures: Query<Parts>,
) {
    // A foe that has died with the hero isn't beaten.
    if turn.has_reactions && turn.hero_is_dead {
        return;
    }
    let fallen_before = array.fallen;
    while let Some(&(foe, who)) = array.standing().first() {
        let is_death_told = std::mem::take(&mut turn.foe_died);
        if !is_death_told {
            if is_alive(creatures.get(foe).ok(), &turn.rulebook) {
                break;
            }
            turn.tell_death(foe, who);
        }
        if let Ok(mut cargo) = cargoes.get_mut(foe)
            && !cargo.0.is_empty()
            && !turn.hero_is_dead
        {
            pick_up(turn, &cast, foe, &cargo, &mut creatures);
            cargo.0.clear();
        }
        array.fallen += 1;
    }
    if array.fallen == fallen_before {
        return;
    }

    let faced = turn.foe().entity;
    let (entity, who) = array.foe();
    turn.face(&array, &cast);
    if array.is_empty() {
        turn.end_with(Happening::Won);
        turn.ledger.outcome.get_or_insert(Outcome::Won);
    } else if entity != faced {
        turn.happenings.push(Happening::Emerged(who));
        turn.announce(Emerged { entity });
    }
}

fn pick_up(
    turn: &mut Turn,
    cast: &Cast,
    from: Entity,
    cargo: &Cargo,
    creatures: &mut Query<Parts>,
) {
    let ActiveCreature { entity, who, .. } = *turn.hero();
    let Ok(mut hero) = creatures.get_mut(entity) else {
        return;
    };
    for id in cargo.items(cast) {
        let item = cast.scenario.catalogue.item(id);
        hero.change(&turn.rulebook, |hero| *hero = hero.boosted(item.bonus));
        for &(index, added) in &item.traits {
            if let Some(value) = hero
                .own
                .as_mut()
                .and_then(|own| own.traits.0.get_mut(index))
            {
                *value = TraitGain::NONE.then(added).applied_to(*value);
            }
        }
        if let Some(own) = &mut hero.own {
            own.add_triggers(&item.triggers, &turn.hero().profile, &turn.rulebook);
        }
        turn.happenings.push(Happening::PickedUp(who, Loot(id)));
        turn.announce(Looted {
            entity,
            from,
            item: Loot(id),
        });
    }
}

type HasStats = (
    With<Identity>,
    With<Strength>,
    With<Charisma>,
    With<Weapon>,
    With<Bombs>,
);

/// Notes whether the hero or the foe has been killed since the last turn, and says whether the hero can play its move.
pub(super) fn check_readiness(
    InMut(turn): InMut<Turn>,
    lives: Query<&Life, HasStats>,
    creatures: Query<PartsReadOnly>,
) -> Readiness {
    let hero = turn.hero().entity;
    let foe = turn.foe().entity;
    let Ok([hero_life, foe_life]) = lives.get_many([hero, foe]) else {
        return Readiness::PartMissing;
    };
    if turn.rulebook.rule_set.has_conditions {
        let is_whole = |entity| {
            creatures
                .get(entity)
                .is_ok_and(|creature| creature.is_whole(&turn.rulebook))
        };
        if !is_whole(hero) || !is_whole(foe) {
            return Readiness::PartMissing;
        }
    }

    turn.hero_is_dead &= hero_life.0 < 1;
    let is_hero_newly_dead = hero_life.0 < 1 && !turn.hero_is_dead;
    let died_with_hero = turn.has_reactions && turn.hero_is_dead;
    turn.must_look_for_dead = is_hero_newly_dead || (foe_life.0 < 1 && !died_with_hero);

    let choice = turn.hero().choice();
    let moves = &turn.hero().profile.moves;
    if !moves.contains(&choice) {
        return Readiness::MoveLacked;
    }
    // A hero without bombs may still try to throw one.
    if choice.is_own()
        && let Ok(hero) = creatures.get(hero)
    {
        let hero = hero.vitals(&turn.rulebook);
        if turn.rulebook.uses_left(choice, moves, &hero) == Some(0) {
            return Readiness::MoveSpent;
        }
        if let turns @ 1.. = turn.rulebook.cooling_for(choice, moves, &hero) {
            return Readiness::MoveCooling(turns);
        }
    }
    Readiness::Ready
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Readiness {
    Ready,
    PartMissing,
    MoveLacked,
    MoveSpent,
    /// For so many whole turns.
    MoveCooling(i32),
}
