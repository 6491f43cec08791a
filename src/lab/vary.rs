use crate::input::{InputError, folded, unknown, whole_number};
use crate::progress::Progress;
use crate::rules::{Move, Stat};
use crate::scenario::Scenario;
use crate::sim::Job;
use crate::text::quoted;

/// One stat of a creature or an item, and the values that it takes: `Dragon.life=100..1000:100`.
#[derive(Clone, Debug)]
pub(crate) struct Vary {
    /// The part before `=`, as typed.
    pub label: String,
    owner: Owner,
    /// The item that the key could name too.
    hidden_item: Option<String>,
    stat: Stat,
    pub first: i32,
    pub last: i32,
    pub step: i32,
}

/// An index into the blueprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Owner {
    Creature(usize),
    Item(usize),
}

impl Owner {
    /// Reads `KEY`, `creatures.KEY` or `items.KEY`. A bare key that names both is the creature's, and hides the item.
    fn find(key: &str, scenario: &Scenario) -> Result<(Self, Option<String>), String> {
        let (catalogue, bare) = (&scenario.catalogue, |key: &'_ str| key.trim_matches('"').to_owned());
        let creature = |key: &str| catalogue.find_folded(&bare(key)).map(|id| Self::Creature(id.0 as usize));
        let item = |key: &str| {
            let keys = || catalogue.items.iter().map(|item| item.key.as_str());
            let index = keys().position(|known| folded(known) == folded(&bare(key)));
            index.map(Self::Item).ok_or_else(|| unknown("item", &bare(key), keys()))
        };
        match (creature(key), item(key), key.split_once('.')) {
            (Ok(owner), item, _) => Ok((owner, item.ok().map(|_| key.into()))),
            (_, Ok(owner), _) => Ok((owner, None)),
            (_, _, Some(("creatures", key))) => Ok((creature(key)?, None)),
            (_, _, Some(("items", key))) => Ok((item(key)?, None)),
            (Err(cause), ..) => Err(cause),
        }
    }
}

impl Vary {
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, InputError> {
        Self::read(text, scenario).map_err(|cause| InputError::new(cause).within(format!("--vary {}", quoted(text))))
    }

    fn read(text: &str, scenario: &Scenario) -> Result<Self, String> {
        const FORM: &str = "write it as CREATURE.STAT=FIRST..LAST, with :STEP if you like";
        let (label, values) = text.rsplit_once('=').ok_or(FORM)?;
        let (key, stat) = label.trim().rsplit_once('.').ok_or(FORM)?;
        let ((owner, hidden_item), stat) = (Owner::find(key, scenario)?, stat.to_lowercase());
        let stats: &[Stat] = if matches!(owner, Owner::Item(_)) { &Stat::BOOSTED } else { &Stat::ALL };
        let stat = Stat::parse(&stat)
            .filter(|stat| stats.contains(stat))
            .ok_or_else(|| unknown("stat", &stat, stats.iter().map(|stat| stat.name())))?;

        let (range, step) = values.split_once(':').unwrap_or((values, "1"));
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        let number = |word: &str| {
            whole_number::<i64>(word).ok_or_else(|| format!("{} is not a whole number; {FORM}", quoted(word)))
        };
        let value = |word| {
            if matches!(owner, Owner::Item(_)) { stat.check_bonus(number(word)?) } else { stat.check(number(word)?) }
        };
        let (first, last) = (value(first)?, value(last)?);
        let step = i32::try_from(number(step)?)
            .ok()
            .filter(|&step| step > 0)
            .ok_or("the step must be from 1 to 2,000,000,000")?;
        if first > last {
            return Err("the range is empty: its first value is above its last".into());
        }
        Ok(Self { label: label.trim().into(), owner, hidden_item, stat, first, last, step })
    }

    /// Both ends are included, so the last step may be shorter.
    pub fn values(&self) -> impl Iterator<Item = i32> + Clone + use<> {
        (self.first..self.last).step_by(self.step as usize).chain([self.last])
    }

    pub fn count(&self) -> u64 {
        (self.last - self.first).cast_unsigned().div_ceil(self.step.cast_unsigned()) as u64 + 1
    }

    pub fn has_same_target(&self, other: &Self) -> bool {
        (self.owner, self.stat) == (other.owner, other.stat)
    }

    /// Why the stat plays no part in the job's fight, if it doesn't. `others` are varied with it.
    fn idleness(&self, job: &Job, others: &[Self]) -> Option<&'static str> {
        let lineup = |value| {
            let settings = others.iter().map(|other| (other, other.last)).chain([(self, value)]);
            varied(&job.scenario, settings).ok().map(|scenario| scenario.lineup())
        };
        let (first, last) = (lineup(self.first).filter(|_| self.first < self.last)?, lineup(self.last)?);
        let strategy = job.pilot.strategy();
        let eats = strategy.is_none_or(|strategy| strategy.priorities().moves().has(Move::Lettuce));
        let heeds_bombs = strategy.is_none_or(|strategy| strategy.heeds_bombs());
        if first == last {
            return Some("nobody in the fight has or inherits it");
        }
        let is_idle = first.essentials(eats, heeds_bombs) == last.essentials(eats, heeds_bombs);
        is_idle.then_some(match (self.owner, self.stat) {
            (_, Stat::Bombs) if !heeds_bombs => "the strategy throws no bombs",
            (Owner::Item(_), _) => "the hero gets it too late, or has no use for it",
            (_, Stat::Bombs) => "only the hero throws bombs",
            (_, Stat::Weapon) => "each move sets the hero's weapon",
            _ => "a charisma below 8 never gives magick",
        })
    }
}

/// Warns of what may make a curve other than it seems: a stat that is idle or ambiguous, or a rule that never fires.
pub(super) fn warn_of_axes(job: &Job, axes: &[Vary], progress: &Progress) {
    let warnings = progress.warnings();
    for axis in axes {
        let label = quoted(&axis.label);
        if let Some(item) = &axis.hidden_item {
            let stat = axis.stat;
            warnings.add(format!("{label} names both a creature and an item, and the creature is varied; items.{item}.{stat} names the item, and creatures.{item}.{stat} the creature"));
        }
        warnings
            .extend(axis.idleness(job, axes).map(|why| format!("{label} plays no part, and changes nothing: {why}")));
    }
    // Each stat's last value leaves the rules the most room.
    if let Ok(roomiest) = varied(&job.scenario, axes.iter().map(|axis| (axis, axis.last))) {
        job.pilot.warn_of_dead_rules(&roomiest, &roomiest.lineup(), warnings);
    }
}

/// The scenario as if its file had these values.
pub(super) fn varied<'a>(
    scenario: &Scenario,
    settings: impl IntoIterator<Item = (&'a Vary, i32)>,
) -> Result<Scenario, InputError> {
    let mut blueprint = scenario.blueprint.clone();
    let mut described = Vec::new();
    for (vary, value) in settings {
        let definition = match vary.owner {
            Owner::Creature(index) => &mut blueprint.creatures[index],
            Owner::Item(index) => &mut blueprint.items[index],
        };
        definition.traits.set(vary.stat, value);
        described.push(format!("{}={value}", vary.label));
    }
    Scenario::from_blueprint(blueprint).map_err(|error| error.within(format!("with {}", described.join(" and "))))
}
