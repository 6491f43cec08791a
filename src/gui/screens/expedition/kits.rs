//! The kits that a hero can set out with, as cards.

use egui::{Align2, Color32, Key, Rect, StrokeKind, Ui, Vec2, pos2, vec2};

use super::wording;
use crate::expedition::{Expedition, Kit};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{choices, names, theme, widgets};
use crate::scenario::Creature;
use crate::text::{grouped, plural};

pub const KIT_CARD_SIZE: Vec2 = vec2(400.0, 420.0);
/// On one page.
pub const KITS_SHOWN: usize = 3;
const MOVES_HEIGHT: f32 = 232.0;
/// Fewer moves than this don't spread out to fill the list.
const MINIMUM_MOVE_ROWS: usize = 4;
const MOVE_TEXT_INDENT: f32 = 54.0;

/// Shows the page that has the `chosen` kit.
pub fn show_kits(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    area: Rect,
    expedition: &Expedition,
    chosen: &mut usize,
) {
    let kits = &expedition.kits;
    let page_start = *chosen / KITS_SHOWN * KITS_SHOWN;
    let page_end = kits.len().min(page_start + KITS_SHOWN);

    for (place, rect) in choices::row(area, page_end - page_start, KIT_CARD_SIZE).enumerate() {
        let index = page_start + place;
        let kit = &kits[index];
        let label = format!("Kit: {}", kit.hero.name);
        let (card, is_chosen) = choices::card(ui, keys, (place, rect), &label, theme::MIST);
        if is_chosen {
            *chosen = index;
            // The focus falls back to setting out.
            ui.memory_mut(|memory| memory.surrender_focus(card.id));
        }

        paint_hero(ui, art, rect, expedition, kit);
        let moves_area = rect
            .with_min_y(rect.bottom() - MOVES_HEIGHT - 8.0)
            .shrink2(vec2(16.0, 0.0));
        paint_moves(ui, art, moves_area, expedition, &kit.hero);
        if *chosen == index {
            mark_as_chosen(ui, rect);
        }
    }

    if kits.len() > KITS_SHOWN {
        let rect = Rect::from_min_size(area.right_top() - vec2(170.0, 44.0), vec2(160.0, 36.0));
        let (_, is_pressed) = choices::button(ui, keys, rect, "More kits", Some(Key::K));
        if is_pressed {
            *chosen = page_end % kits.len();
        }
    }
}

fn mark_as_chosen(ui: &Ui, card: Rect) {
    let painter = ui.painter();
    painter.rect_stroke(card, 12, (4.0, theme::GOLD), StrokeKind::Outside);
    let at = card.right_top() + vec2(-14.0, 12.0);
    painter.text(at, Align2::RIGHT_TOP, "✔", theme::body(24.0), theme::GOLD);
}

fn paint_hero(ui: &Ui, art: &mut Art, card: Rect, expedition: &Expedition, kit: &Kit) {
    let hero = &kit.hero;
    let picture = Picture::of_creature(&expedition.library, hero);
    let portrait = Rect::from_min_size(card.min + vec2(14.0, 18.0), Vec2::splat(150.0));
    art.paint(ui, &picture, portrait, Color32::WHITE);

    let corner = pos2(portrait.right() + 4.0, card.top() + 14.0);
    let width = card.right() - portrait.right() - 16.0;
    let paint = |y: f32, text: &str, font, colour, rows| {
        let at = (corner + vec2(0.0, y), Align2::LEFT_TOP);
        widgets::paint_text(ui, at, text, font, colour, (width, rows));
    };

    let name = names::of_creature(&expedition.library, hero);
    let mut numbers = format!("{} life", grouped(hero.stats.life));
    if hero.stats.bombs > 0 {
        numbers += &format!(", {}", plural(hero.stats.bombs, "bomb"));
    }
    paint(0.0, &name, theme::display(26.0), theme::GOLD, 1);
    paint(34.0, &numbers, theme::display(17.0), theme::TEAL, 1);
    paint(60.0, &kit.text, theme::body(15.5), theme::PARCHMENT, 5);
}

fn paint_moves(ui: &Ui, art: &mut Art, area: Rect, expedition: &Expedition, hero: &Creature) {
    let row_height = MOVES_HEIGHT / hero.profile.moves.len().max(MINIMUM_MOVE_ROWS) as f32;
    let icon_size = Vec2::splat(row_height.min(48.0) - 4.0);
    let width = area.width() - MOVE_TEXT_INDENT;
    let description_rows = if row_height > 50.0 { 2 } else { 1 };

    for (row, &choice) in hero.profile.moves.iter().enumerate() {
        let rule = expedition.library.rulebook().rule(choice);
        let corner = area.min + vec2(0.0, row_height * row as f32);
        let icon = Rect::from_min_size(corner + vec2(0.0, 2.0), icon_size);
        art.paint(ui, &Picture::of_move(rule), icon, Color32::WHITE);

        let name = names::capitalised(&rule.name);
        let at = (corner + vec2(MOVE_TEXT_INDENT, 0.0), Align2::LEFT_TOP);
        let colour = theme::of_icon(rule.icon);
        widgets::paint_text(ui, at, &name, theme::display(16.5), colour, (width, 1));

        let description = wording::describe_move(expedition, hero, choice);
        let at = (corner + vec2(MOVE_TEXT_INDENT, 20.0), Align2::LEFT_TOP);
        let font = theme::body(14.5);
        let room = (width, description_rows);
        widgets::paint_text(ui, at, &description, font, theme::PARCHMENT, room);
    }
}
