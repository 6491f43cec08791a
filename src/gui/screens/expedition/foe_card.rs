//! The face of a card that shows a foe: its life, its traits, its moves and its triggers.

use egui::{Align, Align2, Color32, Rect, Ui, Vec2, pos2, vec2};

use super::move_effects::describe_pattern;
use super::wording::{self, StopStyle};
use crate::expedition::Expedition;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::paragraphs::Paragraphs;
use crate::gui::look::{names, theme, widgets};
use crate::rules::{Move, MoveRule, Stat, TriggerEvent, TriggerId};
use crate::scenario::Creature;
use crate::text::grouped;

const PORTRAIT_SIZE: f32 = 124.0;
/// From the card's left edge to the text beside the portrait.
const TEXT_INDENT: f32 = PORTRAIT_SIZE + 36.0;
const ICON_SIZE: Vec2 = Vec2::splat(24.0);
const PATTERN_SHOWN: usize = 4;
const ROWS_SHOWN: usize = 10;
const ROWS_IN_A_COLUMN: usize = 7;
const NARROWEST_COLUMN: f32 = 380.0;
const TALLEST_ROW: f32 = 27.0;

pub struct FoeCard<'a> {
    expedition: &'a Expedition,
    foe: &'a Creature,
    style: StopStyle,
    traits: Vec<String>,
    rows: Vec<FoeRow>,
}

/// One of its moves or triggers.
struct FoeRow {
    picture: Picture,
    name: String,
    colour: Color32,
    effects: String,
}

impl<'a> FoeCard<'a> {
    pub fn new(
        expedition: &'a Expedition,
        hero: &Creature,
        foe: &'a Creature,
        style: StopStyle,
    ) -> Self {
        let library = &expedition.library;
        let mut rows = pattern_rows(expedition, hero, foe);
        rows.extend(strategy_rows(expedition, hero, foe));
        rows.extend(
            foe.profile
                .triggers
                .iter()
                .map(|&id| FoeRow::of_trigger(expedition, id)),
        );
        if rows.len() > ROWS_SHOWN {
            let hidden = rows.drain(ROWS_SHOWN - 1..).count();
            rows.push(FoeRow::of_more(hidden));
        }

        Self {
            expedition,
            foe,
            style,
            traits: wording::traits(library, foe),
            rows,
        }
    }

    /// What it says of the foe's traits, moves and triggers.
    pub fn into_phrases(self) -> impl Iterator<Item = String> {
        let effects = self.rows.into_iter().map(|row| row.effects);
        self.traits.into_iter().chain(effects)
    }

    pub fn paint(&self, ui: &Ui, art: &mut Art, rect: Rect) {
        let picture = Picture::of_creature(&self.expedition.library, self.foe);
        let portrait = Rect::from_min_size(rect.min + vec2(30.0, 8.0), Vec2::splat(PORTRAIT_SIZE));
        art.paint(ui, &picture, portrait, Color32::WHITE);

        let beside = Rect::from_min_max(
            rect.min + vec2(TEXT_INDENT, 8.0),
            pos2(rect.right() - 10.0, portrait.bottom()),
        );
        self.paint_description(ui, art, beside);
        let below = rect
            .with_min_y(portrait.bottom() - 2.0)
            .shrink2(vec2(14.0, 6.0));
        self.paint_rows(ui, art, below);
    }

    /// Its kind, its name, its life and traits on one line, and then any note.
    fn paint_description(&self, ui: &Ui, art: &mut Art, area: Rect) {
        let style = &self.style;
        let icon = Rect::from_min_size(area.min, ICON_SIZE);
        art.paint(ui, &style.icon, icon, Color32::WHITE);
        let at = (icon.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER);
        let room = (area.right() - icon.right() - 6.0, 1);
        widgets::paint_text(ui, at, style.name, theme::display(15.0), style.colour, room);

        let name = names::of_creature(&self.expedition.library, self.foe);
        let font = theme::display(if name.chars().count() > 18 {
            16.0
        } else {
            20.0
        });
        let at = (icon.left_bottom(), Align2::LEFT_TOP);
        let name_rect =
            widgets::paint_text(ui, at, &name, font, theme::PARCHMENT, (area.width(), 2));

        let heart = Rect::from_min_size(name_rect.left_bottom() + vec2(0.0, 2.0), ICON_SIZE);
        art.paint(ui, &Picture::of_stat(Stat::Life), heart, Color32::WHITE);
        let life_rect = ui.painter().text(
            heart.right_center() + vec2(5.0, 0.0),
            Align2::LEFT_CENTER,
            grouped(self.foe.stats.life),
            theme::display(19.0),
            theme::PARCHMENT,
        );
        let at = (
            life_rect.right_center() + vec2(10.0, 0.0),
            Align2::LEFT_CENTER,
        );
        let room = (area.right() - life_rect.right() - 10.0, 1);
        widgets::paint_text(
            ui,
            at,
            &self.traits.join(", "),
            theme::body(15.0),
            theme::GOLD,
            room,
        );

        if let Some(note) = self.expedition.notes.get(self.expedition.key_of(self.foe)) {
            let mut text = Paragraphs::new(Align::Min);
            text.add(note, 15.0, theme::TEAL);
            text.paint(ui, area.with_min_y(heart.bottom() + 3.0));
        }
    }

