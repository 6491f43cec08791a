//! The hand-written kernel, for one kind of hero against one array with the built-in moves.
//!
//! It takes a turn's steps and their order from `rules`, and differs from the compiled machine in
//! needing no sort: each lane has its own foe. With AVX2 that makes a melee of `skirmish` 2.2 times
//! as fast. To measure it, put `lettuce if foe_life < 0%` first in the strategy, which sends the
//! same war to the machine.
//!
//! Reading, playing and writing are each a short loop over all the pairings of some chunks, which
//! keeps many reads from memory in flight.

use std::cell::RefCell;

use super::classic_harm::ClassicHarm;
use super::engage::ChunkContacts;
use super::report::TaskReport;
use super::scene::FightScene;
use crate::rules::action::is_dead;
use crate::rules::classic::{ByLane, Classic};
use crate::rules::dice::Stream;
use crate::rules::lanes::pool::{CAPACITY, Pool};
use crate::rules::lanes::{Kernel, Lanes, WORDS_A_LINE, first_lanes, set_lanes};
use crate::rules::turn::{self, Cause, Duel, Step};
use crate::rules::{Side, Stats, Vital, Vitals};
use crate::scenario::Direction;
use crate::strategy::{Priorities, Seen};
use crate::war::casualties::DeadHead;

pub(super) fn play(
    scene: &FightScene,
    priorities: &Priorities,
    mut chunks: &[ChunkContacts],
    report: &mut TaskReport,
) {
    POOLS.with_borrow_mut(|pools| {
        while !chunks.is_empty() {
            let (together, rest) = chunks.split_at(chunks_that_fit_a_pool(chunks));
            scene.war_tables.vectors.run(ClassicTask {
                scene,
                priorities,
                chunks: together,
                pools,
                report,
            });
            chunks = rest;
        }
        if scene.has_detail {
            pools.harm.hand_over(scene.war_tables, &mut report.ledger);
        }
    });
}

/// Chunks with few pairings are played together, as many from the first on as are sure to fit.
fn chunks_that_fit_a_pool(chunks: &[ChunkContacts]) -> usize {
    let mut pairings = 0;
    for (count, contacts) in chunks.iter().enumerate() {
        pairings += contacts.max_attacks();
        if pairings > CAPACITY {
            debug_assert!(count > 0, "one chunk always fits");
            return count;
        }
    }
    chunks.len()
}

/// The pairings of one direction. Each has the same row in both pools.
struct PairingPools {
    /// Table row, dice id, life, strength, charisma, bombs and weapon.
    heroes: Pool<7>,
    /// Table row, place in the array, life, charisma, reach and template.
    heads: Pool<6>,
    harm: ClassicHarm,
}

/// Of both pools.
const ROW: usize = 0;
const LIFE: usize = 2;
/// Of the heroes' pool.
const BOMBS: usize = 5;
const WEAPON: usize = 6;

thread_local! {
    static POOLS: RefCell<PairingPools> = RefCell::new(PairingPools {
        heroes: Pool::new(),
        heads: Pool::new(),
        harm: ClassicHarm::new(),
    });
}

struct ClassicTask<'a> {
    scene: &'a FightScene<'a>,
    priorities: &'a Priorities,
    chunks: &'a [ChunkContacts],
    pools: &'a mut PairingPools,
    report: &'a mut TaskReport,
}

impl Kernel for ClassicTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let mut row_to_prefetch = None;
        for facing in Direction::ALL {
            self.list_attacks(lanes, facing);
            self.read_heads();
            self.read_heroes();
            let count = self.pools.heads.len;
            self.report.turns += count as u64;

            if row_to_prefetch.is_none() {
                row_to_prefetch = self.guess_next_hero_row();
            }
            for at in (0..count).step_by(L::WIDTH) {
                if let Some(row) = &mut row_to_prefetch {
                    self.prefetch_heroes(lanes, *row);
                    *row += L::WIDTH;
                }
                self.play_vector(lanes, at);
            }
            self.write_back();
            if self.scene.has_detail {
                self.pools
                    .harm
                    .add_up(count, self.scene.war_tables, &mut self.report.ledger);
            }
        }
    }
}

