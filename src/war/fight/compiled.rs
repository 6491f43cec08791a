//! The turns of any war, on vector lanes: they are sorted by who meets whom, and each sort has a program.

use std::cell::RefCell;
use std::sync::OnceLock;

use super::plain::Bout;
use super::program::{Input, Program, Stop};
use super::{Report, Scene, Slots};
use crate::battle::Identity;
use crate::rules::Side;
use crate::rules::dice::DiceScheme;
use crate::rules::dice::{self, Stream};
use crate::rules::lanes::pool::CAPACITY;
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH, first_lanes, set_lanes};
use crate::rules::program::{self, BLOCK, Block, Inputs};
use crate::war::engage::Sector;
use crate::war::field::Direction;
use crate::war::orders::Orders;

const MAX_PROGRAMS: usize = 1 << 16;
/// Fewer turns of a sort than this are quicker one by one.
const FEW: usize = 4;

/// For each regiment of heroes and each stance of a foe, compiled when they first meet.
/// There are none where turns must be played one by one.
pub(in crate::war) struct Programs(Vec<OnceLock<Box<Program>>>);

impl Programs {
    pub fn new(orders: &Orders, has_detail: bool) -> Self {
        let count = orders.heroes.len() * orders.stances();
        let creatures = orders
            .heroes
            .iter()
            .map(|own| &own.hero)
            .chain(orders.foes.iter().map(|foe| &foe.foe_group.foe));
        let compiles = !has_detail
            && count <= MAX_PROGRAMS
            && program::is_within_limits(
                &orders.rulebook,
                creatures.map(|creature| &*creature.profile),
            );
        Self(
            (0..if compiles { count } else { 0 })
                .map(|_| OnceLock::new())
                .collect(),
        )
    }
}

struct Scratch {
    /// By [`Side`].
    rows: [Vec<i32>; 2],
    /// Each with its program.
    met: Vec<(u32, Bout)>,
    sorted: Vec<Bout>,
    /// By program: its bouts, and while they are sorted, where its next one goes. All are 0 between uses.
    counts: Vec<u32>,
    /// The programs that have any.
    used: Vec<u32>,
    words: Box<[Block; dice::SLOTS]>,
    registers: Vec<Block>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch {
        rows: [(); 2].map(|()| vec![0; CAPACITY + MAX_WIDTH]),
        met: Vec::new(),
        sorted: Vec::new(),
        counts: vec![0; MAX_PROGRAMS],
        used: Vec::new(),
        words: Box::new([Block([0; BLOCK]); dice::SLOTS]),
        registers: Vec::new(),
    });
}

pub(super) fn play(scene: &Scene, programs: &Programs, sectors: &[Sector], report: &mut Report) {
    let columns = columns_read(scene);
    SCRATCH.with_borrow_mut(|scratch| {
        scene.orders.vectors.run(Task {
            scene,
            programs,
            sectors,
            columns,
            scratch,
            report,
        })
    });
}

/// Where a column starts, and the words of each row.
type Extent = (*const i32, usize);

/// By [`Side`], the columns that turns read.
fn columns_read(scene: &Scene) -> [Vec<Extent>; 2] {
    fn whole<T>(column: &[T]) -> Extent {
        (column.as_ptr().cast(), size_of::<T>() / size_of::<i32>())
    }
    let Scene {
        orders,
        heroes,
        heads,
        ..
    } = scene;
    let of_heroes = orders
        .heroes
        .iter()
        .fold(Slots::default(), |all, role| all | role.varying);
    let of_heads = orders
        .foes
        .iter()
        .fold(Slots::default(), |all, role| all | role.varying);
    let traits = (!orders.looted_traits.is_empty()).then(|| whole(scene.traits));
    [
        [whole(heroes.identity)]
            .into_iter()
            .chain(traits)
            .chain(heroes.extents(of_heroes))
            .collect(),
        [
            whole(heads.identity),
            whole(scene.places.0),
            whole(scene.pattern_places.0),
        ]
        .into_iter()
        .chain(heads.extents(of_heads))
        .collect(),
    ]
}

