//! Many small pictures in few meshes.

use egui::emath::Rot2;
use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, TextureId, Vec2, pos2, vec2};

/// Where a creature's feet are in its picture.
const FEET: Vec2 = vec2(0.5, 0.85);

/// Quads, batched by texture. Textures are drawn in the order of their first use.
#[derive(Default)]
pub struct Sprites(Vec<Mesh>);

impl Sprites {
    /// `turn` is clockwise about its feet, in radians.
    pub fn add(
        &mut self,
        texture: TextureId,
        rect: Rect,
        tint: Color32,
        is_flipped: bool,
        turn: f32,
    ) {
        let left = if is_flipped { 1.0 } else { 0.0 };
        let uv = Rect::from_min_max(pos2(left, 0.0), pos2(1.0 - left, 1.0));
        let mesh = self.mesh_of(texture);
        let first_corner = mesh.vertices.len();
        mesh.add_rect_with_uv(rect, uv, tint);

        if turn != 0.0 {
            let feet = rect.lerp_inside(FEET);
            let rotation = Rot2::from_angle(turn);
            for corner in &mut mesh.vertices[first_corner..] {
                corner.pos = feet + rotation * (corner.pos - feet);
            }
        }
    }

    pub fn add_plain(&mut self, texture: TextureId, rect: Rect, tint: Color32) {
        self.add(texture, rect, tint, false, 0.0);
    }

    pub fn fill(&mut self, rect: Rect, colour: Color32) {
        let untextured = self.mesh_of(TextureId::default());
        untextured.add_colored_rect(rect, colour);
    }

    pub fn fill_triangle(&mut self, corners: [Pos2; 3], colour: Color32) {
        let untextured = self.mesh_of(TextureId::default());
        let first = untextured.vertices.len() as u32;
        untextured.add_triangle(first, first + 1, first + 2);
        for corner in corners {
            untextured.colored_vertex(corner, colour);
        }
    }

    pub fn draw(self, painter: &Painter) {
        painter.extend(self.0.into_iter().map(Shape::mesh));
    }

    fn mesh_of(&mut self, texture: TextureId) -> &mut Mesh {
        let known = self.0.iter().position(|mesh| mesh.texture_id == texture);
        let index = known.unwrap_or_else(|| {
            self.0.push(Mesh::with_texture(texture));
            self.0.len() - 1
        });
        &mut self.0[index]
    }
}
