//! The face of a stop's card that shows a foe: its life, its traits and its first moves.

use egui::{Align2, Color32, Rect, Ui, Vec2, pos2, vec2};

use super::move_effects::{PatternMove, describe_pattern};
use super::wording::{self, StopStyle};
use crate::expedition::ExpeditionRun;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{names, theme, widgets};
use crate::rules::Stat;
use crate::scenario::{Creature, Scenario};
use crate::text::grouped;

const PORTRAIT_SIZE: f32 = 150.0;
/// From the card's left edge to the text beside the portrait.
const TEXT_INDENT: f32 = PORTRAIT_SIZE + 28.0;
const ICON_SIZE: Vec2 = Vec2::splat(24.0);
const MOVES_SHOWN: usize = 4;
const MOVE_ROW_HEIGHT: f32 = 27.0;

pub struct FoeCard<'a> {
    library: &'a Scenario,
    foe: &'a Creature,
    style: StopStyle,
    traits: Vec<String>,
    /// What the expedition's file says of it.
    note: Option<&'a String>,
    pattern: Vec<PatternMove>,
}

impl<'a> FoeCard<'a> {
    pub fn new(run: &'a ExpeditionRun, foe: &'a Creature, style: StopStyle) -> Self {
        let library = &run.expedition.library;
        let template = library.catalogue.template(foe.template);
        Self {
            library,
            foe,
            style,
            traits: wording::traits(library, foe),
            note: run.expedition.notes.get(&template.key),
            pattern: describe_pattern(library, run.hero(), foe, MOVES_SHOWN),
        }
    }

    /// What it says of the foe's traits and moves.
    pub fn into_phrases(self) -> impl Iterator<Item = String> {
        let effects = self.pattern.into_iter().map(|entry| entry.effects);
        self.traits.into_iter().chain(effects)
    }

    pub fn paint(&self, ui: &Ui, art: &mut Art, rect: Rect) {
        self.paint_kind(ui, art, rect);

        let picture = Picture::of_creature(self.library, self.foe);
        let portrait = Rect::from_min_size(rect.min + vec2(22.0, 10.0), Vec2::splat(PORTRAIT_SIZE));
        art.paint(ui, &picture, portrait, Color32::WHITE);
        self.paint_description(ui, art, rect);

        let below_portrait = rect.with_min_y(rect.top() + PORTRAIT_SIZE + 12.0);
        self.paint_pattern(ui, art, below_portrait.shrink2(vec2(16.0, 0.0)));
    }

    fn paint_kind(&self, ui: &Ui, art: &mut Art, card: Rect) {
        let style = &self.style;
        let icon = Rect::from_min_size(card.min + vec2(TEXT_INDENT, 12.0), ICON_SIZE);
        art.paint(ui, &style.icon, icon, Color32::WHITE);

        let at = (icon.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER);
        let room = (card.right() - icon.right() - 12.0, 1);
        widgets::paint_text(ui, at, style.name, theme::display(16.0), style.colour, room);
    }

    /// Its name, then its life and traits on one line, then any note.
    fn paint_description(&self, ui: &Ui, art: &mut Art, card: Rect) {
        let width = card.width() - TEXT_INDENT - 10.0;
        let name = names::of_creature(self.library, self.foe);
        let at = (card.min + vec2(TEXT_INDENT, 40.0), Align2::LEFT_TOP);
        let font = theme::display(20.0);
        let name_rect = widgets::paint_text(ui, at, &name, font, theme::PARCHMENT, (width, 2));

        let heart = Rect::from_min_size(name_rect.left_bottom() + vec2(0.0, 4.0), ICON_SIZE);
        art.paint(ui, &Picture::of_stat(Stat::Life), heart, Color32::WHITE);
        let life_rect = ui.painter().text(
            heart.right_center() + vec2(5.0, 0.0),
            Align2::LEFT_CENTER,
            grouped(self.foe.stats.life),
            theme::display(19.0),
            theme::PARCHMENT,
        );

        let traits = self.traits.join(", ");
        let at = (
            life_rect.right_center() + vec2(10.0, 0.0),
            Align2::LEFT_CENTER,
        );
        let room = (card.right() - life_rect.right() - 14.0, 1);
        widgets::paint_text(ui, at, &traits, theme::body(15.0), theme::GOLD, room);

        if let Some(note) = self.note {
            let at = (heart.left_bottom() + vec2(0.0, 6.0), Align2::LEFT_TOP);
            widgets::paint_text(ui, at, note, theme::body(15.0), theme::TEAL, (width, 3));
        }
    }

    fn paint_pattern(&self, ui: &Ui, art: &mut Art, area: Rect) {
        let heading = match self.foe.profile.moves.len() {
            ..=MOVES_SHOWN => "Its moves, round and round".into(),
            count => format!("The first {MOVES_SHOWN} of its {count} moves"),
        };
        let font = theme::body(14.0);
        ui.painter()
            .text(area.min, Align2::LEFT_TOP, heading, font, theme::MIST);

        for (row, entry) in self.pattern.iter().enumerate() {
            let rule = self.library.rulebook().rule(entry.choice);
            let corner = area.min + vec2(0.0, 22.0 + MOVE_ROW_HEIGHT * row as f32);
            let icon = Rect::from_min_size(corner, Vec2::splat(25.0));
            art.paint(ui, &Picture::of_move(rule), icon, Color32::WHITE);

            let at = (icon.right_center() + vec2(7.0, 0.0), Align2::LEFT_CENTER);
            let font = theme::display(16.0);
            let colour = theme::of_icon(rule.icon);
            let name_rect = widgets::paint_text(ui, at, &rule.name, font, colour, (130.0, 1));

            let at = (pos2(area.right(), icon.center().y), Align2::RIGHT_CENTER);
            let font = theme::body(15.0);
            let room = (area.right() - name_rect.right() - 8.0, 1);
            widgets::paint_text(ui, at, &entry.effects, font, theme::PARCHMENT, room);
        }
    }
}