struct Task<'a> {
    scene: &'a Scene<'a>,
    programs: &'a Programs,
    sectors: &'a [Sector],
    columns: [Vec<Extent>; 2],
    scratch: &'a mut Scratch,
    report: &'a mut Report,
}

impl Kernel for Task<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        for facing in Direction::ALL {
            self.scratch.met.clear();
            for sector in self.sectors {
                let rows = self.scratch.rows.each_mut().map(Vec::as_mut_slice);
                let count =
                    sector.pair_off(lanes, facing, (self.scene.grid, self.scene.occupants), rows);
                self.meet(lanes, count);
            }
            self.report.turns += self.scratch.met.len() as u64;
            if self.programs.0.is_empty() {
                self.scratch
                    .met
                    .iter()
                    .for_each(|&(_, bout)| self.scene.play_plainly(bout, None, self.report));
                continue;
            }
            self.scratch.sort();
            let mut start = 0;
            for index in 0..self.scratch.used.len() {
                let sort = self.scratch.used[index] as usize;
                let end = std::mem::take(&mut self.scratch.counts[sort]) as usize;
                self.play_sort(lanes, sort, std::mem::replace(&mut start, end), end);
            }
        }
    }
}

impl Scratch {
    fn sort(&mut self) {
        let Self {
            met,
            sorted,
            counts,
            used,
            ..
        } = self;
        used.clear();
        for &(sort, _) in &*met {
            if counts[sort as usize] == 0 {
                used.push(sort);
            }
            counts[sort as usize] += 1;
        }
        used.iter().fold(0, |start, &sort| {
            start + std::mem::replace(&mut counts[sort as usize], start)
        });
        sorted.resize(sorted.len().max(met.len()), Bout::default());
        for &(sort, bout) in &*met {
            sorted[counts[sort as usize] as usize] = bout;
            counts[sort as usize] += 1;
        }
    }
}

