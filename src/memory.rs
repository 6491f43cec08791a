//! Asking for memory before work that can't fail gracefully without it.

/// Whether the system would grant so many more bytes now. Nothing is touched, so it costs no time.
pub(crate) fn is_available(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted =
        usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    // An allocation that nothing reads may be optimised away, and then always succeeds.
    std::hint::black_box(probe);
    is_granted
}
