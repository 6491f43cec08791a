//! The turns of a war of one kind of hero against one array, with the built-in moves, on vector lanes.
//!
//! Each step is a short loop over all the bouts of a sector, which keeps many reads from memory in flight.

use std::cell::RefCell;

use super::slots::{self, BOMBS, CHARISMA, STRENGTH, WEAPON};
use super::{Report, Scene};
use crate::rules::action::is_dead;
use crate::rules::classic::{ByLane, Classic};
use crate::rules::dice::Stream;
use crate::rules::lanes::pool::{CAPACITY, Pool};
use crate::rules::lanes::{Kernel, Lanes, WORDS_A_LINE, first_lanes, set_lanes};
use crate::rules::turn::{self, Duel};
use crate::rules::{Side, Stats, Vitals};
use crate::strategy::{Priorities, Seen};
use crate::war::engage::Sector;
use crate::war::field::Direction;
use crate::war::orders::Post;
use crate::war::shared::Shared;

struct Scratch {
    /// The heads attacked from one direction: row, place, life, charisma, reach and kind.
    targets: Pool<6>,
    /// The hero against each: row, id, life, strength, charisma, bombs and weapon.
    attackers: Pool<7>,
}

const ROW: usize = 0;
const LIFE: usize = 2;
const BOMBS_LEFT: usize = 5;
const WEAPON_HELD: usize = 6;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch { targets: Pool::new(), attackers: Pool::new() });
}

/// Sectors with few bouts are played together, as many as are sure to fit a pool.
pub(super) fn play(
    scene: &Scene,
    priorities: &Priorities,
    mut sectors: &[Sector],
    report: &mut Report,
) {
    SCRATCH.with_borrow_mut(|scratch| {
        while !sectors.is_empty() {
            let mut bouts = 0;
            let fits = |sector: &&Sector| {
                bouts += sector.most_bouts();
                bouts <= CAPACITY
            };
            let (together, rest) = sectors.split_at(sectors.iter().take_while(fits).count());
            scene.orders.vectors.run(Task {
                scene,
                priorities,
                sectors: together,
                scratch,
                report,
            });
            sectors = rest;
        }
    });
}

struct Task<'a> {
    scene: &'a Scene<'a>,
    priorities: &'a Priorities,
    sectors: &'a [Sector],
    scratch: &'a mut Scratch,
    report: &'a mut Report,
}

impl Kernel for Task<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let mut ahead = None;
        for facing in Direction::ALL {
            let Scratch { targets, attackers } = self.scratch;
            let mut count = 0;
            for sector in self.sectors {
                let rows = [
                    &mut attackers.whole_column(ROW)[count..],
                    &mut targets.whole_column(ROW)[count..],
                ];
                count +=
                    sector.pair_off(lanes, facing, (self.scene.grid, self.scene.occupants), rows);
            }
            (targets.len, attackers.len) = (count, count);
            self.read_targets();
            self.report.turns += self.scratch.targets.len as u64;
            self.read_attackers();
            ahead = ahead.or_else(|| self.guess_next_heroes());
            for at in (0..self.scratch.targets.len).step_by(L::WIDTH) {
                if let Some(row) = &mut ahead {
                    self.prefetch_heroes(lanes, *row);
                    *row += L::WIDTH;
                }
                self.play(lanes, at);
            }
            self.write_back();
        }
    }
}

impl<'a> Task<'a> {
    /// Columns that are seen to have one length share one bounds check.
    #[inline(always)]
    fn hero_columns<const N: usize>(&self, slots: [usize; N]) -> [Shared<'a>; N] {
        slots.map(|slot| {
            self.scene.heroes.slots[slot]
                .words
                .first(self.scene.heroes.identity.len())
        })
    }

    /// An array destroyed earlier in the tick takes no more turns.
    #[inline(always)]
    fn read_targets(&mut self) {
        let (
            Scratch { targets, attackers },
            Scene {
                places: place,
                orders,
                heads,
                ..
            },
        ) = (&mut *self.scratch, self.scene);
        let (place, life) = (*place, heads.slots[slots::LIFE].words.first(place.0.len()));
        let [rows, places, lives, ..] = targets.columns();
        let (mut turn, mut count, [heroes, ..]) = (0, rows.len(), attackers.columns());
        for turn in 0..rows.len() {
            let row = rows[turn] as u32 as usize;
            (places[turn], lives[turn]) = (place.get(row), life.get(row));
        }
        let any_dead = is_dead(lives.iter().fold(1, |least, &life| life.min(least)));
        while any_dead && let Some(dead) = lives[turn..count].iter().position(|&life| is_dead(life))
        {
            (turn, count) = (turn + dead, count - 1);
            (rows[turn], places[turn], lives[turn], heroes[turn]) =
                (rows[count], places[count], lives[count], heroes[count]);
        }
        (targets.len, attackers.len) = (count, count);
        let ([_, places, _, charismas, reaches, kinds], posts) =
            (targets.columns(), &orders.posts[..]);
        for turn in 0..places.len() {
            let Post {
                charisma,
                reach,
                kind,
                ..
            } = posts[places[turn] as u32 as usize - 1];
            (charismas[turn], reaches[turn], kinds[turn]) = (charisma, reach, kind);
        }
    }

    #[inline(always)]
    fn read_attackers(&mut self) {
        let [life, strength, charisma, bombs] =
            self.hero_columns([slots::LIFE, STRENGTH, CHARISMA, BOMBS]);
        let ([rows, ids, lives, strengths, charismas, bombs_left, _], identity) =
            (self.scratch.attackers.columns(), self.scene.heroes.identity);
        for turn in 0..rows.len() {
            let row = rows[turn] as u32 as usize;
            (ids[turn], lives[turn]) = (identity[row].id.0 as i32, life.get(row));
            (strengths[turn], charismas[turn], bombs_left[turn]) =
                (strength.get(row), charisma.get(row), bombs.get(row));
        }
    }

