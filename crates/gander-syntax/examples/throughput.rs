//! Measures parsing on one thread. The files are named on standard input, one to a line, and are read beforehand.
//!
//! ```sh
//! go list -f '{{range .GoFiles}}{{printf "%s/%s\n" $.Dir .}}{{end}}' std cmd |
//!     cargo run --release -p gander-syntax --example throughput
//! ```

use std::time::Instant;
use std::{fs, hint, io};

use gander_syntax::{Options, parse_file};

fn main() -> io::Result<()> {
    let sources: Vec<Vec<u8>> = io::stdin().lines().map(|path| fs::read(path?)).collect::<Result<_, _>>()?;
    let megabytes = sources.iter().map(Vec::len).sum::<usize>() as f64 / 1e6;
    // Only the first pass meets new names.
    for (pass, skip_bodies) in [("full trees", false), ("full trees again", false), ("without bodies", true)] {
        let options = Options { skip_bodies, std: true, runtime: true, ..Options::default() };
        let start = Instant::now();
        for source in &sources {
            hint::black_box(parse_file(source, &options));
        }
        let seconds = start.elapsed().as_secs_f64();
        println!("{pass}: {megabytes:.1} MB in {:.0} ms, {:.0} MB/s", seconds * 1e3, megabytes / seconds);
    }
    Ok(())
}
