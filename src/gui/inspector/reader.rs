//! Copies out of a world the little that the inspector shows. A duel reads it each frame, and a
//! war's own thread does between ticks, so drawing never needs the world.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::reflect::ReflectRef;

use super::history::Sample;
use super::index::Index;
use super::row::{Column, Row, Rows};
use crate::battle::{Cargo, Cast, Counters, CreatureId, Gauge, Roster, Traits, Uses};
use crate::gui::look::chart::Series;
use crate::text::csv_text;

/// A number that a creature has beside its five stats.
pub struct Reading {
    pub gauge: Gauge,
    pub value: i32,
    /// With a trait's dice.
    pub text: String,
}

/// The selected creature, as it was last seen.
pub struct Detail {
    pub row: Row,
    pub gauges: Vec<Reading>,
    /// Each reflected component's name and value.
    pub components: Vec<(&'static str, String)>,
    /// Its entity has left the world.
    pub is_gone: bool,
    /// Its life at each revision since it was selected.
    pub lives: Series<Sample>,
}

pub struct WholeTable {
    rows: Vec<Row>,
    cast: Cast,
}

impl WholeTable {
    pub fn to_csv(&self) -> String {
        let header = Column::all(self.cast.book().is_classic).map(|column| column.name().to_owned()).collect();
        csv_text([header].into_iter().chain(self.rows.iter().map(|row| row.csv_cells(&self.cast))))
    }
}

#[derive(Default)]
pub struct WorldReader {
    pub index: Index,
    /// The table rows in view.
    pub visible: Range<usize>,
    pub rows: Vec<Row>,
    pub cast: Option<Cast>,
    pub selected: Option<CreatureId>,
    pub detail: Option<Detail>,
    /// Asks for the whole table, as it is sorted and filtered, which a reading then leaves in `export`.
    pub export_to: Option<PathBuf>,
    pub export: Option<(PathBuf, WholeTable)>,
}

impl WorldReader {
    pub fn select(&mut self, creature: CreatureId) {
        if self.selected.replace(creature) != Some(creature) {
            self.detail = None;
        }
    }

    /// `revision` changes when the world has. Ordering a large table may take `budget`.
    pub fn read(&mut self, world: &World, revision: u64, budget: Duration) {
        let cast = world.resource::<Cast>();
        if self.cast.as_ref().is_none_or(|known| {
            !std::sync::Arc::ptr_eq(&known.scenario, &cast.scenario) || known.summoned != cast.summoned
        }) {
            (self.cast, self.detail) = (Some(cast.clone()), None);
        }
        self.index.advance(world, revision, budget);
        let rows = Rows::new(world);
        self.rows = self.visible.clone().filter_map(|row| rows.get(self.index.id(row)?)).collect();
        self.read_detail(world, &rows, revision);

        if let Some(path) = self.export_to.take_if(|_| !self.index.is_answering()) {
            let rows: Vec<Row> = (0..self.index.len()).filter_map(|row| rows.get(self.index.id(row)?)).collect();
            self.export = Some((path, WholeTable { rows, cast: cast.clone() }));
        }
    }

    fn read_detail(&mut self, world: &World, rows: &Rows, revision: u64) {
        let found = self.selected.and_then(|id| rows.get(id).zip(Roster::find(world, id)));
        let Some((row, creature)) = found else {
            return self.detail.iter_mut().for_each(|detail| detail.is_gone = true);
        };
        let mut lives = self.detail.take().map(|detail| detail.lives).unwrap_or_default();
        if lives.samples().last().is_none_or(|last| last.time != revision) {
            lives.push(Sample { time: revision, life: row.stats.life, ..Sample::default() });
        }
        let cast = world.resource::<Cast>();
        let read =
            |gauge: Gauge| Some(Reading { gauge, value: gauge.read(creature)?, text: gauge.text(creature, cast)? });
        let gauges: Vec<Reading> = Gauge::of(cast, row.who).filter_map(read).collect();
        self.detail = Some(Detail {
            components: components(world, creature.id(), &row, &gauges),
            gauges,
            row,
            is_gone: false,
            lives,
        });
    }
}

/// Every component of an entity that is registered for reflection, whoever registered it.
fn components(world: &World, entity: Entity, row: &Row, gauges: &[Reading]) -> Vec<(&'static str, String)> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let reflected = |component: &bevy::ecs::component::ComponentInfo| {
        let (name, value) = (
            registry.get(component.type_id()?)?.type_info().type_path_table().short_path(),
            world.get_reflect(entity, component.type_id()?).ok()?,
        );
        let cast = world.resource::<Cast>();
        let named = |is_wanted: fn(Gauge) -> bool| {
            let wanted = gauges.iter().filter(|reading| is_wanted(reading.gauge));
            wanted
                .map(|reading| format!("{}: {}", reading.gauge.name(cast), reading.text))
                .collect::<Vec<_>>()
                .join(", ")
        };
        // These hold ids and bare lists, which mean nothing without the cast.
        let text = match () {
            () if value.is::<Cargo>() => row.text(Column::Cargo, cast),
            () if value.is::<Counters>() => named(|gauge| matches!(gauge, Gauge::Counter(_))),
            () if value.is::<Traits>() => named(|gauge| matches!(gauge, Gauge::Trait(_))),
            () if value.is::<Uses>() => named(|gauge| matches!(gauge, Gauge::Uses(..))),
            () => describe(value.as_partial_reflect()),
        };
        Some((name, text))
    };
    world.inspect_entity(entity).into_iter().flatten().filter_map(reflected).collect()
}

fn describe(value: &dyn PartialReflect) -> String {
    let parts: Vec<String> = match value.reflect_ref() {
        ReflectRef::Struct(fields) => (0..fields.field_len())
            .filter_map(|index| Some(format!("{}: {}", fields.name_at(index)?, describe(fields.field_at(index)?))))
            .collect(),
        ReflectRef::TupleStruct(fields) => fields.iter_fields().map(describe).collect(),
        _ => return format!("{value:?}"),
    };
    parts.join(", ")
}