impl ClassicTask<'_> {
    /// Fills the pools' columns of table rows.
    #[inline(always)]
    fn list_attacks<L: Lanes>(&mut self, lanes: L, facing: Direction) {
        let PairingPools { heroes, heads, .. } = self.pools;
        let mut count = 0;
        for contacts in self.chunks {
            let hero_rows = &mut heroes.whole_column(ROW)[count..];
            let head_rows = &mut heads.whole_column(ROW)[count..];
            count += self
                .scene
                .list_attacks(lanes, contacts, facing, hero_rows, head_rows);
        }
        heroes.len = count;
        heads.len = count;
    }

    #[inline(always)]
    fn read_heads(&mut self) {
        let life = self.scene.columns.heads.words(Vital::Life);
        let array_place = self.scene.columns.array_places.first(life.0.len());
        let [rows, places, lives, ..] = self.pools.heads.columns();
        for pairing in 0..rows.len() {
            let row = table_row(rows[pairing]);
            places[pairing] = array_place.get(row);
            lives[pairing] = life.get(row);
        }

        let lowest_life = lives.iter().copied().fold(i32::MAX, i32::min);
        if is_dead(lowest_life) {
            self.drop_emptied_arrays();
        }

        let placed_foes = &self.scene.war_tables.placed_foes[..];
        let [_, places, _, charismas, reaches, templates] = self.pools.heads.columns();
        for pairing in 0..places.len() {
            let foe = placed_foes[places[pairing] as u32 as usize - 1];
            charismas[pairing] = foe.charisma;
            reaches[pairing] = foe.reach;
            templates[pairing] = foe.kind;
        }
    }

    /// An array emptied earlier in the tick takes no more turns. The last pairing fills its gap.
    #[inline(always)]
    fn drop_emptied_arrays(&mut self) {
        let PairingPools { heroes, heads, .. } = self.pools;
        let [hero_rows, ..] = heroes.columns();
        let [rows, places, lives, ..] = heads.columns();
        let mut count = rows.len();
        let mut gap = 0;
        while let Some(offset) = lives[gap..count].iter().position(|&life| is_dead(life)) {
            gap += offset;
            count -= 1;
            hero_rows[gap] = hero_rows[count];
            rows[gap] = rows[count];
            places[gap] = places[count];
            lives[gap] = lives[count];
        }
        heroes.len = count;
        heads.len = count;
    }

    #[inline(always)]
    fn read_heroes(&mut self) {
        let table = &self.scene.columns.heroes;
        let identities = table.identities;
        let life = table.words(Vital::Life);
        let strength = table.words(Vital::Strength);
        let charisma = table.words(Vital::Charisma);
        let bombs = table.words(Vital::Bombs);

        let [rows, ids, lives, strengths, charismas, bombs_left, _] = self.pools.heroes.columns();
        for pairing in 0..rows.len() {
            let row = table_row(rows[pairing]);
            ids[pairing] = identities[row].id.0 as i32;
            lives[pairing] = life.get(row);
            strengths[pairing] = strength.get(row);
            charismas[pairing] = charisma.get(row);
            bombs_left[pairing] = bombs.get(row);
        }
    }

    /// Heroes lie in their table much as on the field, so the next chunk's follow this one's.
    fn guess_next_hero_row(&mut self) -> Option<usize> {
        let [rows, ..] = self.pools.heroes.columns();
        Some(table_row(*rows.last()?))
    }

    /// Asks for a vector's worth of rows, to arrive while turns are being played.
    #[inline(always)]
    fn prefetch_heroes<L: Lanes>(&self, lanes: L, first_row: usize) {
        const COLUMNS: [Vital; 5] = [
            Vital::Life,
            Vital::Strength,
            Vital::Charisma,
            Vital::Bombs,
            Vital::Weapon,
        ];
        let table = &self.scene.columns.heroes;
        for row in (first_row..first_row + L::WIDTH).step_by(WORDS_A_LINE) {
            // An identity is two words.
            let identity = table.identities.as_ptr().wrapping_add(row);
            lanes.prefetch(identity);
            lanes.prefetch(identity.wrapping_add(WORDS_A_LINE / 2));
            for vital in COLUMNS {
                lanes.prefetch(table.words(vital).0.as_ptr().wrapping_add(row));
            }
        }
    }

    /// Plays the pairings of the vector that starts at `at`.
    #[inline(always)]
    fn play_vector<L: Lanes>(&mut self, lanes: L, at: usize) {
        let [_, id, life, strength, charisma, bombs, _] = self.pools.heroes.load(lanes, at);
        let [_, place, foe_life, foe_charisma, _, template] = self.pools.heads.load(lanes, at);
        let blank = Vitals::new(lanes, &Stats::default(), ());
        let hero = Vitals {
            life,
            strength,
            charisma,
            bombs,
            ..blank
        };
        let foe = Vitals {
            life: foe_life,
            charisma: foe_charisma,
            ..blank
        };
        let seen = Seen::new(life, bombs, foe_life, place, template);
        let choice = self.priorities.choose(&seen);
        if self.scene.has_detail {
            self.pools.harm.note_start(at, choice, place);
        }
        let moves = Classic {
            choice: ByLane(choice),
            dice: Stream::for_war(self.scene.war_tables.seed, self.scene.tick, id),
        };

        let occupied = first_lanes::<L>(self.pools.heads.len - at);
        let mut turn = VectorTurn {
            duel: Duel::new(hero, foe, moves),
            task: self,
            at,
            occupied,
        };
        turn::whole(&mut turn);

        let life = turn.duel.hero.life;
        self.pools.heroes.store(LIFE, at, life);
        for lane in set_lanes(L::bits(is_dead(life)) & occupied) {
            let row = self.pools.heroes.whole_column(ROW)[at + lane];
            let head_row = self.pools.heads.whole_column(ROW)[at + lane];
            let killer = self.scene.killer(Side::Array, head_row as u32);
            self.report.casualties.add_dead_hero(row as u32, 0, killer);
            if self.scene.has_detail {
                self.pools.harm.count_dead_hero(
                    at + lane,
                    self.scene.war_tables,
                    &mut self.report.ledger,
                );
            }
        }
    }

    /// The hero of one pairing takes the loot, and the array's next creature steps up.
    #[inline(never)]
    fn replace_dead_head(&mut self, pairing: usize) {
        let scene = self.scene;
        let war_tables = scene.war_tables;
        let [hero_row, _, life, strength, charisma, bombs, _] = self.pools.heroes.row(pairing);
        let [head_row, place, foe_life, _, foe_reach, _] = self.pools.heads.row(pairing);
        let entry = war_tables.placed_foes[*place as usize - 1].cast_id;

        let hero = Stats {
            life: *life,
            strength: *strength,
            charisma: *charisma,
            weapon: 0,
            bombs: *bombs,
        };
        let hero = hero.boosted(war_tables.foe(entry).foe_group.loot);
        *life = hero.life;
        *charisma = hero.charisma;
        *bombs = hero.bombs;
        // Only loot changes these two, so `write_back` passes them over.
        let hero_row = *hero_row as u32;
        let table = &scene.columns.heroes;
        table.column(Vital::Strength).set(hero_row, hero.strength);
        table.column(Vital::Charisma).set(hero_row, hero.charisma);

        let head_row = *head_row as u32;
        let next_place = *place as u32 + 1;
        scene.columns.set_array_place(head_row, next_place);
        let dead = DeadHead {
            row: head_row,
            entry,
            place: *place as u32,
            flank: 0,
            killer: scene.killer(Side::Hero, hero_row),
        };
        let successor = self.report.casualties.add_kill(war_tables, dead);
        if scene.has_detail {
            self.pools.harm.note_dead_head(pairing);
        }
        if let Some(next_entry) = successor {
            let successor = war_tables.foe(next_entry).foe_group.foe.vitals.stats();
            *foe_life = successor.life;
            *foe_reach = successor.reach();
        }
    }

    #[inline(always)]
    fn write_back(&mut self) {
        let table = &self.scene.columns.heroes;
        let life = table.words(Vital::Life);
        let bombs = table.words(Vital::Bombs);
        let weapon = table.words(Vital::Weapon);
        let [rows, _, lives, _, _, bombs_left, weapons] = self.pools.heroes.columns();
        for pairing in 0..rows.len() {
            let row = table_row(rows[pairing]);
            life.set(row, lives[pairing]);
            bombs.set(row, bombs_left[pairing]);
            weapon.set(row, weapons[pairing]);
        }

        let life = self.scene.columns.heads.words(Vital::Life);
        let [rows, _, lives, ..] = self.pools.heads.columns();
        for pairing in 0..rows.len() {
            life.set(table_row(rows[pairing]), lives[pairing]);
        }
    }
}

