//! What is typed to ask a question of the Lab.

use std::error::Error;
use std::sync::Arc;

use egui::{TextEdit, Ui};
use serde::{Deserialize, Serialize};

use super::question::LabQuestion;
use crate::gui::look::widgets::{self, whole};
use crate::input::{InputError, chance};
use crate::progress::Progress;
use crate::rules::Stat;
use crate::rules::dice::fresh_seed;
use crate::scenario::{Scenario, Setting};
use crate::sim::{Extent, TargetError};
use crate::strategy::DEFAULT;

const USUAL_RIVALS: &str = "default\ncareful\nbomb";

/// It is stored, so a field keeps its name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LabForm {
    pub question: LabQuestion,
    /// Settings, one to a line, as are the rivals and the builds.
    pub changes: String,
    pub strategy: String,
    pub rivals: String,
    pub builds: String,
    pub vary: [String; 2],
    pub target: String,
    runs: String,
    relative_error: String,
    seed: String,
}

impl Default for LabForm {
    fn default() -> Self {
        Self {
            question: LabQuestion::default(),
            changes: String::new(),
            strategy: DEFAULT.into(),
            rivals: USUAL_RIVALS.into(),
            builds: String::new(),
            vary: Default::default(),
            target: "50%".into(),
            runs: "100,000".into(),
            relative_error: String::new(),
            seed: String::new(),
        }
    }
}

impl LabForm {
    /// Suggests strategies that a scenario's hero can play, unless the user has typed their own, and a stat to vary.
    pub fn suggest_for(&mut self, scenario: &Scenario, before: Option<&Scenario>) {
        let last_suggestion = before.map_or_else(|| USUAL_RIVALS.into(), rivals_for);
        if self.rivals == last_suggestion {
            self.rivals = rivals_for(scenario);
        }
        if let Some(range) = range_of_last_foes_life(scenario) {
            self.vary = [range, String::new()];
        }
    }

    /// Puts a value among the changes, in place of any other for the same stat.
    pub fn apply(&mut self, setting: &Setting, scenario: &Scenario) {
        let is_for_same_stat = |line: &str| {
            Setting::parse(line, scenario)
                .is_ok_and(|known| known.target.is_same_as(&setting.target))
        };
        let mut changes = lines(&self.changes);
        changes.retain(|line| !is_for_same_stat(line));
        changes.push(setting.to_string());
        self.changes = changes.join("\n");
    }

    /// The scenario with the changes.
    pub fn changed(
        &self,
        scenario: &Arc<Scenario>,
        progress: &Progress,
    ) -> Result<Arc<Scenario>, InputError> {
        let mut settings = Vec::new();
        for line in lines(&self.changes) {
            let setting = Setting::parse(&line, scenario)
                .map_err(|cause| InputError::new(cause).within("the changes"))?;
            settings.push(setting);
        }
        if settings.is_empty() {
            return Ok(scenario.clone());
        }

        let changed = scenario.with(settings.clone())?;
        // Any creature may fight in a matchup, so there every setting plays a part.
        if self.question != LabQuestion::Matchups {
            for setting in &settings {
                setting.warn(&changed, progress.warnings());
            }
        }
        Ok(changed.into())
    }

    /// Every strategy that is typed in it.
    pub fn strategies(&self) -> impl Iterator<Item = &str> {
        self.rivals.lines().chain([&*self.strategy])
    }

    pub fn seed(&self) -> Result<Option<u64>, String> {
        if self.seed.trim().is_empty() {
            return Ok(None);
        }
        whole("the seed", &self.seed).map(Some)
    }

    pub fn seed_or_fresh(&self) -> Result<u64, String> {
        Ok(self.seed()?.unwrap_or_else(fresh_seed))
    }

    pub fn extent(&self) -> Result<Extent, Box<dyn Error>> {
        let runs = whole("runs", &self.runs)?;
        if runs == 0 {
            return Err("runs must be at least 1".into());
        }
        Ok(Extent {
            first_run: 0,
            runs,
            target_error: self.target_error()?,
        })
    }

