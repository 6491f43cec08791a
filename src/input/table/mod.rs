//! Rows and cells, from delimited text, JSON or a workbook.

mod delimited;
mod grid;
mod json;
mod json_value;
mod row;
mod workbook;

pub(crate) use grid::TableGrid;
pub(crate) use json::JSON_KEY_TITLE;
pub(crate) use row::{Row, trimmed};
