"""Times rowcall against its peers. See docs/performance.md, or `./dev bench --help`."""
