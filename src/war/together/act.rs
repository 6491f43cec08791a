//! One creature's action on one target, before it is rolled.

use bevy::math::IVec2;

use crate::war::facing::Bearing;

/// The places of the bytes of [`Act::details`].
const CELL: u32 = 0;
const OFFSET: u32 = 2;
const BEARING: u32 = 4;
const NEAREST: u32 = 5;
const CHOICE: u32 = 6;
const SPLASH: u32 = 7;

/// It is packed, since there may be millions in a tick and each is copied as they are sorted.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Act {
    /// Its row in its side's table, as is the next.
    pub actor: u32,
    pub target: u32,
    details: u64,
}

impl Act {
    /// With nobody in it yet.
    #[inline(always)]
    pub const fn aimed(offset: IVec2, bearing: Bearing, nearest: u32) -> Self {
        let blank = Self {
            actor: 0,
            target: 0,
            details: 0,
        };
        blank
            .with_byte(NEAREST, nearest as u8)
            .aimed_at(0, offset, bearing)
    }

    /// For one that has no actor yet.
    #[inline(always)]
    pub fn between(self, actor: u32, target: u32, cell_in_chunk: IVec2) -> Self {
        let cell = (cell_in_chunk.x | cell_in_chunk.y << u8::BITS) as u64;
        let details = self.details | cell << (u8::BITS * CELL);
        Self {
            actor,
            target,
            details,
        }
    }

    #[inline(always)]
    pub const fn aimed_at(self, target: u32, offset: IVec2, bearing: Bearing) -> Self {
        Self { target, ..self }
            .with_byte(OFFSET, offset.x as u8)
            .with_byte(OFFSET + 1, offset.y as u8)
            .with_byte(BEARING, bearing.index() as u8)
    }

    #[inline(always)]
    pub fn with_choice(self, choice: u8) -> Self {
        self.with_byte(CHOICE, choice)
    }

    #[inline(always)]
    pub fn with_splash(self, splash: u8) -> Self {
        self.with_byte(SPLASH, splash)
    }

    /// The actor's, from the corner of its chunk.
    #[inline(always)]
    pub fn cell_in_chunk(&self) -> IVec2 {
        IVec2::new(self.byte(CELL).into(), self.byte(CELL + 1).into())
    }

    /// From the actor to the target.
    #[inline(always)]
    pub fn offset(&self) -> IVec2 {
        let along = |place| i32::from(self.byte(place) as i8);
        IVec2::new(along(OFFSET), along(OFFSET + 1))
    }

    /// The length of that, rounded up. No whole number this small has a root that a float rounds
    /// to a whole number wrongly.
    #[inline(always)]
    pub fn distance(&self) -> i32 {
        (self.offset().length_squared() as f32).sqrt().ceil() as i32
    }

    /// From the target to the actor.
    #[inline(always)]
    pub fn bearing(&self) -> Bearing {
        Bearing::from_index(self.byte(BEARING).into())
    }

    /// The distance to the nearest enemy that the actor can see.
    #[inline(always)]
    pub fn nearest(&self) -> u32 {
        self.byte(NEAREST).into()
    }

    /// The move's place among those that the actor may be playing, once it is chosen.
    #[inline(always)]
    pub fn choice(&self) -> usize {
        self.byte(CHOICE).into()
    }

    /// 0 for the move's own blow, and otherwise which cell of its blast this one falls on.
    #[inline(always)]
    pub fn splash(&self) -> usize {
        self.byte(SPLASH).into()
    }

    #[inline(always)]
    const fn byte(&self, place: u32) -> u8 {
        (self.details >> (u8::BITS * place)) as u8
    }

    #[inline(always)]
    const fn with_byte(self, place: u32, byte: u8) -> Self {
        let shift = u8::BITS * place;
        let details = self.details & !(0xFF << shift) | (byte as u64) << shift;
        Self { details, ..self }
    }
}
