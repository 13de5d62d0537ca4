mod arch;
mod frame;
mod routine;

use std::sync::LazyLock;

use gander::analysis::Cx;
use gander::{ObjectKind, Package};
use regex_lite::Regex;

use self::arch::Arch;
use self::frame::Frame;
use self::routine::Routine;
use crate::vet::common::{assembly, pattern};

rule! {
    /// A function in assembly does not match its declaration in Go.
    ///
    /// The assembler takes the offset in `x+8(FP)` on trust and ignores the name. This rule checks the names, the
    /// offsets and the sizes of the moves, the size of the arguments in the `TEXT` line, and that a result is written.
    ///
    /// ```go,flagged
    /// -- reset.go --
    /// func reset(counter *uint64)
    /// -- reset.s --
    /// TEXT ·reset(SB), 0, $0-16
    ///     RET
    /// ```
    /// ```go,mended
    /// -- reset.go --
    /// func reset(counter *uint64)
    /// -- reset.s --
    /// TEXT ·reset(SB), 0, $0-8
    ///     RET
    /// ```
    asmdecl, on declarations(package)
}

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    let symbol = r"\bTEXT\b(?<package>.*)·(?<name>[^(]+)\(SB\)";
    let flags = r"[\t ]*,[\t ]*(?<flags>[0-9A-Z|+()]+)";
    let sizes = r"[\t ]*,[\t ]*\$(?<locals>-?[0-9]+)(-(?<arguments>[0-9]+))?";
    pattern(&format!("{symbol}({flags})?({sizes})?"))
});

fn package<'p>(cx: &Cx<'p>, package: Package<'p>) -> Option<()> {
    let arch = Arch::named(&package.program().target().goarch)?;
    for (file, text) in assembly::files(cx) {
        for mut routine in routines(package, arch, &text) {
            routine.finish();
            for (at, fault) in routine.faults {
                cx.report((&file, at), format!("[{}] {}: {fault}", arch.name, routine.name));
            }
        }
    }
    Some(())
}

/// Those of this package. `TEXT name<>(SB)` and `TEXT other·name(SB)` are passed over.
fn routines<'t, 'p>(package: Package<'p>, arch: &'static Arch, text: &'t [u8]) -> Vec<Routine<'t, 'p>> {
    let frame = |name: &str| {
        let function = package.lookup(name).filter(|it| it.kind() == ObjectKind::Func)?;
        Frame::of(&function.ty().signature()?, arch)
    };
    let is_own = |path: &str| path.is_empty() || path.replace('∕', "/") == package.path();
    let (mut finished, mut current) = (Vec::new(), None);
    for (at, line) in assembly::lines(text) {
        if line.contains("TEXT") && line.contains("SB") {
            let heading = HEADING.captures(line).filter(|heading| is_own(heading["package"].trim()));
            finished.extend(std::mem::replace(&mut current, heading.map(|it| Routine::new(at, &it, arch, frame))));
        } else if let Some(routine) = &mut current {
            routine.read(at, line);
        }
    }
    finished.extend(current);
    finished
}
