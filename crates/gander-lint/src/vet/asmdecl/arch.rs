//! What the check knows of each architecture.

pub struct Arch {
    pub name: &'static str,
    /// The size of an `int` and of a pointer, which is also the greatest alignment.
    pub word: u64,
    pub is_big_endian: bool,
    pub stack_pointer: &'static str,
    /// Whether a frame has a slot for the link register.
    pub has_link_register: bool,
    /// Under ABIInternal: the first result registers, and the instructions that set them without naming them.
    pub result_writers: &'static [&'static str],
}

const fn arch(name: &'static str, word: u64, stack_pointer: &'static str) -> Arch {
    Arch { name, word, stack_pointer, is_big_endian: false, has_link_register: true, result_writers: &[] }
}

pub const ALL: &[Arch] = &[
    Arch { has_link_register: false, ..arch("386", 4, "SP") },
    Arch { has_link_register: false, result_writers: &["AX", "X0", "SYSCALL"], ..arch("amd64", 8, "SP") },
    arch("arm", 4, "R13"),
    Arch { result_writers: &["R0", "F0", "SVC"], ..arch("arm64", 8, "RSP") },
    Arch { result_writers: &["R4", "F0", "SYSCALL"], ..arch("loong64", 8, "R3") },
    Arch { is_big_endian: true, ..arch("mips", 4, "R29") },
    arch("mipsle", 4, "R29"),
    Arch { is_big_endian: true, ..arch("mips64", 8, "R29") },
    arch("mips64le", 8, "R29"),
    Arch { is_big_endian: true, result_writers: &["R3", "F1", "SYSCALL"], ..arch("ppc64", 8, "R1") },
    Arch { result_writers: &["R3", "F1", "SYSCALL"], ..arch("ppc64le", 8, "R1") },
    Arch { result_writers: &["X10", "F10", "ECALL"], ..arch("riscv64", 8, "SP") },
    Arch { is_big_endian: true, ..arch("s390x", 8, "R15") },
    Arch { has_link_register: false, ..arch("wasm", 8, "SP") },
];

/// What an instruction does with its operands.
#[derive(Clone, Copy, Default)]
pub struct Access {
    /// In bytes, where it is known.
    pub source: Option<u64>,
    pub destination: Option<u64>,
    /// It loads the address of its source.
    pub is_address: bool,
}

impl Arch {
    pub fn named(name: &str) -> Option<&'static Arch> {
        ALL.iter().find(|arch| arch.name == name)
    }

    pub fn access(&self, opcode: &str) -> Access {
        match (self.name, opcode) {
            ("386", "FMOVLP") => Access { source: Some(8), destination: Some(4), is_address: false },
            ("386", "LEAL") | ("amd64", "LEAQ") => {
                Access { source: None, destination: Some(self.word), is_address: true }
            }
            _ => {
                let size = self.operand_size(opcode);
                Access { source: size, destination: size, is_address: false }
            }
        }
    }

    /// The last letters of most opcodes tell the size.
    fn operand_size(&self, opcode: &str) -> Option<u64> {
        let moved = opcode.strip_prefix("MOV");
        match self.name {
            "386" | "amd64" => x86_operand_size(opcode),
            "arm" => size_of_suffix(moved?, &[("B", 1), ("BU", 1), ("H", 2), ("HU", 2), ("W", 4), ("D", 8)]),
            "ppc64" | "ppc64le" => {
                let stem = ["ZU", "Z", "U", "BR"].iter().find_map(|mode| opcode.strip_suffix(mode)).unwrap_or(opcode);
                size_of_suffix(stem.get(stem.len().checked_sub(1)?..)?, &[("B", 1), ("H", 2), ("W", 4), ("D", 8)])
            }
            "loong64" | "mips" | "mipsle" | "mips64" | "mips64le" => size_of_suffix(
                moved?,
                &[("B", 1), ("BU", 1), ("H", 2), ("HU", 2), ("W", 4), ("WU", 4), ("F", 4), ("V", 8), ("D", 8)],
            ),
            "s390x" if opcode == "FMOVS" => Some(4),
            "s390x" if opcode == "FMOVD" => Some(8),
            "s390x" => {
                size_of_suffix(moved?, &[("B", 1), ("BZ", 1), ("H", 2), ("HZ", 2), ("W", 4), ("WZ", 4), ("D", 8)])
            }
            _ => None,
        }
    }
}

fn size_of_suffix(suffix: &str, sizes: &[(&str, u64)]) -> Option<u64> {
    sizes.iter().find(|it| it.0 == suffix).map(|it| it.1)
}

fn x86_operand_size(opcode: &str) -> Option<u64> {
    match opcode.as_bytes() {
        [b'F', .., b'D'] | [b'F', .., b'D', b'P'] => Some(8),
        [b'F', .., b'F'] | [b'F', .., b'F', b'P'] | [b'P', .., b'R', b'D'] | [.., b'S', b'S'] => Some(4),
        [.., b'S', b'D'] => Some(8),
        b"MOVO" | b"MOVOU" => Some(16),
        [b'S', b'E', b'T', ..] | [.., b'B'] => Some(1),
        [.., b'W'] => Some(2),
        [.., b'L'] => Some(4),
        [.., b'D' | b'Q'] => Some(8),
        _ => None,
    }
}
