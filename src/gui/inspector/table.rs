//! The table. It scrolls by whole rows, so only those in view exist, and a millionth row is as
//! steady as the first.

use std::collections::HashMap;
use std::ops::Range;

use egui::{
    Align2, Color32, Key, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};

use super::question::InspectorAnswer;
use super::row::{self, CreatureRow};
use crate::battle::CreatureId;
use crate::gui::keys::Hotkeys;
use crate::gui::look::{sides, theme, widgets};
use crate::rules::{Stat, Stats};
use crate::survey::{CreatureColumn, CreatureMeasure, Population, Sorting};

const ROW_HEIGHT: f32 = 21.0;
const CELL_PADDING: f32 = 4.0;
const SCROLL_BAR_WIDTH: f32 = 12.0;
const MIN_THUMB_HEIGHT: f32 = 24.0;
/// The share of their wanted widths to which columns are squeezed to make room for traits.
const MIN_SCALE: f32 = 0.8;
const FLASH_SECONDS: f64 = 0.9;

pub struct TableView {
    pub sorting: Sorting,
    /// It has a fraction, so that small turns of the wheel add up.
    first_row: f64,
    /// The rows in view.
    pub visible: Range<usize>,
    /// For each row in view.
    shown_stats: HashMap<CreatureId, ShownStats>,
}

/// How a value that has changed is lit.
#[derive(Clone, Copy, Default)]
pub struct Flash {
    /// In seconds.
    pub now: f64,
    pub fades: bool,
}

#[derive(Clone, Copy)]
struct ShownStats {
    stats: Stats,
    /// By [`Stat`], in seconds.
    changed_at: [f64; Stat::ALL.len()],
}

impl Default for TableView {
    fn default() -> Self {
        Self {
            sorting: Sorting::BY_ID,
            first_row: 0.0,
            visible: 0..0,
            shown_stats: HashMap::new(),
        }
    }
}

