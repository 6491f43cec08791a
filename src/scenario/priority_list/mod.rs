//! What a hero's strategy and a foe's have in common: their grammar, and the search for a rule
//! that can never fire. Each brings its own moves and conditions.

mod dead_rules;
mod grammar;
mod tokens;

pub(crate) use dead_rules::{DeadRuleSearch, Region, values_around};
pub(crate) use grammar::{RuleLanguage, append_rules, find_subject, only_conditions, rule_text};
pub(crate) use tokens::{PARTS_PER_PERCENT, RuleAmount, RuleToken, RuleTokens, share_text};
