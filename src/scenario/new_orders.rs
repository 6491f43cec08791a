//! The same scenario with other orders for some of its regiments.

use std::collections::HashMap;

use super::expectation::Expectation;
use super::key::{FormulaText, Key};
use super::order_reader::OrderReader;
use super::resolved::Scenario;
use crate::input::InputError;
use crate::rules::Side;
use crate::text::quoted;

impl Scenario {
    /// The scenario as if its file gave these orders to the regiment of that name, on either side.
    ///
    /// They are written as in the file: `hold until Pikes engaged; go 80,15; attack Horde`.
    pub fn with_orders(&self, regiment: &str, orders: &str) -> Result<Self, InputError> {
        self.with_named_orders(&[(Key::new(regiment), FormulaText::new(orders))])
    }

    /// Likewise with the orders of a `[[war.expect]]` table.
    pub(crate) fn with_expected_orders(
        &self,
        expectation: &Expectation,
    ) -> Result<Self, InputError> {
        self.with_named_orders(&expectation.orders)
    }

    pub(super) fn check_expected_orders(
        &self,
        expectation: &Expectation,
    ) -> Result<(), InputError> {
        self.orders_by_place(&expectation.orders).map(drop)
    }

    fn with_named_orders(&self, named: &[(Key, FormulaText)]) -> Result<Self, InputError> {
        let by_place = self.orders_by_place(named)?;
        self.with_war(|war| {
            for (place, text) in by_place {
                war.orders[place] = Some(text.clone());
            }
        })
    }

    /// Checks every name and every order.
    fn orders_by_place<'a>(
        &self,
        named: &'a [(Key, FormulaText)],
    ) -> Result<HashMap<usize, &'a FormulaText>, InputError> {
        let armies = self.armies_or_error()?;
        let reader = OrderReader::new(armies);
        let mut by_place = HashMap::new();
        for (name, text) in named {
            let place = reader.place_of(&name.text, &Side::BOTH);
            let place = place.map_err(|cause| name.fault(cause))?;
            reader.read_for(place, text)?;
            if by_place.insert(place, text).is_some() {
                let regiment = quoted(&armies.name_at(place));
                return Err(name.fault(format!("{regiment} is given orders twice")));
            }
        }
        Ok(by_place)
    }
}
