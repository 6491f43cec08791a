//! The report of one war: in words, as JSON, and its detail as CSV.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::single::SingleWar;
use crate::cli::output::{named, table, titles};
use crate::text::{csv_text, grouped, plural, printable, quoted, shortened, spreadsheet_safe};
use crate::war::Ending;
use crate::war::{DamageTotal, RegimentCensus, Winner};

impl SingleWar {
    pub fn text(&self) -> String {
        let plan = self.war.plan();
        let mut text = format!(
            "{}, seed {}\n\n",
            printable(plan.scenario.name()),
            plan.seed
        );
        text += &self.verdict();
        text += &self.survivors();
        if plan.has_regiments() {
            text += &format!("\n{}", self.regiment_table());
        }
        if self.shows_detail {
            let rows = self.detail_rows(|word| shortened(word, 40), grouped);
            text += &format!("\n{}", table("<<<<>>>", &rows));
        }
        text += &format!(
            "\nChecksum {:016x}. {:.3} ms a tick on {}.\n",
            self.war.checksum(),
            self.milliseconds_per_tick(self.time_in_ticks),
            plural(plan.threads, "thread"),
        );
        text
    }

    pub fn json(&self) -> Value {
        let census = self.war.census();
        let mut report = json!({
            "ticks": census.tick,
            "winner": self.war.winner(),
            "ending": self.ending(),
            "heroes": census.heroes,
            "arrays": census.arrays,
            "foes": census.foes,
            "turns": census.turns,
            "regiments": Value::from_iter(self.war.regiments().map(regiment_json)),
            "checksum": format!("{:016x}", self.war.checksum()),
            "seed": self.war.plan().seed,
            "timing": self.timing_json(),
        });
        if self.shows_detail
            && let Some(detail) = self.war.damage_totals()
        {
            report["detail"] = detail.iter().map(detail_json).collect();
        }
        named(
            report,
            &self.war.plan().scenario,
            Some(&self.war.plan().strategy),
        )
    }

    pub fn detail_csv(&self) -> String {
        csv_text(self.detail_rows(spreadsheet_safe, |number| number.to_string()))
    }

    fn ending(&self) -> Ending {
        self.war.ending_within(self.max_ticks)
    }

    fn verdict(&self) -> String {
        let census = self.war.census();
        let ticks = plural(census.tick, "tick");
        let after = format!("after {ticks} and {}", plural(census.turns, "turn"));
        let (winners, losers) = match self.war.winner() {
            Some(Winner::Heroes) => ("heroes", "arrays"),
            Some(Winner::Arrays) | None => ("arrays", "heroes"),
        };
        let win = format!("The {winners} win {after}.");
        let verdict = match self.ending() {
            Ending::Won | Ending::Routed if let Some(vital) = self.war.beaten_vital_regiment() => {
                let fate = if vital.is_routed() {
                    "has routed"
                } else {
                    "is wiped out"
                };
                format!("{win} The vital regiment {} {fate}.", quoted(&vital.name))
            }
            Ending::Won => win,
            Ending::Routed => format!("{win} The {losers} have routed."),
            Ending::Goal => format!("{win} They have reached their goal."),
            Ending::Limit => format!("{win} The {losers} have run out of time."),
            Ending::Draw => format!("It is a draw {after}."),
            Ending::Stalemate => {
                format!("Nobody wins {after}. It is a stalemate: nothing can change any more.")
            }
            Ending::CutOff => format!(
                "Nobody wins {after}. The survivors are cut off: walls or water keep every hero from every array."
            ),
            Ending::TickLimit | Ending::Interrupted => format!("Undecided {after}."),
        };
        verdict + "\n"
    }

    fn survivors(&self) -> String {
        let census = self.war.census();
        format!(
            "  Heroes standing: {} of {}\n  Arrays standing: {} of {}, holding {}\n",
            grouped(census.heroes),
            grouped(self.war.plan().heroes),
            grouped(census.arrays),
            grouped(self.war.plan().arrays),
            plural(census.foes, "creature"),
        )
    }

    fn regiment_table(&self) -> String {
        let regiments = || self.war.regiments();
        let has_routs = regiments().any(RegimentCensus::is_routed);
        let has_latecomers = regiments().any(|regiment| regiment.waiting > 0);

        let mut rows = vec![titles(["regiment", "side", "mustered", "lost", "standing"])];
        rows[0].extend(has_latecomers.then(|| "to come".into()));
        if has_routs {
            rows[0].extend(titles(["fled", "routed at tick"]));
        }
        for regiment in regiments() {
            let mut row = vec![
                shortened(&regiment.name, 40),
                regiment.side.army().into(),
                grouped(regiment.mustered),
                grouped(regiment.lost),
                grouped(regiment.standing()),
            ];
            row.extend(has_latecomers.then(|| grouped(regiment.waiting)));
            if has_routs {
                row.push(grouped(regiment.fled));
                row.push(regiment.routed_at.map(grouped).unwrap_or_default());
            }
            rows.push(row);
        }
        table(&"<<>>>>>>"[..rows[0].len()], &rows)
    }

    /// The titles, and a row for each attacker, victim and move.
    fn detail_rows(
        &self,
        show_word: impl Fn(&str) -> String,
        show_number: impl Fn(u64) -> String,
    ) -> Vec<Vec<String>> {
        let detail = self.war.damage_totals().expect("the plan asks for detail");
        let mut rows = vec![titles([
            "side", "attacker", "victim", "move", "hits", "damage", "kills",
        ])];
        for entry in detail {
            rows.push(vec![
                show_word(entry.side.army()),
                show_word(&entry.attacker),
                show_word(&entry.victim),
                show_word(&entry.by),
                show_number(entry.hits),
                show_number(entry.damage),
                show_number(entry.kills),
            ]);
        }
        rows
    }

    fn timing_json(&self) -> Value {
        let mut systems = Map::new();
        for (name, time) in self.war.system_times() {
            systems.insert(name.into(), self.milliseconds_per_tick(time).into());
        }
        json!({
            "ms_per_tick": self.milliseconds_per_tick(self.time_in_ticks),
            "threads": self.war.plan().threads,
            "systems": systems,
        })
    }

    fn milliseconds_per_tick(&self, time: Duration) -> f64 {
        let ticks_played = self.war.census().tick - self.first_tick;
        time.as_secs_f64() * 1e3 / ticks_played.max(1) as f64
    }
}

fn regiment_json(regiment: &RegimentCensus) -> Value {
    json!({
        "name": regiment.name,
        "side": regiment.side.army(),
        "mustered": regiment.mustered,
        "standing": regiment.standing(),
        "lost": regiment.lost,
        "fled": regiment.fled,
        "waiting": regiment.waiting,
        "routed": regiment.is_routed(),
        "creatures_lost": regiment.creatures_lost,
    })
}

fn detail_json(entry: &DamageTotal) -> Value {
    json!({
        "side": entry.side.army(),
        "attacker": entry.attacker,
        "victim": entry.victim,
        "move": entry.by,
        "hits": entry.hits,
        "damage": entry.damage,
        "kills": entry.kills,
    })
}
