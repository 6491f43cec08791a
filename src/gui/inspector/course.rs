//! Every group's summary of every measure, over time. All are kept, so that any can be asked for afterwards.

use std::sync::Arc;

use crate::gui::look::chart::Series;
use crate::survey::{Grouping, Measure, Pass, Population, Summary, Table};

/// Of each grouping, so many groups have a course.
const GROUPS: usize = 24;

/// At each time, a summary for each group.
pub type Track = Vec<(u64, Vec<Summary>)>;

pub struct Course {
    population: Arc<Population>,
    measures: Vec<Measure>,
    /// Each sample is by measure, by grouping and by group.
    samples: Series<(u64, Vec<[Vec<Summary>; 3]>)>,
    /// The sample being taken: its time, and its summaries by measure and by unit.
    taking: Option<(u64, Pass, Vec<Vec<Summary>>)>,
}

impl Course {
    pub fn new(population: Arc<Population>) -> Self {
        let measures = Measure::charted(&population.cast).collect();
        Self {
            population,
            measures,
            samples: Series::default(),
            taking: None,
        }
    }

    /// Takes a sample, unless it has one of this time. Returns whether it is done.
    pub fn advance(&mut self, tables: &[Table], time: u64, has_time: &dyn Fn() -> bool) -> bool {
        match self.samples.samples().last() {
            Some(&(last, _)) if last == time => return true,
            // A rewind.
            Some(&(last, _)) if last > time => (self.samples, self.taking) = Default::default(),
            _ => {}
        }
        let Self {
            population,
            measures,
            samples,
            taking,
        } = self;
        let blank = || {
            (
                time,
                Pass::default(),
                vec![vec![Summary::default(); population.units()]; measures.len()],
            )
        };
        let (_, pass, summaries) = taking.get_or_insert_with(blank);
        let is_whole = pass.advance(tables, has_time, |table, rows| {
            for row in rows.filter(|&row| table.is_standing(row)) {
                let unit = population.unit_of(table.identity[row].role);
                for (&measure, summaries) in measures.iter().zip(&mut *summaries) {
                    summaries[unit].add(table.value(measure, row));
                }
            }
        });
        if let Some((time, _, summaries)) = taking.take_if(|_| is_whole) {
            let groups = |by_unit: &Vec<Summary>| {
                Grouping::ALL.map(|grouping| {
                    population
                        .regroup(grouping, by_unit)
                        .into_iter()
                        .take(GROUPS)
                        .collect()
                })
            };
            samples.push((time, summaries.iter().map(groups).collect()));
        }
        is_whole
    }

    pub fn track(&self, grouping: Grouping, measure: Measure) -> Track {
        let Some(measure) = self.measures.iter().position(|&known| known == measure) else {
            return Track::new();
        };
        self.samples
            .samples()
            .iter()
            .map(|(time, sample)| (*time, sample[measure][grouping as usize].clone()))
            .collect()
    }
}
