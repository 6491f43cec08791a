//! The steps of the check, in order.

use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;

use super::numbers::{NumberFindings, mend_numbers};
use super::places::mend_places;
use crate::battle::ready;
use crate::rules::VitalSet;
use crate::war::field::Battlefield;
use crate::war::queries::{CreatureQueries, PositionQueries};
use crate::war::together::Conditions;
use crate::war::war_tables::WarTables;
use crate::war::{command, deaths, lives, setup};

const HAS_RESOURCES: &str = "the world has every resource of a war";

pub(in crate::war) struct WriteCheck {
    mend_places: BoxedSystem<(), bool>,
    mend_numbers: BoxedSystem<(), NumberFindings>,
    bury: BoxedSystem<In<()>>,
    find_conditions: BoxedSystem,
}

impl WriteCheck {
    pub fn new(world: &mut World) -> Self {
        let bury = lives::note_departures::<false>
            .pipe(deaths::count_deaths)
            .pipe(deaths::replace_heads)
            .pipe(deaths::despawn_removed);
        Self {
            mend_places: ready(world, mend_places),
            mend_numbers: ready(world, mend_numbers),
            bury: ready(world, bury),
            find_conditions: ready(world, find_conditions),
        }
    }

    pub fn run(&mut self, world: &mut World) {
        let are_any_missing = self.mend_places.run((), world).expect(HAS_RESOURCES);
        let findings = self.mend_numbers.run((), world).expect(HAS_RESOURCES);
        if findings.written != [VitalSet::default(); 2] {
            world
                .resource_mut::<WarTables>()
                .allow_for(findings.written);
            setup::choose_engine(world);
        }
        self.find_conditions.run((), world).expect(HAS_RESOURCES);
        if findings.are_any_dead {
            self.bury.run((), world).expect(HAS_RESOURCES);
        }
        if are_any_missing || findings.are_any_dead {
            command::judge_after_change(world);
        }
    }
}

fn find_conditions(
    conditions: Option<ResMut<Conditions>>,
    mut field: ResMut<Battlefield>,
    mut creatures: CreatureQueries,
    mut positions: PositionQueries,
) {
    if let Some(mut conditions) = conditions {
        let positions = positions.columns().map(|column| &*column);
        conditions.find_in(&creatures.columns(), positions, &mut field);
    }
}
