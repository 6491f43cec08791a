//! One war, and its report.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use crate::cli::failure::Outcome;
use crate::cli::output::{Stream, named, table, titles, with_bar};
use crate::output::Output;
use crate::progress::Progress;
use crate::text::{csv_text, grouped, plural, printable, shortened, spreadsheet_safe};
use crate::war::runs::Ending;
use crate::war::{Census, Plan, RegimentCensus, Toll, War, Winner};

const TOLL_COLUMNS: [&str; 7] = [
    "side", "attacker", "victim", "move", "hits", "damage", "kills",
];

impl super::War {
    pub(super) fn fight_once(
        &self,
        plan: &Plan,
        [csv, detail_csv]: [Option<Output>; 2],
        progress: &Progress,
    ) -> Outcome {
        let report = Stream::beside(
            [&csv, &detail_csv]
                .into_iter()
                .flatten()
                .find(|output| output.is_stdout()),
        );
        let mut war = War::muster(plan)?;
        let elapsed = with_bar(progress, "ticks", || -> Outcome<Duration> {
            Ok(match &csv {
                Some(csv) => csv.stream(|csv| self.fight(&mut war, plan, Some(csv), progress))?,
                None => self.fight(&mut war, plan, None, progress)?,
            })
        })?;
        if let Some((output, tolls)) = detail_csv.zip(war.tolls()) {
            let rows = tolls
                .iter()
                .map(|toll| toll_cells(toll, spreadsheet_safe, |number| number.to_string()));
            output.write(csv_text([titles(TOLL_COLUMNS)].into_iter().chain(rows)).as_bytes())?;
        }
        let ending = Ending::of(&war, self.ticks);
        if self.json {
            report.print_json(&named(
                as_json(&war, plan, ending, elapsed),
                &plan.scenario,
                Some(&plan.strategy),
            ))?;
        } else {
            report.print(readable(&war, plan, ending, elapsed))?;
        }
        Ok(())
    }

    /// Returns the time spent in ticks.
    fn fight(
        &self,
        war: &mut War,
        plan: &Plan,
        mut csv: Option<&mut dyn Write>,
        progress: &Progress,
    ) -> io::Result<Duration> {
        let (mut elapsed, regiments) = (
            Duration::ZERO,
            if plan.has_regiments() { usize::MAX } else { 0 },
        );
        if let Some(csv) = &mut csv {
            let losses = war
                .regiments()
                .take(regiments)
                .map(|regiment| format!("lost: {}", printable(&regiment.name)));
            csv.write_all(
                csv_text([titles(["tick", "heroes", "arrays", "foes", "turns"])
                    .into_iter()
                    .chain(losses)])
                .as_bytes(),
            )?;
        }
        progress.restart(self.ticks);
        loop {
            let Census {
                tick,
                heroes,
                arrays,
                foes,
                turns,
            } = war.census();
            if let Some(csv) = &mut csv {
                write!(csv, "{tick},{heroes},{arrays},{foes},{turns}")?;
                war.regiments()
                    .take(regiments)
                    .try_for_each(|regiment| write!(csv, ",{}", regiment.lost))?;
                writeln!(csv)?;
            }
            if tick == self.ticks || war.is_over() || progress.is_cancelled() {
                return Ok(elapsed);
            }
            let started = Instant::now();
            war.tick();
            elapsed += started.elapsed();
            progress.advance(1);
        }
    }
}

fn ms_a_tick(war: &War, time: Duration) -> f64 {
    time.as_secs_f64() * 1e3 / war.census().tick.max(1) as f64
}

