//! Graph tools that need no stack frame and no allocation for each vertex.

use std::marker::PhantomData;
use std::ops::Index;

use index_vec::Idx;

/// A depth-first search that can be resumed from further roots.
pub struct Postorder<Vertex> {
    entered: Vec<bool>,
    /// Each vertex, and whether its successors are done.
    stack: Vec<(Vertex, bool)>,
}

impl<Vertex: Idx> Postorder<Vertex> {
    pub fn new(vertices: usize) -> Self {
        Postorder { entered: vec![false; vertices], stack: Vec::new() }
    }

    pub fn start_at(&mut self, root: Vertex) {
        self.stack.push((root, false));
    }

    /// The next vertex whose successors have all been given, other than along a cycle.
    pub fn next<Successors: IntoIterator<Item = Vertex>>(
        &mut self,
        successors: impl Fn(Vertex) -> Successors,
    ) -> Option<Vertex> {
        loop {
            let (vertex, is_ready) = self.stack.pop()?;
            if is_ready {
                return Some(vertex);
            }
            if !std::mem::replace(&mut self.entered[vertex.index()], true) {
                self.stack.push((vertex, true));
                let first = self.stack.len();
                let fresh = successors(vertex).into_iter().filter(|it| !self.entered[it.index()]);
                self.stack.extend(fresh.map(|successor| (successor, false)));
                self.stack[first..].reverse();
            }
        }
    }

    /// Every vertex, with the lower numbers first where the edges allow it.
    pub fn all<Successors: IntoIterator<Item = Vertex>>(
        vertices: usize,
        successors: impl Fn(Vertex) -> Successors,
    ) -> Vec<Vertex> {
        let mut search = Postorder::new(vertices);
        (0..vertices).rev().for_each(|index| search.start_at(Vertex::from_usize(index)));
        std::iter::from_fn(|| search.next(&successors)).collect()
    }
}

/// A list of items for each key.
pub struct Lists<Key, Item> {
    starts: Vec<u32>,
    items: Vec<Item>,
    key: PhantomData<Key>,
}

impl<Key: Idx, Item: Copy> Lists<Key, Item> {
    /// Goes through `pairs` twice. Each list keeps their order.
    pub fn new<Pairs: Iterator<Item = (Key, Item)>>(
        keys: usize,
        pairs: impl Fn() -> Pairs,
    ) -> Self {
        let mut starts = vec![0; keys + 2];
        pairs().for_each(|(key, _)| starts[key.index() + 2] += 1);
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let total = starts[keys + 1] as usize;
        let mut items = pairs().next().map_or(Vec::new(), |(_, filler)| vec![filler; total]);
        pairs().for_each(|(key, item)| {
            let free = &mut starts[key.index() + 1];
            items[*free as usize] = item;
            *free += 1;
        });
        Lists { starts, items, key: PhantomData }
    }
}

impl<Key: Idx, Item> Index<Key> for Lists<Key, Item> {
    type Output = [Item];

    fn index(&self, key: Key) -> &[Item] {
        &self.items[self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize]
    }
}
