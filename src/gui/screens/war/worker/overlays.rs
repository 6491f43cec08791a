//! What the field can show beside its creatures: where deaths fell, and who has most kills.

use egui::{Color32, ColorImage, Pos2, Rect, vec2};

use super::super::lens::cell_centre;
use crate::battle::{CreatureId, Roster};
use crate::gui::look::theme;
use crate::war::chronicle::DeathToll;
use crate::war::{Position, War};

const KILLERS_SHOWN: usize = 5;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum FieldOverlay {
    #[default]
    None,
    Deaths,
    Killers,
}

pub enum OverlayPainting {
    Deaths(DeathMap),
    /// The best come first.
    Killers(Vec<TopKiller>),
}

pub struct DeathMap {
    pub image: ColorImage,
    /// Those that it covers.
    pub cells: Rect,
    pub deaths: u64,
    pub most_in_a_square: u32,
    /// In cells.
    pub square_side: u32,
}

/// A hero, or a whole array.
#[derive(Clone, Copy)]
pub struct TopKiller {
    pub id: CreatureId,
    /// That which it arrived with.
    pub cast_id: u32,
    pub kills: u32,
    /// Where it stands, or where it left the field.
    pub cell: Pos2,
    pub is_gone: bool,
}

impl OverlayPainting {
    pub fn of(overlay: FieldOverlay, war: &War, toll: &DeathToll) -> Option<Self> {
        match overlay {
            FieldOverlay::None => None,
            FieldOverlay::Deaths => Some(Self::Deaths(map_deaths(toll))),
            FieldOverlay::Killers => Some(Self::Killers(top_killers(war))),
        }
    }
}

/// `heat` is from 0 to 1. It grows lighter all the way, so that it reads without its hues.
pub fn colour_of_heat(heat: f32) -> Color32 {
    const STOPS: [Color32; 4] = [
        Color32::from_rgb(0x7A, 0x1E, 0x6C),
        Color32::from_rgb(0xE8, 0x44, 0x2C),
        theme::GOLD,
        Color32::WHITE,
    ];

    let along = heat * (STOPS.len() - 1) as f32;
    let below = (along as usize).min(STOPS.len() - 2);
    STOPS[below].lerp_to_gamma(STOPS[below + 1], along - below as f32)
}

fn map_deaths(toll: &DeathToll) -> DeathMap {
    let most = toll.counts.iter().copied().fold(0, u32::max);
    let texel = |&count: &u32| match count {
        0 => Color32::TRANSPARENT,
        _ => colour_of_heat((count as f32 / most as f32).sqrt()).gamma_multiply(0.92),
    };
    let squares = vec2(toll.size[0] as f32, toll.size[1] as f32);
    DeathMap {
        image: ColorImage::new(toll.size, toll.counts.iter().map(texel).collect()),
        cells: Rect::from_min_size(Pos2::ZERO, squares * toll.square_side() as f32),
        deaths: toll.counts.iter().copied().map(u64::from).sum(),
        most_in_a_square: most,
        square_side: toll.square_side(),
    }
}

fn top_killers(war: &War) -> Vec<TopKiller> {
    let lives = war.kept_lives();
    let describe = |(id, kills): (CreatureId, u32)| {
        let standing = Roster::find(war.world(), id).and_then(|own| own.get::<Position>());
        let arrival = lives.arrivals[id.0 as usize];
        let left_at = || {
            let departure = lives.departures.iter().rfind(|own| own.who.id == id);
            departure.map_or(arrival.position, |departure| departure.position)
        };
        TopKiller {
            id,
            cast_id: arrival.cast_id,
            kills,
            cell: cell_centre(standing.copied().unwrap_or_else(left_at)),
            is_gone: standing.is_none(),
        }
    };
    lives
        .top_killers(KILLERS_SHOWN)
        .into_iter()
        .map(describe)
        .collect()
}
