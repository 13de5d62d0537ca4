//! Code actions: quick fixes for errors and findings, refactorings, and what editors run on saving.
//!
//! As with a rename, no rule here says when a refactoring compiles. The edited text is checked, and one that
//! would add an error is not offered.

mod declare;
mod extract;
mod fill;
mod imports;
mod source;
mod stubs;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gander::{Code, Diagnostic, Edit, Effort, File, Kind, Node, Program, Span};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, CodeActionTriggerKind, DiagnosticSeverity,
};

use super::format::import_edits;
use super::recorded;
use crate::findings;
use crate::protocol::Result;
use crate::spell::Speller;
use crate::text::meet;
use crate::workspace::{WHOLE, Workspace};

pub const KINDS: [CodeActionKind; 5] = [
    CodeActionKind::QuickFix,
    CodeActionKind::RefactorExtract,
    CodeActionKind::RefactorRewrite,
    CodeActionKind::SourceOrganizeImports,
    CodeActionKind::SourceFixAll,
];

/// Edits to one file.
struct Action {
    title: String,
    path: PathBuf,
    edits: Vec<Edit>,
}

impl Action {
    fn new(title: impl Into<String>, file: File<'_>, edits: impl IntoIterator<Item = Edit>) -> Action {
        let mut edits = Vec::from_iter(edits);
        edits.sort();
        Action { title: title.into(), path: file.path().into(), edits }
    }

    /// Adds the imports for what `speller` has written.
    fn spelled<'p>(title: impl Into<String>, file: File<'p>, edit: Edit, speller: &Speller<'p>) -> Action {
        Action::new(title, file, speller.imports().into_iter().chain([edit]))
    }
}

pub fn actions(params: CodeActionParams, workspace: &Workspace) -> Result<Option<Vec<CodeActionResponse>>> {
    let path = workspace.path(&params.text_document.uri)?;
    let (program, lines) = (workspace.record(&path)?, workspace.lines(&path)?);
    let (file, selection, context) = (recorded(&path, &program)?, lines.span(params.range), &params.context);
    let is_wanted = |kind: &CodeActionKind| {
        let name = String::from(kind.clone());
        let covers =
            |wanted: &CodeActionKind| format!("{name}.").starts_with(&format!("{}.", String::from(wanted.clone())));
        context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let (mut offered, mut places) = (Vec::new(), workspace.places());
    let mut offer = |action: Action, kind, cause: Option<Span>, is_preferred: bool| {
        let causes = context.diagnostics.iter().filter(|shown| cause == Some(lines.span(shown.range)));
        offered.push(CodeActionResponse::from(CodeAction {
            title: action.title,
            kind: Some(kind),
            diagnostics: cause.map(|_| causes.cloned().collect()),
            is_preferred: is_preferred.then_some(true),
            edit: Some(places.edit(action.edits.into_iter().map(|edit| (&*action.path, edit)))),
            ..Default::default()
        }));
    };

    // Editors ask at each move of the cursor, which is too often to run the rules without a reason.
    let shows_finding = context.diagnostics.iter().any(|shown| shown.severity == Some(DiagnosticSeverity::Warning));
    let is_deliberate = context.trigger_kind != Some(CodeActionTriggerKind::Automatic) || context.only.is_some();
    let wants_findings = is_wanted(&CodeActionKind::QuickFix) || is_wanted(&CodeActionKind::SourceFixAll);
    let findings = match wants_findings && (shows_finding || is_deliberate) {
        true => findings::of(&[&path], &workspace.home(&path)?, workspace).unwrap_or_default(),
        false => Vec::new(),
    };
    if is_wanted(&CodeActionKind::QuickFix) {
        let spans: Vec<_> = context.diagnostics.iter().map(|shown| lines.span(shown.range)).collect();
        let place = |error: &Diagnostic| {
            let span = error.location.as_ref().filter(|location| *location.file.path == *path)?.marked();
            (meet(span, selection) || spans.contains(&span)).then_some(span)
        };
        let near = program.diagnostics().iter().chain(&findings).filter_map(|error| Some((error, place(error)?)));
        for (error, span) in near.take(MAX_ERRORS) {
            let fixes = if error.rule.is_some() {
                source::fixes(error, &path, workspace)
            } else {
                quick_fixes(error, span, file, workspace)
            };
            for (nth, action) in fixes.into_iter().enumerate() {
                offer(action, CodeActionKind::QuickFix, Some(span), nth == 0);
            }
        }
    }
    if is_wanted(&CodeActionKind::SourceFixAll)
        && is_deliberate
        && let Some(action) = source::fix_all(&findings, &path, workspace)
    {
        offer(action, CodeActionKind::SourceFixAll, None, false);
    }
    if is_wanted(&CodeActionKind::SourceOrganizeImports)
        && is_deliberate
        && let Some(edits) = import_edits(file, workspace)
    {
        offer(Action::new("Organize imports", file, edits), CodeActionKind::SourceOrganizeImports, None, false);
    }
    type Refactoring = for<'p> fn(File<'p>, Span) -> Option<Action>;
    let refactorings: [(_, Refactoring); 3] = [
        (CodeActionKind::RefactorRewrite, fill::literal),
        (CodeActionKind::RefactorRewrite, fill::switch),
        (CodeActionKind::RefactorExtract, extract::variable),
    ];
    for (kind, refactoring) in refactorings.into_iter().filter(|(kind, _)| is_wanted(kind)) {
        if let Some(action) = refactoring(file, selection).filter(|action| adds_no_error(action, workspace)) {
            offer(action, kind, None, false);
        }
    }
    workspace.unless_cancelled()?;
    Ok(Some(offered))
}

