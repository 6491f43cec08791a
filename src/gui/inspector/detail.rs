//! The selected creature: its components, its stats and their sources, and its plots.

use egui::{ComboBox, Grid, Key, Label, RichText, ScrollArea, TextEdit, Ui};
use egui_plot::LineStyle;

use super::history::{History, Sample};
use super::reader::Answer;
use super::row::{self, CARGO, PLACE, Row};
use super::selection::{Detail, Reading};
use crate::battle::{Cast, Edit, Gauge};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{chart, theme, widgets};
use crate::rules::{Side, Stat};
use crate::scenario::{self, Overrides, REPLACED, Source};
use crate::survey::{Column, Measure, Population};
use crate::text::{grouped, printable, shortened};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Stats,
    Components,
    Plots,
    Spawn,
    Systems,
}

#[derive(Default)]
pub struct DetailView {
    tab: Tab,
    editor: Editor,
    /// The template to spawn, and where.
    spawn: (String, String),
}

/// What only a duel has: its history, and the stepper of its systems.
pub type DuelParts<'a> = (&'a History, &'a mut dyn FnMut(&mut Ui));

impl DetailView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        answer: &Answer,
        art: &mut Art,
        duel: Option<DuelParts>,
    ) -> Option<TypedEdit> {
        let tabs = [
            (Tab::Stats, "Stats"),
            (Tab::Components, "Components"),
            (Tab::Plots, "Plots"),
            (Tab::Spawn, "Spawn"),
            (Tab::Systems, "Systems"),
        ];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            tabs.into_iter()
                .take(if duel.is_some() { 5 } else { 3 })
                .for_each(|(tab, name)| drop(ui.selectable_value(&mut self.tab, tab, name)));
        });
        let (cast, mut edit) = (&answer.population.cast, None);
        ScrollArea::vertical()
            .auto_shrink(false)
            .stick_to_bottom(self.tab == Tab::Systems)
            .show(ui, |ui| match (self.tab, &answer.detail, duel) {
                (Tab::Systems, _, Some((_, systems))) => systems(ui),
                (Tab::Spawn, ..) => edit = self.show_spawn(ui, cast),
                (_, None, _) => drop(ui.weak("Select a row, or click a creature.")),
                (tab, Some(detail), duel) => {
                    heading(ui, detail, cast, art);
                    match (tab, duel) {
                        (Tab::Plots, Some((history, _))) => duel_plots(ui, detail, history, cast),
                        (Tab::Plots, None) => war_plot(ui, detail, cast),
                        (Tab::Components, _) => components(ui, detail),
                        (_, duel) => {
                            edit = self
                                .editor
                                .show(ui, detail, &answer.population, duel.is_some())
                        }
                    }
                }
            });
        edit
    }

    fn show_spawn(&mut self, ui: &mut Ui, cast: &Cast) -> Option<TypedEdit> {
        const LISTED: usize = 300;
        let (template, place) = &mut self.spawn;
        ui.horizontal(|ui| {
            widgets::field(ui, "Template", template, "e.g. Dragon", 220.0);
            ComboBox::from_id_salt("templates")
                .selected_text("Pick")
                .width(60.0)
                .show_ui(ui, |ui| {
                    let keys = cast
                        .scenario
                        .catalogue
                        .templates
                        .iter()
                        .map(|template| &template.key);
                    for key in keys.filter(|key| !key.starts_with(REPLACED)).take(LISTED) {
                        ui.selectable_value(template, key.clone(), shortened(key, 40));
                    }
                });
        });
        ui.horizontal(|ui| widgets::field(ui, "Place in the queue", place, "1, the head", 110.0));
        ui.add_enabled(!template.is_empty(), widgets::primary("Spawn it"))
            .clicked()
            .then(|| {
                let place =
                    widgets::whole("the place", if place.is_empty() { "1" } else { place })?;
                Ok(Edit::Summon {
                    template: scenario::Key::new(template.trim()),
                    traits: Overrides::default(),
                    place,
                })
            })
    }
}

fn heading(ui: &mut Ui, detail: &Detail, cast: &Cast, art: &mut Art) {
    let creature = cast.role(detail.row.who.role);
    ui.horizontal(|ui| {
        ui.add(art.image(ui, &Picture::of_creature(&cast.scenario, creature), 30.0));
        if detail.is_gone || detail.row.stats.life < 1 {
            ui.colored_label(
                theme::CORAL,
                if detail.is_gone {
                    "gone; as last seen"
                } else {
                    "dead"
                },
            );
        }
        ui.add(Label::new(widgets::title(&creature.name, 16.0)).truncate());
    });
}

