//! An export, from the click on its button to the writing of its file.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;

use super::question::TableExport;
use super::row;
use crate::gui::shared::writing::FileWriter;
use crate::survey::Population;

/// What is to be exported.
#[derive(Default)]
pub enum ExportContent {
    /// The table of creatures. It may be vast, so it is read only once it has a path.
    #[default]
    Table,
    /// What another view showed when its button was clicked.
    Sheet {
        file_name: &'static str,
        csv: String,
    },
}

#[derive(Default)]
pub struct PendingExport {
    /// What the file dialog is asking a path for.
    pub content: ExportContent,
    /// Where the table is to go, until it has been read.
    pub table_path: Option<PathBuf>,
    /// The table, from when it is read until it is written.
    table: Option<(TableExport, Arc<Population>)>,
}

impl PendingExport {
    pub fn file_name(&self) -> &'static str {
        match self.content {
            ExportContent::Table => "table.csv",
            ExportContent::Sheet { file_name, .. } => file_name,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.table_path.is_some() || self.table.is_some()
    }

    pub fn send_to(&mut self, path: PathBuf, writer: &mut FileWriter) {
        match std::mem::take(&mut self.content) {
            ExportContent::Table => self.table_path = Some(path),
            ExportContent::Sheet { csv, .. } => writer.export(path, || Ok::<_, Infallible>(csv)),
        }
    }

    /// A war's thread may answer twice before it hears that the table has come.
    pub fn take_table(&mut self, table: TableExport, population: &Arc<Population>) {
        if self.table_path.as_ref() == Some(&table.path) {
            self.table_path = None;
            self.table = Some((table, population.clone()));
        }
    }

    pub fn write_table(&mut self, writer: &mut FileWriter) {
        if let Some((TableExport { path, time, rows }, population)) = self.table.take() {
            let csv = move || Ok::<_, Infallible>(row::to_csv(&rows, &population, time));
            writer.export(path, csv);
        }
    }
}
