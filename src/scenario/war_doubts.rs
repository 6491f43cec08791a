//! Finds the parts of a war that can come to nothing: regiments that are cut off, and idle orders.

use super::armies::{Armies, Regiment};
use super::key::Key;
use super::orders::OrderTask;
use super::resolved::Scenario;
use crate::rules::{Rulebook, Side};
use crate::text::quoted;

impl Scenario {
    /// What is allowed in its `[war]` table, but can hardly be meant.
    pub(crate) fn war_warnings(&self) -> Vec<String> {
        let (Some(armies), Some(declared)) = (&self.armies, &self.blueprint.war) else {
            return Vec::new();
        };
        let mut warnings = Vec::new();
        // A hopeless war is refused, which says it all.
        if !armies.is_hopeless(self.rulebook()) {
            for (side, regiment) in armies.stranded() {
                if !armies.has_use_while_stranded(side, regiment, self.rulebook()) {
                    let name = quoted(&regiment.name.text);
                    warnings.push(format!("the regiment {name} can't walk to any enemy"));
                }
            }
        }

        let islands = armies.terrain.islands();
        for ((_, regiment), text) in armies.all().zip(&declared.orders) {
            let Some(text) = text else {
                continue;
            };
            let doubts = [
                armies.order_never_reached(regiment),
                armies.place_never_reached(regiment, &islands),
            ];
            for doubt in doubts.into_iter().flatten() {
                let cause = format!("in the orders of {}, {doubt}", quoted(&regiment.name.text));
                warnings.push(self.fault(&Key::at(text.spot, ""), &cause).to_string());
            }
        }
        warnings
    }
}

impl Armies {
    /// Whether no hero can walk to an array, and no range, goal or limit could decide the war.
    pub fn is_hopeless(&self, rulebook: &Rulebook) -> bool {
        let mut manned = self.manned();
        self.goal.is_none()
            && self.limit.is_none()
            && self.stranded().count() == manned.clone().count()
            && !manned.any(|(_, regiment)| regiment.has_range(rulebook))
    }

    /// Scaling down can leave a regiment with nobody.
    fn manned(&self) -> impl Iterator<Item = (Side, &Regiment)> + Clone {
        self.all().filter(|(_, regiment)| regiment.count > 0)
    }

    /// The regiments that can't walk to any enemy's rectangle.
    fn stranded(&self) -> impl Iterator<Item = (Side, &Regiment)> {
        let islands = self.terrain.islands();
        // For each island, by side.
        let mut is_occupied = vec![[false; 2]; islands.len()];
        for (side, regiment) in self.manned() {
            for (tile, _) in self.terrain.open_within(&regiment.area) {
                is_occupied[islands[tile]][side as usize] = true;
            }
        }
        self.manned().filter(move |(_, regiment)| {
            let mut tiles = self.terrain.open_within(&regiment.area);
            tiles.all(|(tile, _)| is_occupied[islands[tile]] != [true; 2])
        })
    }

    fn has_use_while_stranded(&self, side: Side, regiment: &Regiment, rulebook: &Rulebook) -> bool {
        let holds = regiment
            .orders
            .iter()
            .any(|order| order.task == OrderTask::Hold);
        let has_goal = self.goal.as_ref().is_some_and(|goal| goal.side == side);
        holds || has_goal || regiment.has_range(rulebook)
    }

    fn order_never_reached(&self, regiment: &Regiment) -> Option<String> {
        let mut pairs = regiment.orders.array_windows();
        let pair = pairs.find(|[order, _]| order.is_endless())?;
        let [endless, next] = pair.map(|order| quoted(&order.text(&|place| self.name_at(place))));
        Some(format!(
            "{next} is never reached, since {endless} is never done; end that with an until, such as \"until tick 100\""
        ))
    }

    /// `islands` are the terrain's.
    fn place_never_reached(&self, regiment: &Regiment, islands: &[usize]) -> Option<String> {
        let mut is_occupied = vec![false; islands.len()];
        for (tile, _) in self.terrain.open_within(&regiment.area) {
            is_occupied[islands[tile]] = true;
        }
        regiment.orders.iter().find_map(|order| match order.task {
            OrderTask::Go([x, y]) if !is_occupied[islands[self.terrain.index_at([x, y])]] => Some(
                format!("walls or water keep it from {x},{y}; open a way in the terrain"),
            ),
            _ => None,
        })
    }
}

impl Regiment {
    /// Whether any creature of it can attack from beyond contact.
    fn has_range(&self, rulebook: &Rulebook) -> bool {
        self.longest_range(rulebook) > 1
    }

    /// Of the attacks of all its creatures, in cells.
    pub fn longest_range(&self, rulebook: &Rulebook) -> u32 {
        let profiles = self.groups.iter().map(|group| &group.creature.profile);
        let ranges = profiles.map(|profile| rulebook.longest_range(&profile.moves));
        ranges.fold(1, u32::max)
    }
}
