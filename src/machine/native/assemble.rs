//! Gives each value a register, or a place in memory once those run out, and lays out the loop.

use bevy::platform::collections::HashMap;
use iced_x86::IcedError;

use super::emit::{Emitter, Place, SCRATCH_REGISTERS, VectorSet};
use super::steps::{Operand, ValueId, VectorCode, VectorStep};

pub(super) struct Assembled {
    pub bytes: Vec<u8>,
    /// By the numbers in [`Place::Constant`].
    pub constants: Vec<i32>,
    pub spill_count: usize,
}

pub(super) fn assemble(code: &VectorCode, set: VectorSet) -> Result<Assembled, IcedError> {
    let mut emitter = Emitter::new(set);
    let mut places = Places::new(code, set);
    emitter.begin()?;
    let top = emitter.position();

    for (id, step) in code.steps.iter().enumerate() {
        let operands: Vec<Place> = step
            .operands()
            .iter()
            .map(|&each| places.of(each))
            .collect();
        places.pass(id, step);
        if places.readers[id].is_empty() {
            continue;
        }
        let result = places.give_register(id, &mut emitter)?;
        emitter.step(step, result, &operands)?;
    }

    emitter.find_rows()?;
    for exit in &code.exits {
        let test = exit.test.map(|test| places.of(test));
        let outputs = exit.outputs.iter();
        let outputs: Vec<_> = outputs
            .map(|&(column, value)| (column, places.of(value)))
            .collect();
        emitter.exit(test, exit.destination, &outputs)?;
    }
    Ok(Assembled {
        bytes: emitter.end(top)?,
        constants: places.constants,
        spill_count: places.spill_count,
    })
}

struct Places {
    /// By value, the steps that have yet to read it, the next last. The exits count as one more.
    readers: Vec<Vec<usize>>,
    by_value: Vec<Option<Place>>,
    /// By register.
    holders: Vec<Option<ValueId>>,
    spill_count: usize,
    constants: Vec<i32>,
    constant_numbers: HashMap<i32, usize>,
}

impl Places {
    fn new(code: &VectorCode, set: VectorSet) -> Self {
        let at_exits = code.exits.iter().flat_map(|exit| {
            let outputs = exit.outputs.iter().map(|(_, value)| value);
            outputs
                .chain(&exit.test)
                .map(|value| (code.steps.len(), value))
        });
        let steps = code.steps.iter().enumerate().rev();
        let at_steps =
            steps.flat_map(|(id, step)| step.operands().iter().map(move |value| (id, value)));
        let mut readers = vec![Vec::new(); code.steps.len()];
        for (reader, operand) in at_exits.chain(at_steps) {
            if let Operand::Value(id) = *operand {
                readers[id].push(reader);
            }
        }
        Self {
            readers,
            by_value: vec![None; code.steps.len()],
            holders: vec![None; set.register_count()],
            spill_count: 0,
            constants: Vec::new(),
            constant_numbers: HashMap::new(),
        }
    }

    fn of(&mut self, operand: Operand) -> Place {
        match operand {
            Operand::Value(id) => self.by_value[id].expect("a value is made before it is read"),
            Operand::Constant(value) => {
                let number = *self
                    .constant_numbers
                    .entry(value)
                    .or_insert(self.constants.len());
                if number == self.constants.len() {
                    self.constants.push(value);
                }
                Place::Constant(number)
            }
        }
    }

    /// Frees the registers of the values that this step is the last to read.
    fn pass(&mut self, id: usize, step: &VectorStep) {
        for operand in step.operands() {
            let Operand::Value(value) = *operand else {
                continue;
            };
            let reader = self.readers[value].pop();
            debug_assert_eq!(reader, Some(id));
            if let (true, Some(Place::Register(register))) =
                (self.readers[value].is_empty(), self.by_value[value])
            {
                self.holders[register] = None;
            }
        }
    }

    /// If none is free, the value that is read again latest moves to memory, and stays there.
    fn give_register(&mut self, id: ValueId, emitter: &mut Emitter) -> Result<usize, IcedError> {
        let next_read = |&register: &usize| match self.holders[register] {
            Some(held) => self.readers[held].last().copied(),
            None => Some(usize::MAX),
        };
        let registers = SCRATCH_REGISTERS..self.holders.len();
        let register = registers
            .max_by_key(next_read)
            .expect("there are registers");
        if let Some(held) = self.holders[register].replace(id) {
            self.by_value[held] = Some(Place::Spilled(self.spill_count));
            emitter.spill(register, self.spill_count)?;
            self.spill_count += 1;
        }
        self.by_value[id] = Some(Place::Register(register));
        Ok(register)
    }
}
