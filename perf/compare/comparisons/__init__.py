"""One module for each subcommand that measures. Each has `compare(bench)`, which fills the report."""
