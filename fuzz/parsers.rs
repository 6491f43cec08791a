//! `PARSER=bestiary cargo fuzz run --sanitizer none parsers`

#![no_main]

static PARSER: std::sync::LazyLock<String> =
    std::sync::LazyLock::new(|| std::env::var("PARSER").expect("set PARSER"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| dwemthy::fuzzing::parse(&PARSER, bytes));
