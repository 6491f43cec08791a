//! Why no window opened, and how to mend it.

use crate::text::shortened;

/// `panic` is what Bevy said, and `system` is as [`std::env::consts::OS`] names it.
pub fn diagnose(panic: &str, system: &str) -> String {
    let lowered = panic.to_lowercase();
    if matches!(system, "windows" | "macos") {
        return match (lowered.contains("gpu"), system) {
            (true, "windows") => {
                "no GPU was found; install its driver, with DirectX 12 or Vulkan".into()
            }
            (true, _) => "no GPU was found; the window needs one with Metal".into(),
            (false, _) => format!(
                "{}; check the display and the GPU driver",
                shortened(panic, 160)
            ),
        };
    }
    let display = ["WAYLAND_DISPLAY", "DISPLAY"].into_iter().find_map(|name| {
        Some((
            name,
            std::env::var(name).ok().filter(|value| !value.is_empty())?,
        ))
    });
    match display {
        _ if lowered.contains("gpu") => {
            "no GPU was found; install a Vulkan driver (mesa-vulkan-drivers has a software one)"
                .into()
        }
        None if lowered.contains("event loop") => {
            "there is no display; run it on a desktop, or set DISPLAY".into()
        }
        _ if lowered.contains("xkb") => "libxkbcommon-x11 is missing; install it".into(),
        _ if lowered.contains("library") => {
            "a window library is missing; install libX11, libXcursor and libXi, or libwayland"
                .into()
        }
        Some((name, value)) if lowered.contains("event loop") => {
            format!(
                "the display {name}={} doesn't answer; set {name} to a running one",
                shortened(&value, 60)
            )
        }
        _ => format!(
            "{}; check the display and the GPU driver",
            shortened(panic, 160)
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::diagnose;

    #[test]
    fn advice_fits_the_system() {
        assert!(diagnose("Unable to find a GPU!", "linux").contains("mesa"));
        for system in ["windows", "macos"] {
            assert!(diagnose("Unable to find a GPU!", system).starts_with("no GPU"));
            for panic in [
                "Unable to find a GPU!",
                "Failed to build event loop",
                "a library failed to load",
            ] {
                let advice = diagnose(panic, system);
                assert!(
                    !["mesa", "DISPLAY", "libX11"]
                        .iter()
                        .any(|word| advice.contains(word)),
                    "{advice}"
                );
            }
        }
    }
}
