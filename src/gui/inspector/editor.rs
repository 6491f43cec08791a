//! The Stats tab: the selected creature's numbers, where they came from, and fields to change them.

use egui::{Grid, Id, Key, Label, RichText, TextEdit, Ui};

use super::row::CreatureRow;
use super::selection::{GaugeReading, SelectedCreature};
use crate::battle::{Cast, Edit, Gauge};
use crate::gui::look::{theme, widgets};
use crate::rules::{Side, Stat};
use crate::scenario::{self, Source};
use crate::survey::{CreatureColumn, Population};
use crate::text::{grouped, shortened};

/// An edit, or why what was typed is none.
pub type TypedEdit = Result<Edit, String>;

#[derive(Default)]
pub struct StatEditor {
    /// The field being typed in, by its label. It holds still while the fight goes on.
    typing: Option<(Id, String)>,
}

impl StatEditor {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        selected: &SelectedCreature,
        population: &Population,
    ) -> Option<TypedEdit> {
        let row = &selected.row;
        let is_in_the_fight = row.identity.side() == Side::Hero || row.place.is_some();
        let mut grid = StatGrid {
            editor: self,
            row,
            population,
            may_edit: !selected.is_gone && is_in_the_fight,
            edit: None,
        };

        let plays_part = |column| !population.idle_columns.contains(&column);
        // In a war there is less room, and no cargo to type.
        ui.spacing_mut().text_edit_width = if population.is_war { 76.0 } else { 140.0 };
        ui.spacing_mut().interact_size.y = 20.0;
        let layout = Grid::new("stats").num_columns(3).spacing([10.0, 3.0]);
        layout.show(ui, |ui| {
            for stat in Stat::ALL {
                if plays_part(CreatureColumn::of_stat(stat)) {
                    grid.show_stat(ui, stat);
                }
            }
            if plays_part(CreatureColumn::CARGO) {
                grid.show_cargo(ui);
            }
            if row.place.is_some() && plays_part(CreatureColumn::PLACE) {
                grid.show_place(ui);
            }
            for reading in &selected.gauges {
                grid.show_gauge(ui, reading);
            }
            if population.cast.rulebook().rule_set.has_move_lists {
                show_rules(ui, selected, &population.cast);
            }
        });
        grid.edit
    }

    /// Returns the text, once it is entered and differs from `current`.
    fn show_field(&mut self, ui: &mut Ui, label: Id, current: &str) -> Option<String> {
        let mut text = match self.typing.take_if(|(typed_in, _)| *typed_in == label) {
            Some((_, typed)) => typed,
            None => current.to_owned(),
        };
        let size = [ui.spacing().text_edit_width, 20.0];
        let field = ui.add_sized(size, TextEdit::singleline(&mut text));
        let field = field.labelled_by(label);
        if field.has_focus() {
            self.typing = Some((label, text));
            return None;
        }

        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_entered && text != current {
            Some(text)
        } else {
            None
        }
    }
}

/// One frame's lines of the tab. Each is a name, a value and a note.
struct StatGrid<'a> {
    editor: &'a mut StatEditor,
    row: &'a CreatureRow,
    population: &'a Population,
    may_edit: bool,
    edit: Option<TypedEdit>,
}

