//! Every hero in contact plays a turn.
//!
//! A task owns a chunk of the arrays. A hero has one target, so no two tasks share a hero.

use bevy::prelude::*;
use rayon::prelude::*;

use super::engage::Contacts;
use super::field::{Field, Position};
use super::turns::{Heads, Heroes, Report, Scene};
use super::{ArrayPlace, CHUNK, Census, Orders};
use crate::battle::{Bombs, Charisma, Identity, Life, Strength, Weapon};
use crate::strategy::Priorities;

/// The strategy of a war that is fought on vector lanes.
#[derive(Resource)]
pub(super) struct LanePriorities(pub Priorities);

/// Those whom this tick's turns killed.
#[derive(Resource, Default)]
pub(super) struct Casualties {
    pub heroes: Vec<Entity>,
    /// Their components already hold the next creature's life, conditions and place.
    pub heads: Vec<Entity>,
    reports: Vec<Report>,
}

type Attacking = (&'static mut Life, &'static mut Strength, &'static mut Charisma, &'static mut Weapon);
type Defending = (&'static mut Life, &'static Strength, &'static Charisma, &'static Weapon);

pub(super) fn fight(
    priorities: Res<LanePriorities>,
    (field, contacts, orders): (Res<Field>, Res<Contacts>, Res<Orders>),
    mut census: ResMut<Census>,
    mut casualties: ResMut<Casualties>,
    mut heroes: Query<(Entity, &Identity, Attacking, &mut Bombs), Without<ArrayPlace>>,
    mut heads: Query<(Entity, &Position, Defending, &mut ArrayPlace)>,
) -> Result {
    // Each side is one table. Marking a whole column as changed would cost as much as fighting.
    let (Some(heroes), Some(heads), true) =
        (heroes.contiguous_iter_mut()?.next(), heads.contiguous_iter_mut()?.next(), contacts.any)
    else {
        return Ok(());
    };
    let (hero_entities, identity, (mut life, mut strength, mut charisma, mut weapon), mut bombs) = heroes;
    let heroes = Heroes {
        identity,
        life: life.bypass_change_detection().into(),
        strength: strength.bypass_change_detection().into(),
        charisma: charisma.bypass_change_detection().into(),
        weapon: weapon.bypass_change_detection().into(),
        bombs: bombs.bypass_change_detection().into(),
    };
    let scene = Scene {
        grid: field.grid,
        contacts: &contacts,
        orders: &orders,
        priorities: &priorities.0,
        tick: census.tick,
        heroes,
    };
    let (head_entities, position, (mut life, strength, charisma, weapon), mut place) = heads;

    let Casualties { heroes: dead, heads: beheaded, reports } = &mut *casualties;
    reports.resize_with(position.len().div_ceil(CHUNK), Report::default);
    (
        position.par_chunks(CHUNK),
        place.bypass_change_detection().par_chunks_mut(CHUNK),
        life.bypass_change_detection().par_chunks_mut(CHUNK),
        strength.par_chunks(CHUNK),
        charisma.par_chunks(CHUNK),
        weapon.par_chunks(CHUNK),
        reports.par_iter_mut(),
    )
        .into_par_iter()
        .for_each(|(position, place, life, strength, charisma, weapon, report)| {
            scene.play(Heads { position, place, life, strength, charisma, weapon }, report);
        });

    for (chunk, report) in reports.iter().enumerate() {
        dead.extend(report.dead.iter().map(|&row| hero_entities[row]));
        beheaded.extend(report.beheaded.iter().map(|row| head_entities[chunk * CHUNK + row]));
        census.turns += report.turns;
        census.foes -= report.kills;
    }
    Ok(())
}
