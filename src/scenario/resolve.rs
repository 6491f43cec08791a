//! Checks a blueprint, and makes a scenario of it. Files, saves and variations all come this way.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::armies::Armies;
use super::blueprint::{Blueprint, DeclaredWar, Entry, Overrides};
use super::catalogue::Catalogue;
use super::key::Key;
use super::limits::{self, MAX_NAME, MAX_STORY};
use super::resolve_war::resolve_war;
use super::resolved::Scenario;
use crate::input::InputError;
use crate::rules::{MAX_TRIGGERS, Side, TriggerId};
use crate::text::quoted;

impl Scenario {
    pub(crate) fn from_blueprint(blueprint: Blueprint) -> Result<Self, InputError> {
        limits::check_length("the scenario's name", &blueprint.name, MAX_NAME)
            .map_err(InputError::new)?;
        for text in [&blueprint.story, &blueprint.tip].into_iter().flatten() {
            limits::check_length("a story or tip", text, MAX_STORY).map_err(InputError::new)?;
        }
        let catalogue = Catalogue::of(&blueprint)?;
        let hero = catalogue.creature(&blueprint.hero, &Overrides::default(), Side::Hero)?;
        let array = catalogue.groups(&blueprint.array, Side::Array)?;
        if array.is_empty() {
            return Err(InputError::new(
                "the scenario has no array; add a line such as array = [\"ScubaArgentine\"]",
            ));
        }
        let armies = match &blueprint.war {
            Some(war) => Some(resolve_war(war, &blueprint, &catalogue)?),
            None => None,
        };
        let mut scenario = Scenario {
            has_reactions: catalogue.rulebook.has_reactions(),
            blueprint,
            catalogue,
            hero,
            array,
            armies,
            warnings: Vec::new(),
            files: Vec::new(),
            roster: Arc::default(),
            skipped: Arc::default(),
            expectations: Vec::new(),
            war_expectations: Vec::new(),
            settings: Vec::new(),
        };
        scenario.has_reactions |= scenario.has_foe_strategy();
        scenario.check_room_for_triggers()?;
        Ok(scenario)
    }

    fn has_foe_strategy(&self) -> bool {
        let mut templates = self.catalogue.templates.iter();
        let mut foes = self.fighters_of(Side::Array);
        templates.any(|template| template.inherited.strategy.is_some())
            || foes.any(|foe| foe.profile.strategy.is_some())
    }

    /// Refuses loot that could give a hero more triggers than it can hold.
    fn check_room_for_triggers(&self) -> Result<(), InputError> {
        if self.rulebook().triggers.len() <= MAX_TRIGGERS {
            return Ok(());
        }
        let cargo = self.fighters_of(Side::Array).flat_map(|foe| &*foe.cargo);
        let dropped: BTreeSet<u32> = cargo.map(|item| item.0).collect();
        for hero in self.fighters_of(Side::Hero) {
            let mut held: BTreeSet<TriggerId> = hero.profile.triggers.iter().copied().collect();
            for &item in &dropped {
                held.extend(&*self.catalogue.items[item as usize].triggers);
                if held.len() > MAX_TRIGGERS {
                    let key = &self.blueprint.items[item as usize].key;
                    return Err(key.fault(format!(
                        "with {} and the other loot, {} could have more than {MAX_TRIGGERS} triggers; take some off it, or off the items",
                        quoted(&key.text),
                        quoted(&hero.name)
                    )));
                }
            }
        }
        Ok(())
    }

    /// The scenario of a changed blueprint, which remembers this one's files, expectations and settings.
    pub(super) fn with_blueprint(&self, blueprint: Blueprint) -> Result<Self, InputError> {
        Ok(Self {
            warnings: self.warnings.clone(),
            files: self.files.clone(),
            roster: self.roster.clone(),
            skipped: self.skipped.clone(),
            expectations: self.expectations.clone(),
            war_expectations: self.war_expectations.clone(),
            settings: self.settings.clone(),
            ..Self::from_blueprint(blueprint)?
        })
    }

    /// Likewise with a change to its `[war]` table, which it must have.
    pub(super) fn with_war(
        &self,
        change: impl FnOnce(&mut DeclaredWar),
    ) -> Result<Self, InputError> {
        let mut blueprint = self.blueprint.clone();
        change(blueprint.war.as_mut().expect("it has a war"));
        self.with_blueprint(blueprint)
    }

    /// Its armies, or the error for a scenario that has none.
    pub(crate) fn armies_or_error(&self) -> Result<&Armies, InputError> {
        let refusal = || InputError::new(format!("{} has no [war] table", quoted(self.name())));
        self.armies.as_ref().ok_or_else(refusal)
    }

    /// The same hero against one creature alone.
    pub(crate) fn against(&self, key: &str) -> Result<Self, InputError> {
        let array = vec![Entry {
            creature: Key::new(key),
            count: 1,
            overrides: Overrides::default(),
        }];
        let duel = Self::from_blueprint(Blueprint {
            array,
            story: None,
            tip: None,
            war: None,
            ..self.blueprint.clone()
        })?;
        duel.check_filled_in_formulas()?;
        Ok(duel)
    }
}
