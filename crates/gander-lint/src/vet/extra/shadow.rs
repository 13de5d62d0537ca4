use gander::analysis::Cx;
use gander::{File, Kind, Node, NodeKind, Nodes, Object, Package};
use rustc_hash::FxHashMap;

use crate::support::quote;
use crate::vet::common::line_of;

rule! {
    /// A variable hides another of the same name and type, which is used again later.
    ///
    /// Often `:=` was written for `=`, and the outer variable never gets the value. `x := x` is taken to be meant.
    /// With the setting `shadow.strict`, the later use is not required.
    ///
    /// ```go,flagged
    /// func try(steps []func() error) (err error) {
    ///     for _, step := range steps {
    ///         if err := step(); err != nil {
    ///             break
    ///         }
    ///     }
    ///     return err
    /// }
    /// ```
    /// ```go,mended
    /// func try(steps []func() error) (err error) {
    ///     for _, step := range steps {
    ///         if err = step(); err != nil {
    ///             break
    ///         }
    ///     }
    ///     return err
    /// }
    /// ```
    shadow, on packages(package)
}

/// The index of a file, and an offset in it. Files count as one text, with the tests last.
type Place = (usize, u32);

fn package<'p>(cx: &Cx<'p>, package: Package<'p>) -> Option<()> {
    let mut files: Vec<_> = package.files().collect();
    files.sort_by_key(|&file| file.is_test());
    let is_strict = cx.flag("shadow.strict") == Some(true);
    let mentions = mentions(&files, is_strict);

    for (index, file) in files.iter().enumerate() {
        for name in file.walk().filter_map(declared_names).flatten() {
            let Some(hidden) = hidden_by(name) else { continue };
            let (here, places) = ((index, name.span().start), mentions.get(&hidden).map_or(&[][..], Vec::as_slice));
            let (before, after) = places.split_at(places.partition_point(|&place| place < here));
            let is_used_later = || after.first().is_some_and(|next| is_same_variable(hidden, name, next.1));
            if !before.is_empty() && (is_strict || is_used_later()) {
                let line = hidden.node().map_or(0, line_of);
                cx.report(name, format!("declaration of {} shadows declaration at line {line}", quote(hidden.name())));
            }
        }
    }
    Some(())
}

/// Where each object is named, in order.
fn mentions<'p>(files: &[File<'p>], only_declarations: bool) -> FxHashMap<Object<'p>, Vec<Place>> {
    let mut mentions = FxHashMap::<_, Vec<_>>::default();
    for (index, file) in files.iter().enumerate() {
        for name in file.walk().filter(|node| node.tag() == Kind::Name) {
            if let Some(object) = name.definition().or_else(|| name.referent().filter(|_| !only_declarations)) {
                mentions.entry(object).or_default().push((index, name.span().start));
            }
        }
    }
    mentions
}

/// The names of a `:=` or `var`, unless it only makes copies under the same names.
fn declared_names(node: Node<'_>) -> Option<Nodes<'_>> {
    let (names, values) = match node.kind() {
        NodeKind::Define { left, right } => (left, right),
        NodeKind::ValueSpec { names, values, .. } if node.parent()?.tag() == Kind::VarDecl => (names, values),
        _ => return None,
    };
    let is_copy = |(name, value): (Node, Node)| match value.kind() {
        NodeKind::Assert { base, .. } if node.tag() == Kind::Define => {
            base.name().is_none() || base.name() == name.name()
        }
        _ => value.name() == name.name(),
    };
    (names.len() != values.len() || !names.iter().zip(values).all(is_copy)).then_some(names)
}

/// A new variable is not yet in scope where its name stands.
fn hidden_by(name: Node<'_>) -> Option<Object<'_>> {
    let variable = name.definition().filter(|it| it.name() != "_" && !it.is_package_level())?;
    let hidden = name.file().lookup(variable.name(), name.span().start)?;
    (hidden.package().is_some() && hidden.ty().is_identical(variable.ty())).then_some(hidden)
}

/// Each clause of a type switch has a variable of its own.
fn is_same_variable<'p>(hidden: Object<'p>, at: Node<'p>, later: u32) -> bool {
    let clause = at.ancestors().find(|outer| outer.tag() == Kind::CaseClause && outer.implicit() == Some(hidden));
    clause.is_none_or(|clause| later < clause.span().end)
}
