//! What a cell's text means: a number, a range, dice, or an attack.

mod amount;
mod attack;
mod decimal;
mod dice;
mod hit_dice;
mod number;
mod value;

pub(super) use amount::Amount;
pub(super) use attack::StatedAttack;
pub(crate) use decimal::DecimalMark;
pub(super) use hit_dice::{hit_dice, level};
pub(super) use number::CellDoubt;
pub(crate) use number::CellFault;
pub(crate) use value::{CellValue, is_placeholder, narrowed};
pub(super) use value::{rounded, unmistakable_formula};
