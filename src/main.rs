fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    tune_allocator();
    skilltui::cli::main()
}

/// glibc grows a thread's heap a page at a time, with a system call for each, which slows a scan.
/// It also gives every thread a heap of its own, and the TUI's many workers would each keep theirs.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn tune_allocator() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // SAFETY: `mallopt` only sets parameters, and no other thread runs yet.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 16 << 20);
        libc::mallopt(libc::M_ARENA_MAX, cores as i32 + 1);
    }
}