impl TableView {
    /// Returns the creature whose row was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        answer: &InspectorAnswer,
        selected: Option<CreatureId>,
        keys: &Hotkeys,
        flash: Flash,
    ) -> Option<CreatureId> {
        let (area, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let line_size = vec2(area.width() - SCROLL_BAR_WIDTH - CELL_PADDING, ROW_HEIGHT);
        let header = Rect::from_min_size(area.min, line_size);
        let body = area.with_min_y(header.bottom());
        let lines = (area.height() / ROW_HEIGHT) as usize;
        let page = lines.saturating_sub(1).max(1);

        self.show_header(ui, header, &answer.population);
        self.scroll(ui, body, page, answer.matches as usize, keys);
        self.visible = self.first_row as usize..self.first_row as usize + page;

        let mut shown_stats = HashMap::new();
        let mut clicked = None;
        for (row, line_number) in answer.rows.iter().take(page).zip(1_usize..) {
            let id = row.identity.id;
            let shown = self.note_changes(row, flash.now);
            shown_stats.insert(id, shown);

            let line = header.translate(vec2(0.0, ROW_HEIGHT * line_number as f32));
            let response = ui.interact(line, ui.id().with(line_number), Sense::click());
            name_row(&response, row, &answer.population);
            paint_row_background(ui, &response, line_number, selected == Some(id));
            paint_cells(ui, line, row, &answer.population, &shown, flash);
            if response.clicked() {
                clicked = Some(id);
            }
        }
        self.shown_stats = shown_stats;
        clicked
    }

    fn note_changes(&self, row: &CreatureRow, now: f64) -> ShownStats {
        let Some(&(mut shown)) = self.shown_stats.get(&row.identity.id) else {
            return ShownStats {
                stats: row.stats,
                changed_at: [f64::MIN; _],
            };
        };
        for stat in Stat::ALL {
            if shown.stats[stat] != row.stats[stat] {
                shown.changed_at[stat as usize] = now;
            }
        }
        shown.stats = row.stats;
        shown
    }

    fn show_header(&mut self, ui: &Ui, line: Rect, population: &Population) {
        for (column, cell) in cells(line, population) {
            let title = column.title(&population.cast);
            // A trait may be named like another column.
            let id = ui.id().with((&title, cell.left() as i32));
            let button = ui.interact(cell, id, Sense::click());
            button.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Button, true, format!("Sort by {title}"))
            });

            let is_lit = button.hovered() || button.has_focus();
            let fill = if is_lit { theme::HAZE } else { theme::DUSK };
            ui.painter().rect_filled(cell.shrink(0.5), 3, fill);

            let is_sorted = self.sorting.column == column;
            let (arrow, colour) = match (is_sorted, self.sorting.is_descending) {
                (false, _) => ("", theme::PARCHMENT),
                (true, true) => ("▾", theme::GOLD),
                (true, false) => ("▴", theme::GOLD),
            };
            let (anchor, align) = text_anchor(column, cell);
            let text = format!("{title}{arrow}");
            let font = theme::display(12.0);
            let room = (cell.width() - CELL_PADDING, 1);
            widgets::paint_text(ui, (anchor, align), &text, font, colour, room);

            if button.clicked() {
                self.sorting = Sorting {
                    column,
                    is_descending: is_sorted && !self.sorting.is_descending,
                };
                self.first_row = 0.0;
            }
        }
    }

    fn scroll(&mut self, ui: &Ui, body: Rect, page: usize, rows: usize, keys: &Hotkeys) {
        let last_first_row = rows.saturating_sub(page) as f64;
        if ui.rect_contains_pointer(body) {
            let wheel = ui.input(|input| input.smooth_scroll_delta.y);
            self.first_row -= f64::from(wheel / ROW_HEIGHT);
        }

        let jumps = [
            (Key::PageDown, page as f64),
            (Key::PageUp, -(page as f64)),
            (Key::End, last_first_row),
            (Key::Home, -last_first_row),
        ];
        for (key, jump) in jumps {
            if keys.pressed(ui, key) {
                self.first_row += jump;
            }
        }

        if rows > page {
            let track = body.with_min_x(body.right() - SCROLL_BAR_WIDTH);
            self.show_scroll_bar(ui, track, page as f32 / rows as f32, last_first_row);
        }
        self.first_row = self.first_row.clamp(0.0, last_first_row);
    }

    fn show_scroll_bar(&mut self, ui: &Ui, track: Rect, share_in_view: f32, last_first_row: f64) {
        let thumb_height = (track.height() * share_in_view).max(MIN_THUMB_HEIGHT);
        let travel = track.height() - thumb_height;

        let response = ui.interact(track, ui.id().with("bar"), Sense::CLICK | Sense::DRAG);
        if let Some(pointer) = response.interact_pointer_pos() {
            let travelled = pointer.y - track.top() - thumb_height / 2.0;
            self.first_row = f64::from(travelled / travel) * last_first_row;
        }

        let progress = (self.first_row / last_first_row).clamp(0.0, 1.0) as f32;
        let corner = track.left_top() + vec2(0.0, travel * progress);
        let thumb = Rect::from_min_size(corner, vec2(SCROLL_BAR_WIDTH, thumb_height));
        ui.painter().rect_filled(track, 6, theme::INK);
        ui.painter().rect_filled(thumb, 6, theme::HAZE);
    }
}

/// About the points that a column wants.
fn wanted_width(column: CreatureColumn) -> f32 {
    match column {
        CreatureColumn::Name | CreatureColumn::Regiment | CreatureColumn::CONDITIONS => 112.0,
        CreatureColumn::Side | CreatureColumn::PLACE => 50.0,
        CreatureColumn::Number(CreatureMeasure::Stat(Stat::Bombs)) => 58.0,
        CreatureColumn::Number(CreatureMeasure::Stat(Stat::Weapon)) | CreatureColumn::ID => 66.0,
        CreatureColumn::X | CreatureColumn::Y => 44.0,
        CreatureColumn::Number(CreatureMeasure::Gauge(_)) => 62.0,
        CreatureColumn::Number(_) | CreatureColumn::Entity => 76.0,
    }
}

/// Shares a line among the columns, from the left.
fn cells(line: Rect, population: &Population) -> Vec<(CreatureColumn, Rect)> {
    let mut columns = row::columns(population);
    if population.is_war {
        // The regiment's key shows the side.
        columns.retain(|&column| column != CreatureColumn::Side);
    }
    columns.retain(|column| !population.idle_columns.contains(column));
    columns.sort_by_key(|&column| match column {
        CreatureColumn::ID => 0,
        CreatureColumn::Entity => 1,
        CreatureColumn::Regiment => 2,
        CreatureColumn::Name => 3,
        CreatureColumn::X | CreatureColumn::Y => 4,
        _ => 5,
    });

    // Traits come last. Those that there is no room for are in the export, and the Stats tab.
    let wanted =
        |columns: &[CreatureColumn]| columns.iter().copied().map(wanted_width).sum::<f32>();
    while let Some(CreatureColumn::Number(CreatureMeasure::Gauge(_))) = columns.last()
        && line.width() < MIN_SCALE * wanted(&columns)
    {
        columns.pop();
    }
    let scale = line.width() / wanted(&columns);
    let mut cells = Vec::new();
    let mut left = line.left();
    for column in columns {
        let size = vec2(scale * wanted_width(column), line.height());
        cells.push((column, Rect::from_min_size(pos2(left, line.top()), size)));
        left += size.x;
    }
    cells
}

