//! The strategies that have names.

/// The name of the strategy that plays when none is given.
pub(crate) const DEFAULT: &str = "default";
/// The name of the solver's best play, which is no list of rules.
pub(super) const BEST: &str = "best";

/// Each name, and its rules.
pub(crate) const BUILT_IN: [(&str, &str); 3] = [
    (DEFAULT, "sword if foe_digit >= 5; bomb; boomerang"),
    (
        "careful",
        "lettuce if life < 40; bomb if foe_life > 30; sword if foe_digit >= 5; boomerang",
    ),
    (
        "farmer",
        "lettuce if foe == IndustrialRaverMonkey and life < 500000; \
         sword if foe_digit >= 5; bomb if foe == Dragon; boomerang",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::reserved::meaning;

    #[test]
    fn no_file_can_define_a_built_in_strategys_name() {
        for (name, _) in BUILT_IN {
            assert!(meaning(name).is_some(), "{name}");
        }
    }
}
