//! A draft's orders as text to edit.

use super::war_draft::{RegimentPlace, WarDraft};
use crate::input::InputError;
use crate::scenario::{FormulaText, Order, OrderReader};

impl WarDraft {
    pub fn orders_text(&self, place: RegimentPlace) -> String {
        Order::list_text(&self.regiment(place).orders, &|named| {
            self.armies.name_at(named)
        })
    }

    /// The orders that a text would give a regiment. A blank one gives none.
    pub fn read_orders(&self, place: RegimentPlace, text: &str) -> Result<Vec<Order>, InputError> {
        if text.trim().is_empty() {
            return Ok(Vec::new());
        }
        OrderReader::new(&self.armies).read(&FormulaText::new(text), place.side)
    }

    /// The other regiments whose orders name this one, and so change if it is removed.
    pub fn regiments_naming(&self, place: RegimentPlace) -> Vec<RegimentPlace> {
        let number = self.places().position(|other| other == place);
        let names_it = |order: &Order| order.named_regiments().any(|named| Some(named) == number);
        let others = self.places().filter(|&other| other != place);
        others
            .filter(|&other| self.regiment(other).orders.iter().any(names_it))
            .collect()
    }
}
