//! Draws the scenery with Bevy's sprites, under egui's panels.

use std::collections::HashMap;

use bevy::asset::RenderAssetUsages;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::window::PrimaryWindow;

use crate::gui::look::art::{Art, CACHE_SIZE, Picture, Raster, size_class};
use crate::gui::look::scenery::Scenery;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_camera).add_systems(
        PostUpdate,
        draw_scenery
            .after(bevy_egui::EguiPostUpdateSet::EndPass)
            .before(TransformSystems::Propagate)
            .before(bevy::asset::AssetEventSystems),
    );
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None));
}

#[derive(Default)]
struct SpritePool {
    /// Reused from frame to frame, back to front.
    sprites: Vec<Entity>,
    /// By picture and width in pixels.
    images: HashMap<(Picture, u32), Handle<Image>>,
    art_generation: u64,
}

fn draw_scenery(
    mut commands: Commands,
    scenery: Res<Scenery>,
    mut art: ResMut<Art>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut images: ResMut<Assets<Image>>,
    mut pool: Local<SpritePool>,
) {
    let pool = &mut *pool;
    if pool.images.len() > CACHE_SIZE || pool.art_generation != art.generation() {
        pool.images.clear();
        pool.art_generation = art.generation();
    }
    while pool.sprites.len() < scenery.figures.len() {
        pool.sprites.push(commands.spawn(Sprite::default()).id());
    }

    let zoom = window.width() / scenery.viewport.width().max(1.0);
    for (depth, &entity) in pool.sprites.iter().enumerate() {
        let Some(figure) = scenery.figures.get(depth) else {
            commands.entity(entity).insert(Visibility::Hidden);
            continue;
        };

        let size = Vec2::new(figure.rect.width(), figure.rect.height()) * zoom;
        let pixels_wide = size_class(size.x * window.scale_factor());
        let image = pool
            .images
            .entry((figure.picture.clone(), pixels_wide))
            .or_insert_with(|| images.add(to_image(art.raster(&figure.picture, pixels_wide))));
        let [red, green, blue, alpha] = figure.tint.to_srgba_unmultiplied();
        let sprite = Sprite {
            image: image.clone(),
            color: Color::srgba_u8(red, green, blue, alpha),
            custom_size: Some(size),
            flip_x: figure.is_flipped,
            ..default()
        };

        // egui's y grows downwards, and Bevy's upwards.
        let offset = (figure.rect.center() - scenery.viewport.center()) * zoom;
        let transform = Transform::from_xyz(offset.x, -offset.y, depth as f32)
            .with_rotation(Quat::from_rotation_z(-figure.turn));
        commands
            .entity(entity)
            .insert((sprite, transform, Visibility::Visible));
    }
}

fn to_image(raster: Raster) -> Image {
    let [width, height] = raster.size;
    let size = Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    };
    Image::new(
        size,
        TextureDimension::D2,
        raster.rgba,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}
