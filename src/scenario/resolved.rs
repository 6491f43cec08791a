//! A scenario that is ready to play.

use std::path::PathBuf;
use std::sync::Arc;

use super::armies::Armies;
use super::blueprint::Blueprint;
use super::catalogue::Catalogue;
use super::creature::{Creature, CreatureGroup};
use super::expectation::Expectation;
use super::fingerprint;
use super::key::Key;
use super::lineup::{CreatureState, FoeGroup, Lineup};
use super::setting::Setting;
use crate::input::InputError;
use crate::rules::{Move, Rulebook, Side, TriggerList};

/// A hero and the array that it faces, checked against every limit.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) blueprint: Blueprint,
    pub(crate) catalogue: Catalogue,
    pub(crate) hero: Creature,
    pub(crate) array: Vec<CreatureGroup>,
    /// Its `[war]` table.
    pub(crate) armies: Option<Armies>,
    /// Whether its rules [have any](Rulebook::has_reactions), or a creature has a strategy.
    pub(crate) has_reactions: bool,

    pub(super) warnings: Vec<String>,
    /// The scenario's file, those that it includes and its bestiary, if it came from them.
    pub(crate) files: Vec<PathBuf>,
    /// The keys of its bestiary's creatures, or without one, of its foes and the creatures that it defines.
    pub(crate) roster: Arc<[String]>,
    /// The problems of the bestiary's rows that were left out.
    pub(crate) skipped: Arc<[InputError]>,
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) war_expectations: Vec<Expectation>,
    /// What has been changed since its file was read.
    pub(crate) settings: Vec<Setting>,
}

impl Scenario {
    /// The scenario's `name`, or else its file's.
    pub fn name(&self) -> &str {
        &self.blueprint.name
    }

    /// What was passed over, or guessed, in reading it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A fault in one of its files that is found only after reading.
    pub(crate) fn fault(&self, key: &Key, cause: &str) -> InputError {
        match self.files.get(usize::from(key.spot.file())) {
            Some(file) => key.fault(cause).within(file.display()),
            None => key.fault(cause),
        }
    }

    /// Every file that it was read from or names, none of which an output may replace.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let portraits = self
            .catalogue
            .templates
            .iter()
            .filter_map(|template| template.portrait.as_ref());
        let strategies = self
            .expectations
            .iter()
            .chain(&self.war_expectations)
            .filter_map(|expectation| self.strategy_file(expectation));
        self.files
            .iter()
            .chain(portraits)
            .cloned()
            .chain(strategies)
            .collect()
    }

    /// An expectation's strategy, as `--strategy` takes it.
    pub(crate) fn strategy_argument(&self, expectation: &Expectation) -> String {
        match self.strategy_file(expectation) {
            Some(path) => format!("@{}", path.display()),
            None => expectation.strategy.text.clone(),
        }
    }

    fn strategy_file(&self, expectation: &Expectation) -> Option<PathBuf> {
        let name = expectation.strategy.text.strip_prefix('@')?;
        let folder = self.files.first()?.parent()?;
        Some(folder.join(name))
    }

    /// A move, by its key in any letter case, or by a built-in move's symbol.
    pub fn move_id(&self, key: &str) -> Option<Move> {
        self.rulebook().find(key)
    }

    /// A move's key, unless it is from another scenario.
    pub fn move_key(&self, id: Move) -> Option<&str> {
        self.rulebook().keys().nth(id.index())
    }

    /// The moves among which the hero chooses, in the order of its list.
    pub fn hero_moves(&self) -> &[Move] {
        &self.hero.profile.moves
    }

    /// The keys of a creature's moves, in the order of its list.
    pub(super) fn move_keys(&self, creature: &Creature) -> Vec<&str> {
        let moves = creature.profile.moves.iter();
        moves
            .map(|&choice| self.rulebook().rule(choice).key.as_str())
            .collect()
    }

    pub(crate) fn rulebook(&self) -> &Rulebook {
        &self.catalogue.rulebook
    }

    /// The fight as it starts.
    pub fn lineup(&self) -> Lineup {
        self.lineup_against(&self.hero, self.array.iter())
    }

    /// Any hero of this scenario's catalogue, against any of its foes.
    pub(crate) fn lineup_against<'a>(
        &self,
        hero: &Creature,
        array: impl Iterator<Item = &'a CreatureGroup>,
    ) -> Lineup {
        let foe_groups = array.map(|group| self.foe_group(&group.creature, group.count));
        Lineup::new(
            self.catalogue.rulebook.clone(),
            self.creature_state(hero),
            0,
            foe_groups,
        )
    }

    /// Any two creatures of this scenario's catalogue, against each other.
    pub(crate) fn lineup_of(&self, hero: &Creature, foe: &Creature) -> Lineup {
        Lineup::new(
            self.catalogue.rulebook.clone(),
            self.creature_state(hero),
            0,
            std::iter::once(self.foe_group(foe, 1)),
        )
    }

    /// A creature as it enters the fight.
    pub(crate) fn creature_state(&self, creature: &Creature) -> CreatureState {
        CreatureState {
            vitals: creature.profile.vitals(&creature.stats, self.rulebook()),
            profile: creature.profile.clone(),
            start_life: creature.stats.life,
            place: 0,
        }
    }

    pub(crate) fn foe_group(&self, creature: &Creature, count: u32) -> FoeGroup {
        FoeGroup {
            foe: self.creature_state(creature),
            kind: creature.template,
            loot: self.catalogue.loot(&creature.cargo),
            gains: self.catalogue.trait_gains(&creature.cargo).into(),
            triggers: self.catalogue.loot_triggers(&creature.cargo),
            count,
        }
    }

    /// Everyone who fights on a side, in its duel or in its war.
    pub(super) fn fighters_of(&self, side: Side) -> impl Iterator<Item = &Creature> {
        let armies = self.armies.iter();
        let regiments = armies.flat_map(move |armies| &armies.regiments[side as usize]);
        let (hero, array) = match side {
            Side::Hero => (Some(&self.hero), &[][..]),
            Side::Array => (None, &self.array[..]),
        };
        let groups = regiments.flat_map(|regiment| &regiment.groups).chain(array);
        groups.map(|group| &group.creature).chain(hero)
    }

    /// Every trigger that a hero could come by.
    pub(crate) fn all_loot_triggers(&self) -> TriggerList {
        let mut triggers = TriggerList::default();
        for foe in self.fighters_of(Side::Array) {
            triggers.add(&self.catalogue.loot_triggers(&foe.cargo));
        }
        triggers
    }

    pub(crate) fn array_len(&self) -> usize {
        self.array.iter().map(|group| group.count as usize).sum()
    }

    /// The array, creature by creature.
    pub(crate) fn foes(&self) -> impl Iterator<Item = &Creature> {
        self.array
            .iter()
            .flat_map(|group| std::iter::repeat_n(&group.creature, group.count as usize))
    }

    /// The same for scenarios that fight alike, however their files are laid out. Saves and shards store it.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint_of(&self.lineup())
    }

    /// Likewise for some moment of a fight in this scenario.
    pub(crate) fn fingerprint_of(&self, lineup: &Lineup) -> u64 {
        fingerprint::of(lineup, |id| &self.catalogue.template(id).key)
    }
}
