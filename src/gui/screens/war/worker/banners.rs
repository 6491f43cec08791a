//! Where each regiment is thickest, which is where its banner stands.

use egui::{Pos2, Rect, Vec2, pos2};

use super::super::lens::cell_centre;
use crate::survey::{CreatureTable, Grouping, Population};
use crate::war::{Position, War};

/// About so many creatures place the banners, as many from each regiment.
const MAX_SAMPLED: usize = 3_000;

/// In cells.
#[derive(Clone, Copy)]
pub struct BannerPlace {
    pub cell: Pos2,
    /// The ground that its regiment covers, but for stragglers.
    pub extent: Rect,
    /// Whether too few of its regiment are near for it to stand for them.
    pub is_scattered: bool,
}

/// Moves each regiment's banner on from its last place. One with nobody on the field has none.
pub fn move_banners(banners: &mut [Option<BannerPlace>], war: &War, population: &Population) {
    let [width, height] = war.field_size();
    let reach = width.max(height) as f32 / 6.0;
    for (banner, members) in banners.iter_mut().zip(sample_members(war, population)) {
        let last_cell = banner.map(|banner| banner.cell);
        *banner = drift_to_thickest(last_cell, &members, reach).map(|cell| BannerPlace {
            cell,
            extent: extent_of(&members),
            is_scattered: !keep_together(&members, cell, reach),
        });
    }
}

/// By regiment, the cells of some of its creatures. Even the smallest has one.
fn sample_members(war: &War, population: &Population) -> Vec<Vec<Pos2>> {
    let count = war.regiments().count();
    let gap_of = |standing: u64| standing as usize * count / MAX_SAMPLED;
    let gaps: Vec<usize> = war.regiments().map(|own| gap_of(own.standing())).collect();

    let mut members = vec![Vec::new(); count];
    let mut to_pass_over = vec![0; count];
    for table in CreatureTable::by_side(war.world()) {
        for (&entity, identity) in table.entities.iter().zip(table.identity) {
            let regiment = population.index_in(Grouping::Regiment, identity.cast_id);
            if to_pass_over[regiment] > 0 {
                to_pass_over[regiment] -= 1;
                continue;
            }
            to_pass_over[regiment] = gaps[regiment];
            let position = war.world().get::<Position>(entity);
            let position = position.expect("every creature of a war has a position");
            members[regiment].push(cell_centre(*position));
        }
    }
    members
}

/// A banner starts from where it was, so it follows one body and never jumps about.
fn drift_to_thickest(banner: Option<Pos2>, members: &[Pos2], reach: f32) -> Option<Pos2> {
    const STEPS: usize = 3;

    let mut banner = match banner {
        Some(banner) => banner,
        None => weighted_mean(members, |_| 1.0)?,
    };
    for _ in 0..STEPS {
        let nearness = |member: Pos2| {
            let reaches_squared = member.distance_sq(banner) / (reach * reach);
            (1.0 + 12.0 * reaches_squared).powi(-2)
        };
        banner = weighted_mean(members, nearness)?;
    }
    Some(banner)
}

fn weighted_mean(points: &[Pos2], weight_of: impl Fn(Pos2) -> f32) -> Option<Pos2> {
    let mut sum = Vec2::ZERO;
    let mut total_weight = 0.0;
    for &point in points {
        let weight = weight_of(point);
        sum += point.to_vec2() * weight;
        total_weight += weight;
    }

    if total_weight > 0.0 {
        Some((sum / total_weight).to_pos2())
    } else {
        None
    }
}

/// There is at least one.
fn extent_of(members: &[Pos2]) -> Rect {
    const MEMBERS_A_STRAGGLER: usize = 25;

    let stragglers = members.len() / MEMBERS_A_STRAGGLER;
    let [across, down] = [0, 1].map(|axis| {
        let mut places: Vec<f32> = members.iter().map(|member| member[axis]).collect();
        places.sort_unstable_by(f32::total_cmp);
        [places[stragglers], places[places.len() - 1 - stragglers]]
    });
    Rect::from_min_max(pos2(across[0], down[0]), pos2(across[1], down[1])).expand(0.5)
}

/// Whether a quarter of them are within reach of their banner.
fn keep_together(members: &[Pos2], banner: Pos2, reach: f32) -> bool {
    let is_near = |member: &&Pos2| member.distance(banner) < reach;
    4 * members.iter().filter(is_near).count() >= members.len()
}
