//! Numbers the nodes of a file, so that each knows its kind, its parent and its children.
//!
//! The children of a node have consecutive numbers, all greater than the node's own. So a list of
//! arguments or statements is a range, and a walk needs no stack, however deep the tree is.

use std::ops::{Index, Range};

use crate::ast::StmtId;
use crate::{Bodies, Delimiter, File, Kind, Span, Syntax, Tree};

/// An index over a [`File`] and its [`Bodies`]. It refers to their nodes, and copies none.
#[derive(Debug, Default)]
pub struct NodeTable {
    entries: Vec<Entry>,
    roots: u32,
}

/// What a [`NodeTable`] knows about one node.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub syntax: Syntax,
    pub kind: Kind,
    /// Whether `syntax` is in the tree of the [`Bodies`], and not in the file's own.
    pub in_bodies: bool,
    parent: u32,
    first_child: u32,
    end_of_children: u32,
}

const NO_PARENT: u32 = u32::MAX;

impl Entry {
    /// Its children are added when its turn comes.
    #[inline(always)]
    fn new(syntax: Syntax, parent: u32, in_bodies: bool, file: &File, bodies: &Bodies) -> Entry {
        let kind = Kind::of(syntax, if in_bodies { &bodies.tree } else { &file.tree }, &file.decls);
        Entry { syntax, kind, in_bodies, parent, first_child: 0, end_of_children: 0 }
    }

    #[inline]
    pub fn parent(&self) -> Option<u32> {
        (self.parent != NO_PARENT).then_some(self.parent)
    }

    /// In source order.
    #[inline]
    pub fn children(&self) -> Range<u32> {
        self.first_child..self.end_of_children
    }

    /// The tree that holds it.
    #[inline]
    pub fn tree<'t>(&self, file: &'t File, bodies: &'t Bodies) -> &'t Tree {
        if self.in_bodies { &bodies.tree } else { &file.tree }
    }
}

impl NodeTable {
    /// Its roots are the package name and the declarations.
    pub fn of_file(file: &File, bodies: &Bodies) -> NodeTable {
        let decls = (0..file.decls.len() as u32).map(Syntax::Decl);
        let roots = file.package.map(Syntax::Ident).into_iter().chain(decls);
        // Statements, selectors' names and the rest add about half as much again.
        let mut entries = Vec::with_capacity((file.tree.expr_count() + bodies.tree.expr_count()) * 13 / 8);
        entries.extend(roots.map(|root| Entry::new(root, NO_PARENT, false, file, bodies)));
        NodeTable::below(entries, file, bodies)
    }

    /// Its only root is one block, which is either among the `bodies` or in the file's own tree.
    pub fn of_block(block: StmtId, in_bodies: bool, file: &File, bodies: &Bodies) -> NodeTable {
        NodeTable::below(vec![Entry::new(Syntax::Stmt(block), NO_PARENT, in_bodies, file, bodies)], file, bodies)
    }

    /// Goes through one root at a time, so that the part of the tree at hand stays in the processor's cache.
    fn below(roots: Vec<Entry>, file: &File, bodies: &Bodies) -> NodeTable {
        let mut table = NodeTable { roots: roots.len() as u32, entries: roots };
        for root in table.roots() {
            let (mut node, mut next) = (root, table.len());
            loop {
                // More than half of all nodes are these leaves.
                if !matches!(table[node].kind, Kind::Name | Kind::Literal) {
                    table.add_children(node, file, bodies);
                }
                if next == table.len() {
                    break;
                }
                (node, next) = (next, next + 1);
            }
        }
        table
    }

    #[inline(always)]
    fn add_children(&mut self, node: u32, file: &File, bodies: &Bodies) {
        let entry = self[node];
        let (tree, decls, first_child) = (entry.tree(file, bodies), &file.decls[..], self.len());
        entry.syntax.for_each_child(
            tree,
            decls,
            #[inline(always)]
            |child| self.entries.push(Entry::new(child, node, entry.in_bodies, file, bodies)),
        );
        if let Syntax::Decl(index) = entry.syntax
            && let Some(block) = file.skipped_body(decls[index as usize].kind).and_then(|span| bodies.block(span))
        {
            self.entries.push(Entry::new(Syntax::Stmt(block), node, true, file, bodies));
        }
        let end_of_children = self.len();
        let entry = &mut self.entries[node as usize];
        (entry.first_child, entry.end_of_children) = (first_child, end_of_children);
    }

    #[inline]
    fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    /// Gives back spare room, for a caller that keeps it.
    pub fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
    }

    pub fn roots(&self) -> Range<u32> {
        0..self.roots
    }

    /// All nodes by number. Each comes after its parent, but they are not in source order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The children of the node's parent, or the roots.
    #[inline]
    pub fn siblings(&self, node: u32) -> Range<u32> {
        self[node].parent().map_or(self.roots(), |parent| self[parent].children())
    }

    /// It lies within that of its parent, and overlaps no sibling.
    #[inline]
    pub fn span(&self, node: u32, file: &File, bodies: &Bodies) -> Span {
        let entry = &self[node];
        let tree = entry.tree(file, bodies);
        let span = entry.syntax.span(tree, &file.decls);
        match entry.syntax {
            // In `func (r T) f(x int)`, the keyword is parted from the parameters by other nodes.
            Syntax::Expr(ty) if entry.kind == Kind::FuncType && self[entry.parent].kind == Kind::FuncDecl => {
                // Its anchor is the bracket of any type parameters, which are its siblings.
                let params = tree.delimiter(Delimiter::Params(tree[ty].anchor));
                let start = params.map_or(tree[ty].anchor, |params| params.start);
                // After a syntax error the parameters may be missing, and their place past the end.
                Span::new(start.min(span.end), span.end)
            }
            _ => span,
        }
    }

    /// Visits some siblings and all inside them.
    pub fn walk(&self, siblings: Range<u32>) -> Walk<'_> {
        Walk { table: self, siblings, last: None, depth: 0, descend: true }
    }
}

impl Index<u32> for NodeTable {
    type Output = Entry;

    #[inline]
    fn index(&self, node: u32) -> &Entry {
        &self.entries[node as usize]
    }
}

/// Iterates over nodes in source order, each before its children.
#[derive(Clone)]
pub struct Walk<'t> {
    table: &'t NodeTable,
    /// The outermost nodes that are still to come.
    siblings: Range<u32>,
    last: Option<u32>,
    depth: usize,
    /// Whether the children of the last node are wanted.
    descend: bool,
}

impl Walk<'_> {
    /// How many nodes of this walk enclose the one just returned.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Leaves out what is inside the node just returned.
    pub fn skip_children(&mut self) {
        self.descend = false;
    }

    #[inline]
    fn after(&mut self, mut node: u32) -> Option<u32> {
        let children = self.table[node].children();
        if std::mem::replace(&mut self.descend, true) && !children.is_empty() {
            self.depth += 1;
            return Some(children.start);
        }
        while self.depth > 0 {
            let parent = self.table[node].parent;
            if node + 1 < self.table[parent].end_of_children {
                return Some(node + 1);
            }
            (node, self.depth) = (parent, self.depth - 1);
        }
        None
    }
}

impl Iterator for Walk<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        self.last = self.last.and_then(|last| self.after(last)).or_else(|| self.siblings.next());
        self.last
    }
}
