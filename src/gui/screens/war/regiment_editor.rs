//! The fields by which a regiment is changed at the present tick.

use egui::{ComboBox, Grid, Id, RichText, TextEdit, Ui, vec2};

use super::running::RunningWar;
use super::worker::{RegimentReport, WarReport, breaking_shock};
use crate::battle::{CreatureId, Gauge, Identity};
use crate::gui::look::{theme, widgets};
use crate::rules::Stat;
use crate::scenario::{Direction, FormulaText, Order, OrderReader};
use crate::survey::{CreatureColumn, Grouping};
use crate::text::{grouped, shortened};
use crate::war::WarEdit;

/// An edit, or why what was typed is none.
type TypedWarEdit = Result<WarEdit, String>;

#[derive(Default)]
pub struct RegimentEditor {
    /// Counted through both sides.
    regiment: usize,
    orders: LiveField,
    shock: LiveField,
    /// The name of the one to set in every member.
    number: String,
    value: LiveField,
    error: Option<String>,
}

/// It shows a value that changes, and holds still from when it is typed in until that is accepted.
#[derive(Default)]
struct LiveField {
    typed: Option<String>,
}

impl LiveField {
    /// Returns what `read` makes of the text, once that is entered.
    fn show(
        &mut self,
        ui: &mut Ui,
        labelled: (Id, &str),
        current: String,
        read: impl FnOnce(&str) -> TypedWarEdit,
    ) -> Option<TypedWarEdit> {
        let (label, hint) = labelled;
        let mut text = self.typed.clone().unwrap_or(current);
        let field = TextEdit::singleline(&mut text)
            .hint_text(hint)
            .margin(vec2(6.0, 4.0));
        let field = ui.add(field).labelled_by(label);
        if !widgets::is_entered(ui, &field) {
            if field.has_focus() {
                self.typed = Some(text);
            } else if field.lost_focus() {
                self.typed = None;
            }
            return None;
        }
        let edit = read(&text);
        self.typed = edit.is_err().then_some(text);
        Some(edit)
    }
}

impl RegimentEditor {
    pub fn choose(&mut self, regiment: usize) {
        *self = Self {
            regiment,
            ..Self::default()
        };
    }

    pub fn show(&mut self, ui: &mut Ui, war: &RunningWar, report: &WarReport) -> Option<WarEdit> {
        if self.regiment >= report.regiments.len() {
            self.choose(0);
        }
        let mut typed = None;
        Grid::new("regiment")
            .num_columns(2)
            .spacing([8.0, 6.0])
            .show(ui, |ui| {
                self.show_choice(ui, war, report);
                ui.end_row();
                let regiment = &report.regiments[self.regiment];
                let lines = [
                    Self::show_orders,
                    Self::show_members,
                    Self::show_facing,
                    Self::show_shock,
                ];
                for show_line in lines {
                    typed = show_line(self, ui, war, regiment).or(typed.take());
                    ui.end_row();
                }
            });

        if let Some(typed) = &typed {
            self.error = typed.as_ref().err().cloned();
        }
        if let Some(error) = &self.error {
            widgets::error(ui, error);
        }
        typed?.ok()
    }

    fn show_choice(&mut self, ui: &mut Ui, war: &RunningWar, report: &WarReport) {
        let name_of = |regiment| shortened(&war.armies.name_at(regiment), 30);
        let label = ui.weak("Regiment");
        let mut chosen = self.regiment;
        let list = ComboBox::from_id_salt("edited regiment").width(220.0);
        let list = list.selected_text(name_of(chosen)).show_ui(ui, |ui| {
            for regiment in 0..report.regiments.len() {
                ui.selectable_value(&mut chosen, regiment, name_of(regiment));
            }
        });
        list.response.labelled_by(label.id);
        if chosen != self.regiment {
            self.choose(chosen);
        }
    }

