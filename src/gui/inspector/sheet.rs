//! A small table of figures, which is both shown and exported, so that the two can't differ.

use egui::{Align2, Color32, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use crate::gui::look::{sides, theme, widgets};
use crate::rules::Side;
use crate::text::{csv_text, grouped, spreadsheet_safe};

const ROW_HEIGHT: f32 = 21.0;

pub enum Cell {
    Text(String),
    Whole(i64),
    Real(f64),
    Bytes(u64),
    Blank,
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Whole(count as i64)
    }
}

impl Cell {
    pub fn shown(&self) -> String {
        match *self {
            Self::Text(ref text) => text.clone(),
            Self::Whole(number) => grouped(number),
            Self::Real(number) if number.abs() >= 1_000.0 => grouped(number.round() as i64),
            Self::Real(number) => format!("{number:.*}", if number.abs() < 10.0 { 2 } else { 1 }),
            Self::Bytes(bytes @ ..1_024) => format!("{bytes} B"),
            Self::Bytes(bytes @ ..1_048_576) => format!("{:.1} KiB", bytes as f64 / 1_024.0),
            Self::Bytes(bytes) => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
            Self::Blank => String::new(),
        }
    }

    fn stored(&self) -> String {
        match self {
            Self::Text(text) => spreadsheet_safe(text),
            Self::Whole(number) => number.to_string(),
            Self::Real(number) => number.to_string(),
            Self::Bytes(bytes) => bytes.to_string(),
            Self::Blank => String::new(),
        }
    }
}

#[derive(Default)]
pub struct Line {
    /// Its key in a legend.
    pub key: Option<(Side, Color32)>,
    /// How far its bar reaches, from 0 to 1.
    pub bar: f32,
    pub cells: Vec<Cell>,
}

impl<const N: usize> From<[Cell; N]> for Line {
    fn from(cells: [Cell; N]) -> Self {
        Self {
            cells: cells.into(),
            ..Self::default()
        }
    }
}

/// A column's title, and its share of the width. One of no width is only exported, and text is set to the left.
pub type Heading = (&'static str, f32, Align2);
pub const TEXT: Align2 = Align2::LEFT_CENTER;
pub const NUMBER: Align2 = Align2::RIGHT_CENTER;

pub fn to_csv(headings: &[Heading], lines: impl IntoIterator<Item = Line>) -> String {
    let titles: Vec<String> = headings.iter().map(|heading| heading.0.into()).collect();
    csv_text(
        [titles].into_iter().chain(
            lines
                .into_iter()
                .map(|line| line.cells.iter().map(Cell::stored).collect()),
        ),
    )
}

/// Fills the room that is left. `line` is asked only for those in view.
pub fn show(
    ui: &mut Ui,
    id: &str,
    headings: &[Heading],
    count: usize,
    line: impl Fn(usize) -> Line,
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (width, whole) = (
        ui.available_width() - 16.0,
        headings.iter().map(|heading| heading.1).sum::<f32>(),
    );
    let write = |ui: &Ui, row: Rect, texts: &[String], font: egui::FontId| {
        let mut left = row.left() + 16.0;
        for (&(_, share, align), text) in headings
            .iter()
            .zip(texts)
            .filter(|(heading, _)| heading.1 > 0.0)
        {
            let cell = Rect::from_min_size(
                pos2(left, row.top()),
                vec2((width - 16.0) * share / whole, ROW_HEIGHT),
            );
            let at = (align.pos_in_rect(&cell.shrink2(vec2(4.0, 0.0))), align);
            widgets::paint_text(
                ui,
                at,
                text,
                font.clone(),
                theme::PARCHMENT,
                (cell.width() - 4.0, 1),
            );
            left = cell.right();
        }
    };
    let (header, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    ui.painter().rect_filled(header, 3, theme::DUSK);
    write(
        ui,
        header,
        &headings
            .iter()
            .map(|heading| heading.0.into())
            .collect::<Vec<_>>(),
        theme::display(12.0),
    );
    ScrollArea::vertical()
        .id_salt(id)
        .auto_shrink(false)
        .show_rows(ui, ROW_HEIGHT, count, |ui, visible| {
            for index in visible {
                let Line { key, bar, cells } = line(index);
                let texts: Vec<String> = cells.iter().map(Cell::shown).collect();
                let (row, response) =
                    ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
                response.widget_info(|| {
                    WidgetInfo::labeled(WidgetType::Label, true, texts.join(" · "))
                });
                ui.painter()
                    .rect_filled(row, 3, [theme::NIGHT, theme::PLUM][index % 2]);
                if let Some((side, colour)) = key {
                    let bar = row
                        .with_max_x(row.left() + row.width() * bar)
                        .shrink2(vec2(0.0, 1.5));
                    ui.painter().rect_filled(bar, 3, colour.gamma_multiply(0.2));
                    sides::paint_key(
                        ui.painter(),
                        row.left_center() + vec2(9.0, 0.0),
                        4.5,
                        side,
                        colour,
                    );
                }
                write(ui, row, &texts, theme::body(12.5));
                if response.hovered() {
                    response.on_hover_text(crate::text::printable(&texts.join(" · ")));
                }
            }
        });
}
