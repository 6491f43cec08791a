//! What can be asked of one creature.

use crate::battle::{Cast, Gauge};
use crate::rules::{Side, Stat};

/// A number that every creature has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CreatureMeasure {
    Id,
    /// In its array, from 1. A hero's is 0.
    Place,
    /// The column of its cell, in a war.
    X,
    /// The row.
    Y,
    Stat(Stat),
    /// The number of its items.
    Cargo,
    /// The sum of its [`conditions`].
    Conditions,
    Gauge(Gauge),
}

impl CreatureMeasure {
    pub const LIFE: Self = Self::Stat(Stat::Life);

    /// Those that are worth a chart: stats, conditions, traits, cargo and place.
    pub fn charted(cast: &Cast) -> impl Iterator<Item = Self> {
        let stats = Stat::ALL.into_iter().map(Self::Stat);
        let gauges = Gauge::all(cast, Side::Array).map(Self::Gauge);
        stats.chain(gauges).chain([Self::Cargo, Self::Place])
    }

    pub fn name(self, cast: &Cast) -> String {
        match self {
            Self::Id => "id".into(),
            Self::Place => "place".into(),
            Self::X => "x".into(),
            Self::Y => "y".into(),
            Self::Stat(stat) => stat.name().into(),
            Self::Cargo => "cargo".into(),
            Self::Conditions => "conditions".into(),
            Self::Gauge(gauge) => gauge.name(cast),
        }
    }
}

/// What a table of creatures can show, and be sorted by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CreatureColumn {
    Name,
    Side,
    Regiment,
    Entity,
    Number(CreatureMeasure),
}

impl CreatureColumn {
    pub const ID: Self = Self::Number(CreatureMeasure::Id);
    pub const PLACE: Self = Self::Number(CreatureMeasure::Place);
    pub const X: Self = Self::Number(CreatureMeasure::X);
    pub const Y: Self = Self::Number(CreatureMeasure::Y);
    pub const CARGO: Self = Self::Number(CreatureMeasure::Cargo);
    pub const CONDITIONS: Self = Self::Number(CreatureMeasure::Conditions);

    pub const fn of_stat(stat: Stat) -> Self {
        Self::Number(CreatureMeasure::Stat(stat))
    }

    pub fn traits(cast: &Cast) -> impl Iterator<Item = Self> {
        let places = 0..cast.rulebook().traits.len();
        places.map(|place| Self::Number(CreatureMeasure::Gauge(Gauge::Trait(place))))
    }

    pub fn title(self, cast: &Cast) -> String {
        match self {
            Self::Name => "name".into(),
            Self::Side => "side".into(),
            Self::Regiment => "regiment".into(),
            Self::Entity => "entity".into(),
            Self::Number(measure) => measure.name(cast),
        }
    }

    /// Cargo and conditions sort as numbers, but are shown in words.
    pub fn is_text(self) -> bool {
        matches!(
            self,
            Self::Name | Self::Side | Self::Regiment | Self::CARGO | Self::CONDITIONS
        )
    }
}

/// Guard, poison, stun and the counters, as far as a scenario has them.
pub fn conditions(cast: &Cast) -> impl Iterator<Item = Gauge> {
    Gauge::all(cast, Side::Array).filter(|gauge| gauge.is_condition())
}
