//! Finds a bonus to hit and damage in a stat block's line, or in a list of actions.

use std::collections::BTreeMap;

use super::amount::Amount;
use super::decimal::DecimalMark;
use super::dice::{DiceSum, leading_number};
use super::value::{CellValue, before_remark, narrowed};

/// What the fifth edition's stat blocks put before an attack's damage.
const HIT_MARKER: &str = "hit:";
/// The search takes time as the square of this.
const BYTES_SEARCHED: usize = 5_000;
/// A range from here to 20 says on which rolls a hit is critical.
const LOWEST_CRITICAL_ROLL: i64 = 15;

/// The ends of the paths that hold a bonus to hit, without their punctuation.
const BONUS_PATHS: [&str; 7] = [
    "attackbonus",
    "tohit",
    "tohitmod",
    "hitbonus",
    "bonus",
    "bonusvalue",
    "attack",
];
/// A path with one of these words is about damage without being it.
const BESIDE_DAMAGE: [&str; 7] = ["type", "bonus", "count", "dc", "usage", "choose", "mod"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StatedAttack {
    pub bonus: Option<i64>,
    pub damage: Option<Amount>,
}

impl StatedAttack {
    /// The first attack in a line such as `bite +5 (1d6+3)` or `+9 to hit … Hit: 12 (2d6 + 5)`.
    pub fn of_text(text: &str) -> Self {
        let opening = &text[..text.floor_char_boundary(BYTES_SEARCHED)];
        let text = without_markup(&narrowed(opening).to_lowercase());
        if let Some(damage) = bare_damage(&text) {
            let bonus = text.parse().ok();
            return Self {
                bonus,
                damage: Some(damage),
            };
        }

        let found = damage_after_marker(&text)
            .or_else(|| first_roll(&text))
            .or_else(|| bracketed_number(&text));
        let bonus = match &found {
            Some((start, _)) => last_bonus(&text[..*start]),
            None => last_bonus(
                text.split_once(['(', ','])
                    .map_or(&text, |(first, _)| first),
            ),
        };
        Self {
            bonus,
            damage: found.map(|(_, damage)| damage),
        }
    }

    /// The first attack among a list's elements: the first with both a bonus and damage, if any has both.
    /// `fields` has each path below the list, such as `1.damage_dice`, and its text.
    pub fn of_fields(fields: &[(&str, &str)]) -> Self {
        let mut elements: BTreeMap<usize, Vec<(String, &str)>> = BTreeMap::new();
        for &(path, text) in fields {
            // An object without a list in it is one attack.
            let index = path
                .split('.')
                .next()
                .and_then(|step| step.parse().ok())
                .unwrap_or(0);
            elements
                .entry(index)
                .or_default()
                .push((path.to_lowercase(), text));
        }

        let attacks = elements.values().map(|element| Self::of_element(element));
        attacks.min_by_key(Self::gaps).unwrap_or_default()
    }

    /// What it lacks, the graver first.
    fn gaps(&self) -> (bool, bool) {
        (self.damage.is_none(), self.bonus.is_none())
    }

    fn of_element(fields: &[(String, &str)]) -> Self {
        let listed = Self {
            bonus: listed_bonus(fields),
            damage: listed_damage(fields),
        };
        if listed.bonus.is_some() && listed.damage.as_ref().is_some_and(Amount::is_roll) {
            return listed;
        }

        let sentences = fields
            .iter()
            .filter(|(_, text)| text.contains(char::is_alphabetic));
        let described = sentences
            .map(|(_, text)| Self::of_text(text))
            .min_by_key(Self::gaps)
            .unwrap_or_default();
        // Lists give Multiattack and breath weapons a bonus of 0.
        let listed_bonus = listed.bonus.filter(|&bonus| bonus != 0);
        match described.bonus {
            Some(_) if described.damage.is_some() => described,
            _ => Self {
                bonus: listed_bonus.or(described.bonus),
                damage: listed.damage.or(described.damage),
            },
        }
    }
}

fn letters_of(path: &str) -> String {
    path.replace(|c: char| !c.is_alphabetic(), "")
}

fn is_about_damage(path: &str) -> bool {
    ["damage", "dmg", "dice"]
        .iter()
        .any(|word| path.contains(word))
}

fn listed_bonus(fields: &[(String, &str)]) -> Option<i64> {
    let is_bonus = |path: &str| {
        let letters = letters_of(path);
        !is_about_damage(path) && BONUS_PATHS.iter().any(|end| letters.ends_with(end))
    };
    let mut bonuses = fields.iter().filter(|(path, _)| is_bonus(path));
    bonuses.find_map(|(_, text)| narrowed(text).parse().ok())
}

fn listed_damage(fields: &[(String, &str)]) -> Option<Amount> {
    let is_damage =
        |path: &str| is_about_damage(path) && !BESIDE_DAMAGE.iter().any(|word| path.contains(word));
    let mut rolls = fields.iter().filter(|(path, _)| is_damage(path));
    let roll = rolls.find_map(|(_, text)| StatedAttack::of_text(text).damage)?;

    let is_added =
        |path: &str| ["damagebonus", "damagemod", "damagemodifier"].contains(&&*letters_of(path));
    let added = fields.iter().find(|(path, _)| is_added(path));
    // Some lists have the bonus in the dice too.
    match added.and_then(|(_, text)| text.parse().ok()) {
        Some(added) if !roll.formula().contains(['+', '-']) => roll.plus(&Amount::Number(added)),
        _ => Some(roll),
    }
}

/// Without HTML's tags, and with those of the form `{@hit 9}` spelt out.
fn without_markup(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, tag)) = rest.split_once('<')
        && let Some((_, after)) = tag.split_once('>')
    {
        plain.push_str(before);
        rest = after;
    }
    plain.push_str(rest);

    let plain = plain
        .replace("{@h}", HIT_MARKER)
        .replace("{@hit -", "-")
        .replace("{@hit ", "+");
    plain
        .replace("{@damage ", "")
        .replace("{@dice ", "")
        .replace(['}', '*', '_'], "")
}

