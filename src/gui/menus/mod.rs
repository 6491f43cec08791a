//! The screens between fights.

mod campaign;
mod riddle;
mod shelf;
mod title;

pub(super) use campaign::campaign;
pub(super) use riddle::Riddle;
pub(super) use shelf::Shelf;
pub(super) use title::title;
