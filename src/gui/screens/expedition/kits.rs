//! The kits that a hero can set out with, as cards.

use egui::{Align, Align2, Color32, Key, Rect, StrokeKind, Ui, Vec2, pos2, vec2};

use super::wording;
use crate::expedition::{Career, Expedition, Kit, ShareCode};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::paragraphs::Paragraphs;
use crate::gui::look::{choices, names, theme, widgets};
use crate::scenario::Creature;
use crate::text::{grouped, plural};

pub const KIT_CARD_SIZE: Vec2 = vec2(300.0, 440.0);
/// On one page.
pub const KITS_SHOWN: usize = 4;
const PORTRAIT_SIZE: f32 = 104.0;
const MOVES_HEIGHT: f32 = 274.0;
/// Fewer moves than this don't spread out to fill the list.
const MINIMUM_MOVE_ROWS: usize = 4;
const MOVE_TEXT_INDENT: f32 = 44.0;

/// The code says which kits are open, so that a friend's run can be played with theirs.
pub struct KitRow<'a> {
    pub expedition: &'a Expedition,
    pub career: &'a Career,
    pub code: ShareCode,
}

impl KitRow<'_> {
    /// Shows the page that has the `chosen` kit.
    pub fn show(&self, ui: &mut Ui, keys: &Hotkeys, art: &mut Art, area: Rect, chosen: &mut usize) {
        let kits = &self.expedition.kits;
        if !self.is_open(&kits[*chosen]) {
            *chosen = 0;
        }
        let page_start = *chosen / KITS_SHOWN * KITS_SHOWN;
        let page_end = kits.len().min(page_start + KITS_SHOWN);

        for (place, rect) in choices::row(area, page_end - page_start, KIT_CARD_SIZE).enumerate() {
            let index = page_start + place;
            if self.show_kit(ui, keys, art, (place, rect), &kits[index]) {
                *chosen = index;
            }
            if *chosen == index {
                mark_as_chosen(ui, rect);
            }
        }

        let mut on_other_pages = (page_end..kits.len()).chain(0..page_start);
        if let Some(next) = on_other_pages.find(|&index| self.is_open(&kits[index])) {
            let rect = Rect::from_min_size(area.right_top() - vec2(170.0, 44.0), vec2(160.0, 36.0));
            let (_, is_pressed) = choices::button(ui, keys, rect, "More kits", Some(Key::K));
            if is_pressed {
                *chosen = next;
            }
        }
    }

    fn is_open(&self, kit: &Kit) -> bool {
        self.expedition.is_unlocked(kit.unlock, self.code)
    }

    /// Returns whether it was chosen.
    fn show_kit(
        &self,
        ui: &mut Ui,
        keys: &Hotkeys,
        art: &mut Art,
        slot: (usize, Rect),
        kit: &Kit,
    ) -> bool {
        let (_, rect) = slot;
        if !self.is_open(kit) {
            let reason = match kit.unlock.checked_sub(self.career.fights_won) {
                Some(left @ 1..) => format!(
                    "Win {} more, in any runs, to unlock this kit.",
                    plural(left, "fight")
                ),
                _ => "This code's run doesn't have this kit.".into(),
            };
            choices::card_if(ui, keys, slot, &reason, theme::MIST, false);
            self.paint_locked(ui, art, rect, kit, &reason);
            return false;
        }

        let label = format!("Kit: {}", kit.hero.name);
        let (card, is_chosen) = choices::card(ui, keys, slot, &label, theme::MIST);
        if is_chosen {
            // The focus falls back to setting out.
            ui.memory_mut(|memory| memory.surrender_focus(card.id));
        }
        let inner = rect.shrink2(vec2(12.0, 8.0));
        let (hero_area, moves_area) = inner.split_top_bottom_at_y(inner.bottom() - MOVES_HEIGHT);
        self.paint_hero(ui, art, hero_area, kit);
        self.paint_moves(ui, art, moves_area, &kit.hero);
        is_chosen
    }

    fn paint_locked(&self, ui: &Ui, art: &mut Art, card: Rect, kit: &Kit, reason: &str) {
        let picture = Picture::of_creature(&self.expedition.library, &kit.hero);
        let portrait = Rect::from_center_size(card.center() - vec2(0.0, 60.0), Vec2::splat(200.0));
        art.paint(ui, &picture, portrait, theme::DUSK);
        let lock = Rect::from_center_size(portrait.center(), Vec2::splat(56.0));
        art.paint(ui, &Picture::icon("lock"), lock, Color32::WHITE);

        let mut text = Paragraphs::new(Align::Center);
        text.add(reason, 18.0, theme::MIST);
        text.paint(ui, card.shrink(24.0).with_min_y(portrait.bottom() + 16.0));
    }

    fn paint_hero(&self, ui: &Ui, art: &mut Art, area: Rect, kit: &Kit) {
        let library = &self.expedition.library;
        let hero = &kit.hero;
        let portrait = Rect::from_min_size(area.min + vec2(18.0, 0.0), Vec2::splat(PORTRAIT_SIZE));
        art.paint(
            ui,
            &Picture::of_creature(library, hero),
            portrait,
            Color32::WHITE,
        );

        let room = (area.right() - portrait.right(), 1);
        let at = |y: f32| {
            (
                pos2(portrait.right() + 4.0, area.top() + y),
                Align2::LEFT_TOP,
            )
        };
        let mut numbers = format!("{} life", grouped(hero.stats.life));
        if hero.stats.bombs > 0 {
            numbers += &format!(", {}", plural(hero.stats.bombs, "bomb"));
        }
        widgets::paint_text(
            ui,
            at(26.0),
            &names::of_creature(library, hero),
            theme::display(23.0),
            theme::GOLD,
            room,
        );
        widgets::paint_text(
            ui,
            at(58.0),
            &numbers,
            theme::display(15.0),
            theme::TEAL,
            room,
        );

        let mut text = Paragraphs::new(Align::Min);
        text.add(&kit.text, 15.0, theme::PARCHMENT);
        text.paint(ui, area.with_min_y(portrait.bottom() + 2.0));
    }

    fn paint_moves(&self, ui: &Ui, art: &mut Art, area: Rect, hero: &Creature) {
        let row_height = MOVES_HEIGHT / hero.profile.moves.len().max(MINIMUM_MOVE_ROWS) as f32;
        for (index, &choice) in hero.profile.moves.iter().enumerate() {
            let rule = self.expedition.library.rulebook().rule(choice);
            let row = Rect::from_min_size(
                area.min + vec2(0.0, row_height * index as f32),
                vec2(area.width(), row_height),
            );
            let icon = Rect::from_min_size(row.min + vec2(0.0, 2.0), Vec2::splat(38.0));
            art.paint(ui, &Picture::of_move(rule), icon, Color32::WHITE);

            let words = row.with_min_x(row.left() + MOVE_TEXT_INDENT);
            let name = names::capitalised(&rule.name);
            let at = (words.min, Align2::LEFT_TOP);
            let name = widgets::paint_text(
                ui,
                at,
                &name,
                theme::display(16.0),
                theme::of_icon(rule.icon),
                (words.width(), 1),
            );
            let at = (pos2(words.right(), name.center().y), Align2::RIGHT_CENTER);
            let room = ((words.right() - name.right() - 6.0).max(0.0), 1);
            widgets::paint_text(
                ui,
                at,
                &wording::describe_timing(rule),
                theme::body(13.0),
                theme::SKY,
                room,
            );

            let mut text = Paragraphs::new(Align::Min);
            text.add(
                &wording::describe_move(self.expedition, hero, choice),
                14.0,
                theme::PARCHMENT,
            );
            text.paint(ui, words.with_min_y(name.bottom()));
        }
    }
}

fn mark_as_chosen(ui: &Ui, card: Rect) {
    let painter = ui.painter();
    painter.rect_stroke(card, 12, (4.0, theme::GOLD), StrokeKind::Outside);
    let at = card.right_top() + vec2(-12.0, 8.0);
    painter.text(at, Align2::RIGHT_TOP, "✔", theme::body(24.0), theme::GOLD);
}
