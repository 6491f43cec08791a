//! Rebuilds the crate when an embedded asset changes, and tells it what kind of build this is.

use std::env;

const MANIFEST: &str = include_str!("Cargo.toml");

fn main() {
    println!("cargo::rerun-if-changed=assets");

    println!("cargo::rustc-check-cfg=cfg(has_sound)");
    if has_sound() {
        println!("cargo::rustc-cfg=has_sound");
    }

    println!("cargo::rustc-check-cfg=cfg(is_optimized)");
    if env::var("OPT_LEVEL").expect("cargo names the level") != "0" {
        println!("cargo::rustc-cfg=is_optimized");
    }
}

/// Whether the `sound` feature is on, and the manifest gives this target the crate that plays it.
fn has_sound() -> bool {
    let target = env::var("TARGET").expect("cargo names the target");
    // The key reads the same in the manifest that `cargo package` writes.
    let dependency = format!("{target}.dependencies.maudio");
    env::var_os("CARGO_FEATURE_SOUND").is_some() && MANIFEST.contains(&dependency)
}