/// Of the errors in a large selection, only so many get fixes.
const MAX_ERRORS: usize = 20;

/// The likeliest comes first.
fn quick_fixes(error: &Diagnostic, span: Span, file: File<'_>, workspace: &Workspace) -> Vec<Action> {
    let mut fixes: Vec<_> = error.fixes.iter().map(|fix| Action::new(&fix.title, file, fix.edits.clone())).collect();
    let nodes = file.enclosing(Span::new(span.start, span.start + 1));
    let Some(&node) = nodes.last() else { return fixes };
    let imports = imports::choices(error, node, workspace).into_iter();
    fixes.extend(Vec::from_iter(imports.filter(|import| fixes.iter().all(|fix| fix.title != import.title))));
    match error.code {
        Code::UndeclaredName | Code::MissingFieldOrMethod => fixes.extend(declare::missing(node, workspace)),
        _ => fixes.extend(stubs::methods(&nodes, workspace).filter(|action| adds_no_error(action, workspace))),
    }
    fixes
}

fn adds_no_error(action: &Action, workspace: &Workspace) -> bool {
    let path = &*action.path;
    let compare = || -> Result<bool> {
        let (text, applied) = gander::fix::apply(&workspace.read(path)?, [&action.edits[..]]);
        let after = errors_with(path, text, workspace)?;
        let before = if after.is_empty() { Vec::new() } else { errors_in(path, &*workspace.record(path)?) };
        let count = |all: &[Diagnostic], code: Code| all.iter().filter(|error| error.code == code).count();
        let codes = BTreeSet::from_iter(after.iter().map(|error| error.code));
        Ok(applied[0] && codes.into_iter().all(|code| count(&after, code) <= count(&before, code)))
    };
    compare().unwrap_or(false)
}

/// Those that a file would have with another text.
fn errors_with(path: &Path, text: Vec<u8>, workspace: &Workspace) -> Result<Vec<Diagnostic>> {
    let mut session = workspace.session(&workspace.home(path)?)?;
    session.set_buffer(path, text);
    Ok(errors_in(path, &workspace.check_part(&session.snapshot()?.without_cgo(), path, WHOLE, Effort::Check)?))
}

fn errors_in(path: &Path, program: &Program) -> Vec<Diagnostic> {
    let is_here = |error: &&Diagnostic| error.location.as_ref().is_some_and(|at| *at.file.path == *path);
    program.diagnostics().iter().filter(is_here).cloned().collect()
}

/// The statement around a node before which another can be put.
fn statement_around(node: Node<'_>) -> Option<Node<'_>> {
    let is_listed = |inner: &Node| match inner.parent().map(Node::kind) {
        Some(gander::NodeKind::CaseClause { body, .. } | gander::NodeKind::CommClause { body, .. }) => {
            body.index_of(*inner).is_some()
        }
        _ => inner.parent().is_some_and(|parent| parent.tag() == Kind::Block),
    };
    node.ancestors().find(is_listed)
}

/// Where a new top-level declaration goes: at the end of the last line of the one around `node`.
fn after_declaration(node: Node<'_>) -> u32 {
    let text = node.file().text();
    let end = node.ancestors().last().unwrap_or(node).span().end.min(text.len() as u32);
    let line = text[end as usize..].split(|byte| matches!(byte, b'\r' | b'\n')).next().unwrap_or_default();
    if line.trim_ascii_start().starts_with(b"//") { end + line.len() as u32 } else { end }
}

/// `base`, or else the first of `base2`, `base3` and so on that is free.
fn free_name(base: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{base}{number}"));
    let is_free = |name: &String| !is_taken(name) && !gander::TokenKind::of_word(name.as_bytes()).is_keyword();
    [base.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

/// `URLPath` as `urlPath`.
fn unexported(name: &str) -> String {
    let capitals = name.chars().take_while(|c| c.is_uppercase()).count();
    let lowered = if capitals > 1 && name.chars().nth(capitals).is_some_and(char::is_lowercase) {
        capitals - 1
    } else {
        capitals
    };
    name.chars().take(lowered).flat_map(char::to_lowercase).chain(name.chars().skip(lowered)).collect()
}

/// A name for the value of an expression, after its last name or its type.
fn name_for(value: Node<'_>) -> String {
    let value = value.as_call().map_or(value, |call| call.callee).unparen();
    let named = if matches!(value.tag(), Kind::Selector | Kind::Unary) { value.children().last() } else { Some(value) };
    let own = named.and_then(Node::object).filter(|object| object.package().is_some());
    let of_type = || value.ty().and_then(|ty| ty.pointee().unwrap_or(ty).object());
    match own.or_else(of_type).map(|object| object.name()) {
        Some("error") => "err".into(),
        Some(name) => {
            let stem = ["Get", "get", "New", "new"].iter().find_map(|verb| name.strip_prefix(verb));
            unexported(stem.filter(|stem| stem.starts_with(char::is_uppercase)).unwrap_or(name))
        }
        None => "v".into(),
    }
}
