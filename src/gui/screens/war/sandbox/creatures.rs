//! The creatures to pick from: the draft's own, and those of every built-in scenario.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Color32, ScrollArea, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType};

use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{names, theme, widgets};
use crate::gui::shared::scenarios::Scenarios;
use crate::input::folded;
use crate::rules::Side;
use crate::scenario::draft::Draft;
use crate::scenario::{Creature, Scenario};
use crate::text::{grouped, shortened};

const TILE: f32 = 42.0;
const ACROSS: usize = 6;

#[derive(Clone)]
pub struct Recruit {
    source: Arc<Scenario>,
    creature: Creature,
    name: String,
}

impl Recruit {
    fn key(&self) -> &str {
        self.source.key_of(&self.creature)
    }

    /// Makes it known to a draft, and returns its key there.
    pub fn join(&self, draft: &mut Draft) -> Result<&str, String> {
        let refusal = |error: crate::InputError| {
            format!("{} can't join this war: {}", self.name, error.cause())
        };
        draft
            .adopt(&self.source, &self.creature)
            .map(|()| self.key())
            .map_err(refusal)
    }

    fn about(&self) -> String {
        let (Creature { stats, profile, .. }, rulebook) = (&self.creature, self.source.rulebook());
        let moves: Vec<&str> = profile
            .moves
            .iter()
            .map(|&id| rulebook.rule(id).name.as_str())
            .collect();
        let (life, strength) = (grouped(stats.life), grouped(stats.strength));
        format!(
            "{}\nlife {life}, strength {strength}\n{}",
            shortened(&self.name, 40),
            shortened(&moves.join(", "), 60)
        )
    }
}

#[derive(Default)]
pub struct Picker {
    /// By [`Side`], for this library.
    recruits: Option<(Arc<Scenario>, [Vec<Recruit>; 2])>,
    /// By [`Side`]: what a new regiment is made of.
    chosen: [Option<Recruit>; 2],
    search: String,
}

impl Picker {
    pub fn chosen(&self, side: Side) -> Option<&Recruit> {
        self.chosen[side as usize]
            .as_ref()
            .or_else(|| self.recruits.as_ref()?.1[side as usize].first())
    }

    pub fn choose(&mut self, side: Side, recruit: Recruit) {
        self.chosen[side as usize] = Some(recruit);
    }

    fn list(&mut self, library: &Arc<Scenario>, scenarios: &Scenarios) {
        if self
            .recruits
            .as_ref()
            .is_some_and(|(known, _)| Arc::ptr_eq(known, library))
        {
            return;
        }
        let built_ins = scenarios
            .examples
            .iter()
            .chain(&scenarios.levels)
            .map(|built_in| &built_in.scenario);
        let recruits = Side::BOTH.map(|side| {
            let (mut recruits, mut taken) = (Vec::new(), HashSet::new());
            for source in [library].into_iter().chain(built_ins.clone()) {
                let recruit = |creature| Recruit {
                    name: names::of_creature(source, &creature),
                    source: source.clone(),
                    creature,
                };
                recruits.extend(
                    source
                        .recruits(side)
                        .map(recruit)
                        .filter(|it| !taken.contains(&folded(it.key()))),
                );
                taken.extend(
                    source
                        .catalogue
                        .templates
                        .iter()
                        .map(|template| folded(&template.key)),
                );
            }
            // A creature keeps its place in the list once the draft has adopted it.
            recruits.sort_by_cached_key(|recruit| {
                (
                    recruit.key() != ["Rabbit", "ScubaArgentine"][side as usize],
                    folded(&recruit.name),
                )
            });
            recruits
        });
        self.recruits = Some((library.clone(), recruits));
    }

    /// Returns the one that was clicked. The chosen one is outlined if `marks_chosen`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        art: &mut Art,
        (library, scenarios): (&Arc<Scenario>, &Scenarios),
        side: Side,
        marks_chosen: bool,
    ) -> Option<Recruit> {
        self.list(library, scenarios);
        ui.horizontal(|ui| {
            widgets::field(
                ui,
                "Find",
                &mut self.search,
                "any creature",
                ui.available_width() - 56.0,
            )
        });
        let (search, chosen) = (
            folded(self.search.trim()),
            self.chosen(side).filter(|_| marks_chosen).map(Recruit::key),
        );
        let all = &self.recruits.as_ref()?.1[side as usize];
        let found: Vec<&Recruit> = all
            .iter()
            .filter(|it| search.is_empty() || folded(&it.name).contains(&search))
            .collect();
        let mut clicked = None;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(2.0);
            let list = ScrollArea::vertical()
                .id_salt("creatures")
                .max_height(3.4 * TILE)
                .auto_shrink([false, true]);
            list.show_rows(ui, TILE, found.len().div_ceil(ACROSS), |ui, rows| {
                for row in found.chunks(ACROSS).skip(rows.start).take(rows.len()) {
                    ui.horizontal(|ui| {
                        let is_clicked =
                            |it: &&&Recruit| show_tile(ui, art, it, chosen == Some(it.key()));
                        clicked = row
                            .iter()
                            .filter(is_clicked)
                            .last()
                            .map(|&it| it.clone())
                            .or(clicked.take());
                    });
                }
            });
        });
        clicked
    }
}

fn show_tile(ui: &mut Ui, art: &mut Art, recruit: &Recruit, is_chosen: bool) -> bool {
    let (tile, response) = ui.allocate_exact_size(Vec2::splat(TILE), Sense::click());
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Button, true, format!("Pick {}", recruit.name))
    });
    let (fill, width) = if is_chosen || response.hovered() || response.has_focus() {
        (theme::HAZE, 2.0)
    } else {
        (theme::DUSK, 0.0)
    };
    ui.painter().rect(
        tile,
        6,
        fill,
        (width, if is_chosen { theme::GOLD } else { theme::MIST }),
        StrokeKind::Inside,
    );
    art.paint(
        ui,
        &Picture::of_creature(&recruit.source, &recruit.creature),
        tile.shrink(2.0),
        Color32::WHITE,
    );
    response
        .on_hover_ui(|ui| _ = ui.label(recruit.about()))
        .clicked()
}