fn as_json(war: &War, plan: &Plan, ending: Ending, elapsed: Duration) -> Value {
    let Census {
        tick,
        heroes,
        arrays,
        foes,
        turns,
    } = war.census();
    let systems: Map<String, Value> = war
        .system_times()
        .map(|(name, time)| (name.into(), ms_a_tick(war, time).into()))
        .collect();
    let regiment = |regiment @ RegimentCensus {
                        name,
                        side,
                        mustered,
                        lost,
                        creatures_lost,
                    }: &RegimentCensus| {
        json!({
            "name": name, "side": side.army(), "mustered": mustered, "standing": regiment.standing(), "lost": lost,
            "creatures_lost": creatures_lost,
        })
    };
    let mut report = json!({
        "ticks": tick, "winner": war.winner(), "ending": ending, "heroes": heroes, "arrays": arrays, "foes": foes, "turns": turns,
        "regiments": war.regiments().map(regiment).collect::<Value>(),
        "checksum": format!("{:016x}", war.checksum()), "seed": plan.seed,
        "timing": { "ms_per_tick": ms_a_tick(war, elapsed), "threads": plan.threads, "systems": systems },
    });
    if let Some(tolls) = war.tolls() {
        let toll = |Toll {
                        side,
                        attacker,
                        victim,
                        by,
                        hits,
                        damage,
                        kills,
                    }| json!({ "side": side.army(), "attacker": attacker, "victim": victim, "move": by, "hits": hits, "damage": damage, "kills": kills });
        report["detail"] = tolls.into_iter().map(toll).collect();
    }
    report
}

fn toll_cells(
    toll: &Toll,
    word: impl Fn(&str) -> String,
    number: impl Fn(u64) -> String,
) -> Vec<String> {
    let words = [toll.side.army(), &toll.attacker, &toll.victim, &toll.by].map(word);
    words
        .into_iter()
        .chain([toll.hits, toll.damage, toll.kills].map(number))
        .collect()
}

fn readable(war: &War, plan: &Plan, ending: Ending, elapsed: Duration) -> String {
    let Census {
        tick,
        heroes,
        arrays,
        foes,
        turns,
    } = war.census();
    let (verdict, why) = match (war.winner(), ending) {
        (Some(Winner::Heroes), _) => ("The heroes win", ""),
        (Some(Winner::Arrays), _) => ("The arrays win", ""),
        (None, Ending::CutOff) => (
            "Nobody wins",
            " The survivors are cut off: walls or water keep every hero from every array.",
        ),
        (None, _) => ("Undecided", ""),
    };
    let mut tables = String::new();
    if plan.has_regiments() {
        let row = |regiment: &RegimentCensus| {
            let numbers = [regiment.mustered, regiment.lost, regiment.standing()].map(grouped);
            [shortened(&regiment.name, 40), regiment.side.army().into()]
                .into_iter()
                .chain(numbers)
                .collect()
        };
        let rows = [titles(["regiment", "side", "mustered", "lost", "standing"])]
            .into_iter()
            .chain(war.regiments().map(row));
        tables += &format!("\n{}", table("<<>>>", &rows.collect::<Vec<_>>()));
    }
    if let Some(tolls) = war.tolls() {
        let rows = tolls
            .iter()
            .map(|toll| toll_cells(toll, |word| shortened(word, 40), grouped));
        tables += &format!(
            "\n{}",
            table(
                "<<<<>>>",
                &[titles(TOLL_COLUMNS)]
                    .into_iter()
                    .chain(rows)
                    .collect::<Vec<_>>()
            )
        );
    }
    format!(
        "{}, seed {}\n\n{verdict} after {} and {}.{why}\n  Heroes standing: {} of {}\n  Arrays standing: {} of {}, holding {}\n\
         {tables}\nChecksum {:016x}. {:.3} ms a tick on {}.\n",
        printable(plan.scenario.name()),
        plan.seed,
        plural(tick, "tick"),
        plural(turns, "turn"),
        grouped(heroes),
        grouped(plan.heroes),
        grouped(arrays),
        grouped(plan.arrays),
        plural(foes, "creature"),
        war.checksum(),
        ms_a_tick(war, elapsed),
        plural(plan.threads, "thread"),
    )
}

/// What `dwemthy war ARGUMENTS --json` prints, for the window's tests to agree with.
#[cfg(all(test, feature = "gui"))]
pub(crate) fn war_report(arguments: &[&str]) -> Value {
    use clap::{Args, FromArgMatches};

    let flags = super::War::augment_args(clap::Command::new("war").no_binary_name(true));
    let command =
        super::War::from_arg_matches(&flags.try_get_matches_from(arguments).unwrap()).unwrap();
    let progress = Progress::default();
    let plan = command.plan(&progress).expect("a sound plan");
    let mut war = War::muster(&plan).unwrap();
    let elapsed = command.fight(&mut war, &plan, None, &progress).unwrap();
    as_json(&war, &plan, Ending::of(&war, command.ticks), elapsed)
}
