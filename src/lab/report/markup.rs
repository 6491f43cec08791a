//! Tables and bars, as a report's page draws them.

use maud::{Markup, html};

use crate::text::Table;

pub(super) fn table(table: &Table) -> Markup {
    table_with_rows(table, table.rows.iter().map(|row| cells(row)))
}

/// These rows under the table's titles. It scrolls sideways on a narrow screen.
pub(super) fn table_with_rows(table: &Table, rows: impl Iterator<Item = Vec<Markup>>) -> Markup {
    let is_figure = |column: usize| table.align.as_bytes().get(column) == Some(&b'>');
    html! {
        div.scroll tabindex="0" role="region" aria-label=(table.caption) {
            table {
                @if !table.titles.is_empty() {
                    thead {
                        tr {
                            @for (column, title) in table.titles.iter().enumerate() {
                                th.figure[is_figure(column)] scope="col" { (title) }
                            }
                        }
                    }
                }
                tbody {
                    @for row in rows {
                        tr {
                            @for (column, cell) in row.into_iter().enumerate() {
                                td.figure[is_figure(column)] { (cell) }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub(super) fn cells(row: &[String]) -> Vec<Markup> {
    row.iter().map(|cell| html! { (cell) }).collect()
}

pub(super) struct LabelledBar {
    pub label: String,
    /// From 0 to 1.
    pub length: f64,
    pub figure: String,
}

pub(super) fn bars(class: &str, bars: &[LabelledBar]) -> Markup {
    html! {
        dl class={ "bars " (class) } {
            @for bar in bars {
                @let width = format!("width:{:.1}%", 100.0 * bar.length.clamp(0.0, 1.0));
                div {
                    dt { (bar.label) }
                    dd.track aria-hidden="true" { span style=(width) {} }
                    dd.value { (bar.figure) }
                }
            }
        }
    }
}

/// Text in the colour of an expectation that is met, or of one that isn't.
pub(super) fn met_or_unmet(is_met: bool, text: &str) -> Markup {
    let class = if is_met { "met" } else { "unmet" };
    html! { span class=(class) { (text) } }
}
