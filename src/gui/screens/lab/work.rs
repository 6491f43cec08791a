//! What the Lab keeps from one start to the next. It is a stored format: that of `lab.json`.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::form::LabForm;
use crate::gui::shared::scenarios::Scenarios;
use crate::input::InputError;
use crate::platform::files;
use crate::scenario::{Blueprint, Scenario};
use crate::text::quoted;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LabWork {
    /// The one that the form's changes are to.
    pub scenario: Option<ScenarioOrigin>,
    pub form: LabForm,
    /// Each comes back into the form when its scenario is chosen again.
    other_changes: Vec<UnsavedChanges>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct UnsavedChanges {
    scenario: ScenarioOrigin,
    changes: String,
}

impl LabWork {
    pub fn unsaved_changes(&self) -> Option<UnsavedChanges> {
        if self.form.changes.trim().is_empty() {
            return None;
        }
        Some(UnsavedChanges {
            scenario: self.scenario.clone()?,
            changes: self.form.changes.clone(),
        })
    }

    /// Puts the form's changes aside, and takes up any that were made to this scenario.
    pub fn switch_to(&mut self, scenario: ScenarioOrigin) {
        self.other_changes.extend(self.unsaved_changes());
        self.form.changes.clear();

        let is_wanted = |unsaved: &UnsavedChanges| unsaved.scenario == scenario;
        if let Some(place) = self.other_changes.iter().position(is_wanted) {
            self.form.changes = self.other_changes.remove(place).changes;
        }
        self.scenario = Some(scenario);
    }

    /// For changes that are in a file. Any that were typed since then stay.
    pub fn forget(&mut self, saved: &UnsavedChanges) {
        self.other_changes.retain(|unsaved| unsaved != saved);
        if self.unsaved_changes().as_ref() == Some(saved) {
            self.form.changes.clear();
        }
    }
}

/// Where a scenario can be found again.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScenarioOrigin {
    BuiltIn(String),
    /// An absolute path.
    File(PathBuf),
    /// For one that has no file of its own, such as a save's.
    Copy(Arc<Blueprint>),
}

impl ScenarioOrigin {
    pub fn of(scenario: &Scenario, scenarios: &Scenarios) -> Self {
        // JSON can hold only a path that is Unicode.
        if let Some(file) = scenario.files.first()
            && let Ok(path) = files::absolute(file)
            && path.to_str().is_some()
        {
            Self::File(path)
        } else if let Some(name) = scenarios.name_of(scenario) {
            Self::BuiltIn(name.into())
        } else {
            Self::Copy(scenario.blueprint.clone().into())
        }
    }

    pub fn open(&self) -> Result<Scenario, InputError> {
        match self {
            Self::BuiltIn(name) => Scenario::built_in(name).ok_or_else(|| {
                InputError::new(format!("no built-in scenario is named {}", quoted(name)))
            }),
            Self::File(path) => Scenario::open(path),
            Self::Copy(blueprint) => Scenario::from_blueprint(Blueprint::clone(blueprint)),
        }
    }
}

impl PartialEq for ScenarioOrigin {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::BuiltIn(ours), Self::BuiltIn(theirs)) => ours == theirs,
            (Self::File(ours), Self::File(theirs)) => ours == theirs,
            // It is asked in every frame, and a blueprint may be vast.
            (Self::Copy(ours), Self::Copy(theirs)) => Arc::ptr_eq(ours, theirs) || ours == theirs,
            _ => false,
        }
    }
}