impl StatGrid<'_> {
    /// A war's cargo, queues and traits are fixed.
    fn may_edit_all(&self) -> bool {
        self.may_edit && !self.population.is_war
    }

    fn show_stat(&mut self, ui: &mut Ui, stat: Stat) {
        let creature = self.row.identity.id;
        if let Some(text) = self.show_column(ui, CreatureColumn::of_stat(stat)) {
            let value = widgets::whole(stat.name(), &text);
            self.edit = Some(value.map(|value| Edit::Set {
                creature,
                stat,
                value,
            }));
        }
        let origin = origin_of_stat(self.row, stat, &self.population.cast);
        ui.add(note(origin).truncate());
        ui.end_row();
    }

    fn show_cargo(&mut self, ui: &mut Ui) {
        if let Some(text) = self.show_column(ui, CreatureColumn::CARGO) {
            let items = text.split('|').map(str::trim);
            let items = items.filter(|item| !item.is_empty());
            self.edit = Some(Ok(Edit::Cargo {
                creature: self.row.identity.id,
                items: items.map(scenario::Key::new).collect(),
            }));
        }
        if self.may_edit_all() {
            ui.add(note("items, with | between".into()));
        }
        ui.end_row();
    }

    fn show_place(&mut self, ui: &mut Ui) {
        let creature = self.row.identity.id;
        if let Some(text) = self.show_column(ui, CreatureColumn::PLACE) {
            let place = widgets::whole("place", &text);
            self.edit = Some(place.map(|place| Edit::Reorder { creature, place }));
        }
        if self.may_edit_all() && ui.small_button("Remove from the queue").clicked() {
            self.edit = Some(Ok(Edit::Remove { creature }));
        }
        ui.end_row();
    }

    fn show_gauge(&mut self, ui: &mut Ui, reading: &GaugeReading) {
        let cast = &self.population.cast;
        let name = reading.gauge.name(cast);
        let label = ui.weak(shortened(&name, 18));
        let may_edit = match reading.gauge {
            Gauge::Trait(_) => self.may_edit_all(),
            _ => self.may_edit,
        };
        if !may_edit {
            ui.label(shortened(&reading.text, 20));
            ui.end_row();
            return;
        }

        let current = reading.value.to_string();
        if let Some(text) = self.editor.show_field(ui, label.id, &current) {
            let value = widgets::whole(&name, &text);
            self.edit = Some(value.map(|value| Edit::Adjust {
                creature: self.row.identity.id,
                gauge: name,
                value,
            }));
        }
        if let Some(hint) = hint_for_gauge(reading.gauge, self.row, cast) {
            ui.add(note(hint).truncate());
        }
        ui.end_row();
    }

    /// A line's name and value. Returns the text that was entered in place of the value.
    fn show_column(&mut self, ui: &mut Ui, column: CreatureColumn) -> Option<String> {
        let label = ui.weak(column.title(&self.population.cast));
        let may_edit = match column {
            CreatureColumn::CARGO | CreatureColumn::PLACE => self.may_edit_all(),
            _ => self.may_edit,
        };
        if !may_edit {
            ui.label(shortened(&self.row.text(column, self.population), 20));
            return None;
        }
        let current = self.row.plain_text(column, self.population);
        self.editor.show_field(ui, label.id, &current)
    }
}

/// The keys of its moves, of those that its strategy may pick, and of its triggers.
fn show_rules(ui: &mut Ui, selected: &SelectedCreature, cast: &Cast) {
    let rulebook = cast.rulebook();
    let profile = &cast.creature(selected.row.identity.cast_id).profile;
    let mut moves: Vec<&str> = profile
        .all_moves()
        .map(|choice| &*rulebook.rule(choice).key)
        .collect();
    let picked = moves.split_off(profile.moves.len());
    let triggers = rulebook.trigger_keys(&selected.triggers);

    for (name, keys) in [
        ("moves", moves),
        ("may pick", picked),
        ("triggers", triggers),
    ] {
        if !keys.is_empty() {
            ui.weak(name);
            ui.add(Label::new(keys.join(", ")).truncate());
            ui.end_row();
        }
    }
}

fn note(text: String) -> Label {
    Label::new(RichText::new(text).small().color(theme::MIST))
}

fn origin_of_stat(row: &CreatureRow, stat: Stat, cast: &Cast) -> String {
    let creature = cast.creature(row.identity.cast_id);
    let first_value = grouped(creature.stats[stat]);
    match creature.sources[stat as usize] {
        Source::Default => format!("{first_value} by default"),
        Source::Entry => format!("{first_value} from its own entry"),
        Source::Template(template) => {
            let key = shortened(&cast.scenario.catalogue.template(template).key, 40);
            format!("{first_value} from {key}")
        }
    }
}

fn hint_for_gauge(gauge: Gauge, row: &CreatureRow, cast: &Cast) -> Option<String> {
    match gauge {
        Gauge::Counter(_) => Some(format!("up to {}", gauge.limits(cast).end())),
        Gauge::Trait(index) => {
            let traits = &cast.creature(row.identity.cast_id).profile.traits;
            let dice = traits[index].dice.as_ref()?;
            Some(format!("added to {dice}"))
        }
        _ => None,
    }
}
