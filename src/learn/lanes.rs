//! What makes vector code give the same result on every processor, and run at full speed.

use std::ops::{Deref, DerefMut};

/// The logical width of a vector, however wide the registers are.
pub const LANES: usize = 16;

/// The sum of a vector's lanes, in a fixed order.
#[inline(always)]
pub fn sum_lanes(lanes: [f32; LANES]) -> f32 {
    let eight: [f32; 8] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 8]);
    let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Numbers that begin on a cache line, so that no load of a register straddles two.
#[derive(Default)]
pub struct Aligned {
    storage: Vec<f32>,
    start: usize,
}

impl Aligned {
    pub fn zeros(length: usize) -> Aligned {
        let mut storage = vec![0.0_f32; length + LANES];
        let start = storage.as_ptr().align_offset(LANES * size_of::<f32>()) % LANES;
        storage.truncate(start + length);
        Aligned { storage, start }
    }
}

impl Deref for Aligned {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.storage[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.start..]
    }
}
