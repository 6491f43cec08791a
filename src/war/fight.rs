//! Every hero in contact plays a turn, on vector lanes.
//!
//! A task owns a chunk of the arrays. It takes their attackers one direction at a time, so no two
//! lanes share an array, and a hero has one target, so no two tasks share a hero.

use std::sync::atomic::Ordering::Relaxed;

use bevy::prelude::*;
use rayon::prelude::*;

use super::engage::Contacts;
use super::field::{Direction, Field, Grid, Position};
use super::{ArrayPlace, CHUNK, Census, Orders};
use crate::battle::{Bombs, Charisma, Identity, Life, Strength, Weapon};
use crate::rules::Stats;
use crate::rules::dice::{Stream, Use, halves};
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH, first_lanes};
use crate::rules::turn::{self, Hero};
use crate::strategy::{Subject, situation};

/// Those whom this tick's turns killed.
#[derive(Resource, Default)]
pub(super) struct Casualties {
    pub heroes: Vec<Entity>,
    /// Their components already hold the next creature's life and place.
    pub heads: Vec<Entity>,
    reports: Vec<Report>,
}

/// What one task did, by table row.
#[derive(Default)]
struct Report {
    turns: Vec<Played>,
    looters: Vec<(u32, Stats)>,
    beheaded: Vec<usize>,
    kills: u64,
}

#[derive(Clone, Copy)]
struct Played {
    row: u32,
    life: i32,
    bombs: i32,
    weapon: i32,
}

struct Heroes<'a> {
    identity: &'a [Identity],
    life: &'a [Life],
    strength: &'a [Strength],
    charisma: &'a [Charisma],
    bombs: &'a [Bombs],
}

struct Heads<'a> {
    position: &'a [Position],
    place: &'a mut [ArrayPlace],
    life: &'a mut [Life],
    strength: &'a mut [Strength],
    charisma: &'a mut [Charisma],
    weapon: &'a mut [Weapon],
}

type Fighting = (&'static mut Life, &'static mut Strength, &'static mut Charisma, &'static mut Weapon);

pub(super) fn fight(
    (field, contacts, orders): (Res<Field>, Res<Contacts>, Res<Orders>),
    mut census: ResMut<Census>,
    mut casualties: ResMut<Casualties>,
    mut heroes: Query<(Entity, &Identity, Fighting, &mut Bombs), Without<ArrayPlace>>,
    mut heads: Query<(Entity, &Position, Fighting, &mut ArrayPlace)>,
) -> Result {
    // Each side is one table. Marking a whole column as changed would cost as much as fighting.
    let (Some(heroes), Some(heads), true) =
        (heroes.contiguous_iter_mut()?.next(), heads.contiguous_iter_mut()?.next(), contacts.any)
    else {
        return Ok(());
    };
    let (hero_entities, identity, (mut life, mut strength, mut charisma, mut weapon), mut bombs) = heroes;
    let (life, strength, charisma) =
        (life.bypass_change_detection(), strength.bypass_change_detection(), charisma.bypass_change_detection());
    let (weapon, bombs) = (weapon.bypass_change_detection(), bombs.bypass_change_detection());
    let (head_entities, position, mut head, mut place) = heads;

    let Casualties { heroes: dead, heads: beheaded, reports } = &mut *casualties;
    reports.resize_with(position.len().div_ceil(CHUNK), Report::default);
    let scene = Scene {
        grid: field.grid,
        contacts: &contacts,
        orders: &orders,
        tick: census.tick,
        heroes: Heroes { identity, life, strength, charisma, bombs },
    };
    (
        position.par_chunks(CHUNK),
        place.bypass_change_detection().par_chunks_mut(CHUNK),
        head.0.bypass_change_detection().par_chunks_mut(CHUNK),
        head.1.bypass_change_detection().par_chunks_mut(CHUNK),
        head.2.bypass_change_detection().par_chunks_mut(CHUNK),
        head.3.bypass_change_detection().par_chunks_mut(CHUNK),
        reports.par_iter_mut(),
    )
        .into_par_iter()
        .for_each_init(Lists::new, |lists, (position, place, life, strength, charisma, weapon, report)| {
            let heads = Heads { position, place, life, strength, charisma, weapon };
            orders.vectors.run(Task { scene: &scene, heads, lists, report });
        });

    // Each column is written back by a task of its own.
    let played = || reports.iter().flat_map(|report| &report.turns);
    rayon::join(
        || {
            played().for_each(|played| {
                life[played.row as usize].0 = played.life;
                if turn::is_dead(played.life) {
                    dead.push(hero_entities[played.row as usize]);
                }
            });
        },
        || {
            played().for_each(|played| {
                (bombs[played.row as usize].0, weapon[played.row as usize].0) = (played.bombs, played.weapon)
            })
        },
    );
    for (chunk, report) in reports.iter().enumerate() {
        for &(row, stats) in &report.looters {
            (strength[row as usize].0, charisma[row as usize].0) = (stats.strength, stats.charisma);
        }
        beheaded.extend(report.beheaded.iter().map(|row| head_entities[chunk * CHUNK + row]));
        census.turns += report.turns.len() as u64;
        census.foes -= report.kills;
    }
    Ok(())
}

