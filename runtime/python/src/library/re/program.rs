//! Compiles a tree to instructions, and works out what lets the machine skip work.
//!
//! Each choice is given a guard: the characters that can come next if it is to succeed. The
//! machine then neither tries nor remembers a choice that the next character rules out, and most
//! patterns run with no backtracking at all.

use std::collections::HashMap;

use super::characters::{Alphabet, Draft, Guard, Set};
use super::syntax::{Assertion, ENDLESS, Greed, Node, Repetition, Tree, Width};
use crate::prelude::*;

/// The index of an instruction.
pub type Label = u32;
pub type Register = u32;

/// Holds the last group that closed. A group's start and end are at twice its number.
pub const LAST_GROUP: Register = 0;

/// A guard is worked out from at most this many instructions.
const LOOKAHEAD: usize = 256;

#[derive(Clone, Copy)]
pub enum Instruction {
    Character(u32),
    Set(&'static Set),
    /// Repeats one character. The guard is for what follows.
    Run {
        set: &'static Set,
        repetition: Repetition,
        guard: Option<&'static Guard>,
    },
    /// Tries `first` and, should that fail, `second`.
    Choice {
        first: Label,
        second: Label,
        guards: [Option<&'static Guard>; 2],
    },
    Jump(Label),
    Open(Register),
    Close(Register),
    Assertion(Assertion),
    /// Clears the count in this register. The next holds where the last repetition began.
    StartLoop(Register),
    /// Chooses between the body, which follows and jumps back here, and `exit`.
    Loop {
        counter: Register,
        repetition: Repetition,
        exit: Label,
    },
    /// These two run the body that follows, up to its `Return`, and drop the choices it leaves.
    Atomic {
        exit: Label,
    },
    Look {
        back: u32,
        negated: bool,
        exit: Label,
    },
    Return,
    Reference(Register, Option<Alphabet>),
    JumpUnlessMatched(Register, Label),
    Match,
}

#[derive(Clone, Copy)]
pub struct Program {
    pub instructions: &'static [Instruction],
    /// Includes group 0.
    pub groups: usize,
    pub registers: usize,
    pub shortest: usize,
    /// Whether it can match only at the start.
    pub is_anchored: bool,
    /// What every match starts with.
    pub prefix: Str,
    pub guard: Option<&'static Guard>,
    /// It starts with an endless run of these, so if it fails at the start of such a run, it fails
    /// anywhere within.
    pub leading_run: Option<&'static Set>,
    /// The set, if the whole pattern is like `\w+`.
    pub only_run: Option<&'static Set>,
}

/// Copies to the collected heap, where it lasts as long as anything points to it.
pub fn keep<T: Copy>(items: &[T]) -> &'static [T] {
    Buffer::from_slice(items).as_slice()
}

struct Compiler {
    code: Buffer<Instruction>,
    registers: usize,
    group_widths: Vec<Option<Width>>,
    /// Whether what a group captured affects matching.
    reads_groups: bool,
}

pub fn compile(tree: Tree) -> Program {
    let (groups, shortest) = (tree.group_widths.len(), tree.root.width(&tree.group_widths).0);
    let mut compiler = Compiler {
        code: Buffer::new(),
        registers: 2 * groups,
        group_widths: tree.group_widths,
        reads_groups: false,
    };
    compiler.node(tree.root);
    compiler.code.push(Instruction::Match);
    let guard = add_guards(&compiler.code);
    let instructions = compiler.code.as_slice();
    let steps = || {
        instructions
            .iter()
            .filter(|step| !matches!(step, Instruction::Open(_) | Instruction::Close(_)))
    };
    let prefix = steps()
        .map_while(|step| if let Instruction::Character(code) = step { Some(*code) } else { None });
    Program {
        instructions,
        groups,
        registers: compiler.registers,
        shortest: shortest as usize,
        is_anchored: matches!(steps().next(), Some(Instruction::Assertion(Assertion::Start))),
        prefix: Str::from_units(crate::text::Units::Wide(&prefix.collect::<Vec<_>>())),
        guard,
        only_run: match *instructions {
            [Instruction::Run { set, repetition, .. }, Instruction::Match]
                if (repetition.least, repetition.most) == (1, ENDLESS)
                    && repetition.greed != Greed::Lazy =>
            {
                Some(set)
            }
            _ => None,
        },
        leading_run: match steps().next() {
            Some(&Instruction::Run { set, repetition, .. }) if repetition.most == ENDLESS => {
                Some(set).filter(|_| !compiler.reads_groups)
            }
            _ => None,
        },
    }
}

fn new_set(draft: Draft) -> &'static Set {
    &keep(&[Set::new(draft)])[0]
}

