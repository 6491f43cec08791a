//! The questions, and what is typed to ask them.

use std::error::Error;
use std::sync::Arc;

use egui::{TextEdit, Ui};
use serde::{Deserialize, Serialize};

use crate::gui::look::widgets::{self, whole};
use crate::input::{InputError, chance};
use crate::progress::Progress;
use crate::rules::Stat;
use crate::rules::dice::fresh_seed;
use crate::scenario::{Scenario, Setting};
use crate::sim::{Extent, TargetError};
use crate::strategy::DEFAULT;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    #[default]
    Simulate,
    Why,
    Compare,
    Matchups,
    Sweep,
    Tune,
    Weights,
    Optimize,
    Verify,
}

/// In the order of [`Question`], each with its name and what it asks.
pub const QUESTIONS: [(Question, &str, &str); 9] = [
    (
        Question::Simulate,
        "Simulate",
        "How often does this strategy win, and where does it die?",
    ),
    (
        Question::Why,
        "Why",
        "Who deals the damage, with which moves, and which rules fire?",
    ),
    (
        Question::Compare,
        "Compare",
        "Which strategy or build is better, and by how much?",
    ),
    (
        Question::Matchups,
        "Matchups",
        "How does the hero fare against each creature, one on one?",
    ),
    (
        Question::Sweep,
        "Sweep",
        "How does the chance change with one stat, or two?",
    ),
    (Question::Tune, "Tune", "What should this number be?"),
    (
        Question::Weights,
        "Weights",
        "What is one more point of each hero stat worth?",
    ),
    (
        Question::Optimize,
        "Optimize",
        "Which short strategy wins most often?",
    ),
    (
        Question::Verify,
        "Verify",
        "Does the fight still meet its file's expectations?",
    ),
];

/// It is stored, so a field keeps its name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    pub question: Question,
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

impl Default for Form {
    fn default() -> Self {
        Self {
            question: Question::default(),
            changes: String::new(),
            strategy: DEFAULT.into(),
            rivals: "default\ncareful\nbomb".into(),
            builds: String::new(),
            vary: Default::default(),
            target: "50%".into(),
            runs: "100,000".into(),
            relative_error: String::new(),
            seed: String::new(),
        }
    }
}

pub fn lines(text: &str) -> Vec<String> {
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(String::from)
        .collect()
}

fn rivals_for(scenario: &Scenario) -> String {
    if scenario.hero.profile.has_usual_moves() {
        return Form::default().rivals;
    }
    let keys = scenario
        .hero_moves()
        .iter()
        .take(2)
        .map(|&id| &*scenario.rulebook().rule(id).key);
    [DEFAULT]
        .into_iter()
        .chain(keys)
        .collect::<Vec<_>>()
        .join("\n")
}

fn box_of_lines(ui: &mut Ui, label: &str, text: &mut String, hint: &str, rows: usize) {
    let label = ui.weak(label);
    ui.add(
        TextEdit::multiline(text)
            .hint_text(hint)
            .desired_rows(rows)
            .desired_width(f32::INFINITY)
            .margin(6),
    )
    .labelled_by(label.id);
}

impl Form {
    /// Suggests strategies that a scenario's hero can play, and its last foe's life as the stat to vary.
    pub fn suit(&mut self, scenario: &Scenario, before: Option<&Scenario>) {
        if self.rivals == before.map_or_else(|| Self::default().rivals, rivals_for) {
            self.rivals = rivals_for(scenario);
        }
        if let Some(last) = scenario.array.last() {
            let (key, life) = (
                &scenario.catalogue.template(last.creature.template).key,
                last.creature.stats.life,
            );
            // A ceiling that equals the life is taken to follow it.
            let ceiling = Some(last.creature.profile.max_life)
                .filter(|&ceiling| ceiling > life)
                .unwrap_or(i32::MAX);
            let (most, step) = (
                life.saturating_mul(2)
                    .min(ceiling)
                    .min(*Stat::Life.limits().end()),
                life / 1000 * 10 + 1,
            );
            self.vary = [
                format!(
                    "{key}.life=1..{most}{}",
                    if step > 1 {
                        format!(":{step}")
                    } else {
                        String::new()
                    }
                ),
                String::new(),
            ];
        }
    }

