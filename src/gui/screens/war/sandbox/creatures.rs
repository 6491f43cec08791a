//! The creatures to pick from: the draft's own, and those of every built-in scenario.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::{Color32, ScrollArea, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType};

use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{names, theme, widgets};
use crate::gui::shared::scenarios::Scenarios;
use crate::input::folded;
use crate::rules::Side;
use crate::scenario::draft::WarDraft;
use crate::scenario::{Creature, Scenario};
use crate::text::{grouped, shortened};

const TILE_SIDE: f32 = 42.0;
const TILES_ACROSS: usize = 6;
/// Part of a row shows, as a sign that the list scrolls.
const ROWS_IN_VIEW: f32 = 3.4;

#[derive(Default)]
pub struct CreaturePicker {
    /// The library that the lists were made for.
    listed_library: Option<Arc<Scenario>>,
    /// By [`Side`].
    lists: [Vec<Recruit>; 2],
    /// By [`Side`]: what a new regiment is made of.
    chosen: [Option<Recruit>; 2],
    search: String,
}

impl CreaturePicker {
    /// There is none only before the first list is made.
    pub fn chosen(&self, side: Side) -> Option<&Recruit> {
        let first = self.lists[side as usize].first();
        self.chosen[side as usize].as_ref().or(first)
    }

    pub fn choose(&mut self, side: Side, recruit: Recruit) {
        self.chosen[side as usize] = Some(recruit);
    }

    /// Makes the lists again, if the draft's library is another.
    pub fn list_for(&mut self, library: &Arc<Scenario>, scenarios: &Scenarios) {
        let listed = self.listed_library.as_ref();
        if !listed.is_some_and(|listed| Arc::ptr_eq(listed, library)) {
            self.lists = Side::BOTH.map(|side| recruits_for(side, library, scenarios));
            self.listed_library = Some(library.clone());
        }
    }

    /// Returns the one that was clicked. The chosen one is outlined if `marks_chosen`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        art: &mut Art,
        side: Side,
        marks_chosen: bool,
    ) -> Option<Recruit> {
        ui.horizontal(|ui| {
            let width = ui.available_width() - 56.0;
            widgets::field(ui, "Find", &mut self.search, "any creature", width)
        });
        let search = folded(self.search.trim());
        let found: Vec<&Recruit> = self.lists[side as usize]
            .iter()
            .filter(|recruit| search.is_empty() || folded(&recruit.name).contains(&search))
            .collect();

        let marked_key = match self.chosen(side) {
            Some(chosen) if marks_chosen => Some(chosen.key()),
            _ => None,
        };
        let tiles = ui.scope(|ui| show_tiles(ui, art, &found, marked_key));
        tiles.inner.cloned()
    }
}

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
    pub fn join(&self, draft: &mut WarDraft) -> Result<&str, String> {
        match draft.adopt(&self.source, &self.creature) {
            Ok(()) => Ok(self.key()),
            Err(error) => Err(format!(
                "{} can't join this war: {}",
                self.name,
                error.cause()
            )),
        }
    }

    fn about(&self) -> String {
        let name = shortened(&self.name, 40);
        let life = grouped(self.creature.stats.life);
        let strength = grouped(self.creature.stats.strength);

        let rulebook = self.source.rulebook();
        let moves = self.creature.profile.moves.iter();
        let moves: Vec<&str> = moves.map(|&own| &*rulebook.rule(own).name).collect();
        let moves = shortened(&moves.join(", "), 60);
        format!("{name}\nlife {life}, strength {strength}\n{moves}")
    }
}

/// Where several scenarios use one key, the first of them has it.
fn recruits_for(side: Side, library: &Arc<Scenario>, scenarios: &Scenarios) -> Vec<Recruit> {
    let built_ins = scenarios.built_ins().map(|built_in| &built_in.scenario);
    let mut recruits = Vec::new();
    let mut taken_keys = HashSet::new();
    for source in std::iter::once(library).chain(built_ins) {
        for creature in source.recruits(side) {
            if !taken_keys.contains(&folded(source.key_of(&creature))) {
                recruits.push(Recruit {
                    name: names::of_creature(source, &creature),
                    source: source.clone(),
                    creature,
                });
            }
        }
        let templates = source.catalogue.templates.iter();
        taken_keys.extend(templates.map(|template| folded(&template.key)));
    }

    tell_namesakes_apart(&mut recruits);

    let first_key = match side {
        Side::Hero => "Rabbit",
        Side::Array => "ScubaArgentine",
    };
    // By name, so that a creature keeps its place in the list once the draft has adopted it.
    recruits.sort_by_cached_key(|recruit| (recruit.key() != first_key, folded(&recruit.name)));
    recruits
}

/// Those who share a name get their keys after it, since no two keys are alike.
fn tell_namesakes_apart(recruits: &mut [Recruit]) {
    let mut bearers: HashMap<String, usize> = HashMap::new();
    for recruit in recruits.iter() {
        *bearers.entry(folded(&recruit.name)).or_default() += 1;
    }
    for recruit in recruits {
        let name = folded(&recruit.name);
        if bearers[&name] > 1 && folded(recruit.key()) != name {
            recruit.name = format!("{} ({})", recruit.name, recruit.key());
        }
    }
}

/// Returns the one that was clicked. Only the rows in view are laid out.
fn show_tiles<'a>(
    ui: &mut Ui,
    art: &mut Art,
    recruits: &[&'a Recruit],
    marked_key: Option<&str>,
) -> Option<&'a Recruit> {
    ui.spacing_mut().item_spacing = Vec2::splat(2.0);
    let rows = recruits.chunks(TILES_ACROSS);
    let list = ScrollArea::vertical()
        .id_salt("creatures")
        .max_height(ROWS_IN_VIEW * TILE_SIDE)
        .auto_shrink([false, true]);

    let mut clicked = None;
    list.show_rows(ui, TILE_SIDE, rows.len(), |ui, in_view| {
        for row in rows.skip(in_view.start).take(in_view.len()) {
            ui.horizontal(|ui| {
                for &recruit in row {
                    if show_tile(ui, art, recruit, marked_key == Some(recruit.key())) {
                        clicked = Some(recruit);
                    }
                }
            });
        }
    });
    clicked
}

/// Returns whether it was clicked.
fn show_tile(ui: &mut Ui, art: &mut Art, recruit: &Recruit, is_marked: bool) -> bool {
    let (tile, response) = ui.allocate_exact_size(Vec2::splat(TILE_SIDE), Sense::click());
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Button, true, format!("Pick {}", recruit.name))
    });

    let (fill, outline) = if is_marked {
        (theme::HAZE, (2.0, theme::GOLD))
    } else if response.hovered() || response.has_focus() {
        (theme::HAZE, (2.0, theme::MIST))
    } else {
        (theme::DUSK, (0.0, theme::MIST))
    };
    ui.painter()
        .rect(tile, 6, fill, outline, StrokeKind::Inside);
    let picture = Picture::of_creature(&recruit.source, &recruit.creature);
    art.paint(ui, &picture, tile.shrink(2.0), Color32::WHITE);

    let response = response.on_hover_ui(|ui| {
        ui.label(recruit.about());
    });
    response.clicked()
}
