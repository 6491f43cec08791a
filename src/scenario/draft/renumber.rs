//! Keeps each order aimed at the same regiment, while regiments come and go.

use crate::scenario::{Armies, Order, OrderTask, Until};

impl<T> Armies<T> {
    /// `new_place` says where the regiment that was at a place in [`Self::all`] now is, unless it is gone.
    pub(super) fn renumber_orders(&mut self, new_place: impl Fn(usize) -> Option<usize>) {
        for regiment in self.regiments.iter_mut().flatten() {
            let orders = regiment.orders.iter();
            regiment.orders = orders
                .filter_map(|&order| renumbered(order, &new_place))
                .collect();
        }
    }

    /// Keeps the regiments for which `is_kept` says so, by their places in [`Self::all`].
    pub(super) fn keep_regiments(&mut self, is_kept: &[bool]) {
        let mut verdicts = is_kept.iter();
        for regiments in &mut self.regiments {
            regiments.retain(|_| *verdicts.next().expect("there is one for each regiment"));
        }
        let kept_places: Vec<usize> = (0..is_kept.len()).filter(|&place| is_kept[place]).collect();
        self.renumber_orders(|place| kept_places.binary_search(&place).ok());
    }
}

/// A regiment that is gone counts as wiped out: an attack on it is done, and it is never engaged.
fn renumbered(order: Order, new_place: impl Fn(usize) -> Option<usize>) -> Option<Order> {
    let task = match order.task {
        OrderTask::AttackRegiment(place) => OrderTask::AttackRegiment(new_place(place)?),
        other => other,
    };
    let until = match order.until {
        Some(Until::Engaged(place)) => new_place(place).map(Until::Engaged),
        other => other,
    };
    Some(Order { task, until })
}
