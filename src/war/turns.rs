//! The turns of a classic war against a chunk of the arrays, on vector lanes.
//!
//! Attackers are taken one direction at a time, so no two lanes share an array. Each step is a short
//! loop over all of them, which keeps many reads from memory in flight.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;

use super::engage::Contacts;
use super::field::{Direction, Grid, Position, read_arrows};
use super::shared::Shared;
use super::{ArrayPlace, CHUNK, Orders};
use crate::battle::{Charisma, Identity, Life, Strength, Weapon};
use crate::rules::action::is_dead;
use crate::rules::classic::{ByLane, Classic};
use crate::rules::dice::Stream;
use crate::rules::lanes::pool::{CAPACITY, Pool};
use crate::rules::lanes::{Kernel, Lanes, first_lanes, lane_numbers, set_lanes};
use crate::rules::turn::{self, Duel};
use crate::rules::{Fighter, Side, Stats};
use crate::strategy::{Priorities, Seen};

const _: () = assert!(CHUNK <= CAPACITY);

/// What every task sees.
pub(super) struct Scene<'a> {
    pub grid: Grid,
    pub contacts: &'a Contacts,
    pub orders: &'a Orders,
    pub priorities: &'a Priorities,
    pub tick: u64,
    pub heroes: Heroes<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Heroes<'a> {
    pub identity: &'a [Identity],
    pub life: Shared<'a>,
    pub strength: Shared<'a>,
    pub charisma: Shared<'a>,
    pub weapon: Shared<'a>,
    pub bombs: Shared<'a>,
}

/// One task's arrays.
pub(super) struct Heads<'a> {
    pub position: &'a [Position],
    pub place: &'a mut [ArrayPlace],
    pub life: &'a mut [Life],
    pub strength: &'a [Strength],
    pub charisma: &'a [Charisma],
    pub weapon: &'a [Weapon],
}

/// What one task did, by table row.
#[derive(Default)]
pub(super) struct Report {
    pub dead: Vec<usize>,
    pub beheaded: Vec<usize>,
    pub turns: u64,
    pub kills: u64,
}

struct Scratch {
    /// Every head: its attackers, cell, life, charisma, reach, place and kind.
    heads: Pool<7>,
    /// Those attacked from one direction, likewise, but each led by its index among the heads.
    targets: Pool<7>,
    /// The hero against each target: its row, id, life, strength, charisma, bombs and weapon.
    attackers: Pool<7>,
}

const ROW: usize = 0;
const LIFE: usize = 2;
const BOMBS: usize = 5;
const WEAPON: usize = 6;

thread_local! {
    static SCRATCH: RefCell<Scratch> =
        RefCell::new(Scratch { heads: Pool::new(), targets: Pool::new(), attackers: Pool::new() });
}

impl Scene<'_> {
    pub fn play(&self, heads: Heads, report: &mut Report) {
        report.dead.clear();
        report.beheaded.clear();
        (report.turns, report.kills) = (0, 0);
        SCRATCH.with_borrow_mut(|scratch| self.orders.vectors.run(Task { scene: self, heads, scratch, report }));
        report.beheaded.sort_unstable();
        report.beheaded.dedup();
    }
}

struct Task<'a, 'b> {
    scene: &'a Scene<'a>,
    heads: Heads<'b>,
    scratch: &'a mut Scratch,
    report: &'a mut Report,
}

impl Kernel for Task<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        if !self.find_attacked() {
            return;
        }
        self.read_heads();
        let mut ahead = None;
        for facing in Direction::ALL {
            self.pick_targets(lanes, facing);
            self.read_attackers(facing);
            ahead = ahead.or_else(|| self.guess_next_heroes());
            for at in (0..self.scratch.targets.len).step_by(L::WIDTH) {
                if let Some(row) = &mut ahead {
                    self.scene.heroes.prefetch(lanes, *row);
                    *row += L::WIDTH;
                }
                self.play(lanes, at);
            }
            self.write_back();
        }
        let [_, _, lives, ..] = self.scratch.heads.columns();
        for (life, &now) in self.heads.life.iter_mut().zip(&*lives) {
            life.0 = now;
        }
    }
}