    /// Heroes lie in their table much as on the field, so the next sector's start a field's row past this one's.
    fn guess_next_heroes(&mut self) -> Option<usize> {
        let [rows, ..] = self.scratch.attackers.columns();
        Some(*rows.last()? as usize + self.scene.heroes.identity.len() / self.scene.grid.height)
    }

    /// Asks for a vector's worth of rows, to arrive while turns are being played.
    #[inline(always)]
    fn prefetch_heroes<L: Lanes>(&self, lanes: L, first: usize) {
        let heroes = &self.scene.heroes;
        for row in (first..first + L::WIDTH).step_by(WORDS_A_LINE) {
            lanes.prefetch(heroes.identity.as_ptr().wrapping_add(row));
            lanes.prefetch(
                heroes
                    .identity
                    .as_ptr()
                    .wrapping_add(row + WORDS_A_LINE / 2),
            );
            for slot in [slots::LIFE, STRENGTH, CHARISMA, BOMBS, WEAPON] {
                lanes.prefetch(heroes.slots[slot].words.0.as_ptr().wrapping_add(row));
            }
        }
    }

    #[inline(always)]
    fn play<L: Lanes>(&mut self, lanes: L, at: usize) {
        let (Scene { orders, tick, .. }, Scratch { targets, attackers }) =
            (self.scene, &mut *self.scratch);
        let [_, id, life, strength, charisma, bombs, _] = attackers.load(lanes, at);
        let [_, place, foe_life, foe_charisma, _, kind] = targets.load(lanes, at);
        let nobody = Vitals::new(lanes, &Stats::default(), ());
        let choice = ByLane(
            self.priorities
                .choose(&Seen::new(life, bombs, foe_life, place, kind)),
        );
        let mut duel = Duel::new(
            Vitals {
                life,
                strength,
                charisma,
                bombs,
                ..nobody
            },
            Vitals {
                life: foe_life,
                charisma: foe_charisma,
                ..nobody
            },
            Classic {
                choice,
                dice: Stream::for_war(orders.seed, *tick, id),
            },
        );
        turn::act(&mut duel, Side::Hero);
        let foe_life = duel.foe.life;
        attackers.store(LIFE, at, duel.hero.life);
        attackers.store(BOMBS_LEFT, at, duel.hero.bombs);
        attackers.store(WEAPON_HELD, at, duel.action.weapon);
        targets.store(LIFE, at, foe_life);

        let live = first_lanes::<L>(targets.len - at);
        for lane in set_lanes(L::bits(is_dead(foe_life)) & live) {
            self.behead(at + lane);
        }
        let Scratch { targets, attackers } = self.scratch;
        let ([_, _, life, _, charisma, ..], [.., reach, _]) =
            (attackers.load(lanes, at), targets.load(lanes, at));
        (duel.hero.life, duel.hero.charisma, duel.foe.strength) = (life, charisma, reach);
        turn::answer(&mut duel);
        turn::close(&mut duel);
        let life = duel.hero.life;
        attackers.store(LIFE, at, life);
        for lane in set_lanes(L::bits(is_dead(life)) & live) {
            self.report.gone[Side::Hero as usize].push(attackers.columns()[ROW][at + lane] as u32);
        }
    }

    /// The killer takes the loot, and the next creature steps up to retaliate.
    #[inline(never)]
    fn behead(&mut self, turn: usize) {
        let Self {
            scene:
                Scene {
                    orders,
                    heroes,
                    places,
                    ..
                },
            scratch,
            report,
            ..
        } = self;
        let [row, _, life, strength, charisma, bombs, _] = scratch.attackers.row(turn);
        let [head, place, foe_life, _, foe_reach, _] = scratch.targets.row(turn);
        let (role, next) = (orders.posts[*place as usize - 1].role, *place as u32 + 1);
        let hero = Stats {
            life: *life,
            strength: *strength,
            charisma: *charisma,
            weapon: 0,
            bombs: *bombs,
        };
        let hero = hero.boosted(orders.foe(role).foe_group.loot);
        (*life, *charisma, *bombs) = (hero.life, hero.charisma, hero.bombs);
        heroes.slots[STRENGTH].set(*row as u32, hero.strength);
        heroes.slots[CHARISMA].set(*row as u32, hero.charisma);
        places.set(*head as usize, next as i32);
        report.add_kill(orders, *head as u32, role, next);
        match orders
            .role_at(role, next)
            .map(|role| orders.foe(role).foe_group.foe.vitals.stats())
        {
            Some(next) => (*foe_life, *foe_reach) = (next.life, next.reach()),
            // Nobody is left to retaliate. Dice of one side do no damage and no magick.
            None => (*foe_reach, *charisma) = (1, 1),
        }
    }

    #[inline(always)]
    fn write_back(&mut self) {
        let [life, bombs, weapon] = self.hero_columns([slots::LIFE, BOMBS, WEAPON]);
        let [rows, _, lives, _, _, bombs_left, weapons] = self.scratch.attackers.columns();
        for turn in 0..rows.len() {
            let row = rows[turn] as u32 as usize;
            life.set(row, lives[turn]);
            bombs.set(row, bombs_left[turn]);
            weapon.set(row, weapons[turn]);
        }
        let ([rows, _, lives, ..], life) = (
            self.scratch.targets.columns(),
            self.scene.heads.slots[slots::LIFE].words,
        );
        rows.iter()
            .zip(&*lives)
            .for_each(|(&row, &now)| life.set(row as u32 as usize, now));
    }
}