/// A pool holds a table row as an unsigned number.
#[inline(always)]
fn table_row(word: i32) -> usize {
    word as u32 as usize
}

/// The turn of a vector of pairings.
struct VectorTurn<'t, 'a, L: Lanes> {
    duel: Duel<L, Classic<L, ByLane<L>>>,
    task: &'t mut ClassicTask<'a>,
    at: usize,
    /// A bit for each lane that holds a pairing.
    occupied: u64,
}

impl<L: Lanes> turn::StepTaker for VectorTurn<'_, '_, L> {
    #[inline(always)]
    fn take(&mut self, step: Step) {
        match step {
            // The built-in moves have no poison, so only a hit can kill.
            Step::Settle(Cause::Hit) => self.replace_dead_heads(),
            Step::Wound(side) if self.task.scene.has_detail => self.wound_noting_loss(side),
            _ => self.duel.take(step),
        }
    }
}

impl<L: Lanes> VectorTurn<'_, '_, L> {
    #[inline(always)]
    fn wound_noting_loss(&mut self, attacker: Side) {
        let lives = [self.duel.hero.life, self.duel.foe.life];
        turn::StepTaker::take(&mut self.duel, Step::Wound(attacker));
        let victim = attacker.other() as usize;
        let had = lives[victim];
        let loss = had
            .minus([self.duel.hero.life, self.duel.foe.life][victim])
            .minimum(had);
        self.task.pools.harm.note_loss(self.at, attacker, loss);
    }

    /// Deaths are few, so the vector goes to the pools, where they are dealt with one by one.
    #[inline(always)]
    fn replace_dead_heads(&mut self) {
        let Duel { hero, foe, .. } = &mut self.duel;
        let lanes = hero.life;
        let at = self.at;

        let pools = &mut *self.task.pools;
        pools.heroes.store(LIFE, at, hero.life);
        pools.heroes.store(BOMBS, at, hero.bombs);
        pools.heroes.store(WEAPON, at, hero.weapon);
        pools.heads.store(LIFE, at, foe.life);

        for lane in set_lanes(L::bits(is_dead(foe.life)) & self.occupied) {
            self.task.replace_dead_head(at + lane);
        }

        let pools = &*self.task.pools;
        let [_, _, life, _, charisma, ..] = pools.heroes.load(lanes, at);
        let [_, _, foe_life, _, foe_reach, _] = pools.heads.load(lanes, at);
        hero.life = life;
        hero.charisma = charisma;
        // Only the sum of a foe's strength and weapon counts.
        foe.strength = foe_reach;
        // A lane can't leave the turn, so where an array is emptied its dead head is stunned.
        foe.stun = lanes.splat(1).only(is_dead(foe_life));
    }
}