struct Scene<'a> {
    grid: Grid,
    contacts: &'a Contacts,
    orders: &'a Orders,
    tick: u64,
    heroes: Heroes<'a>,
}

/// A task's scratch: for each direction, the arrays attacked from it.
struct Lists(Box<[[u16; CHUNK + 1]; 4]>);

impl Lists {
    fn new() -> Self {
        Self(Box::new([[0; CHUNK + 1]; 4]))
    }
}

/// A vector of turns, gathered from both tables.
struct Gathered {
    row: [u32; MAX_WIDTH],
    id: [i32; MAX_WIDTH],
    life: [i32; MAX_WIDTH],
    strength: [i32; MAX_WIDTH],
    charisma: [i32; MAX_WIDTH],
    bombs: [i32; MAX_WIDTH],
    weapon: [i32; MAX_WIDTH],
    foe_life: [i32; MAX_WIDTH],
    foe_charisma: [i32; MAX_WIDTH],
    foe_reach: [i32; MAX_WIDTH],
    foe_index: [i32; MAX_WIDTH],
    foe_kind: [i32; MAX_WIDTH],
}

struct Task<'a> {
    scene: &'a Scene<'a>,
    heads: Heads<'a>,
    lists: &'a mut Lists,
    report: &'a mut Report,
}

impl Kernel for Task<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { scene, mut heads, lists, report } = self;
        report.turns.clear();
        report.looters.clear();
        report.beheaded.clear();
        report.kills = 0;

        let mut counts = [0; 4];
        for (head, &at) in heads.position.iter().enumerate() {
            let cell = scene.grid.cell(at);
            let attacked = &scene.contacts.attacked[cell / 64];
            for facing in 0..4 {
                lists.0[facing][counts[facing]] = head as u16;
                counts[facing] += (attacked[facing] >> (cell % 64)) as usize & 1;
            }
        }
        let zeros = [0; MAX_WIDTH];
        let mut gathered = Gathered {
            row: [0; MAX_WIDTH],
            id: zeros,
            life: zeros,
            strength: zeros,
            charisma: zeros,
            bombs: zeros,
            weapon: zeros,
            foe_life: zeros,
            foe_charisma: zeros,
            foe_reach: zeros,
            foe_index: zeros,
            foe_kind: zeros,
        };
        for facing in Direction::ALL {
            let mut list = &mut lists.0[facing as usize][..counts[facing as usize]];
            if report.kills > 0 {
                list = drop_destroyed(list, heads.life);
            }
            for targets in list.chunks(L::WIDTH) {
                gathered.gather(scene, &heads, targets, facing);
                gathered.play(lanes, scene, &mut heads, targets, report);
            }
        }
        report.beheaded.sort_unstable();
        report.beheaded.dedup();
    }
}

/// An array destroyed earlier in the tick takes no more turns.
fn drop_destroyed<'a>(list: &'a mut [u16], lives: &[Life]) -> &'a mut [u16] {
    let mut kept = 0;
    for index in 0..list.len() {
        list[kept] = list[index];
        kept += usize::from(!turn::is_dead(lives[usize::from(list[index])].0));
    }
    &mut list[..kept]
}

