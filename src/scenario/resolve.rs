//! Checks a blueprint, and makes a scenario of it. Files, saves and variations all come this way.

use std::sync::Arc;

use super::blueprint::{Blueprint, Entry, Overrides};
use super::catalogue::Catalogue;
use super::key::Key;
use super::limits::{self, MAX_NAME, MAX_STORY};
use super::resolve_war::resolve_war;
use super::resolved::Scenario;
use crate::input::InputError;
use crate::rules::Side;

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
        Ok(Scenario {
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
            settings: Vec::new(),
        })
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
