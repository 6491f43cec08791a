//! Small pictures at the exact size at which a texture needs them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use egui::{Color32, ColorImage, Pos2};
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

use crate::gui::look::art::{Art, Picture};

/// Every stamp is scaled from a picture so wide, since drawing an SVG at each step of a zoom would be slow.
const MASTER_WIDTH: u32 = 96;
const MAX_KEPT: usize = 200;

#[derive(Default)]
pub struct Stamps {
    art: Art,
    masters: HashMap<Picture, RgbaImage>,
    /// By picture, width and whether it is flipped.
    scaled: HashMap<(Picture, u32, bool), Arc<Stamp>>,
}

impl Stamps {
    /// `width` is in texels.
    pub fn get(&mut self, picture: &Picture, width: f32, is_flipped: bool) -> Arc<Stamp> {
        if self.scaled.len() > MAX_KEPT {
            self.scaled.clear();
        }

        let width = (width.round() as u32).max(1);
        let stamp = self.scaled.entry((picture.clone(), width, is_flipped));
        let stamp = stamp.or_insert_with(|| {
            let master = self.masters.entry(picture.clone());
            let master = master.or_insert_with(|| draw_master(&mut self.art, picture));
            Arc::new(Stamp::scaled_from(master, width, is_flipped))
        });
        stamp.clone()
    }
}

/// With alpha multiplied in, so that scaling leaves no dark fringe.
fn draw_master(art: &mut Art, picture: &Picture) -> RgbaImage {
    let raster = art.raster(picture, MASTER_WIDTH);
    let (texels, _) = raster.rgba.as_chunks::<4>();
    let mut bytes = Vec::with_capacity(raster.rgba.len());
    for &[red, green, blue, alpha] in texels {
        bytes.extend(Color32::from_rgba_unmultiplied(red, green, blue, alpha).to_array());
    }

    let [width, height] = raster.size;
    RgbaImage::from_raw(width, height, bytes).expect("a raster fills its size")
}

/// A square, with alpha multiplied in.
pub struct Stamp {
    width: usize,
    texels: Vec<Color32>,
}

impl Stamp {
    fn scaled_from(master: &RgbaImage, width: u32, is_flipped: bool) -> Self {
        let mut image = imageops::resize(master, width, width, FilterType::Triangle);
        if is_flipped {
            imageops::flip_horizontal_in_place(&mut image);
        }
        let colour = |texel: &Rgba<u8>| premultiplied(texel.0);
        Self {
            width: width as usize,
            texels: image.pixels().map(colour).collect(),
        }
    }

    /// Lays it over an image, around a point in texels.
    pub fn press(&self, image: &mut ColorImage, centre: Pos2, tint: Color32) {
        let half_width = self.width as f32 / 2.0;
        let left = (centre.x - half_width).round() as isize;
        let top = (centre.y - half_width).round() as isize;
        let image_width = image.width();
        let columns = self.part_within(left, image_width);
        if columns.is_empty() {
            return;
        }

        let first_image_column = columns.start.wrapping_add_signed(left);
        for row in self.part_within(top, image.height()) {
            let image_row = row.wrapping_add_signed(top);
            let under = &mut image.pixels[image_row * image_width + first_image_column..];
            let over = &self.texels[row * self.width..][columns.clone()];
            for (under, &over) in under.iter_mut().zip(over) {
                if over.a() > 0 {
                    *under = blend_tinted(*under, over, tint);
                }
            }
        }
    }

    /// Its columns, or rows, that fall within an image so long, when it starts at `start`.
    fn part_within(&self, start: isize, image_length: usize) -> Range<usize> {
        let first = (-start).max(0);
        let end = (image_length as isize - start).clamp(0, self.width as isize);
        first as usize..end as usize
    }
}

#[inline(always)]
fn blend_tinted(under: Color32, over: Color32, tint: Color32) -> Color32 {
    // Close to `a * b / 255`, without a division.
    let multiply = |a: u8, b: u8| ((u16::from(a) * (u16::from(b) + 1)) >> 8) as u8;
    let transparency = u8::MAX - multiply(over.a(), tint.a());
    let mix = |channel: usize| {
        let tinted = multiply(over[channel], tint[channel]);
        tinted.saturating_add(multiply(under[channel], transparency))
    };
    premultiplied([mix(0), mix(1), mix(2), mix(3)])
}

#[inline(always)]
fn premultiplied(rgba: [u8; 4]) -> Color32 {
    Color32::from_rgba_premultiplied(rgba[0], rgba[1], rgba[2], rgba[3])
}
