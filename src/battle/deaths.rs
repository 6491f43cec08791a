//! The systems that follow a death, whatever caused it.

use bevy::prelude::*;

use super::events::{Emerged, Looted};
use super::parts::{Parts, PartsReadOnly, PartsReadOnlyItem};
use super::turn::Turn;
use super::{
    Bombs, Cargo, Cast, Charisma, DwemthysArray, Foe, Happening, Identity, Life, Loot, Outcome,
    Strength, Weapon,
};
use crate::rules::{Rulebook, Side, TraitGain};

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
    let (hero, who) = (turn.hero().entity, turn.hero().who);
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
    let fallen = array.fallen;
    while let Some(&(foe, who)) = array.standing().first() {
        if !std::mem::take(&mut turn.foe_died) {
            if is_alive(creatures.get(foe).ok(), &turn.rulebook) {
                break;
            }
            turn.tell_death(foe, who);
        }
        if let Ok(mut cargo) = cargoes.get_mut(foe)
            && !cargo.0.is_empty()
            && !turn.hero_is_dead
        {
            pick_up(turn, &cast, (foe, &cargo), &mut creatures);
            cargo.0.clear();
        }
        array.fallen += 1;
    }
    if array.fallen == fallen {
        return;
    }
    let (faced, (entity, who)) = (turn.foe().entity, array.foe());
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
    (from, cargo): (Entity, &Cargo),
    creatures: &mut Query<Parts>,
) {
    let (entity, who) = (turn.hero().entity, turn.hero().who);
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
pub(super) fn look_over(
    InMut(turn): InMut<Turn>,
    lives: Query<&Life, HasStats>,
    creatures: Query<PartsReadOnly>,
) -> Readiness {
    let [hero, foe] = [Side::Hero, Side::Array].map(|side| turn.fighters[side as usize].entity);
    let is_whole = |entity| {
        !turn.rulebook.rule_set.has_conditions
            || creatures
                .get(entity)
                .is_ok_and(|parts| parts.is_whole(&turn.rulebook))
    };
    let (Ok(hero_life), Ok(foe_life), true) = (
        lives.get(hero),
        lives.get(foe),
        is_whole(hero) && is_whole(foe),
    ) else {
        return Readiness::PartMissing;
    };
    turn.hero_is_dead &= hero_life.0 < 1;
    turn.is_disturbed = (hero_life.0 < 1 && !turn.hero_is_dead) || foe_life.0 < 1;
    let (id, moves) = (turn.hero().playing[0].0, &turn.hero().profile.moves);
    if !moves.contains(&id) {
        Readiness::MoveLacked
    } else if id.is_own()
        && creatures.get(hero).is_ok_and(|hero| {
            !turn
                .rulebook
                .can_play(id, moves, &hero.vitals(&turn.rulebook))
        })
    {
        Readiness::MoveSpent
    } else {
        Readiness::Ready
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Readiness {
    Ready,
    PartMissing,
    MoveLacked,
    MoveSpent,
}
