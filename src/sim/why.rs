//! Why runs end as they do. It plays them again one at a time, on the same dice, and watches every blow.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::each_in_parallel;
use super::mean::Sums;
use super::{End, Job};
use crate::plain_turn::{Harm, Head, PlainTurn, Start};
use crate::progress::Progress;
use crate::rules::action::is_dead;
use crate::rules::dice::{Stream, TurnDice};
use crate::rules::{Move, Side, Vitals};
use crate::scenario::{CreatureState, FoeGroup, Scenario};
use crate::strategy::{Pilot, Situation};
use crate::text::spreadsheet_safe;

/// Waves of runs grow until they take about this long, or hold so many.
const WAVE_TIME: Duration = Duration::from_millis(200);
const LONGEST_WAVE: u64 = 1 << 16;

/// What took life: a move, or with `None` poison.
pub(crate) type Means = Option<Move>;

/// How one run went.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunRecord {
    pub run: u64,
    pub end: End,
    pub turns: u32,
    /// Never below 0.
    pub life_left: i32,
    pub foes_beaten: u32,
    /// The array's entry that was fought last, and what its creature had left.
    pub last_entry: usize,
    pub foe_life_left: i32,
    pub killed_by: Option<Means>,
    /// The life that each [`Side`] lost.
    pub lost: [u64; 2],
}

impl RunRecord {
    pub const COLUMNS: [&str; 10] = [
        "run",
        "outcome",
        "turns",
        "life_left",
        "foes_beaten",
        "last_foe",
        "foe_life_left",
        "killed_by",
        "dealt",
        "taken",
    ];

    /// Under [`Self::COLUMNS`], and safe for a spreadsheet.
    pub fn cells(&self, scenario: &Scenario) -> [String; 10] {
        [
            self.run.to_string(),
            ["won", "lost", "unfinished"][self.end as usize].into(),
            self.turns.to_string(),
            self.life_left.to_string(),
            self.foes_beaten.to_string(),
            spreadsheet_safe(&scenario.array[self.last_entry].creature.name),
            self.foe_life_left.to_string(),
            self.killed_by
                .map_or("", |means| means_name(means, scenario))
                .into(),
            self.lost[Side::Array as usize].to_string(),
            self.lost[Side::Hero as usize].to_string(),
        ]
    }
}

pub(super) fn means_name(means: Means, scenario: &Scenario) -> &str {
    means.map_or("(poison)", |id| &scenario.rulebook().rule(id).key)
}

/// What is counted in each run. An index is into the scenario's array, or the strategy's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Count {
    LifeOnWinning,
    FoeLifeOnLosing,
    LostBy(Side),
    LifeOnMeeting(usize),
    LostAt(usize, Side),
    DeathsAt(usize),
    Plays(Move),
    /// By the victim's side.
    LostTo(Side, Means),
    KilledBy(Side, Means),
    Fired(usize),
}

/// Sums over runs, so the order in which they are added never matters. A run adds only what it met.
#[derive(Clone, Debug, Default)]
pub(super) struct Counts {
    pub runs: u64,
    pub sums: BTreeMap<Count, Sums>,
}

impl Counts {
    fn add(&mut self, count: Count, value: u64) {
        self.sums.entry(count).or_default().add(value);
    }

    fn absorb(&mut self, other: Self) {
        self.runs += other.runs;
        other
            .sums
            .into_iter()
            .for_each(|(count, sums)| self.sums.entry(count).or_default().absorb(sums));
    }
}

/// Hands `each` the runs in order. After a cancellation the counts are of the unbroken range finished by then.
pub(super) fn count<E>(
    job: &Job,
    mut runs: Range<u64>,
    progress: &Progress,
    mut each: impl FnMut(&RunRecord) -> Result<(), E>,
) -> Result<Counts, E> {
    let (fight, mut total, mut wave) = (Fight::new(job), Counts::default(), job.threads as u64);
    while !runs.is_empty() {
        let (started, end) = (
            Instant::now(),
            runs.end.min(runs.start.saturating_add(wave)),
        );
        let size = (end - runs.start).div_ceil(4 * job.threads.max(1) as u64);
        let play = |_: &mut (), part: usize| {
            let (first, mut counts) = (runs.start + part as u64 * size, Counts::default());
            let records = (first..end.min(first.saturating_add(size)))
                .map(|run| fight.play(run, &mut counts, progress));
            let records: Vec<RunRecord> = records.collect::<Option<_>>()?;
            progress.advance(records.len() as u64);
            Some((counts, records))
        };
        for part in each_in_parallel(
            (end - runs.start).div_ceil(size) as usize,
            job.threads,
            || (),
            play,
        ) {
            let Some((counts, records)) = part else {
                return Ok(total);
            };
            total.absorb(counts);
            records.iter().try_for_each(&mut each)?;
        }
        runs.start = end;
        wave = if started.elapsed() < WAVE_TIME {
            (wave * 2).clamp(1, LONGEST_WAVE)
        } else {
            wave
        };
    }
    Ok(total)
}

struct Fight<'a> {
    job: &'a Job,
    hero: CreatureState,
    /// Each entry of the array, with the place of its last creature.
    foe_groups: Vec<(u32, FoeGroup)>,
}

/// A run's own counts, few enough to be searched in a row.
#[derive(Default)]
struct Scratch(Vec<(Count, u64)>);

