//! The embedded fonts, and the system's for names that they can't spell.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::{EguiContext, PrimaryEguiContext};
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontDefinitions, FontFamily};
use skrifa::{FontRef, MetadataProvider};

use super::theme;
use crate::gui::pace::Pace;
use crate::gui::platform::files;
use crate::gui::platform::threads::Task;
use crate::scenario::Scenario;

pub fn plugin(app: &mut App) {
    app.init_resource::<SystemFonts>()
        .add_systems(Update, (install_in_new_context, add_found_fonts).chain());
}

/// Searches under way for fonts with the letters that a scenario needs.
#[derive(Resource, Default)]
pub struct SystemFonts(Vec<Task<Vec<(String, FontData)>>>);

impl SystemFonts {
    pub fn search_for(&mut self, scenario: Arc<Scenario>) {
        self.0.push(Task::start(move |_| {
            Ok::<_, String>(system_fonts(letters(&scenario)))
        }));
    }

    pub fn search_for_text(&mut self, text: &str) {
        let letters = text.chars().filter(|letter| !letter.is_ascii()).collect();
        self.0
            .push(Task::start(move |_| Ok::<_, String>(system_fonts(letters))));
    }
}

fn families() -> [FontFamily; 3] {
    [
        FontFamily::Proportional,
        FontFamily::Monospace,
        FontFamily::Name(theme::DISPLAY.into()),
    ]
}

/// Sets the fonts and the theme, for the next pass on.
pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts
        .families
        .get(&FontFamily::Proportional)
        .cloned()
        .unwrap_or_default();
    let own = [
        ("sans", dejavu::sans::regular()),
        ("mono", dejavu::sans_mono::regular()),
        ("serif", dejavu::serif_condensed::bold()),
    ];
    for (family, (name, bytes)) in families().into_iter().zip(own) {
        fonts
            .font_data
            .insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(
            family,
            [name.into(), "sans".into()]
                .into_iter()
                .chain(fallbacks.iter().cloned())
                .collect(),
        );
    }
    context.set_fonts(fonts);
    theme::apply(context);
}

fn install_in_new_context(mut context: Single<&mut EguiContext, Added<PrimaryEguiContext>>) {
    install(context.get_mut());
}

fn add_found_fonts(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    mut searches: ResMut<SystemFonts>,
    mut pace: ResMut<Pace>,
) {
    for (name, data) in searches
        .0
        .iter_mut()
        .filter_map(|search| search.poll()?.ok())
        .flatten()
    {
        let last_resort = |family| InsertFontFamily {
            family,
            priority: FontPriority::Lowest,
        };
        context.get_mut().add_font(FontInsert::new(
            &name,
            data,
            families().map(last_resort).into(),
        ));
        pace.at_once();
    }
    searches.0.retain(Task::is_busy);
    pace.poll_if(!searches.0.is_empty());
}

fn letters(scenario: &Scenario) -> BTreeSet<char> {
    let (blueprint, catalogue, rulebook) = (
        &scenario.blueprint,
        &scenario.catalogue,
        scenario.rulebook(),
    );
    let names = catalogue
        .templates
        .iter()
        .flat_map(|template| [template.key.as_str(), &template.name]);
    let texts = names
        .chain(catalogue.items.iter().map(|item| item.key.as_str()))
        .chain(
            rulebook
                .moves
                .iter()
                .flat_map(|rule| [&rule.key, &rule.name].into_iter().chain(&rule.says))
                .map(String::as_str),
        )
        .chain(
            rulebook
                .counters
                .iter()
                .map(|counter| &counter.key)
                .chain(&rulebook.traits)
                .map(String::as_str),
        )
        .chain(scenario.array.iter().map(|group| &*group.creature.name))
        .chain(
            [
                Some(&blueprint.name),
                blueprint.story.as_ref(),
                blueprint.tip.as_ref(),
            ]
            .into_iter()
            .flatten()
            .map(String::as_str),
        );
    texts
        .flat_map(str::chars)
        .filter(|letter| !letter.is_ascii())
        .collect()
}

/// Drops the letters that a font can draw, and tells whether there were any.
fn remove_covered(letters: &mut BTreeSet<char>, font: &[u8], index: u32) -> bool {
    let Ok(font) = FontRef::from_index(font, index) else {
        return false;
    };
    let (before, charmap) = (letters.len(), font.charmap());
    // egui draws outlines only, and no colour bitmaps.
    if font.outline_glyphs().format().is_some() {
        letters.retain(|&letter| charmap.map(letter).is_none());
    }
    letters.len() < before
}

fn system_fonts(mut missing: BTreeSet<char>) -> Vec<(String, FontData)> {
    const MOST: usize = 8;
    remove_covered(&mut missing, dejavu::sans::regular(), 0);
    if missing.is_empty() {
        return Vec::new();
    }
    let database = files::system_fonts();
    let mut faces: Vec<_> = database.faces().collect();
    faces.sort_by_key(|face| {
        (
            face.style != fontdb::Style::Normal,
            face.weight.0.abs_diff(400),
            !face.post_script_name.contains("Sans"),
        )
    });
    let useful = |face: &fontdb::FaceInfo| {
        let take = |bytes: &[u8], index| {
            remove_covered(&mut missing, bytes, index).then(|| FontData {
                index,
                ..FontData::from_owned(bytes.into())
            })
        };
        Some((
            face.post_script_name.clone(),
            database.with_face_data(face.id, take)??,
        ))
    };
    faces.into_iter().filter_map(useful).take(MOST).collect()
}
