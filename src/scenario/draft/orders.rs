//! A draft's orders as text to edit.

use super::war_draft::{RegimentPlace, WarDraft};
use crate::input::InputError;
use crate::scenario::limits::MAX_ORDERS;
use crate::scenario::{FormulaText, Order, OrderReader, OrderTask};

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

    /// Adds an order to march to a cell. Unless more follows, the regiment then holds that ground.
    pub fn order_march(&mut self, place: RegimentPlace, cell: [u32; 2]) -> Result<(), InputError> {
        let [x, y] = cell;
        let orders = self.read_orders(place, &format!("go {x},{y}; hold"))?;
        self.add_orders(place, &orders)
    }

    /// Adds an order to attack a regiment of the other side.
    pub fn order_attack(
        &mut self,
        place: RegimentPlace,
        enemy: RegimentPlace,
    ) -> Result<(), InputError> {
        debug_assert_ne!(place.side, enemy.side);
        let number = self.places().position(|other| other == enemy);
        let task = OrderTask::AttackRegiment(number.expect("it is one of the regiments"));
        self.add_orders(place, &[Order { task, until: None }])
    }

    /// They take the place of an order that is never done, since nothing can follow that.
    fn add_orders(&mut self, place: RegimentPlace, added: &[Order]) -> Result<(), InputError> {
        let orders = &mut self.regiment_mut(place).orders;
        let endless = orders.iter().position(|order| order.is_endless());
        let kept = endless.unwrap_or(orders.len());
        if kept + added.len() > MAX_ORDERS {
            let cause = format!("a regiment has at most {MAX_ORDERS} orders");
            return Err(InputError::new(cause));
        }
        orders.truncate(kept);
        orders.extend(added);
        Ok(())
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
