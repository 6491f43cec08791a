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
    images: HashMap<(Picture, u32), Handle<Image>>,
    generation: u64,
}

fn draw_scenery(
    mut commands: Commands,
    scenery: Res<Scenery>,
    mut art: ResMut<Art>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut images: ResMut<Assets<Image>>,
    mut pool: Local<SpritePool>,
) {
    if pool.images.len() > CACHE_SIZE
        || std::mem::replace(&mut pool.generation, art.generation()) != art.generation()
    {
        pool.images.clear();
    }
    let zoom = window.width() / scenery.viewport.width().max(1.0);
    while pool.sprites.len() < scenery.figures.len() {
        pool.sprites.push(commands.spawn(Sprite::default()).id());
    }
    let SpritePool {
        sprites,
        images: handles,
        ..
    } = &mut *pool;
    for (depth, &entity) in sprites.iter().enumerate() {
        let Some(figure) = scenery.figures.get(depth) else {
            commands.entity(entity).insert(Visibility::Hidden);
            continue;
        };
        let size = Vec2::new(figure.rect.width(), figure.rect.height()) * zoom;
        let class = size_class(size.x * window.scale_factor());
        let image = handles
            .entry((figure.picture.clone(), class))
            .or_insert_with(|| images.add(to_image(art.raster(&figure.picture, class))))
            .clone();
        let [red, green, blue, alpha] = figure.tint.to_srgba_unmultiplied();
        let offset = (figure.rect.center() - scenery.viewport.center()) * zoom;
        commands.entity(entity).insert((
            Sprite {
                image,
                color: Color::srgba_u8(red, green, blue, alpha),
                custom_size: Some(size),
                flip_x: figure.is_flipped,
                ..default()
            },
            Transform::from_xyz(offset.x, -offset.y, depth as f32)
                .with_rotation(Quat::from_rotation_z(-figure.turn)),
            Visibility::Visible,
        ));
    }
}

fn to_image(
    Raster {
        size: [width, height],
        rgba,
    }: Raster,
) -> Image {
    let size = Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    };
    Image::new(
        size,
        TextureDimension::D2,
        rgba,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}
