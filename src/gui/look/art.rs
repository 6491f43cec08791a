//! Pictures, drawn from SVG at the size at which they show.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::Resource;
use egui::{Color32, ColorImage, Rect, TextureHandle, TextureId, TextureOptions, Ui, pos2};
use include_dir::{Dir, include_dir};

use super::portrait;
pub use super::raster::Raster;
use super::raster::{from_file, from_svg};
use crate::rules::{Icon, MoveRule, Side, Stat};
use crate::scenario::{Creature, Scenario};
use crate::text::shortened;

static ART: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/art");

/// A cache of textures is emptied past this many.
pub const CACHE_SIZE: usize = 300;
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
        ART.get_dir(folder)?
            .files()
            .map(|file| file.path())
            .find(|path| path.file_stem().is_some_and(|stem| stem == name))
            .map(Self::Asset)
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
        let own =
            Self::find("moves", key).filter(|_| Icon::ALL.iter().all(|icon| icon.name() != key));
        own.unwrap_or_else(|| Self::of_icon(rule.icon))
    }

    pub fn of_stat(stat: Stat) -> Self {
        if stat == Stat::Bombs {
            Self::of_icon(Icon::Bomb)
        } else {
            Self::icon(stat.name())
        }
    }

    pub fn of_item(key: &str) -> Self {
        Self::find("items", key).unwrap_or_else(|| Self::asset("items", "Parcel"))
    }

    /// The nearest `portrait` or built-in art in its lineage, or else one made from its name.
    pub fn of_creature(scenario: &Scenario, creature: &Creature) -> Self {
        let own = |template: &crate::scenario::Template| {
            let file = template
                .portrait
                .clone()
                .map(|path| Self::File(path, creature.name.clone()));
            file.or_else(|| Self::find("creatures", &template.key))
        };
        scenario
            .catalogue
            .lineage(creature.template)
            .find_map(own)
            .unwrap_or_else(|| Self::Generated(creature.name.clone()))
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
        let drawn = match picture {
            Picture::Asset(path) => from_svg(
                ART.get_file(path).map_or(&[], |file| file.contents()),
                width,
                false,
            ),
            Picture::Generated(name) => from_svg(portrait::svg(name).as_bytes(), width, true),
            Picture::File(path, name) => Ok(self
                .portrait(path, width)
                .unwrap_or_else(|| self.raster(&Picture::Generated(name.clone()), width))),
        };
        drawn.unwrap_or(Raster {
            size: [1, 1],
            rgba: vec![0; 4],
        })
    }

    /// A user's picture, unless none of it shows. What is wrong with it is reported once.
    fn portrait(&mut self, path: &Path, side: u32) -> Option<Raster> {
        let (raster, problem) = match from_file(path, side) {
            Ok((raster, left_out)) if raster.is_blank() => {
                (None, Some(left_out.unwrap_or("it is blank").into()))
            }
            Ok((raster, left_out)) => (Some(raster), left_out.map(String::from)),
            Err(error) => (None, Some(shortened(&error.to_string(), 160))),
        };
        if let Some(problem) = problem.filter(|_| self.reported.insert(path.into())) {
            let how = if raster.is_some() {
                "is shown only in part"
            } else {
                "can't be shown"
            };
            self.problems
                .push(format!("The portrait {} {how}: {problem}", path.display()));
        }
        raster
    }

    pub fn texture(&mut self, ui: &Ui, picture: &Picture, points: f32) -> TextureId {
        let key = (picture.clone(), size_class(points * ui.pixels_per_point()));
        if let Some(texture) = self.textures.get(&key) {
            return texture.id();
        }
        if self.textures.len() > CACHE_SIZE {
            self.retired = self.textures.drain().map(|(_, texture)| texture).collect();
        }
        let Raster { size, rgba } = self.raster(picture, key.1);
        let image = ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), &rgba);
        self.textures
            .entry(key)
            .or_insert(ui.ctx().load_texture("art", image, TextureOptions::LINEAR))
            .id()
    }

    pub fn paint(&mut self, ui: &Ui, picture: &Picture, rect: Rect, tint: Color32) {
        ui.painter()
            .image(self.texture(ui, picture, rect.width()), rect, WHOLE, tint);
    }

    /// A square picture as a widget.
    pub fn image(&mut self, ui: &Ui, picture: &Picture, side: f32) -> egui::Image<'static> {
        egui::Image::new((self.texture(ui, picture, side), egui::Vec2::splat(side)))
    }
}
