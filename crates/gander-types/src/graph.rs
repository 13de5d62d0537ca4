//! A directed graph over the numbers from zero.

use std::ops::Range;

pub(crate) struct Graph {
    /// The edges of node `n` are `targets[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    pub fn new(nodes: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Graph {
        let mut starts = vec![0; nodes + 1];
        edges.clone().for_each(|(from, _)| starts[from as usize] += 1);
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        let mut targets = vec![0; starts[nodes] as usize];
        for (from, to) in edges {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
        }
        Graph { starts, targets }
    }

    pub fn nodes(&self) -> Range<u32> {
        0..self.starts.len() as u32 - 1
    }

    /// In no particular order, and possibly with repeats.
    pub fn successors(&self, node: u32) -> &[u32] {
        &self.targets[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Labels each node that can be reached from `roots` with one node of its strongly connected
    /// component, and the others with themselves.
    pub fn components(&self, roots: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut labels: Vec<u32> = self.nodes().collect();
        self.visit_components(roots, |members| members.iter().for_each(|&member| labels[member as usize] = members[0]));
        labels
    }

    /// Whether a way leads from `node` back to it, given the labels of [`Self::components`].
    pub fn is_on_cycle(&self, node: u32, components: &[u32]) -> bool {
        self.successors(node).iter().any(|&next| components[next as usize] == components[node as usize])
    }

    /// Visits each strongly connected component that can be reached from `roots`, after those that it
    /// leads to. This is Tarjan's algorithm, without recursion.
    pub fn visit_components(&self, roots: impl Iterator<Item = u32>, mut visit: impl FnMut(&[u32])) {
        const DONE: u32 = u32::MAX;
        // Zero for a node not yet seen; else the lowest position on `open` that it reaches, plus one.
        let mut low = vec![0; self.nodes().len()];
        let (mut open, mut walk) = (Vec::new(), Vec::<(u32, u32, &[u32])>::new());
        for root in roots {
            let mut next = Some(root).filter(|&root| low[root as usize] == 0);
            loop {
                if let Some(node) = next.take() {
                    open.push(node);
                    low[node as usize] = open.len() as u32;
                    walk.push((node, open.len() as u32, self.successors(node)));
                }
                let Some(&mut (node, position, ref mut rest)) = walk.last_mut() else { break };
                match rest.first() {
                    Some(&successor) if low[successor as usize] == 0 => next = Some(successor),
                    Some(&successor) => {
                        low[node as usize] = low[node as usize].min(low[successor as usize]);
                        *rest = &rest[1..];
                    }
                    None if low[node as usize] < position => _ = walk.pop(),
                    None => {
                        visit(&open[position as usize - 1..]);
                        open.drain(position as usize - 1..).for_each(|member| low[member as usize] = DONE);
                        walk.pop();
                    }
                }
            }
        }
    }
}
