//! Lists of nodes, and walks over them.

use std::fmt;
use std::ops::Range;

use super::{File, Node};

/// Nodes that stand side by side, such as the arguments of a call. It is a view, and costs nothing to make or copy.
#[derive(Clone, Copy)]
pub struct Nodes<'p> {
    file: File<'p>,
    start: u32,
    end: u32,
}

/// Iterates over [`Nodes`].
#[derive(Clone)]
pub struct NodesIter<'p> {
    file: File<'p>,
    numbers: Range<u32>,
}

/// Visits nodes in source order, each before its children. No tree is too deep for it.
#[derive(Clone)]
pub struct Walk<'p> {
    file: File<'p>,
    numbers: gander_syntax::Walk<'p>,
}

impl<'p> Nodes<'p> {
    #[inline]
    pub(super) fn new(file: File<'p>, numbers: Range<u32>) -> Self {
        Nodes { file, start: numbers.start, end: numbers.end }
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<Node<'p>> {
        self.iter().nth(index)
    }

    #[inline]
    pub fn first(self) -> Option<Node<'p>> {
        self.iter().next()
    }

    #[inline]
    pub fn last(self) -> Option<Node<'p>> {
        self.iter().next_back()
    }

    /// The node, if there is exactly one.
    #[inline]
    pub fn only(self) -> Option<Node<'p>> {
        self.first().filter(|_| self.len() == 1)
    }

    /// The nodes, if there are exactly `N`.
    #[inline]
    pub fn array<const N: usize>(self) -> Option<[Node<'p>; N]> {
        (self.len() == N).then(|| std::array::from_fn(|index| self.file.node(self.start + index as u32)))
    }

    /// All but the first `count`.
    #[inline]
    pub fn skip(self, count: usize) -> Nodes<'p> {
        Nodes { start: self.start + count.min(self.len()) as u32, ..self }
    }

    /// The first `count`, or all if there are fewer.
    #[inline]
    pub fn take(self, count: usize) -> Nodes<'p> {
        Nodes { end: self.start + count.min(self.len()) as u32, ..self }
    }

    /// How many come before the first that fails the test, which all later ones must fail too.
    pub(super) fn partition_point(self, test: impl Fn(Node<'p>) -> bool) -> usize {
        let (mut low, mut high) = (self.start, self.end);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if test(self.file.node(middle)) { (middle + 1, high) } else { (low, middle) };
        }
        (low - self.start) as usize
    }

    pub fn contains(self, node: Node<'p>) -> bool {
        self.index_of(node).is_some()
    }

    /// The index of `node`, if it is among them.
    pub fn index_of(self, node: Node<'p>) -> Option<usize> {
        (node.file == self.file && (self.start..self.end).contains(&node.number))
            .then(|| (node.number - self.start) as usize)
    }

    #[inline]
    pub fn iter(self) -> NodesIter<'p> {
        NodesIter { file: self.file, numbers: self.start..self.end }
    }

    pub fn to_vec(self) -> Vec<Node<'p>> {
        self.iter().collect()
    }

    /// Visits them and all inside them.
    #[inline]
    pub fn walk(self) -> Walk<'p> {
        Walk { file: self.file, numbers: self.file.table().walk(self.start..self.end) }
    }
}

impl<'p> IntoIterator for Nodes<'p> {
    type Item = Node<'p>;
    type IntoIter = NodesIter<'p>;

    #[inline]
    fn into_iter(self) -> NodesIter<'p> {
        self.iter()
    }
}

impl fmt::Debug for Nodes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(*self).finish()
    }
}

impl<'p> Iterator for NodesIter<'p> {
    type Item = Node<'p>;

    #[inline]
    fn next(&mut self) -> Option<Node<'p>> {
        self.numbers.next().map(|number| self.file.node(number))
    }

    #[inline]
    fn nth(&mut self, index: usize) -> Option<Node<'p>> {
        self.numbers.nth(index).map(|number| self.file.node(number))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.numbers.size_hint()
    }
}

impl DoubleEndedIterator for NodesIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.numbers.next_back().map(|number| self.file.node(number))
    }
}

impl ExactSizeIterator for NodesIter<'_> {}

impl Walk<'_> {
    /// How many nodes of this walk enclose the one just returned.
    pub fn depth(&self) -> usize {
        self.numbers.depth()
    }

    /// Leaves out what is inside the node just returned.
    pub fn skip_children(&mut self) {
        self.numbers.skip_children();
    }
}

impl<'p> Iterator for Walk<'p> {
    type Item = Node<'p>;

    #[inline]
    fn next(&mut self) -> Option<Node<'p>> {
        self.numbers.next().map(|number| self.file.node(number))
    }
}
