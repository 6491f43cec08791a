//! How far an animation is behind the components, so that the panel can keep time with it.

use bevy::prelude::Resource;

use crate::battle::Identity;

#[derive(Resource, Default)]
pub struct AnimationLag {
    /// A foe that has fallen, but is still on the stage.
    pub fallen_foe: Option<Identity>,
    /// Whether a turn is still to be seen to its end.
    pub is_turn_showing: bool,
    /// By [`Side`](crate::rules::Side).
    pub lives: [LifeLag; 2],
}

#[derive(Clone, Copy, Default)]
pub struct LifeLag {
    /// The change that has happened but is yet to be shown.
    pub to_come: i64,
    /// Damage that is just now seen to be taken.
    pub fresh_damage: f32,
}