    fn paint_rows(&self, ui: &Ui, art: &mut Art, area: Rect) {
        // A wide card has room for two columns, if one would be cramped.
        let is_cramped =
            self.rows.len() > ROWS_IN_A_COLUMN && area.width() > 2.0 * NARROWEST_COLUMN;
        if is_cramped {
            let (left, right) = area.split_left_right_at_fraction(0.5);
            let (first, rest) = self.rows.split_at(self.rows.len().div_ceil(2));
            paint_column(ui, art, left.with_max_x(left.right() - 14.0), first);
            paint_column(ui, art, right.with_min_x(right.left() + 14.0), rest);
        } else {
            paint_column(ui, art, area, &self.rows);
        }
    }
}

/// A note on a move that its rules also pick tells when they do, and goes there.
fn pattern_rows(expedition: &Expedition, hero: &Creature, foe: &Creature) -> Vec<FoeRow> {
    let rulebook = expedition.library.rulebook();
    let moves = &foe.profile.moves;
    let shown = &moves[..moves.len().min(PATTERN_SHOWN)];
    let rules = foe
        .profile
        .strategy
        .iter()
        .flat_map(|strategy| &strategy.rules);
    let picked: Vec<Move> = rules.map(|rule| rule.choice).collect();

    let mut rows = Vec::new();
    for (number, entry) in (1..).zip(describe_pattern(&expedition.library, hero, foe, shown)) {
        let rule = rulebook.rule(entry.choice);
        let label = match expedition.notes.get(&rule.key) {
            Some(note) if !picked.contains(&entry.choice) => {
                format!("{number}. {}, {note}", rule.name)
            }
            _ => format!("{number}. {}", rule.name),
        };
        rows.push(FoeRow::of_move(rule, label, entry.effects));
    }
    if moves.len() > shown.len() {
        rows.push(FoeRow::of_more(moves.len() - shown.len()));
    }
    rows
}

/// Each rule, in the words of its move's note, or else as it is written.
fn strategy_rows(expedition: &Expedition, hero: &Creature, foe: &Creature) -> Vec<FoeRow> {
    let Some(strategy) = &foe.profile.strategy else {
        return Vec::new();
    };
    let rulebook = expedition.library.rulebook();
    let text = strategy.text(rulebook);

    let mut rows = Vec::new();
    for (picking, written) in strategy.rules.iter().zip(text.split(['\n', ';'])) {
        let rule = rulebook.rule(picking.choice);
        let label = match (expedition.notes.get(&rule.key), written.split_once(" if ")) {
            (Some(note), _) => format!("{}, {note}", rule.name),
            (None, Some((_, conditions))) => format!("{}, if {conditions}", rule.name),
            (None, None) => format!("{}, always", rule.name),
        };
        let entry = describe_pattern(&expedition.library, hero, foe, &[picking.choice]).remove(0);
        rows.push(FoeRow::of_move(rule, label, entry.effects));
    }
    rows.dedup_by(|a, b| a.name == b.name);
    rows
}

fn paint_column(ui: &Ui, art: &mut Art, area: Rect, rows: &[FoeRow]) {
    const SMALLEST_FONT: f32 = 11.0;
    const GAP: f32 = 7.0;

    let height = (area.height() / rows.len() as f32).min(TALLEST_ROW);
    let largest_font = (height * 0.72).min(15.0);
    for (index, row) in rows.iter().enumerate() {
        let corner = area.min + vec2(0.0, height * index as f32);
        let icon = Rect::from_min_size(corner, Vec2::splat(height - 2.0));
        art.paint(ui, &row.picture, icon, Color32::WHITE);

        let width = area.right() - icon.right() - GAP;
        let whole = format!("{}    {}", row.name, row.effects);
        let galley = ui
            .painter()
            .layout_no_wrap(whole, theme::body(largest_font), row.colour);
        let size = largest_font * (width / galley.size().x).min(1.0);
        let font = theme::body(size.floor().max(SMALLEST_FONT));

        let at = (icon.right_center() + vec2(GAP, 0.0), Align2::LEFT_CENTER);
        let name = widgets::paint_text(
            ui,
            at,
            &row.name,
            font.clone(),
            row.colour,
            (width * 0.75, 1),
        );
        let at = (pos2(area.right(), icon.center().y), Align2::RIGHT_CENTER);
        widgets::paint_text(
            ui,
            at,
            &row.effects,
            font,
            theme::PARCHMENT,
            (width - name.width() - GAP, 1),
        );
    }
}

impl FoeRow {
    fn of_move(rule: &MoveRule, name: String, effects: String) -> Self {
        Self {
            picture: Picture::of_move(rule),
            name,
            colour: theme::of_icon(rule.icon),
            effects,
        }
    }

    fn of_trigger(expedition: &Expedition, id: TriggerId) -> Self {
        let rule = expedition.library.rulebook().trigger(id);
        let when = match rule.on {
            TriggerEvent::Hit => "when it hits",
            TriggerEvent::Hurt => "when it is hit",
            TriggerEvent::Turn => "as each turn ends",
        };
        Self {
            picture: Picture::of_icon(rule.icon),
            name: rule.name.clone(),
            colour: theme::VIOLET,
            effects: expedition
                .notes
                .get(&rule.key)
                .map_or(when, String::as_str)
                .into(),
        }
    }

    fn of_more(count: usize) -> Self {
        Self {
            picture: Picture::icon("map"),
            name: format!("and {count} more"),
            colour: theme::MIST,
            effects: String::new(),
        }
    }
}
