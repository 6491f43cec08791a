//! Reads a workbook's sheets as they show, and as they would be saved as CSV.

mod excel;
mod open;
mod open_document;
mod sheet;
mod xls_percentages;
mod xlsb_percentages;

pub(super) use open::read;
pub(super) use sheet::index_of_sheet;