fn choice(first: Label, second: Label, greed: Greed) -> Instruction {
    let (first, second) = if greed == Greed::Lazy { (second, first) } else { (first, second) };
    Instruction::Choice { first, second, guards: [None; 2] }
}

impl Compiler {
    fn here(&self) -> Label {
        self.code.len() as Label
    }

    /// Leaves room for an instruction whose target is not yet known.
    fn reserve(&self) -> Label {
        self.code.push(Instruction::Match);
        self.here() - 1
    }

    fn fill(&self, label: Label, instruction: Instruction) {
        self.code.set(label as usize, instruction);
    }

    fn node(&mut self, node: Node) {
        match node {
            Node::Character(code) => self.code.push(Instruction::Character(code)),
            Node::Set(draft) => self.code.push(Instruction::Set(new_set(draft))),
            Node::Assertion(assertion) => self.code.push(Instruction::Assertion(assertion)),
            Node::Sequence(nodes) => nodes.into_iter().for_each(|node| self.node(node)),
            Node::Alternatives(nodes) => self.alternatives(nodes),
            Node::Repeat(body, repetition) => self.repeat(*body, repetition),
            Node::Group(group, body) => {
                self.code.push(Instruction::Open(2 * group as Register));
                self.node(*body);
                self.code.push(Instruction::Close(2 * group as Register));
            }
            Node::Atomic(body) => self.enclosed(*body, |exit| Instruction::Atomic { exit }),
            Node::Look { back, negated, body } => {
                self.enclosed(*body, |exit| Instruction::Look { back, negated, exit });
            }
            Node::Reference(group, alphabet) => {
                self.reads_groups = true;
                self.code.push(Instruction::Reference(2 * group as Register, alphabet));
            }
            Node::Conditional(group, branches) => {
                self.reads_groups = true;
                let ([matched, otherwise], test) = (*branches, self.reserve());
                self.node(matched);
                let skip = self.reserve();
                self.fill(test, Instruction::JumpUnlessMatched(2 * group as Register, self.here()));
                self.node(otherwise);
                self.fill(skip, Instruction::Jump(self.here()));
            }
        }
    }

    fn enclosed(&mut self, body: Node, head: impl FnOnce(Label) -> Instruction) {
        let start = self.reserve();
        self.node(body);
        self.code.push(Instruction::Return);
        self.fill(start, head(self.here()));
    }

    fn alternatives(&mut self, mut nodes: Vec<Node>) {
        let (last, mut exits) = (nodes.pop(), Vec::new());
        for node in nodes {
            let start = self.reserve();
            self.node(node);
            exits.push(self.reserve());
            self.fill(start, choice(start + 1, self.here(), Greed::Greedy));
        }
        last.into_iter().for_each(|node| self.node(node));
        exits.into_iter().for_each(|exit| self.fill(exit, Instruction::Jump(self.here())));
    }

