use crate::input::{InputError, folded, unknown};
use crate::rules::Stat;
use crate::scenario::Scenario;
use crate::text::quoted;

/// One stat of a creature or an item, and the values that it takes: `Dragon.life=100..1000:100`.
#[derive(Clone, Debug)]
pub(crate) struct Vary {
    /// The part before `=`, as typed.
    pub label: String,
    owner: Owner,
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

impl Vary {
    pub fn parse(text: &str, scenario: &Scenario) -> Result<Self, InputError> {
        Self::read(text, scenario).map_err(|cause| InputError::new(cause).within(format!("--vary {}", quoted(text))))
    }

    fn read(text: &str, scenario: &Scenario) -> Result<Self, String> {
        const FORM: &str = "write it as CREATURE.STAT=FIRST..LAST, with :STEP if you like";
        let (label, values) = text.rsplit_once('=').ok_or(FORM)?;
        let (key, stat) = label.trim().rsplit_once('.').ok_or(FORM)?;
        let (key, stat) = (key.trim_matches('"'), stat.to_lowercase());
        let item = scenario.catalogue.items.iter().position(|item| folded(&item.key) == folded(key));
        let (owner, stats): (_, &[Stat]) = match (scenario.catalogue.find_folded(key), item) {
            (Ok(id), _) => (Owner::Creature(id.0 as usize), &Stat::ALL),
            (_, Some(index)) => (Owner::Item(index), &Stat::BOOSTED),
            (Err(cause), None) => return Err(cause),
        };
        let stat = Stat::parse(&stat)
            .filter(|stat| stats.contains(stat))
            .ok_or_else(|| unknown("stat", &stat, stats.iter().map(|stat| stat.name())))?;

        let (range, step) = values.split_once(':').unwrap_or((values, "1"));
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        let number = |word: &str| {
            word.trim()
                .replace('_', "")
                .parse::<i64>()
                .map_err(|_| format!("{} is not a whole number; {FORM}", quoted(word)))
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
        Ok(Self { label: label.trim().into(), owner, stat, first, last, step })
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

    /// A warning, if the stat reaches nothing in the fight.
    pub fn warning(&self, scenario: &Scenario) -> Option<String> {
        let lineup = |value| varied(scenario, [(self, value)]).ok().map(|scenario| scenario.lineup());
        (self.first < self.last && lineup(self.first)? == lineup(self.last)?)
            .then(|| format!("{} changes nothing: nobody in the fight has or inherits it", quoted(&self.label)))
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
