//! Finds the objects that can be replaced by their fields, and where each must be real after all.
//!
//! An object may be handed to a block parameter, provided that its old name is not used again. It
//! then has one name at a time, and its fields can travel as parameters. Objects that meet in this
//! way form a family, which has one set of fields and is replaced as a whole or not at all.

use std::collections::{BTreeMap, BTreeSet};

use index_vec::{IndexVec, define_index_type, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Cfg, Definitions, Incoming, Location};
use crate::edit;
use crate::ir::{
    AliasId, BinaryOp, BlockId, Body, FuncId, Inst, Module, Op, Position, SlotId, Type, Value,
};

define_index_type! { pub struct ObjectId = u32; }

const MAX_FIELDS: usize = 32;
/// The most blocks that an object which escapes or is handed on may be live in.
const MAX_LIFETIME: usize = 1000;
/// The most instructions that may be added to cold blocks for one object.
const MAX_GROWTH: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Slot,
    Call,
    Param,
}

pub struct Object {
    pub origin: Origin,
    pub position: Position,
    /// The cold blocks in which it has been allocated.
    pub real_in: BTreeSet<BlockId>,
    home: BlockId,
    /// A member of its family that is nearer to the head, or itself.
    elder: ObjectId,
    used_in: Vec<BlockId>,
    /// The edges that hand it to a parameter.
    moves: Vec<(BlockId, BlockId)>,
    /// Used only in the head of the family.
    family: Family,
}

/// An allocator and its constant arguments.
pub type Allocation = (FuncId, Vec<(Op, Type)>);

#[derive(Default)]
struct Family {
    allocation: Option<Allocation>,
    fields: BTreeMap<i64, Field>,
    is_refused: bool,
}

pub struct Field {
    pub ty: Type,
    pub class: AliasId,
    pub is_stored: bool,
}

impl Object {
    pub fn is_real_in(&self, block: BlockId) -> bool {
        self.real_in.contains(&block)
    }

    /// The edges into `block` from blocks where the object is not real.
    pub fn ways_in(&self, cfg: &Cfg, block: BlockId) -> impl Iterator<Item = Incoming> {
        cfg.incoming(block).iter().copied().filter(|edge| !self.is_real_in(edge.block))
    }
}

pub struct Objects {
    objects: IndexVec<ObjectId, Object>,
    /// The object that each value points into, and the offset there.
    pointees: IndexVec<Value, Option<(ObjectId, i64)>>,
}

impl std::ops::Index<ObjectId> for Objects {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[id]
    }
}

impl Objects {
    /// `None` if nothing can be replaced. Edges that take objects to cold blocks may be split.
    pub fn find(module: &Module, body: &mut Body) -> Option<(Objects, Cfg)> {
        if !body
            .insts()
            .any(|inst| matches!(inst.op, Op::SlotAddress(_)) || module.allocates(inst.op))
        {
            return None;
        }
        let mut objects =
            Objects { objects: IndexVec::new(), pointees: index_vec![None; body.values.len()] };
        let cfg = Cfg::new(body);
        objects.name_all(module, body, &cfg);
        edit::split_cold_edges(body, |value| objects.pointees[value].is_some());
        let cfg = Cfg::new(body);
        objects.note_moves(body, &cfg);
        for id in objects.objects.indices() {
            objects.objects[id].elder = objects.head(id);
        }
        objects.note_uses(module, body);
        for id in objects.objects.indices() {
            if !objects.family(id).is_refused && objects.place_allocations(body, &cfg, id).is_none()
            {
                objects.refuse(id);
            }
        }
        objects.note_fields(body);
        let any = objects.replaced().next().is_some();
        any.then_some((objects, cfg))
    }

    pub fn replaced(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.indices().filter(|&id| !self.family(id).is_refused)
    }

    /// The replaced object that `value` points into, and the offset there.
    pub fn pointee(&self, value: Value) -> Option<(ObjectId, i64)> {
        self.pointees.get(value).copied()?.filter(|&(id, _)| !self.family(id).is_refused)
    }

    pub fn fields(&self, id: ObjectId) -> &BTreeMap<i64, Field> {
        &self.family(id).fields
    }

    pub fn allocation(&self, id: ObjectId) -> &Allocation {
        self.family(id).allocation.as_ref().expect("slots are never made real")
    }

