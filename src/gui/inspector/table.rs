//! The table. It scrolls by whole rows, so only those in view exist, and a millionth row is as steady as the first.

use std::collections::HashMap;
use std::ops::Range;

use egui::{Align2, Key, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::reader::Answer;
use super::row::{self, CONDITIONS, ID, PLACE, Row, is_text};
use crate::battle::CreatureId;
use crate::gui::keys::Hotkeys;
use crate::gui::look::{sides, theme, widgets};
use crate::rules::{Stat, Stats};
use crate::survey::{Ask, Column, Measure, Population};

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

pub struct TableView {
    column: Column,
    is_descending: bool,
    first_row: f64,
    /// The rows in view.
    pub visible: Range<usize>,
    /// The stats last shown for each row in view, and when each changed.
    seen: HashMap<CreatureId, (Stats, [f64; 5])>,
}

impl Default for TableView {
    fn default() -> Self {
        Self {
            column: ID,
            is_descending: false,
            first_row: 0.0,
            visible: 0..0,
            seen: HashMap::new(),
        }
    }
}

/// About the points that a column wants. In a war the regiment's key shows the side.
fn width(column: Column, population: &Population) -> f32 {
    match column {
        Column::Name | Column::Regiment | CONDITIONS => 112.0,
        Column::Side if population.is_war => 0.0,
        Column::Side | PLACE => 50.0,
        Column::Number(Measure::Stat(Stat::Bombs)) => 58.0,
        Column::Number(Measure::Stat(Stat::Weapon)) | ID => 66.0,
        Column::Number(_) | Column::Entity => 76.0,
    }
}

fn cells(line: Rect, population: &Population) -> Vec<(Column, Rect)> {
    let mut columns: Vec<Column> = row::columns(population)
        .filter(|&it| width(it, population) > 0.0)
        .collect();
    columns.sort_by_key(|column| {
        [ID, Column::Entity, Column::Regiment]
            .iter()
            .position(|first| first == column)
            .unwrap_or(3)
    });
    let scale = line.width()
        / columns
            .iter()
            .map(|&column| width(column, population))
            .sum::<f32>();
    let mut left = line.left();
    let cell = |column| {
        let cell = Rect::from_min_size(
            pos2(left, line.top()),
            vec2(scale * width(column, population), line.height()),
        );
        left = cell.right();
        (column, cell)
    };
    columns.into_iter().map(cell).collect()
}

fn write(ui: &Ui, column: Column, cell: Rect, text: &str, colour: egui::Color32) {
    let inner = cell.shrink2(vec2(4.0, 0.0));
    let at = if is_text(column) {
        (inner.left_center(), Align2::LEFT_CENTER)
    } else {
        (inner.right_center(), Align2::RIGHT_CENTER)
    };
    // A number shrinks to fit, since cut short it would be another number.
    let size = if is_text(column) {
        12.5
    } else {
        (inner.width() / (0.6 * text.chars().count().max(1) as f32))
            .clamp(8.0, 12.5)
            .floor()
    };
    widgets::paint_text(
        ui,
        at,
        text,
        theme::body(size),
        colour,
        (inner.width() + 2.0, 1),
    );
}

impl TableView {
    pub fn ask(&self) -> Ask {
        Ask::Order {
            column: self.column,
            is_descending: self.is_descending,
        }
    }

    /// Returns the creature whose row was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        answer: &Answer,
        selected: Option<CreatureId>,
        keys: &Hotkeys,
        flash: Flash,
    ) -> Option<CreatureId> {
        let (area, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let line = |index: usize| {
            Rect::from_min_size(
                area.min + vec2(0.0, ROW_HEIGHT * index as f32),
                vec2(area.width() - BAR_WIDTH - 4.0, ROW_HEIGHT),
            )
        };
        let page = ((area.height() / ROW_HEIGHT) as usize)
            .saturating_sub(1)
            .max(1);
        self.header(ui, line(0), &answer.population);
        self.scroll(
            ui,
            area.with_min_y(line(1).top()),
            page,
            answer.matches as usize,
            keys,
        );
        self.visible = self.first_row as usize..self.first_row as usize + page;

        let (mut seen, mut chosen) = (HashMap::new(), None);
        for (row, index) in answer.rows.iter().take(page).zip(1..) {
            let (old, mut changed_at) = self
                .seen
                .get(&row.who.id)
                .copied()
                .unwrap_or((row.stats, [f64::MIN; 5]));
            Stat::ALL
                .into_iter()
                .filter(|&stat| old[stat] != row.stats[stat])
                .for_each(|stat| changed_at[stat as usize] = flash.now);
            seen.insert(row.who.id, (row.stats, changed_at));
            if Self::row(
                ui,
                (index, line(index)),
                row,
                changed_at,
                (&answer.population, selected),
                flash,
            ) {
                chosen = Some(row.who.id);
            }
        }
        self.seen = seen;
        chosen
    }

    fn header(&mut self, ui: &mut Ui, line: Rect, population: &Population) {
        for (column, cell) in cells(line, population) {
            let title = row::title(column, &population.cast);
            let button = ui.interact(cell, ui.id().with(&title), Sense::click());
            button.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Button, true, format!("Sort by {title}"))
            });
            ui.painter().rect_filled(
                cell.shrink(0.5),
                3,
                if button.hovered() || button.has_focus() {
                    theme::HAZE
                } else {
                    theme::DUSK
                },
            );
            let arrow = if self.column != column {
                ""
            } else if self.is_descending {
                "▾"
            } else {
                "▴"
            };
            let colour = if self.column == column {
                theme::GOLD
            } else {
                theme::PARCHMENT
            };
            let at = if is_text(column) {
                (cell.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER)
            } else {
                (cell.right_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER)
            };
            ui.painter().text(
                at.0,
                at.1,
                format!("{title}{arrow}"),
                theme::display(12.0),
                colour,
            );
            if button.clicked() {
                self.is_descending = self.column == column && !self.is_descending;
                (self.column, self.first_row) = (column, 0.0);
            }
        }
    }

    fn scroll(&mut self, ui: &mut Ui, body: Rect, page: usize, rows: usize, keys: &Hotkeys) {
        let last = rows.saturating_sub(page) as f64;
        if ui.rect_contains_pointer(body) {
            self.first_row -= f64::from(ui.input(|input| input.smooth_scroll_delta.y) / ROW_HEIGHT);
        }
        for (key, jump) in [
            (Key::PageDown, page as f64),
            (Key::PageUp, -(page as f64)),
            (Key::End, last),
            (Key::Home, -last),
        ] {
            self.first_row += if keys.pressed(ui, key) { jump } else { 0.0 };
        }
        if last > 0.0 {
            let track = body.with_min_x(body.right() - BAR_WIDTH);
            let thumb = (track.height() * page as f32 / rows as f32).max(24.0);
            let travel = track.height() - thumb;
            if let Some(pointer) = ui
                .interact(track, ui.id().with("bar"), Sense::CLICK | Sense::DRAG)
                .interact_pointer_pos()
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
        (population, selected): (&Population, Option<CreatureId>),
        flash: Flash,
    ) -> bool {
        let cast = &population.cast;
        let (response, is_selected) = (
            ui.interact(line, ui.id().with(index), Sense::click()),
            selected == Some(row.who.id),
        );
        response.widget_info(|| {
            WidgetInfo::labeled(
                WidgetType::Button,
                true,
                format!(
                    "Row {}: {}, life {}",
                    row.who.id.0,
                    cast.name(row.who),
                    row.stats.life
                ),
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
        ui.painter()
            .rect(line, 3, fill, outline, egui::StrokeKind::Inside);
        for (column, mut cell) in cells(line, population) {
            if column == Column::Regiment {
                let (side, rank) = (row.who.side(), population.regiment(row.who.role).rank);
                sides::paint_key(
                    ui.painter(),
                    cell.left_center() + vec2(9.0, 0.0),
                    4.5,
                    side,
                    sides::colour(side, rank),
                );
                cell.min.x += 14.0;
            }
            let age = if let Column::Number(Measure::Stat(stat)) = column {
                (flash.now - changed_at[stat as usize]) / FLASH_SECONDS
            } else {
                1.0
            };
            if age < 1.0 {
                let glow = if flash.fades {
                    0.6 * (1.0 - age as f32)
                } else {
                    0.4
                };
                ui.painter()
                    .rect_filled(cell.shrink(1.0), 3, theme::GOLD.gamma_multiply(glow));
                ui.ctx().request_repaint();
            }
            write(
                ui,
                column,
                cell,
                &row.text(column, population),
                if row.stats.life > 0 {
                    theme::PARCHMENT
                } else {
                    theme::MIST
                },
            );
        }
        response.clicked()
    }
}