impl Task<'_, '_> {
    /// Returns whether any is.
    #[inline(always)]
    fn find_attacked(&mut self) -> bool {
        let (grid, attacked) = (self.scene.grid, &self.scene.contacts.attacked[..]);
        self.scratch.heads.len = self.heads.position.len();
        let [attackers, cells, ..] = self.scratch.heads.columns();
        read_arrows(attacked, grid, self.heads.position, attackers);
        for (cell, &at) in cells.iter_mut().zip(self.heads.position) {
            *cell = grid.cell(at) as i32;
        }
        attackers.iter().any(|&attackers| attackers != 0)
    }

    #[inline(always)]
    fn read_heads(&mut self) {
        let [_, _, lives, charismas, reaches, places, kinds] = self.scratch.heads.columns();
        let Heads { life, strength, charisma, weapon, place, .. } = &self.heads;
        for head in 0..lives.len() {
            (lives[head], charismas[head]) = (life[head].0, charisma[head].0);
            (reaches[head], places[head]) = (strength[head].0 + weapon[head].0, place[head].0 as i32);
        }
        let by_place = &self.scene.orders.kinds[..];
        for (kind, place) in kinds.iter_mut().zip(&**place) {
            *kind = by_place[place.0 as usize - 1];
        }
    }

    /// An array destroyed earlier in the tick takes no more turns.
    #[inline(always)]
    fn pick_targets<L: Lanes>(&mut self, lanes: L, facing: Direction) {
        let Scratch { heads, targets, .. } = self.scratch;
        let to_sign = 31 - 8 * facing as i32;
        targets.len = 0;
        for at in (0..heads.len).step_by(L::WIDTH) {
            let [attackers, cell, life, charisma, reach, place, kind] = heads.load(lanes, at);
            let attacked = L::bits(attackers.shift_left(to_sign).below(lanes.splat(0)));
            let picked = attacked & !L::bits(is_dead(life)) & first_lanes::<L>(heads.len - at);
            targets.push(&[lane_numbers(lanes, at), cell, life, charisma, reach, place, kind], picked);
        }
        self.report.turns += targets.len as u64;
    }

    #[inline(always)]
    fn read_attackers(&mut self, facing: Direction) {
        let Scratch { targets, attackers, .. } = self.scratch;
        attackers.len = targets.len;
        let ([_, cells, ..], [rows, ids, lives, strengths, charismas, bombs, _]) =
            (targets.columns(), attackers.columns());
        let (offset, by_cell) = (self.scene.grid.offset(facing.opposite()), &self.scene.contacts.hero_rows[..]);
        for (row, &cell) in rows.iter_mut().zip(&*cells) {
            *row = by_cell[(cell + offset) as usize].load(Relaxed) as i32;
        }
        let heroes = self.scene.heroes.aligned();
        for turn in 0..rows.len() {
            let row = rows[turn] as u32 as usize;
            (ids[turn], lives[turn]) = (heroes.identity[row].id.0 as i32, heroes.life.get(row));
            (strengths[turn], charismas[turn]) = (heroes.strength.get(row), heroes.charisma.get(row));
            bombs[turn] = heroes.bombs.get(row);
        }
    }

    /// Heroes lie in their table much as on the field, so the next task's start a field's row past this one's.
    fn guess_next_heroes(&mut self) -> Option<usize> {
        let [rows, ..] = self.scratch.attackers.columns();
        Some(*rows.last()? as usize + self.scene.heroes.identity.len() / self.scene.grid.height)
    }

    #[inline(always)]
    fn play<L: Lanes>(&mut self, lanes: L, at: usize) {
        let (Scene { orders, priorities, tick, .. }, Scratch { targets, attackers, .. }) =
            (self.scene, &mut *self.scratch);
        let [_, id, life, strength, charisma, bombs, _] = attackers.load(lanes, at);
        let [_, _, foe_life, foe_charisma, _, place, kind] = targets.load(lanes, at);
        let nobody = Fighter::new(lanes, &Stats::default(), ());
        let choice = ByLane(priorities.choose(&Seen::new(life, bombs, foe_life, place, kind)));
        let mut duel = Duel::new(
            Fighter { life, strength, charisma, bombs, ..nobody },
            Fighter { life: foe_life, charisma: foe_charisma, ..nobody },
            Classic { choice, dice: Stream::for_war(orders.seed, *tick, id) },
        );
        turn::act(&mut duel, Side::Hero);
        let foe_life = duel.foe.life;
        attackers.store(LIFE, at, duel.hero.life);
        attackers.store(BOMBS, at, duel.hero.bombs);
        attackers.store(WEAPON, at, duel.action.weapon);
        targets.store(LIFE, at, foe_life);

        let live = first_lanes::<L>(targets.len - at);
        for lane in set_lanes(L::bits(is_dead(foe_life)) & live) {
            self.behead(at + lane);
        }
        let Scratch { targets, attackers, .. } = self.scratch;
        let ([_, _, life, _, charisma, ..], [.., reach, _, _]) = (attackers.load(lanes, at), targets.load(lanes, at));
        (duel.hero.life, duel.hero.charisma, duel.foe.strength) = (life, charisma, reach);
        turn::answer(&mut duel);
        turn::close(&mut duel);
        let life = duel.hero.life;
        attackers.store(LIFE, at, life);
        for lane in set_lanes(L::bits(is_dead(life)) & live) {
            self.report.dead.push(attackers.columns()[ROW][at + lane] as usize);
        }
    }