impl Scratch {
    fn add(&mut self, count: Count, value: u64) {
        match self.0.iter_mut().find(|(known, _)| *known == count) {
            Some((_, sum)) => *sum += value,
            None => self.0.push((count, value)),
        }
    }
}

impl<'a> Fight<'a> {
    fn new(job: &'a Job) -> Self {
        let scenario = &job.scenario;
        let foe_groups = scenario.array.iter().scan(0, |last, group| {
            *last += group.count;
            Some((*last, scenario.foe_group(&group.creature, group.count)))
        });
        Self {
            job,
            hero: scenario.creature_state(&scenario.hero),
            foe_groups: foe_groups.collect(),
        }
    }

    fn entry_at(&self, place: u32) -> usize {
        self.foe_groups.partition_point(|&(last, _)| last < place)
    }

    /// `None` if it was cancelled.
    fn play(&self, run: u64, counts: &mut Counts, progress: &Progress) -> Option<RunRecord> {
        let (rulebook, hero_moves) = (self.job.scenario.rulebook(), &*self.hero.profile.moves);
        let (mut hero, mut traits) = (self.hero.vitals, Cow::from(&self.hero.profile.traits[..]));
        let mut head = Head {
            vitals: self.foe_groups[0].1.foe.vitals,
            place: 1,
            pattern_place: 0,
        };
        let mut dice = Stream::for_run(self.job.seed, run);
        let (mut scratch, mut killed_by, mut turns) = (Scratch::default(), None, 0);
        // For each entry that has been met: the hero's life then, and what each side has lost there.
        let mut met: Vec<(i32, [u64; 2])> = vec![(hero.life, [0; 2])];
        let end = loop {
            let foe_group_at = |place: u32| {
                self.foe_groups
                    .get(self.entry_at(place))
                    .map(|(_, foe_group)| foe_group)
            };
            let Some(foe_group) = foe_group_at(head.place) else {
                break End::Won;
            };
            if is_dead(hero.life) {
                break End::Lost;
            } else if turns == self.job.max_turns.get() {
                break End::Unfinished;
            } else if progress.is_cancelled() {
                return None;
            }
            let situation = Situation {
                rulebook,
                hero_moves,
                hero: &hero,
                foe: &head.vitals,
                start_lives: [self.hero.start_life, foe_group.foe.start_life],
                foe_index: head.place as i32,
                kind: foe_group.kind,
                intent: foe_group.foe.profile.intent(head.pattern_place),
            };
            let choice = match &self.job.pilot {
                Pilot::Strategy(strategy) => {
                    let (rule, choice) = strategy.first_fit(&situation);
                    scratch.add(Count::Fired(rule), 1);
                    choice
                }
                best => best.choose(&situation, head.pattern_place),
            };
            scratch.add(Count::Plays(choice), 1);
            let watch = |Harm {
                             victim,
                             by,
                             place,
                             loss,
                             is_fatal,
                             hero_life,
                         }| {
                let entry = self.entry_at(place);
                met[entry].1[victim as usize] += loss as u64;
                scratch.add(Count::LostTo(victim, by), loss as u64);
                if is_fatal {
                    scratch.add(Count::KilledBy(victim, by), 1);
                    killed_by = (victim == Side::Hero).then_some(by);
                }
                if is_fatal
                    && victim == Side::Array
                    && self.foe_groups[entry].0 == place
                    && entry + 1 < self.foe_groups.len()
                {
                    let arriving = Vitals {
                        life: hero_life,
                        ..self.hero.vitals
                    };
                    met.push((arriving.boosted(self.foe_groups[entry].1.loot).life, [0; 2]));
                }
            };
            PlainTurn {
                rulebook,
                hero_moves,
                foe_group_at,
                hero: &mut hero,
                traits: &mut traits,
                head: &mut head,
            }
            .play_from(
                Start::Choice(choice),
                TurnDice::draw(&mut dice, rulebook.rule_set.dice),
                watch,
            );
            turns += 1;
        };

        let record = RunRecord {
            run,
            end,
            turns,
            life_left: hero.life.max(0),
            foes_beaten: head.place - 1,
            last_entry: met.len() - 1,
            foe_life_left: head.vitals.life.max(0),
            killed_by,
            lost: Side::BOTH.map(|side| met.iter().map(|(_, lost)| lost[side as usize]).sum()),
        };
        counts.runs += 1;
        match end {
            End::Won => counts.add(Count::LifeOnWinning, record.life_left as u64),
            End::Lost => {
                counts.add(Count::FoeLifeOnLosing, record.foe_life_left as u64);
                counts.add(Count::DeathsAt(record.last_entry), 1);
            }
            End::Unfinished => {}
        }
        for (entry, (life, lost)) in met.into_iter().enumerate() {
            counts.add(Count::LifeOnMeeting(entry), life as u64);
            Side::BOTH
                .into_iter()
                .for_each(|side| counts.add(Count::LostAt(entry, side), lost[side as usize]));
        }
        Side::BOTH
            .into_iter()
            .for_each(|side| counts.add(Count::LostBy(side), record.lost[side as usize]));
        scratch
            .0
            .into_iter()
            .for_each(|(count, value)| counts.add(count, value));
        Some(record)
    }
}
