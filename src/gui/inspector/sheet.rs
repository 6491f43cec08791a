//! A small table of figures, which is both shown and exported, so that the two can't differ.

use egui::{
    Align2, Color32, FontId, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use crate::gui::look::{sides, theme, widgets};
use crate::rules::Side;
use crate::text::{csv_text, grouped, printable, spreadsheet_safe};

const ROW_HEIGHT: f32 = 21.0;
/// The room at the left of a line for its key.
const KEY_WIDTH: f32 = 16.0;
const SCROLL_BAR_WIDTH: f32 = 16.0;

pub struct SheetColumn {
    title: &'static str,
    /// Its share of the width, against those of the others. With none it is only exported.
    share: f32,
    align: Align2,
}

impl SheetColumn {
    pub const fn text(title: &'static str, share: f32) -> Self {
        Self {
            title,
            share,
            align: Align2::LEFT_CENTER,
        }
    }

    pub const fn number(title: &'static str, share: f32) -> Self {
        Self {
            title,
            share,
            align: Align2::RIGHT_CENTER,
        }
    }

    pub const fn only_exported(title: &'static str) -> Self {
        Self::text(title, 0.0)
    }
}

#[derive(Default)]
pub struct SheetLine {
    /// Its key in a legend.
    pub key: Option<(Side, Color32)>,
    /// How far its bar reaches, from 0 to 1.
    pub bar: f32,
    pub cells: Vec<SheetCell>,
}

impl SheetLine {
    pub fn new(cells: impl Into<Vec<SheetCell>>) -> Self {
        Self {
            cells: cells.into(),
            ..Self::default()
        }
    }
}

pub enum SheetCell {
    Text(String),
    Whole(i64),
    Real(f64),
    Bytes(u64),
    Blank,
}

impl SheetCell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn count(count: u64) -> Self {
        Self::Whole(count as i64)
    }

    pub fn shown(&self) -> String {
        const KIB: u64 = 1 << 10;
        const MIB: u64 = 1 << 20;

        match *self {
            Self::Text(ref text) => text.clone(),
            Self::Whole(number) => grouped(number),
            Self::Real(number) if number.abs() < 10.0 => format!("{number:.2}"),
            Self::Real(number) if number.abs() < 1_000.0 => format!("{number:.1}"),
            Self::Real(number) => grouped(number.round() as i64),
            Self::Bytes(bytes @ ..KIB) => format!("{bytes} B"),
            Self::Bytes(bytes @ ..MIB) => format!("{:.1} KiB", bytes as f64 / KIB as f64),
            Self::Bytes(bytes) => format!("{:.1} MiB", bytes as f64 / MIB as f64),
            Self::Blank => String::new(),
        }
    }

    fn exported(&self) -> String {
        match self {
            Self::Text(text) => spreadsheet_safe(text),
            Self::Whole(number) => number.to_string(),
            Self::Real(number) => number.to_string(),
            Self::Bytes(bytes) => bytes.to_string(),
            Self::Blank => String::new(),
        }
    }
}

pub fn to_csv(columns: &[SheetColumn], lines: impl IntoIterator<Item = SheetLine>) -> String {
    let exported = |line: SheetLine| line.cells.iter().map(SheetCell::exported).collect();
    let lines = lines.into_iter().map(exported);
    csv_text([titles(columns)].into_iter().chain(lines))
}

/// Fills the room that is left. `line` is asked only for those in view.
pub fn show(
    ui: &mut Ui,
    id: &str,
    columns: &[SheetColumn],
    line_count: usize,
    line: impl Fn(usize) -> SheetLine,
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let width = ui.available_width() - SCROLL_BAR_WIDTH;

    let (header, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    ui.painter().rect_filled(header, 3, theme::DUSK);
    paint_texts(ui, header, columns, &titles(columns), &theme::display(12.0));

    ScrollArea::vertical()
        .id_salt(id)
        .auto_shrink(false)
        .show_rows(ui, ROW_HEIGHT, line_count, |ui, visible| {
            for index in visible {
                let fill = [theme::NIGHT, theme::PLUM][index % 2];
                show_line(ui, width, fill, columns, &line(index));
            }
        });
}

fn titles(columns: &[SheetColumn]) -> Vec<String> {
    columns.iter().map(|column| column.title.into()).collect()
}

fn show_line(ui: &mut Ui, width: f32, fill: Color32, columns: &[SheetColumn], line: &SheetLine) {
    let texts: Vec<String> = line.cells.iter().map(SheetCell::shown).collect();
    let whole_text = || texts.join(" · ");
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, whole_text()));

    ui.painter().rect_filled(rect, 3, fill);
    if let Some((side, colour)) = line.key {
        let bar = rect.with_max_x(rect.left() + rect.width() * line.bar);
        let bar = bar.shrink2(vec2(0.0, 1.5));
        ui.painter().rect_filled(bar, 3, colour.gamma_multiply(0.2));

        let key_centre = rect.left_center() + vec2(9.0, 0.0);
        sides::paint_key(ui.painter(), key_centre, 4.5, side, colour);
    }
    paint_texts(ui, rect, columns, &texts, &theme::body(12.5));

    if response.hovered() {
        response.on_hover_text(printable(&whole_text()));
    }
}

fn paint_texts(ui: &Ui, line: Rect, columns: &[SheetColumn], texts: &[String], font: &FontId) {
    const PADDING: f32 = 4.0;

    let all_shares: f32 = columns.iter().map(|column| column.share).sum();
    let mut left = line.left() + KEY_WIDTH;
    for (column, text) in columns.iter().zip(texts) {
        if column.share == 0.0 {
            continue;
        }
        let width = (line.width() - KEY_WIDTH) * column.share / all_shares;
        let cell = Rect::from_min_size(pos2(left, line.top()), vec2(width, ROW_HEIGHT));
        let inner = cell.shrink2(vec2(PADDING, 0.0));

        let anchor = (column.align.pos_in_rect(&inner), column.align);
        let room = (width - PADDING, 1);
        widgets::paint_text(ui, anchor, text, font.clone(), theme::PARCHMENT, room);
        left = cell.right();
    }
}
