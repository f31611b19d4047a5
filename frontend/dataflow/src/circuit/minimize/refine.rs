//! Merges equivalent wires: the coarsest partition in which the gates of a class are alike and have
//! their operands in the same classes.
//!
//! All gates that are alike start in one class, and classes are split until the partition is stable,
//! which is why equal cycles of any lengths end up together. This is Hopcroft's algorithm: a class
//! that splits hands on only its smaller part, so an edge is looked at O(log n) times. The operands
//! of a commutative gate share a place, and such gates are told apart by how many lie in a class.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::circuit::{Circuit, Wire};

/// Makes each wire a copy of the first of its class, and says whether any was not that one.
pub fn merge_equivalent(circuit: &mut Circuit) -> bool {
    let users = circuit.users();
    let mut partition = Partition::by_gate(circuit);
    let mut edges = Vec::new();
    // Splitting numbers the smaller part last, so every class takes one turn as the splitter.
    let mut splitter = 0;
    while splitter < partition.classes.len() {
        let uses = partition.members(splitter).iter().flat_map(|&wire| &users[wire]);
        let shared = |&(user, place): &(Wire, u32)| {
            (if circuit[user].op.commutes() { 0 } else { place }, user)
        };
        edges.clear();
        edges.extend(uses.filter(|&&(user, _)| !partition.is_alone(user)).map(shared));
        edges.sort_unstable();
        for place in edges.chunk_by(|one, other| one.0 == other.0) {
            for times in [1, 2] {
                let users = place.chunk_by(PartialEq::eq).filter(|edges| edges.len() == times);
                partition.split(users.map(|edges| edges[0].1));
            }
        }
        splitter += 1;
    }

    for class in 0..partition.classes.len() {
        let members = partition.members(class);
        let first = *members.iter().min().expect("no class is empty");
        for &wire in members.iter().filter(|&&wire| wire != first) {
            circuit.gates[wire].become_copy_of(first);
        }
    }
    partition.classes.len() < circuit.gates.len()
}

struct Partition {
    /// Each class is a range of these.
    wires: Vec<Wire>,
    places: IndexVec<Wire, u32>,
    class_of: IndexVec<Wire, u32>,
    classes: Vec<Class>,
    touched: Vec<u32>,
}

#[derive(Clone)]
struct Class {
    range: Range<u32>,
    /// How many members, at the start of the range, are being split off.
    marked: u32,
}

impl Partition {
    fn by_gate(circuit: &Circuit) -> Self {
        let mut numbers = FxHashMap::default();
        let number = |(wire, gate): (Wire, &crate::circuit::Gate)| {
            let key =
                (gate.op, gate.kind, gate.operands.len(), gate.op.is_unique().then_some(wire));
            let fresh = numbers.len() as u32;
            *numbers.entry(key).or_insert(fresh)
        };
        let class_of: IndexVec<Wire, u32> = circuit.gates.iter_enumerated().map(number).collect();
        let mut wires: Vec<_> = circuit.gates.indices().collect();
        wires.sort_by_key(|&wire| class_of[wire]);
        let mut places = index_vec![0; wires.len()];
        let mut classes: Vec<Class> = Vec::new();
        for (&wire, place) in wires.iter().zip(0..) {
            places[wire] = place;
            match classes.get_mut(class_of[wire] as usize) {
                Some(class) => class.range.end += 1,
                None => classes.push(Class { range: place..place + 1, marked: 0 }),
            }
        }
        Partition { wires, places, class_of, classes, touched: Vec::new() }
    }

    fn members(&self, class: usize) -> &[Wire] {
        let Range { start, end } = self.classes[class].range;
        &self.wires[start as usize..end as usize]
    }

    fn is_alone(&self, wire: Wire) -> bool {
        self.classes[self.class_of[wire] as usize].range.len() == 1
    }

    /// Parts `chosen`, which are distinct, from the rest of their classes.
    fn split(&mut self, chosen: impl Iterator<Item = Wire>) {
        for wire in chosen {
            let class = &mut self.classes[self.class_of[wire] as usize];
            if class.marked == 0 {
                self.touched.push(self.class_of[wire]);
            }
            let (from, to) = (self.places[wire], class.range.start + class.marked);
            class.marked += 1;
            self.places.swap(wire, self.wires[to as usize]);
            self.wires.swap(from as usize, to as usize);
        }
        while let Some(touched) = self.touched.pop() {
            let fresh = self.classes.len();
            let class = &mut self.classes[touched as usize];
            let middle = class.range.start + std::mem::take(&mut class.marked);
            let (marked, rest) = (class.range.start..middle, middle..class.range.end);
            if rest.is_empty() {
                continue;
            }
            let (smaller, larger) =
                if marked.len() <= rest.len() { (marked, rest) } else { (rest, marked) };
            class.range = larger;
            smaller.clone().for_each(|at| self.class_of[self.wires[at as usize]] = fresh as u32);
            self.classes.push(Class { range: smaller, marked: 0 });
        }
    }
}