    fn target_error(&self) -> Result<Option<TargetError>, String> {
        let typed = self.relative_error.trim();
        if typed.is_empty() || self.question != LabQuestion::Simulate {
            return Ok(None);
        }
        let error = chance(typed).map_err(|why| format!("the error: {why}"))?;
        Ok(Some(TargetError::Relative(error)))
    }

    /// Returns whether Enter was pressed in a field of one line.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let hint = "e.g. Rabbit.life=25";
        text_box(ui, "Changes, one to a line", &mut self.changes, hint, 1);
        self.show_strategies(ui);
        self.show_fields(ui)
    }

    fn show_strategies(&mut self, ui: &mut Ui) {
        match self.question {
            LabQuestion::Compare => {
                text_box(ui, "Strategies, one to a line", &mut self.rivals, "", 3);
                let hint = "e.g. Rabbit.life=20, Rabbit.bombs=1";
                text_box(ui, "Builds, one to a line", &mut self.builds, hint, 1);
            }
            LabQuestion::Optimize | LabQuestion::Verify => {}
            _ => {
                let label = "Strategy: rules, or a name such as best";
                text_box(ui, label, &mut self.strategy, "", 2);
            }
        }
    }

    fn show_fields(&mut self, ui: &mut Ui) -> bool {
        let mut is_entered = false;
        let mut field = |label: &str, text: &mut String, hint: &str| {
            is_entered |= widgets::field(ui, label, text, hint, f32::INFINITY);
        };

        let [first, second] = &mut self.vary;
        match self.question {
            LabQuestion::Simulate => {
                field("Runs", &mut self.runs, "");
                let label = "Stop at a relative error of";
                field(label, &mut self.relative_error, "e.g. 5%");
            }
            LabQuestion::Sweep => {
                field("Vary", first, "e.g. Dragon.life=1..2000:50");
                field("And vary, for a heat map", second, "e.g. Rabbit.bombs=0..5");
                field("Runs", &mut self.runs, "");
            }
            LabQuestion::Tune => {
                field("Vary", first, "e.g. Dragon.life=1..2000");
                field("Target chance", &mut self.target, "e.g. 60%");
                field("Runs", &mut self.runs, "");
            }
            LabQuestion::Optimize | LabQuestion::Verify => {}
            _ => field("Runs", &mut self.runs, ""),
        }

        let default_seed = match self.question {
            LabQuestion::Verify => "1",
            _ => "fresh",
        };
        field("Seed", &mut self.seed, default_seed);
        is_entered
    }
}

/// Those that aren't blank, trimmed.
pub fn lines(text: &str) -> Vec<String> {
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(String::from)
        .collect()
}

fn rivals_for(scenario: &Scenario) -> String {
    if scenario.hero.profile.has_usual_moves() {
        return USUAL_RIVALS.into();
    }
    let mut rivals = vec![DEFAULT];
    for &hero_move in scenario.hero_moves().iter().take(2) {
        rivals.push(&scenario.rulebook().rule(hero_move).key);
    }
    rivals.join("\n")
}

/// From 1 to twice its life, as `--vary` takes it.
fn range_of_last_foes_life(scenario: &Scenario) -> Option<String> {
    let foe = &scenario.array.last()?.creature;
    let key = &scenario.catalogue.template(foe.template).key;
    let life = foe.stats.life;

    let mut maximum = life.saturating_mul(2).min(*Stat::Life.limits().end());
    // A ceiling that equals the life is taken to follow it.
    if foe.profile.max_life > life {
        maximum = maximum.min(foe.profile.max_life);
    }
    // A few hundred values, however great the life.
    Some(match life / 1000 * 10 + 1 {
        1 => format!("{key}.life=1..{maximum}"),
        step => format!("{key}.life=1..{maximum}:{step}"),
    })
}

fn text_box(ui: &mut Ui, label: &str, text: &mut String, hint: &str, rows: usize) {
    let label = ui.weak(label);
    let field = TextEdit::multiline(text)
        .hint_text(hint)
        .desired_rows(rows)
        .desired_width(f32::INFINITY)
        .margin(6);
    ui.add(field).labelled_by(label.id);
}
