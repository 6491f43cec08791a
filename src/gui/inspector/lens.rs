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
use crate::battle::{Cargo, Cast, CreatureId, Roster};
use crate::gui::look::chart::Series;
use crate::gui::task::Task;
use crate::output::write_atomically;
use crate::text::csv_text;

/// The selected creature, as it was last seen.
pub struct Detail {
    pub row: Row,
    /// Each reflected component's name and value.
    pub components: Vec<(&'static str, String)>,
    /// Its entity has left the world.
    pub is_gone: bool,
    /// Its life at each revision since it was selected.
    pub lives: Series<Sample>,
}

#[derive(Default)]
pub struct Lens {
    pub index: Index,
    /// The table rows in view.
    pub visible: Range<usize>,
    pub rows: Vec<Row>,
    pub cast: Option<Cast>,
    pub selected: Option<CreatureId>,
    pub detail: Option<Detail>,
    export_to: Option<PathBuf>,
    pub exporting: Task<PathBuf>,
}

impl Lens {
    pub fn select(&mut self, creature: CreatureId) {
        if self.selected.replace(creature) != Some(creature) {
            self.detail = None;
        }
    }

    /// Writes the table, as it is sorted and filtered, at the next reading.
    pub fn export(&mut self, path: PathBuf) {
        self.export_to = Some(path);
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
        let reader = Rows::new(world);
        self.rows = self.visible.clone().filter_map(|row| reader.get(self.index.id(row)?)).collect();
        self.read_detail(world, &reader, revision);

        if let Some(path) = self.export_to.take_if(|_| !self.index.is_answering()) {
            let rows: Vec<Row> = (0..self.index.len()).filter_map(|row| reader.get(self.index.id(row)?)).collect();
            let cast = cast.clone();
            self.exporting = Task::start(move |_| {
                let header = Column::all().map(|column| column.name().to_owned()).collect();
                write_atomically(
                    &path,
                    csv_text([header].into_iter().chain(rows.iter().map(|row| row.csv_cells(&cast)))).as_bytes(),
                )
                .map(|()| path)
            });
        }
    }

    fn read_detail(&mut self, world: &World, reader: &Rows, revision: u64) {
        let found = self.selected.and_then(|id| reader.get(id).zip(Roster::find(world, id)));
        let Some((row, creature)) = found else {
            return self.detail.iter_mut().for_each(|detail| detail.is_gone = true);
        };
        let mut lives = self.detail.take().map(|detail| detail.lives).unwrap_or_default();
        if lives.samples().last().is_none_or(|last| last.time != revision) {
            lives.push(Sample { time: revision, life: row.stats.life, ..Sample::default() });
        }
        self.detail = Some(Detail { components: components(world, creature.id(), &row), row, is_gone: false, lives });
    }
}

/// Every component of an entity that is registered for reflection, whoever registered it.
fn components(world: &World, entity: Entity, row: &Row) -> Vec<(&'static str, String)> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let reflected = |component: &bevy::ecs::component::ComponentInfo| {
        let (name, value) = (
            registry.get(component.type_id()?)?.type_info().type_path_table().short_path(),
            world.get_reflect(entity, component.type_id()?).ok()?,
        );
        // A cargo holds ids, which mean nothing without the cast.
        Some((
            name,
            if value.is::<Cargo>() {
                row.text(Column::Cargo, world.resource())
            } else {
                describe(value.as_partial_reflect())
            },
        ))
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
