//! Which way each creature of a chunk wants to step.

use bevy::math::{IRect, IVec2};

use super::choice_boards::ChoiceBoards;
use super::conduct::Conduct;
use super::guidance::{Guidance, NearbyAims};
use super::guides::Guide;
use super::pull::Pull;
use super::sight::{SIGHT, Sight};
use super::wish_lists::WishLists;
use crate::rules::Side;
use crate::rules::lanes::set_lanes;
use crate::scenario::terrain::Direction;
use crate::war::field::{Battlefield, BlockCells, Board, Chunk, cells};
use crate::war::range::{Engagement, Volley};
use crate::war::regiments::{Duty, Quarry};

/// What every task sees of one side's step.
pub(super) struct StepScene<'a> {
    pub field: &'a Battlefield,
    pub side: Side,
    /// By regiment.
    pub conducts: &'a [Option<Conduct<'a>>],
    pub guidance: Guidance<'a>,
    pub engagement: Engagement<'a>,
    pub axis_phase: u16,
    /// Whether those who see the enemy may step aside. If they always did, a melee would seethe.
    pub is_restless: bool,
    /// Whether contact is sure to stop each of the side, which spares asking about most of a melee.
    pub is_stopped_by_contact: bool,
    pub has_several_purposes: bool,
}

/// One regiment in one chunk.
#[derive(Clone, Copy)]
struct Party<'a> {
    scene: &'a StepScene<'a>,
    chunk: Chunk,
    regiment: usize,
    conduct: &'a Conduct<'a>,
}

/// One thread's memory for working on a chunk.
#[derive(Default)]
pub(super) struct Wisher {
    boards: ChoiceBoards,
    contact: Board,
    /// Those whose regiments have not been dealt with yet.
    undecided: Board,
    /// Those of one regiment who are free to step, and have no way yet.
    movers: Board,
    /// Those of them who are to follow a map.
    followers: Board,
    /// The ground that the regiment holds or gathers on.
    ground: Board,
    sight: Sight,
    /// What `sight` has searched from, in this chunk.
    searched: Option<Quarry>,
    volley: Volley,
    aims: NearbyAims,
}

impl Wisher {
    #[inline(always)]
    pub fn wish(&mut self, scene: &StepScene, chunk: Chunk, lists: &mut WishLists) {
        let field = scene.field;
        lists.clear();
        self.boards.load(field, scene.side, chunk);
        self.searched = None;
        self.aims.clear();

        let ChoiceBoards {
            own, enemy, pinned, ..
        } = &mut self.boards;
        let sure_to_stop = if scene.is_stopped_by_contact {
            u64::MAX
        } else {
            0
        };
        for at in Board::ALL {
            self.contact[at] = own[at] & enemy.beside(at);
            pinned[at] = self.contact[at] & sure_to_stop;
            self.undecided[at] = own[at] & !pinned[at] & Board::OWN_BLOCKS[at];
        }
        self.undecided
            .combine(field.grid, &field.stunned, chunk, |free, stunned| {
                free & !stunned
            });
        self.sight.seekers.clone_from(&self.undecided);

        while let Some(bit) = set_lanes(self.undecided.blocks_set()).next() {
            let first = BlockCells {
                block: chunk.block(bit),
                cells: self.undecided[Board::place(bit)],
            };
            let regiment = field.regiment_of(scene.side, first);
            let conduct = scene.conducts[regiment].as_ref();
            let conduct = conduct.expect("a regiment that is on the field has a conduct");
            let party = Party {
                scene,
                chunk,
                regiment,
                conduct,
            };
            self.find_movers(party);
            self.guide(party, lists);
        }

        self.boards.list_steps(chunk, lists);
        if scene.has_several_purposes {
            self.boards.list_passing(field, scene.side, chunk, lists);
        }
    }