/// A cell that is only damage. That of several attacks, as in `1d4/1d4/1-8`, is summed.
fn bare_damage(text: &str) -> Option<Amount> {
    if text.starts_with(['+', '-']) {
        return None;
    }
    let text = text.split_once(" or ").map_or(text, |(first, _)| first);
    // In `2 claws (1d4)` the number counts claws.
    let has_roll_elsewhere = first_roll(text).is_some_and(|(start, _)| start > 0);
    let is_signed_later = last_bonus(text).is_some() && DiceSum::at_start(text).is_none();
    if has_roll_elsewhere || is_signed_later {
        return None;
    }

    let text = before_remark(text).map_or(text, |(text, _)| text);
    let is_critical_range = |amount: &Amount| {
        matches!(
            amount,
            Amount::Range {
                low: LOWEST_CRITICAL_ROLL..,
                high: 20
            }
        )
    };
    let mut parts = text.split('/').map(|part| {
        CellValue::read(part.trim(), DecimalMark::NotComma)
            .ok()
            .map(|value| value.amount)
    });
    let mut sum = parts.next()??;
    for part in parts.flatten().filter(|part| !is_critical_range(part)) {
        sum = sum.plus(&part)?;
    }
    // 1/2 is no pair of attacks.
    (sum.is_roll() || !text.contains('/')).then_some(sum)
}

/// Reads `hit: 12 (2d6 + 5)` or `hit: 1 piercing damage`, and says where it starts.
fn damage_after_marker(text: &str) -> Option<(usize, Amount)> {
    text.match_indices(HIT_MARKER).find_map(|(start, _)| {
        let rest = text[start + HIT_MARKER.len()..].trim_start_matches([' ', '(']);
        if let Some(dice) = DiceSum::at_start(rest) {
            return Some((start, Amount::Dice(dice)));
        }
        let (mean, rest) = leading_number(rest)?;
        let dice = rest
            .trim_start()
            .strip_prefix('(')
            .and_then(DiceSum::at_start);
        Some((start, dice.map_or(Amount::Number(mean), Amount::Dice)))
    })
}

/// The first dice in the text, or else its first range, and where that starts.
fn first_roll(text: &str) -> Option<(usize, Amount)> {
    let starts = || {
        let follows_word = |start: usize| {
            text[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '+' || c == '-')
        };
        let candidates = text.match_indices(|c: char| c.is_ascii_digit() || c == 'd');
        candidates
            .map(|(start, _)| start)
            .filter(move |&start| !follows_word(start))
    };
    let range_at = |start: usize| {
        let (range, rest) = Amount::range_at_start(&text[start..])?;
        let is_damage = !text[..start].trim_end().ends_with("recharge")
            && !text[..start].ends_with('/')
            && !rest.starts_with('d');
        is_damage.then_some((start, range))
    };

    let dice =
        starts().find_map(|start| Some((start, Amount::Dice(DiceSum::at_start(&text[start..])?))));
    match (dice, starts().find_map(range_at)) {
        (Some(_), Some((0, range))) => Some((0, range)),
        (dice, range) => dice.or(range),
    }
}

