use crate::input::{InputError, whole_number};
use crate::progress::Progress;
use crate::rules::action::MAGICK_REMAINDER;
use crate::rules::{Move, Stat, Stats};
use crate::scenario::{Attribute, Lineup, Owner, Scenario, Stage, Target, TemplateId};
use crate::sim::Job;
use crate::text::quoted;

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
        const FORM: &str = "write it as CREATURE.STAT=FIRST..LAST, with :STEP if you like";
        let (target, values) = Target::split(text, scenario, FORM)?;
        let (range, step) = values.split_once(':').unwrap_or((values, "1"));
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        let number = |word: &str| {
            whole_number::<i64>(word)
                .ok_or_else(|| format!("{} is not a whole number; {FORM}", quoted(word)))
        };
        let value = |word| target.check(number(word)?);
        let (first, last) = (value(first)?, value(last)?);
        let step = i32::try_from(number(step)?)
            .ok()
            .filter(|&step| step > 0)
            .ok_or("the step must be from 1 to 2,000,000,000")?;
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
        (self.last - self.first)
            .cast_unsigned()
            .div_ceil(self.step.cast_unsigned()) as u64
            + 1
    }

    /// Why the stat plays no part in the job's fight, if it doesn't. `others` are varied with it.
    fn idleness(&self, job: &Job, others: &[Self]) -> Option<&'static str> {
        let lineup = |value| {
            let settings = others
                .iter()
                .map(|other| (other, other.last))
                .chain([(self, value)]);
            varied(&job.scenario, settings)
                .ok()
                .map(|scenario| scenario.lineup())
        };
        let (first, last) = (
            lineup(self.first).filter(|_| self.first < self.last)?,
            lineup(self.last)?,
        );
        let strategy = job.pilot.strategy();
        let eats = strategy.is_none_or(|strategy| strategy.names(Move::Lettuce));
        let heeds_bombs = strategy.is_none_or(|strategy| strategy.heeds_bombs());
        if first == last {
            return Some("nobody in the fight has or inherits it");
        }
        let (Attribute::Stat(stat), true) = (
            &self.target.attribute,
            !job.scenario.rulebook().rule_set.has_move_lists,
        ) else {
            return None;
        };
        let is_idle =
            essentials(&first, eats, heeds_bombs).eq(essentials(&last, eats, heeds_bombs));
        is_idle.then_some(match (self.target.owner, stat) {
            (_, Stat::Bombs) if !heeds_bombs => "the strategy throws no bombs",
            (Owner::Item(_), _) => "the hero gets it too late, or has no use for it",
            (_, Stat::Bombs) => "only the hero throws bombs",
            (_, Stat::Weapon) => "each move sets the hero's weapon",
            _ => "a charisma below 8 never gives magick",
        })
    }
}

/// Only what can change a classic fight's outcome, for a hero who does or doesn't eat lettuce and use its bombs.
fn essentials(
    lineup: &Lineup,
    eats: bool,
    uses_bombs: bool,
) -> impl Iterator<Item = (Stats, Stats, TemplateId)> {
    let charisma = |stats: Stats, eats: bool| {
        if eats {
            stats.charisma
        } else {
            stats.charisma.max(MAGICK_REMAINDER)
        }
    };
    lineup.stages().map(move |Stage { hero, foe, .. }| {
        let bombs = if uses_bombs { hero.bombs } else { 0 };
        let foe_stats = Stats {
            charisma: charisma(foe.stats, false),
            bombs: 0,
            ..foe.stats
        };
        (
            Stats {
                charisma: charisma(hero, eats),
                weapon: 0,
                bombs,
                ..hero
            },
            foe_stats,
            foe.kind,
        )
    })
}

/// Warns of what may make a curve other than it seems: a stat that is idle or ambiguous, or a rule that never fires.
pub(super) fn warn_of_axes(job: &Job, axes: &[Vary], progress: &Progress) {
    let warnings = progress.warnings();
    for axis in axes {
        let label = quoted(&axis.target.label);
        warnings.extend(axis.target.ambiguity("varied"));
        warnings.extend(
            axis.idleness(job, axes)
                .map(|why| format!("{label} plays no part, and changes nothing: {why}")),
        );
    }
    // Each stat's last value leaves the rules the most room.
    if let Ok(roomiest) = varied(&job.scenario, axes.iter().map(|axis| (axis, axis.last))) {
        job.pilot
            .warn_of_dead_rules(&roomiest, &roomiest.lineup(), warnings);
    }
}

/// The scenario as if its file had these values.
pub(super) fn varied<'a>(
    scenario: &Scenario,
    settings: impl IntoIterator<Item = (&'a Vary, i32)>,
) -> Result<Scenario, InputError> {
    scenario.with(
        settings
            .into_iter()
            .map(|(vary, value)| vary.target.at(value)),
    )
}