fn components(ui: &mut Ui, detail: &Detail) {
    Grid::new("components")
        .num_columns(2)
        .striped(true)
        .min_row_height(18.0)
        .show(ui, |ui| {
            for (name, value) in &detail.components {
                ui.label(RichText::new(*name).monospace().color(theme::GOLD));
                ui.add(Label::new(RichText::new(printable(value)).monospace()).truncate());
                ui.end_row();
            }
        });
}

fn source(row: &Row, stat: Stat, cast: &Cast) -> String {
    let creature = cast.role(row.who.role);
    let began = grouped(creature.stats[stat]);
    match creature.sources[stat as usize] {
        Source::Default => format!("{began} by default"),
        Source::Entry => format!("{began} from its own entry"),
        Source::Template(id) => format!(
            "{began} from {}",
            shortened(&cast.scenario.catalogue.template(id).key, 40)
        ),
    }
}

fn note(reading: &Reading, row: &Row, cast: &Cast) -> Option<String> {
    match reading.gauge {
        Gauge::Counter(_) => Some(format!("up to {}", reading.gauge.limits(cast).end())),
        Gauge::Trait(index) => {
            let dice = cast.role(row.who.role).profile.traits[index].dice.as_ref();
            dice.map(|dice| format!("added to {dice}"))
        }
        _ => None,
    }
}

/// An edit, or why what was typed is none.
pub type TypedEdit = Result<Edit, String>;

/// The field being typed in, which holds still while the fight goes on.
#[derive(Default)]
struct Editor(Option<(egui::Id, String)>);

impl Editor {
    fn show(
        &mut self,
        ui: &mut Ui,
        detail: &Detail,
        population: &Population,
        may_edit: bool,
    ) -> Option<TypedEdit> {
        let (row, cast, mut typed) = (&detail.row, &population.cast, None);
        let may_edit =
            may_edit && !detail.is_gone && (row.who.side() == Side::Hero || row.place.is_some());
        ui.spacing_mut().interact_size.y = 20.0;
        Grid::new("stats")
            .num_columns(3)
            .spacing([10.0, 3.0])
            .show(ui, |ui| {
                for column in Stat::ALL
                    .map(Measure::Stat)
                    .map(Column::Number)
                    .into_iter()
                    .chain([CARGO])
                    .chain(row.place.map(|_| PLACE))
                {
                    let label = ui.weak(row::title(column, cast));
                    if !may_edit {
                        ui.label(shortened(&row.text(column, population), 20));
                    } else if let Some(text) =
                        self.field(ui, row.plain(column, population), label.id)
                    {
                        typed = Some(edit(row, column, &text));
                    }
                    match column {
                        Column::Number(Measure::Stat(stat)) => drop(
                            ui.add(
                                Label::new(
                                    RichText::new(source(row, stat, cast))
                                        .small()
                                        .color(theme::MIST),
                                )
                                .truncate(),
                            ),
                        ),
                        CARGO if may_edit => drop(
                            ui.label(
                                RichText::new("items, with | between")
                                    .small()
                                    .color(theme::MIST),
                            ),
                        ),
                        PLACE if may_edit && ui.small_button("Remove from the queue").clicked() => {
                            typed = Some(Ok(Edit::Remove {
                                creature: row.who.id,
                            }))
                        }
                        _ => {}
                    }
                    ui.end_row();
                }
                for reading in &detail.gauges {
                    let name = reading.gauge.name(cast);
                    let label = ui.weak(shortened(&name, 18));
                    if !may_edit {
                        ui.label(shortened(&reading.text, 20));
                    } else if let Some(text) = self.field(ui, reading.value.to_string(), label.id) {
                        let value = widgets::whole(&name, &text);
                        typed = Some(value.map(|value| Edit::Adjust {
                            creature: row.who.id,
                            gauge: name,
                            value,
                        }));
                    }
                    let note = note(reading, row, cast)
                        .filter(|_| may_edit)
                        .unwrap_or_default();
                    ui.add(Label::new(RichText::new(note).small().color(theme::MIST)).truncate());
                    ui.end_row();
                }
                let moves = cast
                    .role(row.who.role)
                    .profile
                    .moves
                    .iter()
                    .map(|&id| &*cast.rulebook().rule(id).key);
                if cast.rulebook().rule_set.has_move_lists {
                    ui.weak("moves");
                    ui.add(Label::new(moves.collect::<Vec<_>>().join(", ")).truncate());
                    ui.end_row();
                }
            });
        typed
    }

