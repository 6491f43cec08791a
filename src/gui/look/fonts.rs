//! The embedded fonts, and the system's for names that they can't spell.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontDefinitions, FontFamily};
use skrifa::{FontRef, MetadataProvider};

use super::theme;
use crate::gui::action::Pace;
use crate::gui::task::Task;
use crate::scenario::Scenario;

#[derive(Default)]
pub struct Fonts {
    covered: Vec<Weak<Scenario>>,
    search: Task<Vec<(String, FontData)>>,
}

fn families() -> [FontFamily; 3] {
    [FontFamily::Proportional, FontFamily::Monospace, FontFamily::Name(theme::DISPLAY.into())]
}

impl Fonts {
    /// Sets the fonts and the theme, for the next pass on.
    pub fn install(context: &Context) -> Self {
        let mut fonts = FontDefinitions::default();
        let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
        let own = [
            ("sans", dejavu::sans::regular()),
            ("mono", dejavu::sans_mono::regular()),
            ("serif", dejavu::serif_condensed::bold()),
        ];
        for (family, (name, bytes)) in families().into_iter().zip(own) {
            fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
            fonts
                .families
                .insert(family, [name.into(), "sans".into()].into_iter().chain(fallbacks.iter().cloned()).collect());
        }
        context.set_fonts(fonts);
        theme::apply(context);
        Self::default()
    }

    /// Looks, once and off the main thread, for fonts with the letters that a scenario needs.
    pub fn cover(&mut self, context: &Context, scenario: &Arc<Scenario>, pace: &mut Pace) {
        for (name, data) in self.search.poll().and_then(Result::ok).unwrap_or_default() {
            let last_resort = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
            context.add_font(FontInsert::new(&name, data, families().map(last_resort).into()));
            pace.at_once();
        }
        self.covered.retain(|covered| covered.strong_count() > 0);
        if !self.search.is_busy() && !self.covered.iter().any(|covered| covered.as_ptr() == Arc::as_ptr(scenario)) {
            self.covered.push(Arc::downgrade(scenario));
            let scenario = scenario.clone();
            self.search = Task::start(move |_| Ok::<_, String>(system_fonts(letters(&scenario))));
        }
        pace.poll_if(self.search.is_busy());
    }
}

fn letters(scenario: &Scenario) -> BTreeSet<char> {
    let (blueprint, catalogue) = (&scenario.blueprint, &scenario.catalogue);
    let names = catalogue.templates.iter().flat_map(|template| [template.key.as_str(), &template.name]);
    let texts = names
        .chain(catalogue.items.iter().map(|item| item.key.as_str()))
        .chain(scenario.array.iter().map(|squad| &*squad.creature.name))
        .chain(
            [Some(&blueprint.name), blueprint.story.as_ref(), blueprint.tip.as_ref()]
                .into_iter()
                .flatten()
                .map(String::as_str),
        );
    texts.flat_map(str::chars).filter(|letter| !letter.is_ascii()).collect()
}

/// Drops the letters that a font can draw, and tells whether there were any.
fn strike_out(letters: &mut BTreeSet<char>, font: &[u8], index: u32) -> bool {
    let Ok(font) = FontRef::from_index(font, index) else { return false };
    let (before, charmap) = (letters.len(), font.charmap());
    // egui draws outlines only, and no colour bitmaps.
    if font.outline_glyphs().format().is_some() {
        letters.retain(|&letter| charmap.map(letter).is_none());
    }
    letters.len() < before
}

fn system_fonts(mut missing: BTreeSet<char>) -> Vec<(String, FontData)> {
    const MOST: usize = 8;
    strike_out(&mut missing, dejavu::sans::regular(), 0);
    let mut database = fontdb::Database::new();
    if !missing.is_empty() {
        database.load_system_fonts();
    }
    let mut faces: Vec<_> = database.faces().collect();
    faces.sort_by_key(|face| {
        (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), !face.post_script_name.contains("Sans"))
    });
    let useful = |face: &fontdb::FaceInfo| {
        let take = |bytes: &[u8], index| {
            strike_out(&mut missing, bytes, index).then(|| FontData { index, ..FontData::from_owned(bytes.into()) })
        };
        Some((face.post_script_name.clone(), database.with_face_data(face.id, take)??))
    };
    faces.into_iter().filter_map(useful).take(MOST).collect()
}
