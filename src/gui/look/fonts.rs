//! The embedded fonts, and the system's for names that they can't spell.

use std::collections::BTreeSet;
use std::convert::Infallible;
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
pub struct SystemFonts(Vec<Task<Vec<FoundFont>>>);

struct FoundFont {
    name: String,
    data: FontData,
}

impl SystemFonts {
    pub fn search_for(&mut self, scenario: Arc<Scenario>) {
        self.start_search(move || unusual_letters(shown_texts(&scenario)));
    }

    pub fn search_for_text(&mut self, text: &str) {
        let letters = unusual_letters([text]);
        self.start_search(|| letters);
    }

    fn start_search(&mut self, letters: impl FnOnce() -> BTreeSet<char> + Send + 'static) {
        let search = Task::start(move |_| Ok::<_, Infallible>(system_fonts_with(letters())));
        self.0.push(search);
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
    let eguis_own = fonts.families[&FontFamily::Proportional].clone();
    let own = [
        ("sans", dejavu::sans::regular()),
        ("mono", dejavu::sans_mono::regular()),
        ("serif", dejavu::serif_condensed::bold()),
    ];
    for (family, (name, bytes)) in families().into_iter().zip(own) {
        let data = Arc::new(FontData::from_static(bytes));
        fonts.font_data.insert(name.into(), data);

        let mut in_order = vec![name.to_owned(), "sans".to_owned()];
        in_order.extend_from_slice(&eguis_own);
        fonts.families.insert(family, in_order);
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
    let last_resort = |family| InsertFontFamily {
        family,
        priority: FontPriority::Lowest,
    };
    for search in &mut searches.0 {
        // One that failed leaves its letters as boxes, as one that finds nothing does.
        let Some(Ok(fonts)) = search.poll() else {
            continue;
        };
        for font in fonts {
            let insert = FontInsert::new(&font.name, font.data, families().map(last_resort).into());
            context.get_mut().add_font(insert);
            pace.at_once();
        }
    }
    searches.0.retain(Task::is_busy);
    pace.poll_if(!searches.0.is_empty());
}

/// Every text of a scenario's that the window may show.
fn shown_texts(scenario: &Scenario) -> Vec<&str> {
    let blueprint = &scenario.blueprint;
    let mut texts = vec![blueprint.name.as_str()];
    texts.extend(blueprint.story.as_deref());
    texts.extend(blueprint.tip.as_deref());

    for template in scenario.catalogue.templates.iter() {
        texts.push(&template.key);
        texts.push(&template.name);
    }
    texts.extend(scenario.array.iter().map(|group| &*group.creature.name));
    texts.extend(scenario.catalogue.items.iter().map(|item| &*item.key));

    let rulebook = scenario.rulebook();
    for rule in &rulebook.moves {
        texts.push(&rule.key);
        texts.push(&rule.name);
        texts.extend(rule.says.as_deref());
    }
    texts.extend(rulebook.counters.iter().map(|counter| &*counter.key));
    texts.extend(rulebook.traits.iter().map(String::as_str));
    texts
}

fn unusual_letters<'a>(texts: impl IntoIterator<Item = &'a str>) -> BTreeSet<char> {
    let letters = texts.into_iter().flat_map(str::chars);
    letters.filter(|letter| !letter.is_ascii()).collect()
}

/// Drops the letters that a font can draw, and tells whether there were any.
fn remove_covered(letters: &mut BTreeSet<char>, font: &[u8], index: u32) -> bool {
    let Ok(font) = FontRef::from_index(font, index) else {
        return false;
    };
    // egui draws outlines only, and no colour bitmaps.
    if font.outline_glyphs().format().is_none() {
        return false;
    }
    let count_before = letters.len();
    let charmap = font.charmap();
    letters.retain(|&letter| charmap.map(letter).is_none());
    letters.len() < count_before
}

fn system_fonts_with(mut missing: BTreeSet<char>) -> Vec<FoundFont> {
    const MAXIMUM_FONTS: usize = 8;
    remove_covered(&mut missing, dejavu::sans::regular(), 0);
    if missing.is_empty() {
        return Vec::new();
    }

    // The plainest come first.
    let database = files::system_fonts();
    let mut faces: Vec<_> = database.faces().collect();
    faces.sort_by_key(|face| {
        let is_slanted = face.style != fontdb::Style::Normal;
        let extra_weight = face.weight.0.abs_diff(fontdb::Weight::NORMAL.0);
        let has_serifs = !face.post_script_name.contains("Sans");
        (is_slanted, extra_weight, has_serifs)
    });

    let mut found = Vec::new();
    for face in faces {
        database.with_face_data(face.id, |bytes, index| {
            if remove_covered(&mut missing, bytes, index) {
                let data = FontData {
                    index,
                    ..FontData::from_owned(bytes.into())
                };
                let name = face.post_script_name.clone();
                found.push(FoundFont { name, data });
            }
        });
        if missing.is_empty() || found.len() == MAXIMUM_FONTS {
            break;
        }
    }
    found
}
