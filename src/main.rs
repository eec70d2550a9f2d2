/// The system's allocator takes a system call for every few pages that a thread adds.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    skilltui::cli::main()
}
