//! The function bodies that an outline left out.

use crate::ast::{Body, Decl, StmtId};
use crate::{File, Options, Span, Tree, parse_body};

/// Function bodies of one file, in a tree of their own. With the file's outline, they are the whole file.
#[derive(Debug, Default)]
pub struct Bodies {
    pub tree: Tree,
    /// Whether one of them has an error. To learn which, parse the file without skipping.
    pub malformed: bool,
    /// Each block with the offset at which it starts, in source order.
    blocks: Vec<(u32, StmtId)>,
}

/// About as dense as code gets. Room that is never written to costs next to nothing.
const BYTES_PER_EXPRESSION: usize = 6;
const LARGEST_RESERVATION: usize = 4 << 20;

impl Bodies {
    /// Parses the bodies at `spans`, which come in source order.
    pub fn parse(source: &[u8], spans: impl IntoIterator<Item = Span> + Clone, options: &Options) -> Bodies {
        let size: usize = spans.clone().into_iter().map(|span| span.range().len()).sum();
        let tree = Tree::with_room_for(size.min(LARGEST_RESERVATION) / BYTES_PER_EXPRESSION);
        let mut bodies = Bodies { tree, ..Bodies::default() };
        for span in spans {
            let (block, well_formed) = parse_body(source, span, options, &mut bodies.tree);
            bodies.blocks.push((span.start, block));
            bodies.malformed |= !well_formed;
        }
        bodies
    }

    /// The block for a [`Body::Skipped`], if that was among those parsed.
    pub fn block(&self, skipped: Span) -> Option<StmtId> {
        self.blocks.binary_search_by_key(&skipped.start, |&(start, _)| start).ok().map(|index| self.blocks[index].1)
    }

    /// Gives back spare room, for a caller that keeps them.
    pub fn shrink_to_fit(&mut self) {
        self.tree.shrink_to_fit();
    }
}

impl File {
    /// The spans of the bodies that were left out, in source order.
    pub fn skipped_bodies(&self) -> impl Iterator<Item = Span> + Clone {
        self.decls.iter().filter_map(|decl| self.skipped_body(decl.kind))
    }

    pub(crate) fn skipped_body(&self, decl: Decl) -> Option<Span> {
        let Decl::Func(func) = decl else { return None };
        if let Body::Skipped(span) = self.tree[func].body { Some(span) } else { None }
    }
}