impl Task<'_> {
    /// Finds the program of each pair. An array destroyed earlier in the tick takes no more turns.
    #[inline(always)]
    fn meet<L: Lanes>(&mut self, lanes: L, count: usize) {
        let (
            scene,
            Scratch {
                rows: [heroes, heads],
                met,
                ..
            },
        ) = (self.scene, &mut *self.scratch);
        let (stances, heroes, heads) = (scene.orders.stances(), &heroes[..count], &heads[..count]);
        // Programs read a few rows of a column at a time, and would wait for memory at each.
        for (rows, columns) in [heroes, heads].into_iter().zip(&self.columns) {
            for &(start, words_a_row) in columns {
                for &row in rows {
                    lanes.prefetch(start.wrapping_add(row as u32 as usize * words_a_row));
                }
            }
        }
        for (&hero, &head) in heroes.iter().zip(heads) {
            let bout = Bout {
                hero: hero as u32,
                head: head as u32,
            };
            let Some(role) = scene.role_of(bout.head) else {
                continue;
            };
            let stance = scene.orders.foe(role).first_stance + scene.pattern_place(bout.head);
            let regiment = Identity::hero_regiment(scene.heroes.identity[bout.hero as usize].role);
            met.push(((regiment * stances + stance) as u32, bout));
        }
    }

    #[inline(always)]
    fn play_sort<L: Lanes>(&mut self, lanes: L, sort: usize, mut at: usize, end: usize) {
        let (scene, orders, first) = (self.scene, self.scene.orders, self.scratch.sorted[at]);
        if let Some(role) = scene.role_of(first.head).filter(|_| end - at >= FEW) {
            let own = &orders.heroes[sort / orders.stances()];
            let compile = || {
                Box::new(Program::new(
                    orders,
                    own,
                    orders.foe(role),
                    scene.pattern_place(first.head),
                ))
            };
            let program = self.programs.0[sort].get_or_init(compile);
            program.code.make_room(&mut self.scratch.registers);
            while at + BLOCK * 3 / 4 < end {
                self.play_block::<L, BLOCK>(lanes, program, at, end);
                at += BLOCK;
            }
            while at + FEW <= end {
                self.play_block::<L, MAX_WIDTH>(lanes, program, at, end);
                at += MAX_WIDTH;
            }
        }
        self.scratch.sorted[at.min(end)..end]
            .iter()
            .for_each(|&bout| scene.play_plainly(bout, None, self.report));
    }

    #[inline(always)]
    fn play_block<L: Lanes, const SIZE: usize>(
        &mut self,
        lanes: L,
        program: &Program,
        first: usize,
        end: usize,
    ) {
        let (
            scene,
            Scratch {
                sorted,
                words,
                registers,
                ..
            },
        ) = (self.scene, &mut *self.scratch);
        let bouts = &sorted[first..end.min(first + SIZE)];
        for (id, bout) in words[0].0.iter_mut().zip(bouts) {
            *id = scene.heroes.identity[bout.hero as usize].id.0 as i32;
        }
        for at in (0..bouts.len()).step_by(L::WIDTH) {
            let mut stream =
                Stream::for_war(scene.orders.seed, scene.tick, lanes.load(&words[0].0[at..]));
            if scene.orders.rulebook.rule_set.dice == DiceScheme::Sequential {
                for word in words.iter_mut() {
                    stream.word().store(&mut word.0[at..]);
                }
            } else {
                let dice::Keyed { clock, key } = dice::Keyed::new(stream);
                clock.store(&mut words[0].0[at..]);
                key.store(&mut words[1].0[at..]);
            }
        }
        program.code.run::<L, SIZE>(
            lanes,
            registers,
            bouts.len(),
            &Reading {
                scene,
                inputs: &program.inputs,
                bouts,
                words,
            },
        );

        for &(side, slot, register) in &program.writes {
            let results = bouts.iter().zip(&registers[register].0);
            match (side, scene.heroes.slots[slot], scene.heads.slots[slot]) {
                (Side::Hero, column, _) => {
                    results.for_each(|(bout, &value)| column.set(bout.hero, value))
                }
                (Side::Array, _, column) => {
                    results.for_each(|(bout, &value)| column.set(bout.head, value))
                }
            }
        }
        if let Some(next) = program.next_place {
            bouts
                .iter()
                .for_each(|bout| scene.pattern_places.set(bout.head as usize, next as i32));
        }
        let stops = &registers[program.stop].0;
        for at in (0..bouts.len()).step_by(L::WIDTH) {
            let stopped = L::bits(lanes.splat(0).below(lanes.load(&stops[at..])))
                & first_lanes::<L>(bouts.len() - at);
            for lane in set_lanes(stopped).map(|lane| at + lane) {
                match Stop::ALL[stops[lane] as usize - 1] {
                    Stop::HeroFell => self.report.gone[Side::Hero as usize].push(bouts[lane].hero),
                    Stop::Slain(cause) => scene.play_plainly(bouts[lane], Some(cause), self.report),
                }
            }
        }
    }
}

/// Gathers what a program reads of some bouts.
struct Reading<'a> {
    scene: &'a Scene<'a>,
    inputs: &'a [Input],
    bouts: &'a [Bout],
    words: &'a [Block; dice::SLOTS],
}

impl Reading<'_> {
    #[inline(always)]
    fn gather(&self, register: &mut Block, read: impl Fn(Bout) -> i32) {
        register
            .0
            .iter_mut()
            .zip(self.bouts)
            .for_each(|(value, &bout)| *value = read(bout));
    }
}

impl Inputs for Reading<'_> {
    #[inline(always)]
    fn load<L: Lanes, const SIZE: usize>(&self, _: L, column: usize, register: &mut Block) {
        let Scene {
            heroes,
            heads,
            places,
            traits,
            ..
        } = self.scene;
        match self.inputs[column] {
            Input::Word(word) => register.0[..SIZE].copy_from_slice(&self.words[word].0[..SIZE]),
            Input::ArrayPlace => self.gather(register, |bout| places.get(bout.head as usize)),
            Input::Slot(Side::Hero, slot) => {
                let column = heroes.slots[slot];
                self.gather(register, |bout| column.get(bout.hero));
            }
            Input::Slot(Side::Array, slot) => {
                let column = heads.slots[slot];
                self.gather(register, |bout| column.get(bout.head));
            }
            Input::HeroTrait(index) => {
                self.gather(register, |bout| traits[bout.hero as usize].0[index])
            }
        }
    }
}