    #[inline(always)]
    fn find_movers(&mut self, party: Party) {
        let Party {
            scene,
            chunk,
            regiment,
            conduct,
        } = party;
        let field = scene.field;
        self.movers.clone_from(&self.undecided);
        field.keep_regiment(scene.side, regiment, chunk, &mut self.movers);
        for at in Board::ALL {
            self.undecided[at] ^= self.movers[at];
        }

        if !scene.is_stopped_by_contact && conduct.duty != Duty::Flee {
            for bit in set_lanes(self.movers.blocks_set() & self.contact.blocks_set()) {
                let at = Board::place(bit);
                let touching = BlockCells {
                    block: chunk.block(bit),
                    cells: self.movers[at] & self.contact[at],
                };
                let engaged = scene.engagement.reaching(regiment, touching, 1);
                self.boards.pinned[at] |= engaged;
                self.movers[at] ^= engaged;
            }
        }
        if conduct.reach > 1 && matches!(conduct.duty, Duty::Attack(_)) {
            for at in Board::ALL {
                self.boards.shooters[at] |= self.movers[at];
            }
        }
        conduct.keep_due(field, chunk, &mut self.movers, &mut self.followers);

        if conduct.reach > 1 && matches!(conduct.duty, Duty::Attack(_) | Duty::Hold(_)) {
            let in_range = field.blocks_near(scene.side.other(), chunk, conduct.reach);
            for bit in set_lanes(self.movers.blocks_set() & in_range) {
                let at = Board::place(bit);
                let apart = BlockCells {
                    block: chunk.block(bit),
                    cells: self.movers[at] & !self.contact[at],
                };
                self.movers[at] ^= scene.engagement.shooting(regiment, apart, &mut self.volley);
            }
        }
    }

    /// Gives each of the movers its choices, as its duty has it.
    #[inline(always)]
    fn guide(&mut self, party: Party, lists: &mut WishLists) {
        let Party {
            scene,
            chunk,
            conduct,
            ..
        } = party;
        let mut strays_guide = None;
        match conduct.duty {
            Duty::Attack(quarry) => self.follow_sight(party, quarry),
            Duty::Flee => self.follow_sight(party, Quarry::AnyEnemy),
            Duty::Go(gathering) => {
                if let Some(aim) = gathering.aim {
                    self.ground
                        .fill_rectangle(scene.field.grid, chunk, gathering.ground);
                    self.close_in_on(party, aim);
                }
            }
            Duty::Hold(ground) => {
                self.ground.fill_rectangle(scene.field.grid, chunk, ground);
                for at in Board::ALL {
                    self.followers[at] = self.movers[at] & !self.ground[at];
                    self.movers[at] &= self.ground[at];
                }
                strays_guide = conduct.way_home;
                self.follow_sight(party, Quarry::AnyEnemy);
            }
            Duty::Wait => unreachable!("a regiment takes up its first order as it arrives"),
        }

        for guide in strays_guide.into_iter().chain([conduct.guide]) {
            let is_way_home = !std::ptr::eq(guide, conduct.guide);
            if !is_way_home {
                self.followers.clone_from(&self.movers);
            }
            self.follow_map(party, guide, is_way_home, lists);
        }
        if matches!(conduct.duty, Duty::Hold(_)) {
            self.followers.clone_from(&self.boards.own);
            scene
                .field
                .keep_regiment(scene.side, party.regiment, chunk, &mut self.followers);
            self.boards.keep_on_ground(&self.followers, &self.ground);
        }
    }

    /// Guides those of the movers who are within [`SIGHT`] of a quarry.
    #[inline(always)]
    fn follow_sight(&mut self, party: Party, quarry: Quarry) {
        let Party {
            scene,
            chunk,
            conduct,
            ..
        } = party;
        let enemy = scene.side.other();
        if self.searched != Some(quarry) {
            if scene.field.blocks_near(enemy, chunk, SIGHT) & self.movers.blocks_set() == 0 {
                return;
            }
            self.sight.reached.clone_from(&self.boards.enemy);
            if let Quarry::Regiment(regiment) = quarry {
                scene
                    .field
                    .keep_regiment(enemy, regiment, chunk, &mut self.sight.reached);
            }
            self.sight.search(&self.boards.open);
            self.searched = Some(quarry);
        }

        let Sight {
            reached, closer, ..
        } = &self.sight;
        for direction in Direction::ALL {
            let index = direction as usize;
            if conduct.duty == Duty::Flee {
                for at in Board::ALL {
                    let no_closer = self.movers[at] & reached[at] & !closer[index][at];
                    self.boards.second[index][at] |= no_closer;
                    self.boards.first[index][at] |=
                        no_closer & closer[direction.opposite() as usize][at];
                }
            } else {
                for at in Board::ALL {
                    self.boards.first[index][at] |= self.movers[at] & closer[index][at];
                }
            }
        }

        let all_if = |condition: bool| if condition { u64::MAX } else { 0 };
        let pressing = all_if(conduct.presses_on());
        let restless = pressing & all_if(scene.is_restless);
        for at in Board::ALL {
            let seeing = self.movers[at] & reached[at];
            self.boards.pressing[at] |= seeing & pressing;
            self.boards.restless[at] |= seeing & restless;
            self.movers[at] ^= seeing;
        }
    }

