//! Why no window opened, and how to mend it.

use crate::text::shortened;

/// `panic` is what Bevy said, and `system` is as [`std::env::consts::OS`] names it.
pub fn diagnose(panic: &str, system: &str) -> String {
    let lowered = panic.to_lowercase();
    let advice = if lowered.contains("gpu") {
        Some(advice_on_gpu(system).into())
    } else if matches!(system, "windows" | "macos") {
        None
    } else {
        advice_on_unix_display(&lowered)
    };
    advice.unwrap_or_else(|| {
        let panic = shortened(panic, 160);
        format!("{panic}; check the display and the GPU driver")
    })
}

fn advice_on_gpu(system: &str) -> &'static str {
    match system {
        "windows" => "no GPU was found; install its driver, with DirectX 12 or Vulkan",
        "macos" => "no GPU was found; the window needs one with Metal",
        _ => "no GPU was found; install a Vulkan driver (mesa-vulkan-drivers has a software one)",
    }
}

/// `panic` is in lower case.
fn advice_on_unix_display(panic: &str) -> Option<String> {
    let has_no_event_loop = panic.contains("event loop");
    let advice = match display_variable() {
        None if has_no_event_loop => "there is no display; run it on a desktop, or set DISPLAY",
        _ if panic.contains("xkb") => "libxkbcommon-x11 is missing; install it",
        _ if panic.contains("library") => {
            "a window library is missing; install libX11, libXcursor and libXi, or libwayland"
        }
        Some((name, value)) if has_no_event_loop => {
            let value = shortened(&value, 60);
            &format!("the display {name}={value} doesn't answer; set {name} to a running one")
        }
        _ => return None,
    };
    Some(advice.into())
}

/// The name and the value of the one that winit goes by.
fn display_variable() -> Option<(&'static str, String)> {
    for name in ["WAYLAND_DISPLAY", "DISPLAY"] {
        if let Ok(value) = std::env::var(name)
            && !value.is_empty()
        {
            return Some((name, value));
        }
    }
    None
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
                for linux_word in ["mesa", "DISPLAY", "libX11"] {
                    assert!(!advice.contains(linux_word), "{advice}");
                }
            }
        }
    }
}
