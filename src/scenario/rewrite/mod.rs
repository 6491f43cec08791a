//! Puts values into a scenario's file, and leaves every other byte as its author wrote it.

mod file_content;
mod splice;

use std::path::Path;

use file_content::FileContent;
use splice::{Assignment, Literal, ValueInFile};

use super::setting::{Owner, Setting, SettingValue};
use super::{Scenario, load};
use crate::input::{InputError, MAX_FILE_BYTES, read_bytes};
use crate::text::quoted;

impl Scenario {
    /// Its own file, or why it has none to change.
    pub(crate) fn own_file(&self) -> Result<&Path, InputError> {
        self.files.first().map(|path| &**path).ok_or_else(|| {
            InputError::new(format!(
                "{} is built in, and has no file to write to; `dwemthy new` starts one",
                quoted(self.name())
            ))
        })
    }

    /// What its file holds now, with these values in it. It is known to load, and to mean just that.
    pub(crate) fn file_with(&self, settings: &[Setting]) -> Result<FileContent, InputError> {
        let path = self.own_file()?;
        let bytes = read_bytes(path, MAX_FILE_BYTES)?;
        rewritten(bytes, path.parent(), settings).map_err(|error| error.within(path.display()))
    }
}

fn rewritten(
    bytes: Vec<u8>,
    folder: Option<&Path>,
    settings: &[Setting],
) -> Result<FileContent, InputError> {
    let open = |content: &FileContent| load::from_text(content.text(), "Untitled", folder);
    let mut content = FileContent::new(bytes)?;

    // The file may have been edited since the settings were read for it.
    let texts: Vec<String> = settings.iter().map(Setting::to_string).collect();
    let wanted = open(&content)?.with_texts(&texts)?;
    let refusal = || {
        let values = texts.join(" and ");
        InputError::new(format!(
            "{values} can't be put in this file, which is left as it was"
        ))
    };

    for setting in &wanted.settings {
        let definition = definition(setting.target.owner, &wanted);
        let splice = definition
            .splice(assignment(setting), content.text(), content.is_unicode())
            .ok_or_else(refusal)?;
        content = content.spliced(&splice).ok_or_else(refusal)?;
    }

    if open(&content).is_ok_and(|found| is_same_scenario(&found, &wanted)) {
        Ok(content)
    } else {
        Err(refusal())
    }
}

/// The fingerprint covers the fight, and the bestiary the names and the creatures outside it.
fn is_same_scenario(first: &Scenario, second: &Scenario) -> bool {
    first.fingerprint() == second.fingerprint()
        && first.to_bestiary().ok() == second.to_bestiary().ok()
}

fn assignment(setting: &Setting) -> Assignment<'_> {
    Assignment {
        key: setting.target.attribute.name(),
        value: match &setting.value {
            SettingValue::Number(number) => Literal::Number(*number),
            SettingValue::Dice(text) => Literal::Text(text),
        },
    }
}

fn definition(owner: Owner, scenario: &Scenario) -> ValueInFile<'_> {
    match owner {
        Owner::Creature(index) => {
            let template = &scenario.blueprint.creatures[index];
            let mut unchanged = vec![Assignment {
                key: "extends",
                value: Literal::Text(&template.key.text),
            }];
            // A built-in's name is not inherited.
            if let Some(name) = &template.overrides.name {
                unchanged.push(Assignment {
                    key: "name",
                    value: Literal::Text(name),
                });
            }
            ValueInFile {
                section: "creatures",
                key: &template.key.text,
                unchanged,
            }
        }
        Owner::Item(index) => {
            let item = &scenario.catalogue.items[index];
            let gains = scenario.gains(item).map(|(key, added)| Assignment {
                key,
                value: Literal::Number(added),
            });
            ValueInFile {
                section: "items",
                key: &item.key,
                unchanged: gains.collect(),
            }
        }
    }
}