    /// Returns the text, once it is entered and differs from `now`.
    fn field(&mut self, ui: &mut Ui, now: String, label: egui::Id) -> Option<String> {
        let mut text = self
            .0
            .take_if(|(edited, _)| *edited == label)
            .map_or_else(|| now.clone(), |(_, text)| text);
        let field = ui
            .add_sized([140.0, 20.0], TextEdit::singleline(&mut text))
            .labelled_by(label);
        if field.has_focus() {
            self.0 = Some((label, text));
            return None;
        }
        (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && text != now)
            .then_some(text)
    }
}

fn edit(row: &Row, column: Column, text: &str) -> TypedEdit {
    let creature = row.who.id;
    Ok(match column {
        Column::Number(Measure::Stat(stat)) => Edit::Set {
            creature,
            stat,
            value: widgets::whole(stat.name(), text)?,
        },
        PLACE => Edit::Reorder {
            creature,
            place: widgets::whole("place", text)?,
        },
        _ => Edit::Cargo {
            creature,
            items: text
                .split('|')
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .map(scenario::Key::new)
                .collect(),
        },
    })
}

fn duel_plots(ui: &mut Ui, detail: &Detail, history: &History, cast: &Cast) {
    match history.of(detail.row.who.id) {
        [] if detail.row.stats.life < 1 => {
            _ = ui.weak("It has fallen, and none of its turns is remembered.")
        }
        [] => {
            _ = ui.weak(format!(
                "It has fought no turn yet. {}",
                life_so_far(detail, cast)
            ))
        }
        samples => plots(ui, samples, true),
    }
}

/// A war keeps nothing for each creature, so only the selected one has a plot.
fn war_plot(ui: &mut Ui, detail: &Detail, cast: &Cast) {
    ui.label(life_so_far(detail, cast));
    match detail.lives.samples() {
        samples @ [_, _, ..] => plots(ui, samples, false),
        _ => _ = ui.weak("Its life is plotted from the tick at which it was selected."),
    }
}

fn life_so_far(Detail { row, .. }: &Detail, cast: &Cast) -> String {
    format!(
        "Life {}, from {} at its start.",
        grouped(row.stats.life),
        grouped(cast.role(row.who.role).stats.life)
    )
}

fn plots(ui: &mut Ui, samples: &[Sample], has_totals: bool) {
    let over_time = |value: fn(&Sample) -> f64| {
        samples
            .iter()
            .map(move |sample| [sample.time as f64, value(sample)])
    };
    let height = (ui.available_height() - 30.0).max(90.0);
    ui.columns(1 + usize::from(has_totals), |columns| {
        columns[0].small(if has_totals {
            "Life, by turn"
        } else {
            "Life, by tick"
        });
        chart::plot("life")
            .height(height)
            .include_y(0.0)
            .show(&mut columns[0], |plot| {
                plot.line(chart::line(
                    "life",
                    over_time(|sample| sample.life.into()),
                    theme::TEAL,
                ))
            });
        let Some(ui) = columns.get_mut(1) else { return };
        ui.small("Totals, by turn");
        chart::plot("totals")
            .height(height)
            .legend(chart::legend().position(egui_plot::Corner::LeftTop))
            .show(ui, |plot| {
                plot.line(chart::line(
                    "dealt (solid)",
                    over_time(|sample| sample.dealt as f64),
                    theme::GOLD,
                ));
                plot.line(
                    chart::line(
                        "taken (dashed)",
                        over_time(|sample| sample.taken as f64),
                        theme::CORAL,
                    )
                    .style(LineStyle::dashed_dense()),
                );
                plot.line(
                    chart::line(
                        "magick (dotted)",
                        over_time(|sample| sample.magick as f64),
                        theme::VIOLET,
                    )
                    .style(LineStyle::dotted_dense()),
                );
            });
    });
}
