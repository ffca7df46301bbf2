//! Threads that keep out of the application's way.

/// Starts a thread that takes none of the application's signals and is never joined. False if it cannot.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> bool {
    // SAFETY: both sets are valid, and the caller's mask is put back.
    unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
        let started = std::thread::Builder::new().name("tepui".into()).spawn(work).is_ok();
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
        started
    }
}
