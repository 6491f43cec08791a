use crate::input::{InputError, folded, unknown, whole_number};
use crate::progress::Progress;
use crate::rules::action::MAGICK_REMAINDER;
use crate::rules::{MAX_TRAIT, Move, Stat, Stats};
use crate::scenario::{FormulaText, Key, Lineup, Scenario, Stage, TemplateId};
use crate::sim::Job;
use crate::text::{grouped, quoted};

/// One stat or trait of a creature or an item, and the values that it takes: `Dragon.life=100..1000:100`.
#[derive(Clone, Debug)]
pub(crate) struct Vary {
    /// The part before `=`, as typed.
    pub label: String,
    owner: Owner,
    /// The item that the key could name too.
    hidden_item: Option<String>,
    field: Field,
    pub first: i32,
    pub last: i32,
    pub step: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Field {
    Stat(Stat),
    MaxLife,
    Trait(String),
}

impl Field {
    fn find(word: &str, owner: Owner, scenario: &Scenario) -> Result<Self, String> {
        let (book, is_item) = (scenario.book(), matches!(owner, Owner::Item(_)));
        let stats: &[Stat] = if is_item { &Stat::BOOSTED } else { &Stat::ALL };
        let all: Vec<Self> = (stats.iter().copied().map(Self::Stat))
            .chain((!is_item && !book.is_classic).then_some(Self::MaxLife))
            .chain(book.traits.iter().cloned().map(Self::Trait))
            .collect();
        let found = all.iter().find(|field| folded(field.name()) == folded(word));
        found.cloned().ok_or_else(|| unknown("stat", &word.to_lowercase(), all.iter().map(Self::name)))
    }

    fn name(&self) -> &str {
        match self {
            Self::Stat(stat) => stat.name(),
            Self::MaxLife => "max_life",
            Self::Trait(key) => key,
        }
    }

    fn check(&self, value: i64, owner: Owner) -> Result<i32, String> {
        match (self, owner) {
            (Self::Stat(stat), Owner::Item(_)) => stat.check_bonus(value),
            (Self::Stat(stat), Owner::Creature(_)) => stat.check(value),
            (Self::MaxLife, _) => Stat::Life.check(value),
            (Self::Trait(key), _) => (i32::try_from(value).ok())
                .filter(|value| (-MAX_TRAIT..=MAX_TRAIT).contains(value))
                .ok_or_else(|| format!("{key} must be from -{0} to {0}", grouped(MAX_TRAIT))),
        }
    }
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
        let (owner, hidden_item) = Owner::find(key, scenario)?;
        let field = Field::find(stat, owner, scenario)?;

        let (range, step) = values.split_once(':').unwrap_or((values, "1"));
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        let number = |word: &str| {
            whole_number::<i64>(word).ok_or_else(|| format!("{} is not a whole number; {FORM}", quoted(word)))
        };
        let value = |word| field.check(number(word)?, owner);
        let (first, last) = (value(first)?, value(last)?);
        let step = i32::try_from(number(step)?)
            .ok()
            .filter(|&step| step > 0)
            .ok_or("the step must be from 1 to 2,000,000,000")?;
        if first > last {
            return Err("the range is empty: its first value is above its last".into());
        }
        Ok(Self { label: label.trim().into(), owner, hidden_item, field, first, last, step })
    }

    /// Both ends are included, so the last step may be shorter.
    pub fn values(&self) -> impl Iterator<Item = i32> + Clone + use<> {
        (self.first..self.last).step_by(self.step as usize).chain([self.last])
    }

    pub fn count(&self) -> u64 {
        (self.last - self.first).cast_unsigned().div_ceil(self.step.cast_unsigned()) as u64 + 1
    }

    pub fn has_same_target(&self, other: &Self) -> bool {
        (self.owner, &self.field) == (other.owner, &other.field)
    }

    /// Why the stat plays no part in the job's fight, if it doesn't. `others` are varied with it.
    fn idleness(&self, job: &Job, others: &[Self]) -> Option<&'static str> {
        let lineup = |value| {
            let settings = others.iter().map(|other| (other, other.last)).chain([(self, value)]);
            varied(&job.scenario, settings).ok().map(|scenario| scenario.lineup())
        };
        let (first, last) = (lineup(self.first).filter(|_| self.first < self.last)?, lineup(self.last)?);
        let strategy = job.pilot.strategy();
        let eats = strategy.is_none_or(|strategy| strategy.names(Move::Lettuce.into()));
        let heeds_bombs = strategy.is_none_or(|strategy| strategy.heeds_bombs());
        if first == last {
            return Some("nobody in the fight has or inherits it");
        }
        let (Field::Stat(stat), true) = (&self.field, job.scenario.book().is_classic) else { return None };
        let is_idle = essentials(&first, eats, heeds_bombs).eq(essentials(&last, eats, heeds_bombs));
        is_idle.then_some(match (self.owner, stat) {
            (_, Stat::Bombs) if !heeds_bombs => "the strategy throws no bombs",
            (Owner::Item(_), _) => "the hero gets it too late, or has no use for it",
            (_, Stat::Bombs) => "only the hero throws bombs",
            (_, Stat::Weapon) => "each move sets the hero's weapon",
            _ => "a charisma below 8 never gives magick",
        })
    }
}

/// Only what can change a classic fight's outcome, for a hero who does or doesn't eat lettuce and use its bombs.
fn essentials(lineup: &Lineup, eats: bool, uses_bombs: bool) -> impl Iterator<Item = (Stats, Stats, TemplateId)> {
    let charisma = |stats: Stats, eats: bool| if eats { stats.charisma } else { stats.charisma.max(MAGICK_REMAINDER) };
    lineup.stages().map(move |Stage { hero, foe, .. }| {
        let bombs = if uses_bombs { hero.bombs } else { 0 };
        let foe_stats = Stats { charisma: charisma(foe.stats, false), bombs: 0, ..foe.stats };
        (Stats { charisma: charisma(hero, eats), weapon: 0, bombs, ..hero }, foe_stats, foe.kind)
    })
}

/// Warns of what may make a curve other than it seems: a stat that is idle or ambiguous, or a rule that never fires.
pub(super) fn warn_of_axes(job: &Job, axes: &[Vary], progress: &Progress) {
    let warnings = progress.warnings();
    for axis in axes {
        let label = quoted(&axis.label);
        if let Some(item) = &axis.hidden_item {
            let stat = axis.field.name();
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
        match &vary.field {
            Field::Stat(stat) => definition.overrides.set(*stat, value),
            Field::MaxLife => definition.overrides.max_life = Some(value),
            Field::Trait(key) => definition.overrides.set_trait(Key::new(key), FormulaText::new(value)),
        }
        described.push(format!("{}={value}", vary.label));
    }
    Scenario::from_blueprint(blueprint).map_err(|error| error.within(format!("with {}", described.join(" and "))))
}
