//! Small pictures at the exact size at which a texture needs them.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, ColorImage, Pos2};
use image::{RgbaImage, imageops};

use crate::gui::look::art::{Art, Picture, Raster};

/// Every stamp is scaled from a picture so wide, since drawing an SVG at each step of a zoom would be slow.
const MASTER: u32 = 96;
const MOST_KEPT: usize = 200;

/// A square, with alpha multiplied in.
pub struct Stamp {
    side: usize,
    texels: Vec<Color32>,
}

#[derive(Default)]
pub struct Stamps {
    art: Art,
    masters: HashMap<Picture, RgbaImage>,
    scaled: HashMap<(Picture, u32, bool), Arc<Stamp>>,
}

impl Stamps {
    pub fn get(&mut self, picture: &Picture, side: f32, is_flipped: bool) -> Arc<Stamp> {
        let Self {
            art,
            masters,
            scaled,
        } = self;
        if scaled.len() > MOST_KEPT {
            scaled.clear();
        }
        let side = (side.round() as u32).max(1);
        let make = || {
            let master = masters.entry(picture.clone()).or_insert_with(|| {
                let Raster { size, rgba } = art.raster(picture, MASTER);
                let texels = rgba.chunks(4).flat_map(|it| {
                    Color32::from_rgba_unmultiplied(it[0], it[1], it[2], it[3]).to_array()
                });
                RgbaImage::from_raw(size[0], size[1], texels.collect()).unwrap_or_default()
            });
            let mut image = imageops::resize(master, side, side, imageops::FilterType::Triangle);
            if is_flipped {
                imageops::flip_horizontal_in_place(&mut image);
            }
            let texels = image
                .pixels()
                .map(|it| Color32::from_rgba_premultiplied(it[0], it[1], it[2], it[3]));
            Arc::new(Stamp {
                side: side as usize,
                texels: texels.collect(),
            })
        };
        scaled
            .entry((picture.clone(), side, is_flipped))
            .or_insert_with(make)
            .clone()
    }
}

impl Stamp {
    /// Lays it over an image, around a point in texels.
    pub fn press(&self, image: &mut ColorImage, centre: Pos2, tint: Color32) {
        let [left, top] =
            [centre.x, centre.y].map(|at| (at - self.side as f32 / 2.0).round() as isize);
        let within = |start: isize, length: usize| {
            (-start).max(0) as usize
                ..(length as isize - start).clamp(0, self.side as isize) as usize
        };
        let (columns, width, tint) = (within(left, image.width()), image.width(), tint.to_array());
        if columns.is_empty() {
            return;
        }
        let scaled = |a: u8, b: u8| ((u16::from(a) * (u16::from(b) + 1)) >> 8) as u8;
        for row in within(top, image.height()) {
            let under = &mut image.pixels
                [row.wrapping_add_signed(top) * width + columns.start.wrapping_add_signed(left)..];
            for (under, over) in under
                .iter_mut()
                .zip(&self.texels[row * self.side..][columns.clone()])
            {
                if over.a() > 0 {
                    let (below, over) = (under.to_array(), over.to_array());
                    let clear = 255 - scaled(over[3], tint[3]);
                    let mix = |channel: usize| {
                        scaled(over[channel], tint[channel])
                            .saturating_add(scaled(below[channel], clear))
                    };
                    *under = Color32::from_rgba_premultiplied(mix(0), mix(1), mix(2), mix(3));
                }
            }
        }
    }
}
