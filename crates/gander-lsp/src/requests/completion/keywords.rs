//! The keywords that the grammar allows at the cursor.

use gander::{Kind, Node, TokenKind, Unit};

use super::place::{Place, Role};
use super::{Candidate, What};
use crate::mend::closers;
use crate::requests::Cursor;
use crate::requests::half_typed::Typing;
use crate::workspace::{Workspace, dir_of, is_test};

const STATEMENTS: &[&str] = &["if", "return", "for", "var", "switch", "defer", "go", "select", "const", "type", "goto"];
const TYPES: &[&str] = &["struct", "func", "map", "interface", "chan"];

pub fn candidates<'p>(place: &Place<'p>) -> impl Iterator<Item = Candidate<'p>> {
    let previous = place.typing.previous().map(|token| token.kind);
    let words = match (place.role, previous) {
        (_, Some(TokenKind::Dot)) | (Role::Label | Role::Definition, _) => Vec::new(),
        (_, Some(TokenKind::RightBrace)) => vec!["else"],
        (_, Some(TokenKind::Else)) => vec!["if"],
        (_, Some(TokenKind::Go | TokenKind::Defer)) => vec!["func"],
        (Role::Statement, _) => [STATEMENTS, &place.node.map(branches).unwrap_or_default()].concat(),
        // The parser takes nothing else directly in a `switch` or a `select`.
        _ if place.node.is_none() => vec!["case", "default"],
        (Role::Type, _) => TYPES.to_vec(),
        (Role::Value, _) if is_in_for_header(place.typing) => vec!["range"],
        (Role::Value, _) if place.typed.is_empty() => Vec::new(),
        (Role::Value, _) => vec!["func", "map", "struct"],
    };
    let typed = place.typed;
    words.into_iter().filter(move |word| word.starts_with(typed)).map(|word| Candidate::new(What::Keyword(word), 0.0))
}

/// The keywords that only some statements can have in them.
fn branches(node: Node<'_>) -> Vec<&'static str> {
    let around: Vec<_> = node.ancestors().map(Node::tag).take_while(|&kind| kind != Kind::FuncLit).collect();
    let is_in = |kinds: &[Kind]| around.iter().any(|kind| kinds.contains(kind));
    let words = [
        ("break", is_in(&[Kind::For, Kind::Range, Kind::Switch, Kind::Select])),
        ("continue", is_in(&[Kind::For, Kind::Range])),
        ("case", matches!(around.get(1), Some(Kind::CaseClause | Kind::CommClause))),
        ("default", matches!(around.get(1), Some(Kind::CaseClause | Kind::CommClause))),
        ("fallthrough", around.get(1) == Some(&Kind::CaseClause)),
    ];
    words.into_iter().filter(|&(_, is_allowed)| is_allowed).map(|(word, _)| word).collect()
}

/// In `for |` and `for k, v := |`.
fn is_in_for_header(typing: &Typing) -> bool {
    use TokenKind::{Assign, Comma, Define, For, Name};
    let mut kinds = typing.before.iter().rev().map(|token| token.kind);
    match kinds.next() {
        Some(Define | Assign) => kinds.find(|kind| !matches!(kind, Name | Comma)) == Some(For),
        last => last == Some(For),
    }
}

/// The words that fit in the package clause and between declarations, if the cursor is there.
pub fn outside_declarations(typing: &Typing, cursor: &Cursor, workspace: &Workspace) -> Option<Vec<String>> {
    let is_at_margin = typing.text[..typing.word.start as usize].ends_with(b"\n");
    let words = match &typing.before[..] {
        [] => package_names(cursor, workspace).into_iter().map(|name| format!("package {name}")).collect(),
        [only] if only.kind == TokenKind::Package => package_names(cursor, workspace),
        _ if is_at_margin && closers(typing.declaration()).is_empty() => {
            ["func", "type", "var", "const", "import"].map(String::from).into()
        }
        _ => return None,
    };
    Some(words.into_iter().filter(|word: &String| word.starts_with(typing.text_of(typing.word))).collect())
}

/// That of the other files in the directory, or else its own name, or `main`.
fn package_names(cursor: &Cursor, workspace: &Workspace) -> Vec<String> {
    let (dir, snapshot) = (dir_of(&cursor.path), workspace.home_snapshot(&cursor.path));
    let units = snapshot.iter().flat_map(|snapshot| snapshot.units());
    let mut beside =
        units.filter(|unit| unit.dir() == dir && unit.files().any(|path| path != cursor.path)).map(Unit::name);
    let of_dir = dir.file_name().and_then(|name| name.to_str()).filter(|name| gander::is_identifier(name));
    let mut names: Vec<_> = match beside.find(|name| !name.is_empty()) {
        Some(name) => vec![name.trim_end_matches("_test").to_owned()],
        None => of_dir.filter(|&name| name != "main").into_iter().chain(["main"]).map(String::from).collect(),
    };
    if is_test(&cursor.path) {
        names.insert(1, format!("{}_test", names[0]));
    }
    names
}
