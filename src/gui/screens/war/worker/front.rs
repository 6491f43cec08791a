//! Where the fighting is, on the whole field.

use egui::Pos2;

use super::super::lens::{cell_centre, whole_field};
use super::banners::BannerPlace;
use crate::rules::Side;
use crate::war::War;

/// A blow in the midst of the last tick's. With none, it is the heroes' banner that is nearest an enemy's.
pub fn find_front(war: &War, banners: &[Option<BannerPlace>]) -> Option<Pos2> {
    middle_blow(war).or_else(|| foremost_banner(war, banners))
}

fn middle_blow(war: &War) -> Option<Pos2> {
    let mut victims = Vec::new();
    let field = whole_field(war.terrain().size());
    war.each_blow_within(&field, |blow| victims.push(blow.to));
    if victims.is_empty() {
        return None;
    }
    let middle = victims.len() / 2;
    let (_, victim, _) = victims.select_nth_unstable_by_key(middle, |cell| (cell.y, cell.x));
    Some(cell_centre(*victim))
}

fn foremost_banner(war: &War, banners: &[Option<BannerPlace>]) -> Option<Pos2> {
    let cells_of = |side: Side| {
        let regiments = war.regiments().zip(banners);
        let own = regiments.filter(move |(regiment, _)| regiment.side == side);
        own.filter_map(|(_, banner)| banner.map(|banner| banner.cell))
    };
    let enemies: Vec<Pos2> = cells_of(Side::Array).collect();
    let gap = |cell: Pos2| {
        let distances = enemies.iter().map(|enemy| enemy.distance(cell));
        distances.fold(f32::MAX, f32::min) as u32
    };
    cells_of(Side::Hero).min_by_key(|&cell| gap(cell))
}