    /// The killer takes the loot, and the next creature steps up to retaliate.
    #[inline(never)]
    fn behead(&mut self, turn: usize) {
        let Self { scene: Scene { orders, heroes, .. }, heads, scratch, report } = self;
        let [row, _, life, strength, charisma, bombs, _] = scratch.attackers.row(turn);
        let [head, _, foe_life, _, foe_reach, ..] = scratch.targets.row(turn);
        let (row, head) = (*row as usize, *head as usize);
        let place = &mut heads.place[head].0;
        let hero = Stats { life: *life, strength: *strength, charisma: *charisma, weapon: 0, bombs: *bombs };
        let hero = hero.boosted(orders.rank(*place).map(|rank| rank.loot).unwrap_or_default());
        (*life, *charisma, *bombs) = (hero.life, hero.charisma, hero.bombs);
        heroes.strength.set(row, hero.strength);
        heroes.charisma.set(row, hero.charisma);
        report.beheaded.push(head);
        report.kills += 1;
        *place += 1;
        let Some(next) = orders.rank(*place).map(|rank| rank.foe.fighter.stats()) else {
            // Nobody is left to retaliate. Dice of one side do no damage and no magick.
            (*foe_reach, *charisma) = (1, 1);
            return;
        };
        (*foe_life, *foe_reach) = (next.life, next.reach());
        let [.., next_charisma, next_reach, next_place, next_kind] = scratch.heads.row(head);
        (*next_charisma, *next_reach) = (next.charisma, next.reach());
        (*next_place, *next_kind) = (*place as i32, orders.kinds[*place as usize - 1]);
    }

    #[inline(always)]
    fn write_back(&mut self) {
        let Scratch { heads, targets, attackers } = self.scratch;
        let ([_, _, head_lives, ..], [hit, _, foe_lives, ..]) = (heads.columns(), targets.columns());
        for (&head, &life) in hit.iter().zip(&*foe_lives) {
            head_lives[head as u32 as usize] = life;
        }
        let (heroes, [rows, _, lives, _, _, bombs, weapons]) = (self.scene.heroes.aligned(), attackers.columns());
        for turn in 0..rows.len() {
            let row = rows[turn] as u32 as usize;
            heroes.life.set(row, lives[turn]);
            heroes.bombs.set(row, bombs[turn]);
            heroes.weapon.set(row, weapons[turn]);
        }
    }
}

impl Heroes<'_> {
    /// Asks for a vector's worth of rows, to arrive while turns are being played.
    #[inline(always)]
    fn prefetch<L: Lanes>(&self, lanes: L, first: usize) {
        const WORDS_A_LINE: usize = 16;
        for row in (first..first + L::WIDTH).step_by(WORDS_A_LINE) {
            lanes.prefetch(self.identity, row);
            lanes.prefetch(self.identity, row + WORDS_A_LINE / 2);
            for column in [self.life, self.strength, self.charisma, self.weapon, self.bombs] {
                lanes.prefetch(column.0, row);
            }
        }
    }

    /// Columns that are seen to have one length share one bounds check.
    #[inline(always)]
    fn aligned(self) -> Self {
        let rows = self.identity.len();
        Self {
            identity: self.identity,
            life: self.life.first(rows),
            strength: self.strength.first(rows),
            charisma: self.charisma.first(rows),
            weapon: self.weapon.first(rows),
            bombs: self.bombs.first(rows),
        }
    }
}