/// The 1 of `bite +4 melee (1 plus poison)`, and where it starts.
fn bracketed_number(text: &str) -> Option<(usize, Amount)> {
    let (attack, remark) = text.split_once('(')?;
    last_bonus(attack)?;
    let (damage, _) = leading_number(remark)?;
    Some((attack.len(), Amount::Number(damage)))
}

/// The last signed number outside brackets, since the first of `+1 sword +9/+4` is the weapon's. Of `+9/+4` it is 9.
fn last_bonus(text: &str) -> Option<i64> {
    let mut bonus = None;
    let mut is_bracketed = false;
    for (at, mark) in text.match_indices(['+', '-', '(', ')', '[', ']']) {
        match mark {
            "(" | "[" => is_bracketed = true,
            ")" | "]" => is_bracketed = false,
            _ => {
                let joins_numbers = text[..at].ends_with(|c: char| c.is_ascii_digit() || c == '/');
                let Some((number, rest)) = leading_number(&text[at + 1..]) else {
                    continue;
                };
                // A list of actions may stand in brackets as a whole.
                let is_certain = rest.trim_start().starts_with("to hit");
                if is_certain || !(is_bracketed || joins_numbers) {
                    bonus = Some(if mark == "-" { -number } else { number });
                }
            }
        }
    }
    bonus
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(attack: StatedAttack) -> (Option<i64>, String) {
        (
            attack.bonus,
            attack
                .damage
                .map_or_else(String::new, |damage| damage.formula()),
        )
    }

    #[test]
    fn a_stat_blocks_first_attack_is_found() {
        for (text, bonus, damage) in [
            ("Tentacle +12 melee (1d6+8 plus slime)", Some(12), "1d6+8"),
            ("2 claws +5 (1d4+2), bite +0 (1d8)", Some(5), "1d4+2"),
            ("+1 longsword +9/+4 (1d8+5/19–20)", Some(9), "1d8+5"),
            ("Bite –1 melee (1d3–4)", Some(-1), "1d3-4"),
            ("Bite +4 melee (1 plus poison)", Some(4), "1"),
            ("Swarm (2d6)", None, "2d6"),
            ("Touch +3 melee (paralysis)", Some(3), ""),
            (
                "jaws +12 [+7/+2] (reach 10 feet), Damage 2d8+4 piercing",
                Some(12),
                "2d8+4",
            ),
            (
                "Breath (Recharge 5-6). 8d6 fire. <p>Claw. <em>Attack:</em> +9 to hit. <em>Hit:</em> 12 (2d6 + 5)",
                Some(9),
                "2d6 + 5",
            ),
            (
                "Melee Attack Roll: +0, reach 5 ft. Hit: 1 piercing damage.",
                Some(0),
                "1",
            ),
            (
                "{@atk mw} {@hit 4} to hit. {@h}5 ({@damage 1d6 + 2}) slashing",
                Some(4),
                "1d6 + 2",
            ),
            ("2 × claw (1-4)", None, "d4"),
            ("+6/+22", Some(6), ""),
            ("1d4/1d4/2-8", None, "1d4 + 1d4 + d7 + 1"),
            ("1d8/19-20/x2", None, "1d8"),
            ("1-6 or by weapon", None, "d6"),
            ("1d6 + poison", None, "1d6"),
            ("1/2", None, ""),
            ("by weapon", None, ""),
        ] {
            assert_eq!(
                shown(StatedAttack::of_text(text)),
                (bonus, damage.into()),
                "{text}"
            );
        }
    }

    #[test]
    fn a_list_gives_its_first_action_that_is_an_attack() {
        let fields = [
            ("0.name", "Multiattack"),
            ("0.attack_bonus", "0"),
            ("1.name", "Breath"),
            ("1.damage.0.damage_dice", "12d6"),
            ("2.name", "Claw"),
            ("2.attack_bonus", "7"),
            ("2.damage_dice", "2d6"),
            ("2.damage_bonus", "-1"),
            ("10.attack_bonus", "1"),
            ("10.damage_dice", "1d4"),
        ];
        assert_eq!(
            shown(StatedAttack::of_fields(&fields)),
            (Some(7), "2d6 - 1".into())
        );
    }
}
