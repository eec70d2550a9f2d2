fn main() -> std::process::ExitCode {
    skilltui::cli::main()
}
