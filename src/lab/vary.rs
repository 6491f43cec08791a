//! A stat that takes a range of values, and the scenario and job at each of them.

use crate::input::{InputError, whole_number};
use crate::odds::{Pilot, Policy};
use crate::progress::Progress;
use crate::rules::action::MAGICK_REMAINDER;
use crate::rules::{Move, Stat, Stats};
use crate::scenario::{Attribute, Lineup, Owner, Scenario, Target, TemplateId};
use crate::sim::Job;
use crate::text::quoted;

/// The most values that a sweep, or one race of `tune`, plays.
pub(super) const MAX_POINTS: u64 = 100_000;
const HOW_TO_WRITE: &str = "write it as CREATURE.STAT=FIRST..LAST, with :STEP if you like";

/// One stat or trait of a creature or an item, and the values that it takes: `Dragon.life=100..1000:100`.
#[derive(Clone, Debug)]
pub(crate) struct Vary {
    pub target: Target,
    pub first: i32,
    pub last: i32,
    pub step: i32,
}

impl Vary {
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, InputError> {
        Self::read(text, scenario)
            .map_err(|cause| InputError::new(cause).within(format!("--vary {}", quoted(text))))
    }

    fn read(text: &str, scenario: &Scenario) -> Result<Self, String> {
        let (target, values) = Target::split(text, scenario, HOW_TO_WRITE)?;
        let (range, step) = values.split_once(':').unwrap_or((values, "1"));
        let (first, last) = range.split_once("..").unwrap_or((range, range));

        let number = |word: &str| {
            whole_number::<i64>(word)
                .ok_or_else(|| format!("{} is not a whole number; {HOW_TO_WRITE}", quoted(word)))
        };
        let first = target.check(number(first)?)?;
        let last = target.check(number(last)?)?;
        let Ok(step @ 1..) = i32::try_from(number(step)?) else {
            return Err("the step must be from 1 to 2,000,000,000".into());
        };
        if first > last {
            return Err("the range is empty: its first value is above its last".into());
        }
        Ok(Self {
            target,
            first,
            last,
            step,
        })
    }

    /// Both ends are included, so the last step may be shorter.
    pub fn values(&self) -> impl Iterator<Item = i32> + Clone + use<> {
        (self.first..self.last)
            .step_by(self.step as usize)
            .chain([self.last])
    }

    pub fn count(&self) -> u64 {
        let span = self.last.abs_diff(self.first);
        u64::from(span.div_ceil(self.step.cast_unsigned())) + 1
    }

    /// Why the stat plays no part in the job's fight, if it doesn't. `axes` are varied with it.
    fn why_idle(&self, job: &Job, axes: &[Self]) -> Option<&'static str> {
        if self.first == self.last {
            return None;
        }
        let lineup_at = |value| {
            let others = axes.iter().map(|axis| (axis, axis.last));
            // A value that the scenario refuses is reported when it is played.
            let scenario = varied(&job.scenario, others.chain([(self, value)])).ok()?;
            Some(scenario.lineup())
        };
        let at_first = lineup_at(self.first)?;
        let at_last = lineup_at(self.last)?;
        if at_first == at_last {
            return Some("nobody in the fight has or inherits it");
        }

        // A scenario's own moves may read any stat.
        let Attribute::Stat(stat) = &self.target.attribute else {
            return None;
        };
        if job.scenario.rulebook().rule_set.has_move_lists {
            return None;
        }
        let habits = HeroHabits::of(job);
        if habits.deciding_stats(&at_first) != habits.deciding_stats(&at_last) {
            return None;
        }
        Some(match (self.target.owner, stat) {
            (_, Stat::Bombs) if !habits.heeds_bombs => "the strategy throws no bombs",
            (Owner::Item(_), _) => "the hero gets it too late, or has no use for it",
            (_, Stat::Bombs) => "only the hero throws bombs",
            (_, Stat::Weapon) => "each move sets the hero's weapon",
            _ => "a charisma below 8 never gives magick",
        })
    }
}

/// What a pilot may do, as far as that makes a stat matter in a classic fight.
struct HeroHabits {
    eats_lettuce: bool,
    heeds_bombs: bool,
}

impl HeroHabits {
    fn of(job: &Job) -> Self {
        let strategy = job.pilot.strategy();
        Self {
            eats_lettuce: strategy.is_none_or(|strategy| strategy.names(Move::Lettuce)),
            heeds_bombs: strategy.is_none_or(|strategy| strategy.heeds_bombs()),
        }
    }

    /// The hero and the foe of each stage, with all that can't change the outcome blanked.
    fn deciding_stats(&self, lineup: &Lineup) -> Vec<(Stats, Stats, TemplateId)> {
        let mut stages = Vec::new();
        for stage in lineup.stages() {
            let mut hero = stage.hero;
            hero.weapon = 0;
            if !self.heeds_bombs {
                hero.bombs = 0;
            }
            if !self.eats_lettuce {
                hero.charisma = hero.charisma.max(MAGICK_REMAINDER);
            }

            let mut foe = stage.foe.stats;
            foe.bombs = 0;
            foe.charisma = foe.charisma.max(MAGICK_REMAINDER);
            stages.push((hero, foe, stage.foe.kind));
        }
        stages
    }
}

/// Warns of what may make a curve other than it seems: a stat that is idle or ambiguous, or a rule
/// that never fires.
pub(super) fn warn_of_axes(job: &Job, axes: &[Vary], progress: &Progress) {
    let warnings = progress.warnings();
    for axis in axes {
        warnings.extend(axis.target.ambiguity("varied"));
        if let Some(why) = axis.why_idle(job, axes) {
            let label = quoted(&axis.target.label);
            warnings.add(format!("{label} plays no part, and changes nothing: {why}"));
        }
    }
    // Each stat's last value leaves the rules the most room.
    let last_values = axes.iter().map(|axis| (axis, axis.last));
    if let Ok(scenario) = varied(&job.scenario, last_values) {
        job.pilot
            .warn_of_dead_rules(&scenario, &scenario.lineup(), warnings);
    }
}

/// The scenario as if its file had these values.
pub(super) fn varied<'a>(
    scenario: &Scenario,
    values: impl IntoIterator<Item = (&'a Vary, i32)>,
) -> Result<Scenario, InputError> {
    let values = values.into_iter();
    scenario.with(values.map(|(vary, value)| vary.target.at(value)))
}

/// The job on a variation of its scenario. A strategy carries over, but best play is found anew.
pub(super) fn job_on(
    scenario: Scenario,
    job: &Job,
    progress: &Progress,
) -> Result<Job, InputError> {
    let pilot = match &job.pilot {
        Pilot::Best(_) => Pilot::Best(Policy::find(&scenario.lineup(), &progress.part())?),
        strategy @ Pilot::Strategy(_) => strategy.clone(),
    };
    Ok(Job {
        scenario: scenario.into(),
        pilot,
        ..*job
    })
}