impl Gathered {
    #[inline(always)]
    fn gather(&mut self, scene: &Scene, heads: &Heads, targets: &[u16], facing: Direction) {
        let heroes = &scene.heroes;
        for (lane, &head) in (0..MAX_WIDTH).zip(targets) {
            let head = usize::from(head);
            let cell = scene.grid.beside(scene.grid.cell(heads.position[head]), facing.opposite());
            self.row[lane] = scene.contacts.hero_rows[cell].load(Relaxed);
            self.foe_life[lane] = heads.life[head].0;
            self.foe_charisma[lane] = heads.charisma[head].0;
            self.foe_reach[lane] = heads.strength[head].0 + heads.weapon[head].0;
            let place = heads.place[head].0;
            self.foe_index[lane] = place as i32;
            self.foe_kind[lane] = scene.orders.kinds[place as usize - 1];
        }
        for lane in 0..targets.len().min(MAX_WIDTH) {
            let row = self.row[lane] as usize;
            self.id[lane] = heroes.identity[row].id.0 as i32;
            self.life[lane] = heroes.life[row].0;
            self.strength[lane] = heroes.strength[row].0;
            self.charisma[lane] = heroes.charisma[row].0;
            self.bombs[lane] = heroes.bombs[row].0;
        }
    }

    #[inline(always)]
    fn play<L: Lanes>(&mut self, lanes: L, scene: &Scene, heads: &mut Heads, targets: &[u16], report: &mut Report) {
        let [low, high] = halves(scene.tick);
        let mut dice =
            Stream::new(scene.orders.seed, Use::WarTurn, [lanes.load(&self.id), lanes.splat(low), lanes.splat(high)]);
        let mut hero =
            Hero { life: lanes.load(&self.life), charisma: lanes.load(&self.charisma), bombs: lanes.load(&self.bombs) };
        let foe_life = lanes.load(&self.foe_life);
        let seen = situation(hero.life, hero.bombs, foe_life, lanes.load(&self.foe_index), lanes.load(&self.foe_kind));
        let weapon =
            turn::arm(scene.orders.priorities.choose(&seen), &mut hero, seen[Subject::FoeDigit as usize], &mut dice);
        let foe_life =
            turn::strike(weapon.plus(lanes.load(&self.strength)), foe_life, lanes.load(&self.foe_charisma), &mut dice);
        hero.life.store(&mut self.life);
        hero.bombs.store(&mut self.bombs);
        weapon.store(&mut self.weapon);
        foe_life.store(&mut self.foe_life);

        let mut killed = L::bits(turn::is_dead(foe_life)) & first_lanes::<L>(targets.len());
        while killed != 0 {
            let lane = killed.trailing_zeros() as usize;
            self.behead(lane, usize::from(targets[lane]), scene.orders, heads, report);
            killed &= killed - 1;
        }
        turn::strike(lanes.load(&self.foe_reach), lanes.load(&self.life), lanes.load(&self.charisma), &mut dice)
            .store(&mut self.life);

        for (&head, &life) in targets.iter().zip(&self.foe_life) {
            heads.life[usize::from(head)].0 = life;
        }
        let played = |lane: usize| Played {
            row: self.row[lane],
            life: self.life[lane],
            bombs: self.bombs[lane],
            weapon: self.weapon[lane],
        };
        report.turns.extend((0..targets.len().min(MAX_WIDTH)).map(played));
    }

    /// The killer takes the loot, and the next creature steps up to retaliate.
    fn behead(&mut self, lane: usize, head: usize, orders: &Orders, heads: &mut Heads, report: &mut Report) {
        let place = &mut heads.place[head].0;
        let hero = Stats {
            life: self.life[lane],
            strength: self.strength[lane],
            charisma: self.charisma[lane],
            weapon: 0,
            bombs: self.bombs[lane],
        };
        let hero = hero.boosted(orders.foe(*place).map(|foe| foe.loot).unwrap_or_default());
        (self.life[lane], self.charisma[lane], self.bombs[lane]) = (hero.life, hero.charisma, hero.bombs);
        report.looters.push((self.row[lane], hero));
        report.beheaded.push(head);
        report.kills += 1;
        *place += 1;
        match orders.foe(*place) {
            Some(foe) => {
                let Stats { life, strength, charisma, weapon, .. } = foe.stats;
                (self.foe_life[lane], self.foe_reach[lane]) = (life, foe.stats.reach());
                (heads.strength[head].0, heads.charisma[head].0, heads.weapon[head].0) = (strength, charisma, weapon);
            }
            // Nobody is left to retaliate. Dice of one side do no damage and no magick.
            None => (self.foe_reach[lane], self.charisma[lane]) = (1, 1),
        }
    }
}
