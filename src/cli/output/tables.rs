//! Tables, laid out in columns of text.

use unicode_width::UnicodeWidthStr;

use crate::odds::Distribution;
use crate::text::{Table, grouped};

/// Rows in columns. `align` has `<` or `>` for each.
pub fn table(align: &str, rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; align.len()];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }

    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for ((cell, side), width) in row.iter().zip(align.chars()).zip(&widths) {
            let padding = " ".repeat(width - cell.width());
            line += &match side {
                '<' => format!("  {cell}{padding}"),
                _ => format!("  {padding}{cell}"),
            };
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

/// A table's titles and rows.
pub fn columns(shown: &Table) -> String {
    let mut rows = shown.rows.clone();
    if !shown.titles.is_empty() {
        rows.insert(0, shown.titles.clone());
    }
    table(&shown.align, &rows)
}

/// Each table that has rows, under a blank line and its caption.
pub fn captioned(tables: &[Table]) -> String {
    tables
        .iter()
        .filter(|table| !table.rows.is_empty())
        .map(|table| format!("\n{}\n{}", table.caption, columns(table)))
        .collect()
}

/// A row of titles.
pub fn titles<const N: usize>(titles: [&str; N]) -> Vec<String> {
    titles.map(String::from).into()
}

/// A bar of a histogram, which is at its longest where `count` is `maximum`.
pub fn bar(count: u64, maximum: u64) -> String {
    const LONGEST: f64 = 30.0;

    let share = count as f64 / maximum.max(1) as f64;
    "#".repeat((share * LONGEST).ceil() as usize)
}

/// A cell such as `1-12, mean 6.5`.
pub fn damage_range(damage: &Distribution) -> String {
    let minimum = grouped(damage.least());
    let maximum = grouped(damage.most());
    format!("{minimum}-{maximum}, mean {:.1}", damage.mean())
}
