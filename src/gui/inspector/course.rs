//! Every group's summary of every measure, over time. All are kept, so that any can be asked for afterwards.

use std::sync::Arc;

use crate::gui::look::chart::ThinnedSeries;
use crate::survey::{CreatureMeasure, CreatureTable, Grouping, Population, RowWalk, ValueSummary};

/// Of each grouping, so many groups have a course.
const MAX_GROUPS: usize = 24;

#[derive(Clone)]
pub struct GroupCourse {
    population: Arc<Population>,
    measures: Vec<CreatureMeasure>,
    samples: ThinnedSeries<WholeSample>,
    unfinished: Option<UnfinishedSample>,
}

/// One measure at one time, for each group of one grouping.
pub struct GroupSample {
    pub time: u64,
    pub by_group: Vec<ValueSummary>,
}

#[derive(Clone)]
struct WholeSample {
    time: u64,
    /// By measure, by [`Grouping`] and by group.
    summaries: Vec<[Vec<ValueSummary>; 3]>,
}

#[derive(Clone)]
struct UnfinishedSample {
    time: u64,
    walk: RowWalk,
    /// By measure, and by subgroup.
    summaries: Vec<Vec<ValueSummary>>,
}

impl GroupCourse {
    pub fn new(population: Arc<Population>) -> Self {
        Self {
            measures: CreatureMeasure::charted(&population.cast).collect(),
            population,
            samples: ThinnedSeries::default(),
            unfinished: None,
        }
    }

    /// Takes a sample, unless it has one of this time. Returns whether it is done.
    pub fn advance(
        &mut self,
        tables: &[CreatureTable],
        time: u64,
        has_time: &dyn Fn() -> bool,
    ) -> bool {
        if self.last_time().is_some_and(|last_time| last_time > time) {
            self.forget_from(0);
        }
        if self.last_time() == Some(time) {
            return true;
        }

        let mut sample = match self.unfinished.take() {
            Some(sample) => sample,
            None => self.blank_sample(time),
        };
        let is_whole = sample.walk.advance(tables, has_time, |table, rows| {
            for row in rows.filter(|&row| table.is_standing(row)) {
                let subgroup = self.population.subgroup_of(table.identity[row].cast_id);
                for (&measure, summaries) in self.measures.iter().zip(&mut sample.summaries) {
                    summaries[subgroup].add(table.value(measure, row));
                }
            }
        });

        if is_whole {
            self.keep(&sample);
        } else {
            self.unfinished = Some(sample);
        }
        is_whole
    }

    /// For a world that has taken another course from that time.
    pub fn forget_from(&mut self, time: u64) {
        self.samples.cut_back_to(|sample| sample.time < time);
        self.unfinished = None;
    }

    pub fn last_time(&self) -> Option<u64> {
        self.samples.samples().last().map(|sample| sample.time)
    }

    fn blank_sample(&self, time: u64) -> UnfinishedSample {
        let by_subgroup = vec![ValueSummary::default(); self.population.subgroup_count()];
        UnfinishedSample {
            time,
            walk: RowWalk::default(),
            summaries: vec![by_subgroup; self.measures.len()],
        }
    }

    fn keep(&mut self, sample: &UnfinishedSample) {
        let mut summaries = Vec::new();
        for by_subgroup in &sample.summaries {
            summaries.push(Grouping::ALL.map(|grouping| {
                let by_group = self.population.regroup(grouping, by_subgroup);
                by_group[..by_group.len().min(MAX_GROUPS)].to_vec()
            }));
        }
        self.samples.push(WholeSample {
            time: sample.time,
            summaries,
        });
    }

    /// It is empty for a measure that this cast lacks.
    pub fn samples(&self, grouping: Grouping, measure: CreatureMeasure) -> Vec<GroupSample> {
        let Some(index) = self.measures.iter().position(|&known| known == measure) else {
            return Vec::new();
        };
        let part_of = |sample: &WholeSample| GroupSample {
            time: sample.time,
            by_group: sample.summaries[index][grouping as usize].clone(),
        };
        self.samples.samples().iter().map(part_of).collect()
    }
}
