//! The parsers, for the fuzzer. It exists only in a build by `cargo fuzz`.

use std::sync::LazyLock;

use crate::battle::Dice;
use crate::save::Save;
use crate::sim::{Job, Report};
use crate::{Progress, Scenario, Strategy, input, scenario};

static CLASSIC: LazyLock<Scenario> =
    LazyLock::new(|| Scenario::open("classic").expect("it is built in"));

/// Reads the bytes as a file of one kind, and words any error.
pub fn parse(parser: &str, bytes: &[u8]) {
    let read = input::decode(bytes).and_then(|text| match parser {
        "scenario" => Scenario::from_toml(&text).map(|scenario| drop(scenario.to_bestiary())),
        "bestiary" => scenario::parse_bestiary(&text),
        "strategy" => Strategy::parse(&text, &CLASSIC).map(|strategy| {
            let job =
                Job { threads: 1, max_turns: std::num::NonZeroU32::MIN, ..Job::new(CLASSIC.clone(), strategy, 1) };
            job.run(0..1, &Progress::default());
        }),
        "formula" => {
            let damage = toml::Value::from(&*text);
            let file =
                format!("array = ['Rabbit']\ntraits.ac = 3\nmoves.a.damage = {damage}\ncreatures.Rabbit.moves = ['a']");
            Scenario::from_toml(&file).map(|scenario| {
                let strategy = Strategy::parse("default", &scenario).expect("it is built in");
                let job = Job { threads: 1, max_turns: std::num::NonZeroU32::MIN, ..Job::new(scenario, strategy, 1) };
                job.run(0..1, &Progress::default());
            })
        }
        "expedition" => crate::expedition::Expedition::from_toml(&text).map(drop),
        "rolls" => Dice::parse_rolls(&text).map(drop),
        "save" => Save::parse(&text, &Progress::default()).map(drop),
        "shard" => Report::parse(&text).and_then(|shard| Report::merge(vec![("shard".into(), shard)])).map(drop),
        _ => panic!("PARSER is one of scenario, bestiary, strategy, formula, expedition, rolls, save and shard"),
    });
    read.unwrap_or_else(|error| drop(error.to_string()));
}
