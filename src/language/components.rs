//! The strongly connected components of a graph.

use std::ops::Range;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// The components, ranked so that no edge leads to a later one.
#[derive(Debug)]
pub(crate) struct Components {
    by_rank: Vec<u32>,
    ranks: Vec<u32>,
    of_node: Vec<u32>,
    starts: Vec<usize>,
}

impl Components {
    pub fn new(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Components {
        let mut graph = DiGraph::<(), ()>::with_capacity(nodes, nodes);
        for _ in 0..nodes {
            graph.add_node(());
        }
        for (from, to) in edges {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
        let (mut ranks, mut of_node) = (vec![0; nodes], vec![0; nodes]);
        let (mut by_rank, mut starts) = (Vec::with_capacity(nodes), vec![0]);
        for (component, members) in kosaraju_scc(&graph).into_iter().enumerate() {
            for node in members.into_iter().map(NodeIndex::index) {
                ranks[node] = by_rank.len() as u32;
                of_node[node] = component as u32;
                by_rank.push(node as u32);
            }
            starts.push(by_rank.len());
        }
        Components {
            by_rank,
            ranks,
            of_node,
            starts,
        }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn rank(&self, node: usize) -> usize {
        self.ranks[node] as usize
    }

    #[inline]
    pub fn node(&self, rank: usize) -> usize {
        self.by_rank[rank] as usize
    }

    /// The component that holds a node.
    #[inline]
    pub fn of(&self, node: usize) -> usize {
        self.of_node[node] as usize
    }

    pub fn ranks(&self, component: usize) -> Range<usize> {
        self.starts[component]..self.starts[component + 1]
    }

    pub fn members(&self, component: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.ranks(component).map(|rank| self.node(rank))
    }

    /// A node's position among the members of its component.
    pub fn place(&self, node: usize) -> usize {
        self.rank(node) - self.starts[self.of(node)]
    }
}