    /// Puts a value among the changes, in place of any other for the same stat.
    pub fn apply(&mut self, setting: &Setting, scenario: &Scenario) {
        let is_other = |line: &String| {
            !Setting::parse(line, scenario)
                .is_ok_and(|known| known.target.is_same_as(&setting.target))
        };
        self.changes = lines(&self.changes)
            .into_iter()
            .filter(is_other)
            .chain([setting.to_string()])
            .collect::<Vec<_>>()
            .join("\n");
    }

    pub fn changed(
        &self,
        scenario: &Arc<Scenario>,
        progress: &Progress,
    ) -> Result<Arc<Scenario>, InputError> {
        let parse = |line: &String| {
            Setting::parse(line, scenario)
                .map_err(|cause| InputError::new(cause).within("the changes"))
        };
        let settings: Vec<Setting> = lines(&self.changes)
            .iter()
            .map(parse)
            .collect::<Result<_, _>>()?;
        if settings.is_empty() {
            return Ok(scenario.clone());
        }
        let changed = scenario.with(settings.clone())?;
        // Any creature may fight in a matchup.
        settings
            .iter()
            .filter(|_| self.question != Question::Matchups)
            .for_each(|setting| setting.warn(&changed, progress.warnings()));
        Ok(changed.into())
    }

    /// Every strategy that is typed in it.
    pub fn strategies(&self) -> impl Iterator<Item = &str> {
        self.rivals.lines().chain([&*self.strategy])
    }

    pub fn seed(&self) -> Result<Option<u64>, String> {
        Some(&self.seed)
            .filter(|seed| !seed.trim().is_empty())
            .map(|seed| whole("the seed", seed))
            .transpose()
    }

    pub fn seed_or_fresh(&self) -> Result<u64, String> {
        Ok(self.seed()?.unwrap_or_else(fresh_seed))
    }

    pub fn extent(&self) -> Result<Extent, Box<dyn Error>> {
        let runs = Some(whole("runs", &self.runs)?)
            .filter(|&runs| runs > 0)
            .ok_or("runs must be at least 1")?;
        let typed = Some(self.relative_error.trim())
            .filter(|text| !text.is_empty() && self.question == Question::Simulate);
        let error = typed
            .map(chance)
            .transpose()
            .map_err(|why| format!("the error: {why}"))?;
        Ok(Extent {
            first_run: 0,
            runs,
            target_error: error.map(TargetError::Relative),
        })
    }

    pub fn show_changes(&mut self, ui: &mut Ui) {
        box_of_lines(
            ui,
            "Changes, one to a line",
            &mut self.changes,
            "e.g. Rabbit.life=25",
            1,
        );
    }

    /// The question's own fields. Returns whether Enter was pressed in one.
    pub fn show_fields(&mut self, ui: &mut Ui) -> bool {
        let Self {
            question,
            strategy,
            rivals,
            builds,
            runs,
            relative_error,
            seed,
            vary: [first, second],
            target,
            ..
        } = self;
        match question {
            Question::Compare => {
                box_of_lines(ui, "Strategies, one to a line", rivals, "", 3);
                box_of_lines(
                    ui,
                    "Builds, one to a line",
                    builds,
                    "e.g. Rabbit.life=20, Rabbit.bombs=1",
                    1,
                );
            }
            Question::Optimize | Question::Verify => {}
            _ => box_of_lines(
                ui,
                "Strategy: rules, or a name such as best",
                strategy,
                "",
                2,
            ),
        }
        let runs = ("Runs", runs, "");
        let mut fields = match question {
            Question::Simulate => {
                vec![
                    runs,
                    ("Stop at a relative error of", relative_error, "e.g. 5%"),
                ]
            }
            Question::Sweep => vec![
                ("Vary", first, "e.g. Dragon.life=1..2000:50"),
                ("And vary, for a heat map", second, "e.g. Rabbit.bombs=0..5"),
                runs,
            ],
            Question::Tune => {
                vec![
                    ("Vary", first, "e.g. Dragon.life=1..2000"),
                    ("Target chance", target, "e.g. 60%"),
                    runs,
                ]
            }
            Question::Optimize | Question::Verify => Vec::new(),
            _ => vec![runs],
        };
        fields.push((
            "Seed",
            seed,
            if *question == Question::Verify {
                "1"
            } else {
                "fresh"
            },
        ));
        let mut entered = false;
        for (label, text, hint) in fields {
            entered |= widgets::field(ui, label, text, hint, f32::INFINITY);
        }
        entered
    }
}
