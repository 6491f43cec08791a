//! A column that was read on trial, and what its values are like.

use crate::input::Row;
use crate::scenario::bestiary::{
    CellFault, CellReading, CellSource, CellValue, ColumnName, TableFormat, is_placeholder,
};

/// Of the cells that say anything, a usable column has this share that can be read.
const READABLE_SHARE: f64 = 0.5;
/// It also gives a value to this share of the rows.
const FILLED_SHARE: f64 = 0.2;
/// No creature may have more of anything, and sums of such medians stay far from overflow.
const MAX_MEDIAN: f64 = 1e9;

/// A column, or a JSON list or object, by a name that a scenario can give it.
#[derive(Clone)]
pub(super) struct NamedColumn {
    pub title: String,
    pub name: ColumnName,
}

#[derive(Clone)]
pub(super) struct MeasuredColumn {
    /// The column, and any that stand in where it is silent.
    pub alternatives: Vec<NamedColumn>,
    pub source: CellSource,
    /// For each row of the sample.
    values: Vec<Option<CellValue>>,
    bad_cells: usize,
    /// Cells that would be numbers, once the workbook is saved or the decimal mark is given.
    unsettled_cells: usize,
    signed_cells: usize,
}

impl MeasuredColumn {
    pub fn new(
        alternatives: Vec<NamedColumn>,
        reading: CellReading,
        sample: &[&Row],
        format: &TableFormat,
    ) -> Self {
        let names: Vec<ColumnName> = alternatives
            .iter()
            .map(|column| column.name.clone())
            .collect();
        let mut column = Self {
            alternatives,
            source: CellSource::new(&names, reading, &format.header),
            values: vec![None; sample.len()],
            bad_cells: 0,
            unsettled_cells: 0,
            signed_cells: 0,
        };
        for (index, row) in sample.iter().enumerate() {
            let Some(cell) = column.source.read(row, format) else {
                continue;
            };
            column.signed_cells += usize::from(cell.text.starts_with('+'));
            match cell.value {
                Ok(value) => column.values[index] = Some(value),
                Err(CellFault::Uncalculated | CellFault::AmbiguousMark) => {
                    column.unsettled_cells += 1
                }
                Err(_) if is_placeholder(cell.text) => {}
                Err(_) => column.bad_cells += 1,
            }
        }
        column
    }

    pub fn title(&self) -> &str {
        &self.alternatives[0].title
    }

    /// Whether it is a JSON list or object, and no single column.
    pub fn is_list(&self) -> bool {
        self.source.columns().count() > self.alternatives.len()
    }

    pub fn is_usable(&self) -> bool {
        let readable = (self.filled().count() + self.unsettled_cells) as f64;
        readable > 0.0
            && readable >= READABLE_SHARE * (readable + self.bad_cells as f64)
            && readable >= FILLED_SHARE * self.values.len() as f64
    }

    /// Whether it gives some row a value that the other doesn't.
    pub fn adds_to(&self, other: &Self) -> bool {
        let differs = |(own, others): (&Option<CellValue>, &Option<CellValue>)| match (own, others)
        {
            (Some(own), Some(others)) => {
                own.total() != others.total() || own.amount.is_roll() != others.amount.is_roll()
            }
            (Some(_), None) => true,
            (None, _) => false,
        };
        self.values.iter().zip(&other.values).any(differs)
    }

    /// The share of the rows that have a value.
    pub fn filled_share(&self) -> f64 {
        self.filled().count() as f64 / self.values.len() as f64
    }

    /// The share of the rows that have dice or a range.
    pub fn roll_share(&self) -> f64 {
        let rolls = self.filled().filter(|value| value.amount.is_roll());
        rolls.count() as f64 / self.values.len() as f64
    }

    /// Whether its numbers are mostly written like `+3`.
    pub fn is_signed(&self) -> bool {
        2 * self.signed_cells >= self.filled().count().max(1)
    }

    /// It is 0 for a column whose cells are all unsettled, whose rows will be skipped.
    pub fn median(&self) -> f64 {
        let mut means: Vec<f64> = self.filled().map(|value| value.amount.mean()).collect();
        means.sort_by(f64::total_cmp);
        let median = means.get(means.len() / 2).copied().unwrap_or(0.0);
        median.clamp(-MAX_MEDIAN, MAX_MEDIAN)
    }

    pub fn whole_median(&self) -> i64 {
        self.median().round() as i64
    }

    /// Above 0 if it tends to rise with the other column, and below 0 if it tends to fall.
    pub fn trend_with(&self, other: &Self) -> f64 {
        let own_median = self.median();
        let others_median = other.median();
        let side = |value: &CellValue, median: f64| {
            f64::from(value.amount.mean().total_cmp(&median) as i8)
        };

        let mut trend = 0.0;
        for pair in self.values.iter().zip(&other.values) {
            if let (Some(own), Some(others)) = pair {
                trend += side(own, own_median) * side(others, others_median);
            }
        }
        trend
    }

    fn filled(&self) -> impl Iterator<Item = &CellValue> {
        self.values.iter().flatten()
    }
}
