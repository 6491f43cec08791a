//! Rebuilds the crate when an embedded asset changes, and tells it what kind of build this is.

use std::env;

const MANIFEST: &str = include_str!("Cargo.toml");

fn main() {
    println!("cargo::rerun-if-changed=assets");

    println!("cargo::rustc-check-cfg=cfg(has_sound)");
    if has_sound() {
        println!("cargo::rustc-cfg=has_sound");
    }

    println!("cargo::rustc-check-cfg=cfg(has_vectors)");
    let architecture = env::var("CARGO_CFG_TARGET_ARCH").expect("cargo names the architecture");
    if ["x86_64", "aarch64", "wasm32"].contains(&architecture.as_str()) {
        println!("cargo::rustc-cfg=has_vectors");
    }

    println!("cargo::rustc-check-cfg=cfg(is_optimized)");
    if env::var("OPT_LEVEL").expect("cargo names the level") != "0" {
        println!("cargo::rustc-cfg=is_optimized");
    }
}

/// Whether the `sound` feature is on, and a page or the manifest gives this target what plays it.
fn has_sound() -> bool {
    let target = env::var("TARGET").expect("cargo names the target");
    // The key reads the same in the manifest that `cargo package` writes.
    let dependency = format!("{target}.dependencies.maudio");
    let has_device = target.starts_with("wasm32") || MANIFEST.contains(&dependency);
    env::var_os("CARGO_FEATURE_SOUND").is_some() && has_device
}
