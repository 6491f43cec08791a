//! Every hero in contact plays a turn.
//!
//! A task owns the arrays of some sectors. A hero has one target, so no two tasks share a hero.
//! Attackers are taken one direction at a time, so no two lanes share an array.

mod classic;
mod compiled;
mod plain;
mod program;
mod slots;

use bevy::prelude::*;
use compiled::Programs;
use rayon::prelude::*;
use slots::Columns;
pub(super) use slots::Slots;

use super::engage::Contacts;
use super::field::{Field, Grid, Occupants};
use super::ledger::Ledger;
use super::orders::Orders;
use super::shared::Shared;
use super::{ArrayPlace, Census};
use crate::battle::{
    Bombs, Charisma, Counters, Guard, Identity, Life, PatternPlace, Poison, Strength, Stun, Traits,
    Uses, Weapon,
};
use crate::rules::Kernel;
use crate::rules::Side;
use crate::strategy::Priorities;

/// Enough for many turns of each compiled kind, and few enough to stay in the cache.
const SECTORS_A_TASK: usize = 8;

/// What plays the turns. It never changes a result.
#[derive(Resource)]
pub(super) enum Engine {
    /// One kind of hero against one array, with the built-in moves.
    Classic(Priorities),
    Compiled(Programs),
}

impl Engine {
    pub fn new(orders: &Orders, has_detail: bool) -> Self {
        let is_uniform =
            orders.heroes.len() == 1 && orders.foes.iter().all(|foe| foe.regiment == 0);
        let hero = &orders.heroes[0];
        match hero.strategy.against_any_foe(hero.hero.start_life) {
            Some(priorities)
                if is_uniform
                    && orders.rulebook.rule_set.kernel == Kernel::HandWritten
                    && !has_detail =>
            {
                Self::Classic(priorities)
            }
            _ => Self::Compiled(Programs::new(orders, has_detail)),
        }
    }
}

/// A head's death. Its life, conditions and place are already those of its successor.
pub(super) struct Kill {
    pub row: u32,
    pub regiment: u32,
    pub successor: Option<u32>,
}

/// What one task did.
#[derive(Default)]
pub(super) struct Report {
    /// By [`Side`]: the table rows of dead heroes, and of emptied arrays.
    pub gone: [Vec<u32>; 2],
    pub kills: Vec<Kill>,
    turns: u64,
    looted: Vec<(u32, Traits)>,
    ledger: Ledger,
}

#[derive(Resource, Default)]
pub(super) struct Reports(pub Vec<Report>);

/// What every task sees.
struct Scene<'a> {
    grid: Grid,
    occupants: &'a [i32],
    orders: &'a Orders,
    tick: u64,
    has_detail: bool,
    heroes: Columns<'a>,
    traits: &'a [Traits],
    heads: Columns<'a>,
    places: Shared<'a>,
    pattern_places: Shared<'a>,
}

type Conditions = (
    &'static mut Guard,
    &'static mut Poison,
    &'static mut Stun,
    &'static mut Counters,
);
type Stats = (
    &'static mut Life,
    &'static mut Bombs,
    &'static mut Strength,
    &'static mut Charisma,
    &'static mut Weapon,
);
type OfHeroes<'w, 's, D> = Query<'w, 's, D, Without<ArrayPlace>>;
type OfHeads<'w, 's, D> = Query<'w, 's, D, With<ArrayPlace>>;

/// Marking a whole column as changed would cost as much as fighting.
macro_rules! shared {
    ($($column:expr),*) => { [$(Shared::from($column.bypass_change_detection())),*] };
}

#[expect(
    clippy::type_complexity,
    reason = "a classic war lacks the second table of each pair"
)]
pub(super) fn fight(
    (engine, orders, contacts): (Res<Engine>, Res<Orders>, Res<Contacts>),
    (field, occupants): (Res<Field>, Res<Occupants>),
    (mut census, mut reports, mut ledger): (
        ResMut<Census>,
        ResMut<Reports>,
        Option<ResMut<Ledger>>,
    ),
    (mut heroes, mut own_heroes): (
        OfHeroes<(&Identity, Stats)>,
        OfHeroes<(Conditions, &mut Uses)>,
    ),
    (mut heads, mut own_heads): (
        OfHeads<(&Identity, &mut Life, &mut ArrayPlace)>,
        OfHeads<(Conditions, &mut PatternPlace)>,
    ),
    mut traits: OfHeroes<&mut Traits>,
) -> Result {
    // Each side is one table.
    let (Some((identity, mut stats)), Some((head_identity, mut head_life, mut place))) = (
        heroes.contiguous_iter_mut()?.next(),
        heads.contiguous_iter_mut()?.next(),
    ) else {
        return Ok(());
    };
    let (mut own_heroes, mut own_heads) = (
        own_heroes.contiguous_iter_mut()?.next(),
        own_heads.contiguous_iter_mut()?.next(),
    );
    let [guard, poison, stun, counters, uses] = own_heroes
        .as_mut()
        .map(|(own, uses)| shared!(own.0, own.1, own.2, own.3, uses))
        .unwrap_or_default();
    let [life, bombs, strength, charisma, weapon] =
        shared!(stats.0, stats.1, stats.2, stats.3, stats.4);
    let heroes = Columns::new(
        identity,
        [
            life, bombs, guard, poison, stun, counters, uses, strength, charisma, weapon,
        ],
    );
    let [guard, poison, stun, counters, pattern_places] = own_heads
        .as_mut()
        .map(|(own, pattern)| shared!(own.0, own.1, own.2, own.3, pattern))
        .unwrap_or_default();
    let ([life, places], fixed) = (shared!(head_life, place), Shared::default());
    let heads = Columns::new(
        head_identity,
        [
            life, fixed, guard, poison, stun, counters, fixed, fixed, fixed, fixed,
        ],
    );
    let mut traits = traits.contiguous_iter_mut()?.next();
    let traits = traits
        .as_mut()
        .map(|traits| traits.bypass_change_detection())
        .unwrap_or_default();

    let (grid, tick, has_detail) = (field.grid, census.tick, ledger.is_some());
    let scene = Scene {
        grid,
        occupants: &occupants.0,
        orders: &orders,
        tick,
        has_detail,
        heroes,
        traits,
        heads,
        places,
        pattern_places,
    };
    let tasks = contacts.0.par_chunks(SECTORS_A_TASK);
    reports.0.resize_with(tasks.len(), Report::default);
    tasks.zip(&mut reports.0).for_each(|(sectors, report)| {
        report.gone.iter_mut().for_each(Vec::clear);
        report.kills.clear();
        match &*engine {
            _ if sectors.iter().all(|sector| sector.is_quiet()) => {}
            Engine::Classic(priorities) => classic::play(&scene, priorities, sectors, report),
            Engine::Compiled(programs) => compiled::play(&scene, programs, sectors, report),
        }
    });

    for report in &mut reports.0 {
        census.turns += std::mem::take(&mut report.turns);
        report
            .looted
            .drain(..)
            .for_each(|(row, looted)| traits[row as usize] = looted);
        ledger
            .iter_mut()
            .for_each(|ledger| ledger.take_from(&mut report.ledger));
    }
    Ok(())
}

impl Report {
    /// `place` is that of the next creature, in the array of `role`.
    fn add_kill(&mut self, orders: &Orders, row: u32, role: u32, place: u32) {
        let successor = orders.role_at(role, place);
        self.kills.push(Kill {
            row,
            regiment: orders.foe(role).regiment as u32,
            successor,
        });
        self.gone[Side::Array as usize].extend(successor.is_none().then_some(row));
    }
}
