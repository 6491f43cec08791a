//! Takes from the real war where creatures arrive and step to, if the rules allow it.

use std::collections::HashSet;

use super::state::{NaiveCreature, NaiveWar};
use crate::scenario::{Melee, UNIT_SPEED};
use crate::war::field::rectangle_of;
use crate::war::regiments::Duty;

impl NaiveWar {
    /// `real` is everyone in the real war, by id.
    pub fn take_arrivals(&mut self, real: &[NaiveCreature]) {
        for newcomer in &real[self.creatures.len()..] {
            let plan = self.plan_of(newcomer.regiment);
            assert!(plan.arrives <= self.tick + 1, "{newcomer:?} is early");
            assert!(rectangle_of(&plan.area).contains(newcomer.cell));
            self.creatures.push(self.fresh(newcomer));
            self.regiments[newcomer.regiment].census.waiting -= 1;
        }
        self.check_cells();

        for (number, regiment) in self.regiments.iter().enumerate() {
            let plan = self.plan_of(number);
            if regiment.census.waiting > 0 && plan.arrives <= self.tick + 1 {
                let rectangle = rectangle_of(&plan.area);
                let inside = self
                    .creatures
                    .iter()
                    .filter(|creature| rectangle.contains(creature.cell));
                let open_cells = self.armies.terrain.open_cells(&plan.area);
                assert_eq!(
                    inside.count() as u64,
                    open_cells,
                    "some wait beside a free cell"
                );
            }
        }
    }

    pub fn take_steps(&mut self, real: &[NaiveCreature]) {
        let pairs = || self.creatures.iter().zip(real);
        let still = || {
            pairs()
                .filter(|(before, after)| before.cell == after.cell)
                .map(|(before, _)| before)
        };
        let speeds = self.armies.all().map(|(_, regiment)| regiment.speed);
        let steps_a_tick = speeds.max().unwrap().div_ceil(UNIT_SPEED);

        for (before, after) in pairs().filter(|(before, after)| before.cell != after.cell) {
            let steps = (after.cell - before.cell).abs().element_sum() as u32;
            assert!(steps <= steps_a_tick, "{before:?} leaps");
            if self.armies.melee == Melee::Together {
                assert_eq!(before.vitals.stun, 0, "{before:?} steps while stunned");
            }
            // One that takes several steps may go away and come back.
            let engaged_at = self
                .engaged_at(before, still())
                .filter(|_| steps_a_tick == 1);
            assert_ne!(engaged_at, Some(1), "{before:?} leaves a fight");

            // Where a side has several regiments, a friend may have passed through it.
            if self.armies.regiments[before.side as usize].len() == 1 {
                self.check_own_steps(before, after, steps, engaged_at.is_some());
            }
        }

        for (creature, real) in self.creatures.iter_mut().zip(real) {
            creature.cell = real.cell;
        }
        self.check_cells();
    }

    fn check_own_steps(
        &self,
        before: &NaiveCreature,
        after: &NaiveCreature,
        steps: u32,
        is_engaged: bool,
    ) {
        let speed = u64::from(self.plan_of(before.regiment).speed);
        let allowed_on = |slow: u32| {
            let steps_before = |tick: u64| tick * speed / u64::from(UNIT_SPEED * slow);
            steps_before(self.tick + 1) - steps_before(self.tick)
        };
        let terrain = &self.armies.terrain;
        let slow = terrain
            .kind_of(self.tile_at(before.cell))
            .map_or(1, |kind| kind.slow);
        assert!(allowed_on(slow) > 0, "{before:?} steps before its time");
        assert!(
            u64::from(steps) <= speed.div_ceil(UNIT_SPEED.into()),
            "{before:?} is too fast"
        );

        match self.regiments[before.regiment].duty {
            Duty::Go(_) | Duty::Flee => {}
            Duty::Hold(ground) if ground.contains(before.cell) && !ground.contains(after.cell) => {
                panic!("{before:?} leaves its ground")
            }
            _ => assert!(!is_engaged, "{before:?} steps while it can shoot"),
        }
    }

    fn check_cells(&self) {
        let mut taken = HashSet::new();
        for creature in &self.creatures {
            assert!(taken.insert(creature.cell), "{creature:?} shares a cell");
            assert!(
                self.is_on_field(creature.cell),
                "{creature:?} is off the field"
            );
            assert!(
                self.tile_at(creature.cell).is_open(),
                "{creature:?} is in a wall or in water"
            );
        }
    }
}
