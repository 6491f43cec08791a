//! Takes in what an app, an edit or a saved war has written to the creatures' components.
//!
//! A tick trusts the components: it keeps the field in step with them itself, and compiles in the
//! numbers that no rule changes. This looks at every creature, and makes that trust good again.
//! Where nothing has been written it changes nothing.

mod check;
mod numbers;
mod places;
mod starts;

pub(super) use check::WriteCheck;
pub(super) use starts::CastStarts;