    /// Guides those of the movers who are on the ground where they gather.
    #[inline(always)]
    fn close_in_on(&mut self, party: Party, aim: IVec2) {
        let Party {
            scene,
            chunk,
            conduct,
            ..
        } = party;
        for bit in set_lanes(self.movers.blocks_set() & self.ground.blocks_set()) {
            let at = Board::place(bit);
            let cells = self.movers[at] & self.ground[at];
            if cells != 0 {
                let arrived = BlockCells {
                    block: chunk.block(bit),
                    cells,
                };
                let pull = Pull::towards(IRect::from_corners(aim, aim), scene.field.grid, arrived);
                self.boards.add(
                    at,
                    pull.pressing_choices(conduct.heading, scene.axis_phase),
                    cells,
                    true,
                );
                self.movers[at] ^= cells;
            }
        }
    }

    /// Guides the followers, patch by patch.
    #[inline(always)]
    fn follow_map(
        &mut self,
        party: Party,
        guide: &Guide,
        is_way_home: bool,
        lists: &mut WishLists,
    ) {
        let Party {
            scene,
            chunk,
            conduct,
            regiment,
        } = party;
        let grid = scene.field.grid;
        let partition = &scene.guidance.guides.patches.partition;
        let choices_of = |pull: Pull, presses_on: bool| match presses_on {
            true => pull.pressing_choices(conduct.heading, scene.axis_phase),
            false => pull.calm_choices(),
        };

        let mut blocks = self.followers.blocks_set();
        while let Some(first_bit) = set_lanes(blocks).next() {
            let first_cell = self.followers[Board::place(first_bit)].trailing_zeros() as usize;
            let patch = partition
                .part_at(grid.corner(chunk.block(first_bit)) + cells::offset_of(first_cell));
            let signpost = scene.guidance.signpost(guide, patch);
            // Only those who can shoot gain by going to the bank.
            let is_in_vain = signpost.is_cut_off
                && conduct.reach <= 1
                && matches!(conduct.duty, Duty::Attack(_));
            let way = if is_in_vain {
                IVec2::ZERO
            } else {
                signpost.way()
            };
            let is_far_from_home = is_way_home && !signpost.is_near;
            let presses_on = !signpost.is_cut_off && (conduct.presses_on() || is_far_from_home);
            let by_signpost = choices_of(Pull::along(way, u64::MAX), presses_on);

            let rectangle = partition.rectangle(patch);
            let [touched, covered] = grid.blocks_within(chunk, rectangle);
            for bit in set_lanes(blocks & touched) {
                let at = Board::place(bit);
                let block = chunk.block(bit);
                let mut cells = self.followers[at];
                if covered >> bit & 1 == 0 {
                    cells &= grid.cells_within(block, rectangle);
                }
                self.followers[at] ^= cells;
                blocks ^= u64::from(self.followers[at] == 0) << bit;
                if cells == 0 {
                    continue;
                }

                let creatures = BlockCells { block, cells };
                let mut way = way;
                let mut choices = by_signpost;
                if signpost.is_near
                    && let Some(aim) = scene.guidance.aim_nearby(
                        guide.destination,
                        patch,
                        creatures,
                        &mut self.aims,
                    )
                {
                    let pull = Pull::towards(aim, grid, creatures);
                    way = pull.way;
                    choices = choices_of(pull, presses_on);
                }
                self.boards.add(at, choices, cells, presses_on);
                if presses_on {
                    lists.add_marchers(regiment, partition.index(patch), way, creatures);
                }
            }
        }
    }
}