    fn repeat(&mut self, body: Node, repetition: Repetition) {
        let Repetition { least, most, greed } = repetition;
        let run = |draft| Instruction::Run { set: new_set(draft), repetition, guard: None };
        let (start, advances) = (self.here(), body.width(&self.group_widths).0 > 0);
        match (body, least, most) {
            (Node::Character(code), ..) => self.code.push(run(Draft::new(&[(code, code)], 0))),
            (Node::Set(draft), ..) => self.code.push(run(draft)),
            (body, ..) if greed == Greed::Possessive => {
                let once = Box::new(Node::Atomic(Box::new(body)));
                let all = Node::Repeat(once, Repetition { greed: Greed::Greedy, ..repetition });
                self.node(Node::Atomic(Box::new(all)));
            }
            (body, 0, 1) => {
                self.reserve();
                self.node(body);
                self.fill(start, choice(start + 1, self.here(), greed));
            }
            (body, 0 | 1, ENDLESS) if advances => {
                let first = if least == 0 { self.reserve() + 1 } else { start };
                self.node(body);
                self.code.push(choice(first, self.here() + 1, greed));
                if least == 0 {
                    self.fill(start, choice(first, self.here(), greed));
                }
            }
            (body, ..) => {
                let counter = self.registers as Register;
                self.registers += 2;
                self.code.push(Instruction::StartLoop(counter));
                let head = self.reserve();
                self.node(body);
                self.code.push(Instruction::Jump(head));
                self.fill(head, Instruction::Loop { counter, repetition, exit: self.here() });
            }
        }
    }
}

/// Gives the guard of the whole program.
fn add_guards(code: &Buffer<Instruction>) -> Option<&'static Guard> {
    // The map holds only what an instruction or a caller on the stack does too.
    let mut known = HashMap::new();
    let mut guard_at = |label| {
        let guard = next_characters(code.as_slice(), label)?;
        Some(*known.entry(guard).or_insert_with(|| &keep(&[guard])[0]))
    };
    for label in 0..code.len() {
        let guarded = match code.as_slice()[label] {
            Instruction::Choice { first, second, .. } => {
                Instruction::Choice { first, second, guards: [guard_at(first), guard_at(second)] }
            }
            Instruction::Run { set, mut repetition, .. } => {
                let guard = guard_at(label as Label + 1);
                // If nothing that it gives back could be matched, it takes all that it can.
                if repetition.least == repetition.most
                    || guard.is_some_and(|it| !it.overlaps(&set.guard))
                {
                    repetition.greed = Greed::Possessive;
                }
                Instruction::Run { set, repetition, guard }
            }
            other => other,
        };
        code.set(label, guarded);
    }
    guard_at(0)
}

/// The characters that can come next if the code at `start` is to succeed, or nothing if any can.
/// It says nothing about the end of the text.
fn next_characters(code: &[Instruction], start: Label) -> Option<Guard> {
    let (mut guard, mut labels, mut done) = (Guard::NOTHING, vec![start], 0);
    while let Some(&label) = labels.get(done) {
        done += 1;
        let mut follow = |targets: &[Label]| {
            for target in targets {
                if !labels.contains(target) {
                    labels.push(*target);
                }
            }
        };
        match code[label as usize] {
            _ if done > LOOKAHEAD => return None,
            Instruction::Character(code) => guard.add(code),
            Instruction::Set(set) => guard.add_all(&set.guard),
            Instruction::Run { set, repetition, .. } => {
                guard.add_all(&set.guard);
                follow((repetition.least == 0).then_some(label + 1).as_slice());
            }
            Instruction::Assertion(Assertion::End) => {}
            Instruction::Assertion(Assertion::EndOrLastNewline | Assertion::LineEnd) => {
                guard.add(10)
            }
            Instruction::Choice { first, second, .. } => follow(&[first, second]),
            Instruction::Jump(target) | Instruction::Look { exit: target, .. } => follow(&[target]),
            Instruction::StartLoop(_) => match code[label as usize + 1] {
                Instruction::Loop { repetition, .. } if repetition.least > 0 => {
                    follow(&[label + 2])
                }
                _ => follow(&[label + 1]),
            },
            Instruction::Loop { exit: target, .. } | Instruction::JumpUnlessMatched(_, target) => {
                follow(&[label + 1, target]);
            }
            Instruction::Open(_)
            | Instruction::Close(_)
            | Instruction::Assertion(_)
            | Instruction::Atomic { .. } => {
                follow(&[label + 1]);
            }
            Instruction::Return | Instruction::Reference(..) | Instruction::Match => return None,
        }
    }
    Some(guard)
}
