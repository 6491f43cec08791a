//! Pictures, drawn from SVG at the size at which they show.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::Resource;
use egui::{Color32, ColorImage, Rect, TextureHandle, TextureId, TextureOptions, Ui, pos2};
use include_dir::{Dir, include_dir};

use super::portrait;
pub use super::raster::Raster;
use super::raster::{Canvas, from_file, from_svg};
use crate::rules::{Icon, MoveRule, Side, Stat};
use crate::scenario::{Creature, Scenario, Template};
use crate::text::shortened;

static ART: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/art");

/// A cache of textures is emptied past this many.
pub const CACHE_SIZE: usize = 300;
/// All of a texture.
pub const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Picture {
    Asset(&'static Path),
    /// A portrait made from a name.
    Generated(Arc<str>),
    /// A user's file, and the name to fall back on.
    File(PathBuf, Arc<str>),
}

impl Picture {
    fn find(folder: &str, name: &str) -> Option<Self> {
        let folder = ART.get_dir(folder).expect("the code names a folder of art");
        let mut paths = folder.files().map(|file| file.path());
        let path = paths.find(|path| path.file_stem().is_some_and(|stem| stem == name))?;
        Some(Self::Asset(path))
    }

    fn asset(folder: &str, name: &str) -> Self {
        Self::find(folder, name).unwrap_or_else(|| Self::Generated(name.into()))
    }

    pub fn scene(name: &str) -> Self {
        Self::find("scenes", name).unwrap_or_else(|| Self::asset("scenes", "arena"))
    }

    pub fn icon(name: &str) -> Self {
        Self::asset("icons", name)
    }

    pub fn of_icon(icon: Icon) -> Self {
        Self::asset("moves", icon.name())
    }

    /// The art drawn for its key, which an upgrade shares, or else its icon. A key that names an icon asks for none.
    pub fn of_move(rule: &MoveRule) -> Self {
        let key = rule.key.strip_suffix("_plus").unwrap_or(&rule.key);
        let names_icon = Icon::ALL.iter().any(|icon| icon.name() == key);
        match Self::find("moves", key) {
            Some(own) if !names_icon => own,
            _ => Self::of_icon(rule.icon),
        }
    }

    pub fn of_stat(stat: Stat) -> Self {
        if stat == Stat::Bombs {
            Self::of_icon(Icon::Bomb)
        } else {
            Self::icon(stat.name())
        }
    }

    pub fn of_item(key: &str) -> Self {
        Self::drawn_for_item(key).unwrap_or_else(|| Self::asset("items", "Parcel"))
    }

    pub fn drawn_for_item(key: &str) -> Option<Self> {
        Self::find("items", key)
    }

    pub fn of_event(key: &str) -> Self {
        Self::find("events", key).unwrap_or_else(|| Self::icon("event"))
    }

    /// The nearest `portrait` or built-in art in its lineage, or else one made from its name.
    pub fn of_creature(scenario: &Scenario, creature: &Creature) -> Self {
        let name = &creature.name;
        let mut lineage = scenario.catalogue.lineage(creature.template);
        let nearest = lineage.find_map(|template| Self::of_template(template, name));
        nearest.unwrap_or_else(|| Self::Generated(name.clone()))
    }

    fn of_template(template: &Template, name: &Arc<str>) -> Option<Self> {
        match &template.portrait {
            Some(path) => Some(Self::File(path.clone(), name.clone())),
            None => Self::find("creatures", &template.key),
        }
    }

    /// Its height beside an ordinary foe's.
    pub fn relative_height(&self) -> f32 {
        if matches!(self, Self::Asset(path) if path.ends_with("Dragon.svg")) {
            1.3
        } else {
            1.0
        }
    }

    /// Whether it must be mirrored to face the enemy. Only the Rabbit is drawn facing right.
    pub fn is_flipped_on(&self, side: Side) -> bool {
        match self {
            Self::File(..) => false,
            Self::Asset(path) if path.ends_with("Rabbit.svg") => side == Side::Array,
            _ => side == Side::Hero,
        }
    }
}

/// The width at which to draw a picture that shows `pixels` wide. There are two to each doubling.
pub fn size_class(pixels: f32) -> u32 {
    let power = (pixels.clamp(16.0, 4096.0).ceil() as u32).next_power_of_two();
    if pixels <= power as f32 * 0.75 {
        power / 4 * 3
    } else {
        power
    }
}

#[derive(Resource, Default)]
pub struct Art {
    /// By picture and width in pixels.
    textures: HashMap<(Picture, u32), TextureHandle>,
    /// Textures dropped from the cache, kept alive while the frame that used them is drawn.
    retired: Vec<TextureHandle>,
    reported: BTreeSet<PathBuf>,
    problems: Vec<String>,
    generation: u64,
}

impl Art {
    /// Changes when users' files may have.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn forget(&mut self) {
        *self = Self {
            generation: self.generation + 1,
            ..Self::default()
        };
    }

    pub fn take_problems(&mut self) -> impl Iterator<Item = String> + use<> {
        std::mem::take(&mut self.problems).into_iter()
    }

    pub fn raster(&mut self, picture: &Picture, width: u32) -> Raster {
        match picture {
            Picture::Asset(path) => {
                let file = ART.get_file(path).expect("an asset's path is from the art");
                from_svg(file.contents(), width, Canvas::OwnShape).expect("the art is valid SVG")
            }
            Picture::Generated(name) => {
                let svg = portrait::svg(name);
                from_svg(svg.as_bytes(), width, Canvas::Square).expect("a portrait is valid SVG")
            }
            Picture::File(path, name) => match self.portrait(path, width) {
                Some(raster) => raster,
                None => self.raster(&Picture::Generated(name.clone()), width),
            },
        }
    }

    /// A user's picture, unless none of it shows.
    fn portrait(&mut self, path: &Path, side: u32) -> Option<Raster> {
        let problem = match from_file(path, side) {
            Ok((raster, left_out)) if raster.is_blank() => left_out.unwrap_or("it is blank").into(),
            Ok((raster, left_out)) => {
                if let Some(left_out) = left_out {
                    self.report_once(path, &format!("is shown only in part: {left_out}"));
                }
                return Some(raster);
            }
            Err(error) => shortened(&error.to_string(), 160),
        };
        self.report_once(path, &format!("can't be shown: {problem}"));
        None
    }

    fn report_once(&mut self, path: &Path, problem: &str) {
        if self.reported.insert(path.into()) {
            let path = path.display();
            self.problems.push(format!("The portrait {path} {problem}"));
        }
    }

    pub fn texture(&mut self, ui: &Ui, picture: &Picture, points: f32) -> TextureId {
        let width = size_class(points * ui.pixels_per_point());
        let key = (picture.clone(), width);
        if let Some(texture) = self.textures.get(&key) {
            return texture.id();
        }
        if self.textures.len() > CACHE_SIZE {
            self.retired = self.textures.drain().map(|(_, texture)| texture).collect();
        }

        let Raster { size, rgba } = self.raster(picture, width);
        let image = ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), &rgba);
        let texture = ui.ctx().load_texture("art", image, TextureOptions::LINEAR);
        self.textures.entry(key).or_insert(texture).id()
    }

    pub fn paint(&mut self, ui: &Ui, picture: &Picture, rect: Rect, tint: Color32) {
        let texture = self.texture(ui, picture, rect.width());
        ui.painter().image(texture, rect, WHOLE, tint);
    }

    /// A square picture as a widget.
    pub fn image(&mut self, ui: &Ui, picture: &Picture, side: f32) -> egui::Image<'static> {
        egui::Image::new((self.texture(ui, picture, side), egui::Vec2::splat(side)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_asset_draws_at_the_smallest_size() {
        let mut art = Art::default();
        for file in ART.dirs().flat_map(Dir::files) {
            let raster = art.raster(&Picture::Asset(file.path()), size_class(0.0));
            assert!(!raster.is_blank(), "{}", file.path().display());
        }
    }
}
