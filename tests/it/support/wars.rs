//! Small wars, written in a line or two and fought by the command.

use serde_json::Value;

use super::Folder;

/// Creatures for any test. A Post is never engaged, and takes very long to kill.
const CAST: &str = r#"
rules = { magick = false }
traits = { ac = 0 }
hero = "Soldier"
array = ["Soldier"]

[moves]
cut = { damage = "d6" }
slay = { damage = 100 }
duck = { guard = 0 }
bow = { range = 12, damage = 1 }
fire = { range = 12, blast = 2, damage = 1, uses = 1 }
probe = { damage = "1 + 10 * flank + 100 * target.ac" }
ruler = { range = 20, damage = "distance" }

[creatures]
Soldier = { life = 12, moves = ["cut"] }
Slayer = { life = 1, moves = ["slay"] }
Post = { life = 1000000, moves = ["duck"] }
Straw = { life = 1, moves = ["duck"] }
Archer = { life = 12, moves = ["bow"] }
Mage = { life = 12, moves = ["duck", "fire"] }
Prober = { life = 12, moves = ["probe"] }
Surveyor = { life = 12, moves = ["ruler"] }
"#;

pub const POST_LIFE: i64 = 1_000_000;

/// A scenario whose `[war]` table holds these lines.
pub fn war_of(table: &str) -> String {
    format!("{CAST}\n[war]\n{table}\n")
}

/// A row of a snapshot.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct Standing {
    pub id: u32,
    pub side: String,
    pub regiment: String,
    pub x: i64,
    pub y: i64,
    pub life: i64,
}

pub struct Fought {
    pub report: Value,
    pub standing: Vec<Standing>,
}

impl Fought {
    /// `flags` are more of the command's.
    pub fn new(scenario: &str, seed: u64, flags: &str) -> Self {
        let folder = Folder::with("w.toml", scenario);
        let line = format!("war w.toml --seed {seed} --threads 1 --snapshot s.csv --json {flags}");
        let report = folder.run(&line).json();
        let snapshot = folder.read("s.csv");
        let rows = csv::Reader::from_reader(snapshot.as_bytes()).into_deserialize();
        let standing = rows.collect::<Result<_, _>>().unwrap();
        Self { report, standing }
    }

    /// The war of [`war_of`], at its end or after so many ticks.
    pub fn until(table: &str, ticks: u64) -> Self {
        Self::new(&war_of(table), 1, &format!("--ticks {ticks}"))
    }

    pub fn members(&self, regiment: &str) -> Vec<&Standing> {
        self.standing
            .iter()
            .filter(|creature| creature.regiment == regiment)
            .collect()
    }

    pub fn regiment(&self, name: &str) -> &Value {
        let mut regiments = self.report["regiments"].as_array().unwrap().iter();
        regiments.find(|regiment| regiment["name"] == name).unwrap()
    }

    pub fn ticks(&self) -> u64 {
        self.report["ticks"].as_u64().unwrap()
    }

    /// The ending, and the winner or nothing.
    pub fn outcome(&self) -> (&str, &str) {
        let word = |key: &str| self.report[key].as_str().unwrap_or("");
        (word("ending"), word("winner"))
    }
}
