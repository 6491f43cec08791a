//! Formulas with dice: their tree, their text, and their value.

mod dice_text;
mod evaluate;
mod parse;
mod range;
mod scope;
mod show;
mod tree;
mod words;

pub(crate) use dice_text::MAX_DICE;
pub(crate) use evaluate::{Arithmetic, Evaluator};
pub(crate) use parse::{FormulaError, MAX_LENGTH, Vocabulary};
pub(crate) use range::check_not_a_range;
pub(crate) use scope::{BlowAmounts, Scope, TraitValue};
pub(crate) use tree::{
    Comparison, DicePool, Formula, MAX_EXPLOSIONS, Name, Operator, PARTS_OF_A_WHOLE, Whose,
};
pub(crate) use words::{WORDS, is_dice, is_identifier};
