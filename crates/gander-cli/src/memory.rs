//! The allocator, and how it is set for a short run and for a long one.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Freed memory is soon needed again, so giving it back only makes the system clear it a second time.
///
/// To be called before any thread is started.
#[allow(unsafe_code)]
pub fn prefer_speed() {
    /// `mi_option_purge_delay` of mimalloc.h, which the crate has no constant for.
    const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
    const NEVER: std::ffi::c_long = -1;
    // SAFETY: Options must not be set while other threads allocate, and there are none yet.
    unsafe { libmimalloc_sys::mi_option_set_default(PURGE_DELAY, NEVER) }
}

/// Some systems use huge pages unasked, which doubles what a server holds.
pub fn prefer_size() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