    fn show_orders(
        &mut self,
        ui: &mut Ui,
        war: &RunningWar,
        now: &RegimentReport,
    ) -> Option<TypedWarEdit> {
        let regiment = self.regiment;
        let to_do = now.orders.get(now.state.order..).unwrap_or_default();
        let current = Order::list_text(to_do, &|place| war.armies.name_at(place));
        let read = |text: &str| {
            let mut orders = Vec::new();
            if !text.trim().is_empty() {
                let read =
                    OrderReader::new(&war.armies).read(&FormulaText::new(text), now.census().side);
                orders = read.map_err(|error| error.cause().to_owned())?;
            }
            Ok(WarEdit::Orders { regiment, orders })
        };

        let label = ui.weak("Orders");
        ui.spacing_mut().text_edit_width = 290.0;
        self.orders
            .show(ui, (label.id, "attack; or go 9,20; hold"), current, read)
    }

    fn show_members(
        &mut self,
        ui: &mut Ui,
        war: &RunningWar,
        _: &RegimentReport,
    ) -> Option<TypedWarEdit> {
        let regiment = self.regiment;
        let names = editable_numbers(war, regiment);
        if !names.contains(&self.number) {
            self.number.clone_from(&names[0]);
        }

        let label = ui.weak("Give each");
        let line = |ui: &mut Ui| {
            let list = ComboBox::from_id_salt("edited number").width(130.0);
            list.selected_text(shortened(&self.number, 14))
                .show_ui(ui, |ui| {
                    for name in &names {
                        ui.selectable_value(&mut self.number, name.clone(), shortened(name, 30));
                    }
                });
            let number = self.number.clone();
            let read = |text: &str| {
                let value = widgets::whole(&number, text)?;
                Ok(WarEdit::Members {
                    regiment,
                    number,
                    value,
                })
            };
            ui.spacing_mut().text_edit_width = 90.0;
            self.value
                .show(ui, (label.id, "a number"), String::new(), read)
        };
        ui.horizontal(line).inner
    }

    fn show_facing(
        &mut self,
        ui: &mut Ui,
        _: &RunningWar,
        now: &RegimentReport,
    ) -> Option<TypedWarEdit> {
        ui.weak("Facing");
        let mut facing = now.state.facing;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for direction in Direction::ALL {
                ui.selectable_value(&mut facing, direction, direction.name());
            }
        });
        let regiment = self.regiment;
        (facing != now.state.facing).then_some(Ok(WarEdit::Facing { regiment, facing }))
    }

    fn show_shock(
        &mut self,
        ui: &mut Ui,
        war: &RunningWar,
        now: &RegimentReport,
    ) -> Option<TypedWarEdit> {
        let regiment = self.regiment;
        let read = |text: &str| {
            let shock = widgets::whole("shock", text)?;
            Ok(WarEdit::Shock { regiment, shock })
        };
        let note = match breaking_shock(war.regiment(regiment)) {
            Some(shock) => format!("it routs at {}", grouped(shock)),
            None => "it never routs".into(),
        };

        let label = ui.weak("Shock");
        let line = |ui: &mut Ui| {
            ui.spacing_mut().text_edit_width = 90.0;
            let edit = self
                .shock
                .show(ui, (label.id, ""), now.state.shock.to_string(), read);
            ui.label(RichText::new(note).small().color(theme::MIST));
            edit
        };
        ui.horizontal(line).inner
    }
}

/// Life is the first.
fn editable_numbers(war: &RunningWar, regiment: usize) -> Vec<String> {
    let population = &war.population;
    let cast = &population.cast;
    let member = Identity {
        id: CreatureId(0),
        cast_id: population.groups(Grouping::Regiment)[regiment].cast_id,
    };

    let plays_part = |&stat: &Stat| {
        !population
            .idle_columns
            .contains(&CreatureColumn::of_stat(stat))
    };
    let stats = Stat::ALL.into_iter().filter(plays_part);
    let gauges = Gauge::of(cast, member).filter(|gauge| gauge.vital().is_some());
    let stats = stats.map(|stat| stat.name().to_owned());
    stats.chain(gauges.map(|gauge| gauge.name(cast))).collect()
}
