use gander::Package;
use gander::analysis::Cx;

use crate::vet::common::assembly;

rule! {
    /// Assembly without a stack frame overwrites the frame pointer.
    ///
    /// The assembler saves that register, `BP` on amd64 and `R29` on arm64, only for a function with a frame. Profilers
    /// and tracers follow it, and crash on what they then find. Use another register, or give the frame a size.
    ///
    /// ```go,flagged
    /// -- settings --
    /// GOOS=linux
    /// GOARCH=amd64
    /// -- clear.go --
    /// func zero()
    /// -- clear.s --
    /// TEXT ·zero(SB), 4, $0
    ///     MOVQ $0, BP
    ///     RET
    /// ```
    /// ```go,mended
    /// -- settings --
    /// GOOS=linux
    /// GOARCH=amd64
    /// -- clear.go --
    /// func zero()
    /// -- clear.s --
    /// TEXT ·zero(SB), 4, $0
    ///     MOVQ $0, BX
    ///     RET
    /// ```
    framepointer, on declarations(package)
}

fn package<'p>(cx: &Cx<'p>, package: Package<'p>) -> Option<()> {
    let target = package.program().target();
    let register = match (&*target.goos, &*target.goarch) {
        _ if package.path() == "runtime" => return None,
        ("linux" | "darwin", "amd64") => "BP",
        ("linux" | "darwin", "arm64") => "R29",
        _ => return None,
    };
    for (file, text) in assembly::files(cx) {
        // From the start of a function without a frame, until it may have saved the register or has jumped.
        let mut is_unsaved = false;
        for (at, line) in assembly::lines(&text).map(|(at, line)| (at, line.trim_start())) {
            if line.starts_with("TEXT") && line.contains("(SB)") && line.contains("$0") {
                is_unsaved = true;
            } else if is_unsaved {
                if writes(line, register) {
                    cx.report((&file, at), "frame pointer is clobbered before saving");
                }
                let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                let is_jump = matches!(line.split_whitespace().next(), Some("B" | "JMP" | "RET" | "RET;"));
                is_unsaved = !is_jump && !words.any(|word| word == register);
            }
        }
    }
    Some(())
}

/// The destination comes last. On arm64 it can be a pair: `LDP 8(R0), (R29, R30)`.
fn writes(line: &str, register: &str) -> bool {
    let loads_pair = ["LDP", "LDAXP", "LDXP", "CASP"].iter().any(|opcode| line.starts_with(opcode));
    line.rsplit_once(',').is_some_and(|(_, last)| last.trim_start() == register)
        || loads_pair && line.rsplit_once('(').is_some_and(|(_, pair)| pair.contains(',') && pair.contains(register))
}
