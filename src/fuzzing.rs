//! The parsers, for the fuzzer. It exists only in a build by `cargo fuzz`.

use std::num::NonZeroU32;
use std::sync::LazyLock;

use crate::battle::Dice;
use crate::expedition::Expedition;
use crate::input::{self, InputError};
use crate::progress::Progress;
use crate::save::Save;
use crate::scenario::{self, Scenario};
use crate::sim::{Job, SimReport};
use crate::strategy::{self, Strategy};

static CLASSIC: LazyLock<Scenario> =
    LazyLock::new(|| Scenario::open("classic").expect("it is built in"));

/// Reads the bytes as a file of one kind, and words any error. Only a panic is a finding.
pub fn parse(parser: &str, bytes: &[u8]) {
    if let Err(error) = input::decode(bytes).and_then(|text| parse_text(parser, &text)) {
        std::hint::black_box(error.to_string());
    }
}

fn parse_text(parser: &str, text: &str) -> Result<(), InputError> {
    match parser {
        "scenario" => Scenario::from_toml(text)?.to_bestiary().map(drop),
        "bestiary" => scenario::parse_bestiary(text),
        "strategy" => play_one_turn(CLASSIC.clone(), text),
        "formula" => play_one_turn(scenario_with_damage(text)?, strategy::DEFAULT),
        "expedition" => Expedition::from_toml(text).map(drop),
        "rolls" => Dice::parse_rolls(text).map(drop),
        "save" => Save::parse(text, &Progress::default()).map(drop),
        "shard" => SimReport::merge(vec![("shard".into(), SimReport::parse(text)?)]).map(drop),
        _ => panic!(
            "PARSER is one of scenario, bestiary, strategy, formula, expedition, rolls, save and shard"
        ),
    }
}

fn scenario_with_damage(formula: &str) -> Result<Scenario, InputError> {
    let damage = toml::Value::from(formula);
    Scenario::from_toml(&format!(
        "array = ['Rabbit']
        traits.ac = 3
        moves.a.damage = {damage}
        creatures.Rabbit.moves = ['a']"
    ))
}

fn play_one_turn(scenario: Scenario, rules: &str) -> Result<(), InputError> {
    let strategy = Strategy::parse(rules, &scenario)?;
    let mut job = Job::new(scenario, strategy, 1);
    job.threads = 1;
    job.max_turns = NonZeroU32::MIN;
    job.run(0..1, &Progress::default());
    Ok(())
}
