//! What the window can ask to hear.

use std::sync::mpsc::Sender;

use bevy::prelude::Resource;

/// From the least telling to the most. Where several fall together, the later ones are heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SoundEffect {
    Button,
    Swing,
    Miss,
    Guard,
    Heal,
    Poison,
    Stun,
    Block,
    Reward,
    Hit,
    HeavyHit,
    Bomb,
    Death,
    Defeat,
    Victory,
}

impl SoundEffect {
    /// Whether it is the short tune that ends a fight.
    pub fn is_verdict(self) -> bool {
        matches!(self, Self::Defeat | Self::Victory)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Title,
    Fight,
    Arcade,
    Lair,
    Boss,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SoundOrder {
    Play(SoundEffect),
    Music(Option<Theme>),
    /// What every sample is multiplied by, from 0 to 1.
    Gain(f32),
}

/// Where orders go. Without it the game is silent.
#[derive(Resource)]
pub struct Speaker(pub Sender<SoundOrder>);

impl Speaker {
    pub fn send(&self, order: SoundOrder) {
        // If the sound thread is gone, the game goes on without it.
        _ = self.0.send(order);
    }
}