    fn head(&self, mut id: ObjectId) -> ObjectId {
        while self[id].elder != id {
            id = self[id].elder;
        }
        id
    }

    fn family(&self, id: ObjectId) -> &Family {
        &self[self.head(id)].family
    }

    fn family_mut(&mut self, id: ObjectId) -> &mut Family {
        let head = self.head(id);
        &mut self.objects[head].family
    }

    fn refuse(&mut self, id: ObjectId) {
        self.family_mut(id).is_refused = true;
    }

    fn add(&mut self, origin: Origin, home: BlockId, position: Position) -> ObjectId {
        let (elder, (real_in, used_in, moves, family)) =
            (self.objects.next_idx(), Default::default());
        self.objects.push(Object { origin, position, real_in, home, elder, used_in, moves, family })
    }

    /// A hot parameter is taken for an object if its first edge passes one.
    fn name_all(&mut self, module: &Module, body: &Body, cfg: &Cfg) {
        let definitions = Definitions::new(body, cfg);
        let mut slots: FxHashMap<SlotId, ObjectId> = FxHashMap::default();
        for (id, block) in body.blocks.iter_enumerated() {
            let first_edge = cfg.incoming(id).first().filter(|_| !block.cold);
            for (&param, &arg) in
                block.params.iter().zip(first_edge.iter().flat_map(|edge| &edge.edge(body).args))
            {
                if self.pointees[arg].is_some() {
                    self.pointees[param] = Some((self.add(Origin::Param, id, block.position), 0));
                }
            }
            for inst in &block.insts {
                let pointee = match inst.op {
                    Op::SlotAddress(slot) => Some((
                        *slots
                            .entry(slot)
                            .or_insert_with(|| self.add(Origin::Slot, Body::ENTRY, inst.position)),
                        0,
                    )),
                    Op::Call(callee) if module.allocates(inst.op) => {
                        let constant = |&arg: &Value| {
                            let op = definitions
                                .constant(arg)
                                .filter(|op| !matches!(op, Op::SlotAddress(_)))?;
                            Some((op, body.type_of(arg)))
                        };
                        inst.args.iter().map(constant).collect::<Option<_>>().map(|args| {
                            let object = self.add(Origin::Call, id, inst.position);
                            self.objects[object].family.allocation = Some((callee, args));
                            (object, 0)
                        })
                    }
                    Op::Binary(BinaryOp::Add) => {
                        self.pointees[inst.args[0]].and_then(|(object, offset)| {
                            let distance = i16::try_from(definitions.int(inst.args[1])?).ok()?;
                            Some((object, offset + i64::from(distance)))
                        })
                    }
                    _ => None,
                };
                if pointee.is_some() {
                    self.pointees[inst.results[0]] = pointee;
                }
            }
        }
    }

    fn note_moves(&mut self, body: &Body, cfg: &Cfg) {
        for &block in cfg.reverse_postorder() {
            for (index, &param) in body.blocks[block].params.iter().enumerate() {
                let Some((receiver, _)) = self.pointees[param] else { continue };
                for edge in cfg.incoming(block) {
                    match self.pointees[edge.edge(body).args[index]] {
                        Some((given, 0)) if self[given].origin != Origin::Slot => {
                            self.objects[given].moves.push((edge.block, block));
                            self.unite(given, receiver);
                            let args = edge.edge(body).args.iter();
                            if args
                                .filter(|&&arg| {
                                    self.pointees[arg].is_some_and(|(id, _)| id == given)
                                })
                                .count()
                                > 1
                            {
                                self.refuse(given);
                            }
                        }
                        other => [receiver]
                            .into_iter()
                            .chain(other.map(|(id, _)| id))
                            .for_each(|id| self.refuse(id)),
                    }
                }
            }
        }
    }

    fn unite(&mut self, one: ObjectId, other: ObjectId) {
        let (one, other) = (self.head(one), self.head(other));
        let (head, younger) = (one.min(other), one.max(other));
        if head != younger {
            self.objects[younger].elder = head;
            let (joining, family) =
                (std::mem::take(&mut self.objects[younger].family), &mut self.objects[head].family);
            family.is_refused |= joining.is_refused
                || joining.allocation.is_some() && joining.allocation != family.allocation;
        }
    }

