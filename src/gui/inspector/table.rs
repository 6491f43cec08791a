//! The table. It scrolls by whole rows, so only those in view exist, and a millionth row is as steady as the first.

use std::collections::HashMap;

use egui::{Align2, Key, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::index::Query;
use super::reader::WorldReader;
use super::row::{Column, Row};
use crate::battle::{Cast, CreatureId};
use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::rules::{Stat, Stats};

const ROW_HEIGHT: f32 = 21.0;
const BAR_WIDTH: f32 = 12.0;
const FLASH_SECONDS: f64 = 0.9;

/// How a value that has changed is lit.
#[derive(Clone, Copy, Default)]
pub struct Flash {
    /// In seconds.
    pub now: f64,
    pub fades: bool,
}

#[derive(Default)]
pub struct Table {
    first_row: f64,
    /// The stats last shown for each row in view, and when each changed.
    seen: HashMap<CreatureId, (Stats, [f64; 5])>,
}

fn share(column: Column, is_classic: bool) -> f32 {
    match column {
        Column::Name if !is_classic => 0.115,
        Column::Stat(Stat::Life) | Column::Cargo if !is_classic => 0.075,
        Column::Conditions => 0.16,
        Column::Name => 0.19,
        Column::Stat(Stat::Life) => 0.135,
        Column::Side => 0.06,
        Column::Stat(Stat::Charisma) | Column::Cargo => 0.1,
        Column::Stat(Stat::Strength) => 0.095,
        Column::Stat(Stat::Weapon) => 0.085,
        Column::Id | Column::Place | Column::Stat(Stat::Bombs) => 0.078,
    }
}

fn cells(row: Rect, cast: Option<&Cast>) -> impl Iterator<Item = (Column, Rect)> + use<> {
    let is_classic = cast.is_none_or(|cast| cast.book().is_classic);
    Column::all(is_classic).scan(row.left(), move |left, column| {
        let cell =
            Rect::from_min_size(pos2(*left, row.top()), vec2(row.width() * share(column, is_classic), row.height()));
        *left = cell.right();
        Some((column, cell))
    })
}

fn write(ui: &Ui, column: Column, cell: Rect, text: &str, colour: egui::Color32) {
    let inner = cell.shrink2(vec2(4.0, 0.0));
    let at = if column.is_text() {
        (inner.left_center(), Align2::LEFT_CENTER)
    } else {
        (inner.right_center(), Align2::RIGHT_CENTER)
    };
    // A number shrinks to fit, since cut short it would be another number.
    let size = if column.is_text() {
        12.5
    } else {
        (inner.width() / (0.6 * text.chars().count().max(1) as f32)).clamp(8.0, 12.5).floor()
    };
    widgets::paint_text(ui, at, text, theme::body(size), colour, (inner.width() + 2.0, 1));
}

impl Table {
    pub fn show(&mut self, ui: &mut Ui, reader: &mut WorldReader, keys: &Hotkeys, flash: Flash) {
        let (area, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let line = |index: usize| {
            Rect::from_min_size(
                area.min + vec2(0.0, ROW_HEIGHT * index as f32),
                vec2(area.width() - BAR_WIDTH - 4.0, ROW_HEIGHT),
            )
        };
        let page = ((area.height() / ROW_HEIGHT) as usize).saturating_sub(1).max(1);
        self.header(ui, line(0), reader);
        self.scroll(ui, area.with_min_y(line(1).top()), page, reader.index.len(), keys);
        let visible = self.first_row as usize..self.first_row as usize + page;
        if std::mem::replace(&mut reader.visible, visible.clone()) != visible {
            ui.ctx().request_repaint();
        }

        let (mut seen, mut chosen) = (HashMap::new(), None);
        for (row, index) in reader.rows.iter().take(page).zip(1..) {
            let (old, mut changed_at) = self.seen.get(&row.who.id).copied().unwrap_or((row.stats, [f64::MIN; 5]));
            Stat::ALL
                .into_iter()
                .filter(|&stat| old[stat] != row.stats[stat])
                .for_each(|stat| changed_at[stat as usize] = flash.now);
            seen.insert(row.who.id, (row.stats, changed_at));
            if Self::row(ui, (index, line(index)), row, changed_at, reader, flash) {
                chosen = Some(row.who.id);
            }
        }
        self.seen = seen;
        if let Some(creature) = chosen {
            reader.select(creature);
            ui.ctx().request_repaint();
        }
    }

    fn header(&mut self, ui: &mut Ui, line: Rect, reader: &mut WorldReader) {
        for (column, cell) in cells(line, reader.cast.as_ref()) {
            let query = reader.index.query();
            let button = ui.interact(cell, ui.id().with(column.name()), Sense::click());
            button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Sort by {}", column.name())));
            ui.painter().rect_filled(
                cell.shrink(0.5),
                3,
                if button.hovered() || button.has_focus() { theme::HAZE } else { theme::DUSK },
            );
            let arrow = if query.column != column {
                ""
            } else if query.is_descending {
                "▾"
            } else {
                "▴"
            };
            let colour = if query.column == column { theme::GOLD } else { theme::PARCHMENT };
            let at = if column.is_text() {
                (cell.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER)
            } else {
                (cell.right_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER)
            };
            ui.painter().text(at.0, at.1, format!("{}{arrow}", column.name()), theme::display(12.0), colour);
            if button.clicked() {
                reader.index.ask(Query {
                    column,
                    is_descending: query.column == column && !query.is_descending,
                    filter: query.filter.clone(),
                });
                self.first_row = 0.0;
            }
        }
    }

    fn scroll(&mut self, ui: &mut Ui, body: Rect, page: usize, rows: usize, keys: &Hotkeys) {
        let last = rows.saturating_sub(page) as f64;
        if ui.rect_contains_pointer(body) {
            self.first_row -= f64::from(ui.input(|input| input.smooth_scroll_delta.y) / ROW_HEIGHT);
        }
        for (key, jump) in
            [(Key::PageDown, page as f64), (Key::PageUp, -(page as f64)), (Key::End, last), (Key::Home, -last)]
        {
            self.first_row += if keys.pressed(ui, key) { jump } else { 0.0 };
        }
        if last > 0.0 {
            let track = body.with_min_x(body.right() - BAR_WIDTH);
            let thumb = (track.height() * page as f32 / rows as f32).max(24.0);
            let travel = track.height() - thumb;
            if let Some(pointer) =
                ui.interact(track, ui.id().with("bar"), Sense::CLICK | Sense::DRAG).interact_pointer_pos()
            {
                self.first_row = f64::from((pointer.y - track.top() - thumb / 2.0) / travel) * last;
            }
            let top = track.top() + travel * (self.first_row / last).clamp(0.0, 1.0) as f32;
            ui.painter().rect_filled(track, 6, theme::INK);
            ui.painter().rect_filled(
                Rect::from_min_size(pos2(track.left(), top), vec2(BAR_WIDTH, thumb)),
                6,
                theme::HAZE,
            );
        }
        self.first_row = self.first_row.clamp(0.0, last);
    }

    /// Returns whether the row was chosen.
    fn row(
        ui: &mut Ui,
        (index, line): (usize, Rect),
        row: &Row,
        changed_at: [f64; 5],
        reader: &WorldReader,
        flash: Flash,
    ) -> bool {
        let Some(cast) = &reader.cast else { return false };
        let (response, is_selected) =
            (ui.interact(line, ui.id().with(index), Sense::click()), reader.selected == Some(row.who.id));
        response.widget_info(|| {
            WidgetInfo::labeled(
                WidgetType::Button,
                true,
                format!("Row {}: {}, life {}", row.who.id.0, cast.name(row.who), row.stats.life),
            )
        });
        let fill = match () {
            () if is_selected => ui.visuals().selection.bg_fill,
            () if response.hovered() => theme::DUSK,
            () if index % 2 == 0 => theme::PLUM,
            () => theme::NIGHT,
        };
        let outline = if response.has_focus() || is_selected {
            egui::Stroke::new(1.0, theme::PARCHMENT)
        } else {
            egui::Stroke::NONE
        };
        ui.painter().rect(line, 3, fill, outline, egui::StrokeKind::Inside);
        for (column, cell) in cells(line, Some(cast)) {
            let age = if let Column::Stat(stat) = column {
                (flash.now - changed_at[stat as usize]) / FLASH_SECONDS
            } else {
                1.0
            };
            if age < 1.0 {
                let glow = if flash.fades { 0.6 * (1.0 - age as f32) } else { 0.4 };
                ui.painter().rect_filled(cell.shrink(1.0), 3, theme::GOLD.gamma_multiply(glow));
                ui.ctx().request_repaint();
            }
            write(
                ui,
                column,
                cell,
                &row.text(column, cast),
                if row.stats.life > 0 { theme::PARCHMENT } else { theme::MIST },
            );
        }
        response.clicked()
    }
}