/// Text is set to the left, and numbers to the right.
fn text_anchor(column: CreatureColumn, cell: Rect) -> (Pos2, Align2) {
    let inner = cell.shrink2(vec2(CELL_PADDING, 0.0));
    if column.is_text() {
        (inner.left_center(), Align2::LEFT_CENTER)
    } else {
        (inner.right_center(), Align2::RIGHT_CENTER)
    }
}

/// For a screen reader.
fn name_row(response: &Response, row: &CreatureRow, population: &Population) {
    response.widget_info(|| {
        let id = row.identity.id.0;
        let name = population.cast.name(row.identity);
        let label = format!("Row {id}: {name}, life {}", row.stats.life);
        WidgetInfo::labeled(WidgetType::Button, true, label)
    });
}

fn paint_row_background(ui: &Ui, response: &Response, line_number: usize, is_selected: bool) {
    let fill = if is_selected {
        ui.visuals().selection.bg_fill
    } else if response.hovered() {
        theme::DUSK
    } else if line_number.is_multiple_of(2) {
        theme::PLUM
    } else {
        theme::NIGHT
    };
    let outline = if response.has_focus() || is_selected {
        Stroke::new(1.0, theme::PARCHMENT)
    } else {
        Stroke::NONE
    };
    ui.painter()
        .rect(response.rect, 3, fill, outline, StrokeKind::Inside);
}

fn paint_cells(
    ui: &Ui,
    line: Rect,
    row: &CreatureRow,
    population: &Population,
    shown: &ShownStats,
    flash: Flash,
) {
    let colour = if row.stats.life > 0 {
        theme::PARCHMENT
    } else {
        theme::MIST
    };

    for (column, mut cell) in cells(line, population) {
        match column {
            CreatureColumn::Regiment => {
                let regiment = population.regiment(row.identity.cast_id);
                let centre = cell.left_center() + vec2(9.0, 0.0);
                let key_colour = sides::colour(regiment.side, regiment.index_in_side);
                sides::paint_key(ui.painter(), centre, 4.5, regiment.side, key_colour);
                cell.min.x += 14.0;
            }
            CreatureColumn::Number(CreatureMeasure::Stat(stat)) => {
                paint_flash(ui, cell, shown.changed_at[stat as usize], flash);
            }
            _ => {}
        }
        paint_cell_text(ui, column, cell, &row.text(column, population), colour);
    }
}

fn paint_flash(ui: &Ui, cell: Rect, changed_at: f64, flash: Flash) {
    let progress = (flash.now - changed_at) / FLASH_SECONDS;
    if progress >= 1.0 {
        return;
    }

    let opacity = if flash.fades {
        0.6 * (1.0 - progress as f32)
    } else {
        0.4
    };
    let glow = theme::GOLD.gamma_multiply(opacity);
    ui.painter().rect_filled(cell.shrink(1.0), 3, glow);
    ui.ctx().request_repaint();
}

fn paint_cell_text(ui: &Ui, column: CreatureColumn, cell: Rect, text: &str, colour: Color32) {
    const FONT_SIZE: f32 = 12.5;
    const MIN_FONT_SIZE: f32 = 8.0;
    /// As a share of the font's size.
    const DIGIT_WIDTH: f32 = 0.6;

    let width = cell.width() - 2.0 * CELL_PADDING;
    let size = if column.is_text() {
        FONT_SIZE
    } else {
        // A number shrinks to fit, since cut short it would be another number.
        let fitting = width / (DIGIT_WIDTH * text.chars().count().max(1) as f32);
        fitting.clamp(MIN_FONT_SIZE, FONT_SIZE).floor()
    };
    let anchor = text_anchor(column, cell);
    widgets::paint_text(
        ui,
        anchor,
        text,
        theme::body(size),
        colour,
        (width + 2.0, 1),
    );
}
