//! What the vector kinds of every architecture share.

/// Defines lane-wise methods of a vector with a `register` and a `cpu`, each by one intrinsic.
macro_rules! by_intrinsic {
    ($($method:ident = $feature:ident.$intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            self.with(self.cpu.$feature.$intrinsic(self.register, other.register))
        }
    )*};
}
pub(super) use by_intrinsic;

/// For each mask of `LANES` lanes, the indices of its set lanes, first to last.
pub(super) const fn packing_orders<const LANES: usize, const MASKS: usize>() -> [[i32; LANES]; MASKS]
{
    let mut orders = [[0; LANES]; MASKS];
    let mut mask = 0;
    while mask < MASKS {
        let mut lanes_left = mask;
        let mut packed = 0;
        while lanes_left != 0 {
            orders[mask][packed] = lanes_left.trailing_zeros() as i32;
            lanes_left &= lanes_left - 1;
            packed += 1;
        }
        mask += 1;
    }
    orders
}

/// The same for four lanes, where only bytes can be permuted. Each index becomes those of its lane's four bytes.
#[cfg(not(target_arch = "x86_64"))]
pub(super) static BYTE_PACKING_ORDERS: [[i32; 4]; 16] = {
    let mut orders = packing_orders();
    let indices = orders.as_flattened_mut();
    let mut at = 0;
    while at < indices.len() {
        indices[at] = indices[at] * 0x0404_0404 + 0x0302_0100;
        at += 1;
    }
    orders
};