    fn note_uses(&mut self, module: &Module, body: &Body) {
        for (id, block) in body.blocks.iter_enumerated() {
            for inst in &block.insts {
                for (index, &arg) in inst.args.iter().enumerate() {
                    self.note_use(arg, id, !self.is_harmless(module, inst, index));
                }
            }
            block
                .terminator
                .own_operands()
                .iter()
                .for_each(|&value| self.note_use(value, id, true));
            for edge in block.terminator.edges() {
                for (&arg, &param) in edge.args.iter().zip(&body.blocks[edge.target].params) {
                    self.note_use(arg, id, self.pointees[param].is_none());
                }
            }
        }
    }

    /// Whether an address can be operand `index` of `inst` without escaping.
    fn is_harmless(&self, module: &Module, inst: &Inst, index: usize) -> bool {
        let object = |value: Value| self.pointees[value].map(|(id, _)| id);
        match inst.op {
            Op::Load(_) | Op::Store(_) => index == 0,
            Op::Binary(BinaryOp::Add) => index == 0 && object(inst.results[0]).is_some(),
            op => module.is_barrier(op) && object(inst.args[index]) == object(inst.args[0]),
        }
    }

    fn note_use(&mut self, value: Value, block: BlockId, escapes: bool) {
        if let Some((id, _)) = self.pointees[value] {
            self.objects[id].used_in.push(block);
            if escapes {
                self.objects[id].real_in.insert(block);
            }
        }
    }

    /// An object is real where it escapes, and from there on while it is live. `None` if that, or
    /// the way that it is handed on, rules out replacing it.
    fn place_allocations(&mut self, body: &Body, cfg: &Cfg, id: ObjectId) -> Option<()> {
        let object = &mut self.objects[id];
        let home = object.home;
        let may_be_real = |block: BlockId| body.blocks[block].cold && !body.blocks[home].cold;
        if object.real_in.is_empty() && object.moves.is_empty() {
            return Some(());
        } else if object.origin == Origin::Slot
            || !object.real_in.iter().all(|&block| may_be_real(block))
        {
            return None;
        }
        let (mut live, mut pending) = (FxHashSet::default(), std::mem::take(&mut object.used_in));
        while let Some(block) = pending.pop() {
            if block != home && live.insert(block) {
                (live.len() <= MAX_LIFETIME).then_some(())?;
                pending.extend(cfg.predecessors(block));
            }
        }
        pending.extend(&object.real_in);
        while let Some(block) = pending.pop() {
            may_be_real(block).then_some(())?;
            let successors = body.blocks[block].terminator.successors();
            pending.extend(
                successors.filter(|next| live.contains(next) && object.real_in.insert(*next)),
            );
        }
        object
            .moves
            .iter()
            .all(|(from, to)| !object.is_real_in(*from) && !live.contains(to))
            .then_some(())
    }

    /// Refuses a family whose fields overlap, or would take too much code to store.
    fn note_fields(&mut self, body: &Body) {
        for (block, contents) in body.blocks.iter_enumerated() {
            for inst in &contents.insts {
                let Some(location) = Location::of(body, inst) else { continue };
                let Some((id, offset)) =
                    self.pointee(location.base).filter(|&(id, _)| !self[id].is_real_in(block))
                else {
                    continue;
                };
                let (family, offset) = (self.family_mut(id), offset + i64::from(location.offset));
                let new = Field { ty: location.ty, class: location.class, is_stored: false };
                let field = family.fields.entry(offset).or_insert(new);
                // The store that makes the field real stands for the stores, not for the loads.
                if inst.results.is_empty() && !std::mem::replace(&mut field.is_stored, true) {
                    field.class = location.class;
                }
                family.is_refused |= inst.results.is_empty() && field.class != location.class;
                family.is_refused |=
                    field.ty.bytes() != location.ty.bytes() || i32::try_from(offset).is_err();
            }
        }
        for id in self.objects.indices() {
            let fields = self.fields(id);
            let overlap = |((&start, field), &next): ((&i64, &Field), &i64)| {
                start + i64::from(field.ty.bytes()) > next
            };
            if fields.len() > MAX_FIELDS
                || fields.iter().zip(fields.keys().skip(1)).any(overlap)
                || self[id].real_in.len() * (fields.len() + 1) > MAX_GROWTH
            {
                self.refuse(id);
            }
        }
    }
}
