//! Pictures, drawn from SVG at the size at which they show.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Color32, ColorImage, Rect, TextureHandle, TextureId, TextureOptions, Ui, pos2};
use include_dir::{Dir, include_dir};
use resvg::{tiny_skia, usvg};

use super::portrait;
use crate::input::MAX_FILE_BYTES;
use crate::rules::{Move, Side, Stat};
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
        Self::asset("scenes", name)
    }

    pub fn icon(name: &str) -> Self {
        Self::asset("icons", name)
    }

    pub fn of_move(choice: Move) -> Self {
        Self::asset("moves", choice.name())
    }

    pub fn of_stat(stat: Stat) -> Self {
        if stat == Stat::Bombs { Self::of_move(Move::Bomb) } else { Self::icon(stat.name()) }
    }

    pub fn of_item(key: &str) -> Self {
        Self::find("items", key).unwrap_or_else(|| Self::asset("items", "Parcel"))
    }

    /// The nearest `portrait` or built-in art in its lineage, or else one made from its name.
    pub fn of_creature(scenario: &Scenario, creature: &Creature) -> Self {
        let own = |template: &crate::scenario::Template| {
            let file = template.portrait.clone().map(|path| Self::File(path, creature.name.clone()));
            file.or_else(|| Self::find("creatures", &template.key))
        };
        scenario
            .catalogue
            .lineage(creature.template)
            .find_map(own)
            .unwrap_or_else(|| Self::Generated(creature.name.clone()))
    }

    /// Its height beside an ordinary foe's.
    pub fn stature(&self) -> f32 {
        if matches!(self, Self::Asset(path) if path.ends_with("Dragon.svg")) { 1.3 } else { 1.0 }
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

/// Pixels, with alpha not multiplied in.
pub struct Raster {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

/// The width at which to draw a picture that shows `pixels` wide. There are two to each doubling.
pub fn size_class(pixels: f32) -> u32 {
    let power = (pixels.clamp(16.0, 4096.0).ceil() as u32).next_power_of_two();
    if pixels <= power as f32 * 0.75 { power / 4 * 3 } else { power }
}

#[derive(Default)]
pub struct Art {
    textures: HashMap<(Picture, u32), TextureHandle>,
    /// Textures dropped from the cache, kept alive while the frame that used them is drawn.
    retired: Vec<TextureHandle>,
    reported: BTreeSet<PathBuf>,
    problems: Vec<String>,
    edition: u64,
}

impl Art {
    /// Changes when users' files may have.
    pub fn edition(&self) -> u64 {
        self.edition
    }

    pub fn forget(&mut self) {
        *self = Self { edition: self.edition + 1, ..Self::default() };
    }

    pub fn take_problems(&mut self) -> impl Iterator<Item = String> + use<> {
        std::mem::take(&mut self.problems).into_iter()
    }

    pub fn raster(&mut self, picture: &Picture, width: u32) -> Raster {
        let drawn = match picture {
            Picture::Asset(path) => from_svg(ART.get_file(path).map_or(&[], |file| file.contents()), width, false),
            Picture::Generated(name) => from_svg(portrait::svg(name).as_bytes(), width, true),
            Picture::File(path, name) => from_file(path, width).or_else(|error| {
                if self.reported.insert(path.clone()) {
                    self.problems.push(format!(
                        "The portrait {} can't be shown: {}",
                        path.display(),
                        shortened(&error.to_string(), 160)
                    ));
                }
                Ok(self.raster(&Picture::Generated(name.clone()), width))
            }),
        };
        drawn.unwrap_or(Raster { size: [1, 1], rgba: vec![0; 4] })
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
        self.textures.entry(key).or_insert(ui.ctx().load_texture("art", image, TextureOptions::LINEAR)).id()
    }

    pub fn paint(&mut self, ui: &Ui, picture: &Picture, rect: Rect, tint: Color32) {
        ui.painter().image(self.texture(ui, picture, rect.width()), rect, WHOLE, tint);
    }

    /// A square picture as a widget.
    pub fn image(&mut self, ui: &Ui, picture: &Picture, side: f32) -> egui::Image<'static> {
        egui::Image::new((self.texture(ui, picture, side), egui::Vec2::splat(side)))
    }
}

type Drawn = Result<Raster, Box<dyn std::error::Error>>;

/// A `square` picture keeps its shape, and stands on the bottom edge.
fn from_svg(bytes: &[u8], width: u32, square: bool) -> Drawn {
    // A user's SVG reaches no other file.
    let mut resolvers = usvg::Resolvers::default();
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers)?;
    let (across, down) = (tree.size().width(), tree.size().height());
    let scale = width as f32 / if square { across.max(down) } else { across };
    let height = if square { width } else { (down * scale).round() as u32 };
    let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("it has no size")?;
    let offset = [(width as f32 - across * scale) / 2.0, height as f32 - down * scale];
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(scale, scale).post_translate(offset[0], offset[1]),
        &mut pixmap.as_mut(),
    );
    Ok(Raster { size: [width, height], rgba: pixmap.take_demultiplied() })
}

fn from_file(path: &Path, side: u32) -> Drawn {
    let found = std::fs::metadata(path)?;
    if !found.is_file() || found.len() > MAX_FILE_BYTES {
        return Err(format!("it must be a file of at most {} MiB", MAX_FILE_BYTES >> 20).into());
    }
    let bytes = std::fs::read(path)?;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        return from_svg(&bytes, side, true);
    }
    let fitted = image::load_from_memory(&bytes)?.resize(side, side, image::imageops::FilterType::Triangle).to_rgba8();
    let mut square = image::RgbaImage::new(side, side);
    image::imageops::replace(
        &mut square,
        &fitted,
        i64::from((side - fitted.width()) / 2),
        i64::from(side - fitted.height()),
    );
    Ok(Raster { size: [side; 2], rgba: square.into_raw() })
}
