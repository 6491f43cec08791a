//! Many small pictures in few meshes.

use egui::{Color32, Mesh, Painter, Rect, TextureId, Vec2, emath::Rot2, pos2};

/// Quads, batched by texture. Textures are drawn in the order of their first use.
#[derive(Default)]
pub struct Sprites(Vec<Mesh>);

impl Sprites {
    fn mesh(&mut self, texture: TextureId) -> &mut Mesh {
        let place = self
            .0
            .iter()
            .position(|mesh| mesh.texture_id == texture)
            .unwrap_or_else(|| {
                self.0.push(Mesh::with_texture(texture));
                self.0.len() - 1
            });
        &mut self.0[place]
    }

    /// `turn` is clockwise about its feet, in radians.
    pub fn add(
        &mut self,
        texture: TextureId,
        rect: Rect,
        tint: Color32,
        is_flipped: bool,
        turn: f32,
    ) {
        let (mesh, left) = (self.mesh(texture), f32::from(is_flipped));
        mesh.add_rect_with_uv(
            rect,
            Rect::from_min_max(pos2(left, 0.0), pos2(1.0 - left, 1.0)),
            tint,
        );
        if turn != 0.0 {
            let (feet, turn) = (
                rect.lerp_inside(Vec2::new(0.5, 0.85)),
                Rot2::from_angle(turn),
            );
            mesh.vertices
                .iter_mut()
                .rev()
                .take(4)
                .for_each(|corner| corner.pos = feet + turn * (corner.pos - feet));
        }
    }

    pub fn add_plain(&mut self, texture: TextureId, rect: Rect, tint: Color32) {
        self.add(texture, rect, tint, false, 0.0);
    }

    pub fn fill(&mut self, rect: Rect, colour: Color32) {
        self.mesh(TextureId::default())
            .add_colored_rect(rect, colour);
    }

    pub fn draw(self, painter: &Painter) {
        painter.extend(self.0.into_iter().map(egui::Shape::mesh));
    }
}
