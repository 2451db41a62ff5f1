//! How a workaround's file says what must be gone from the emitted code.

#![cfg_attr(not(feature = "emit"), allow(dead_code))]

use std::collections::HashMap;

use rspirv::dr::{self, Operand};
pub use rspirv::spirv::{Dim, GlslStd450Op as Glsl450, Op as Spv, StorageClass};

/// A construct that trips the driver. It must occur in the pass's `CASE`, and in nothing that the
/// pass has rewritten.
pub enum Hazard {
    /// Asked of each instruction.
    Spirv(fn(Instruction) -> bool),
    /// Asked of each line, trimmed.
    Msl(fn(&str) -> bool),
    Hlsl(fn(&str) -> bool),
    Glsl(fn(&str) -> bool),
}

/// A SPIR-V module, with its instructions by result ID.
pub struct Spirv {
    instructions: Vec<dr::Instruction>,
    definitions: HashMap<u32, usize>,
}

impl Spirv {
    pub fn new(words: &[u32]) -> Self {
        let module = dr::load_words(words).expect("naga writes well-formed SPIR-V");
        let instructions: Vec<_> = module.all_inst_iter().cloned().collect();
        let results = instructions.iter().enumerate();
        let definitions = results
            .filter_map(|(index, i)| Some((i.result_id?, index)))
            .collect();
        Self {
            instructions,
            definitions,
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.instructions
            .iter()
            .map(|raw| Instruction { module: self, raw })
    }

    fn definition(&self, id: u32) -> Instruction<'_> {
        Instruction {
            module: self,
            raw: &self.instructions[self.definitions[&id]],
        }
    }
}

/// One instruction, from which its types, operands and users can be reached.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    module: &'a Spirv,
    pub raw: &'a dr::Instruction,
}

impl<'a> Instruction<'a> {
    /// The opcode's name, without `Op`.
    pub fn name(self) -> &'static str {
        self.raw.class.opname
    }

    pub fn is(self, op: Spv) -> bool {
        self.raw.class.opcode == op
    }

    pub fn is_constant(self) -> bool {
        self.name().starts_with("Constant")
    }

    /// Whether this calls one of these functions of GLSL.std.450.
    pub fn calls(self, functions: &[Glsl450]) -> bool {
        let called = |function: &Glsl450| Operand::LiteralExtInstInteger(*function as u32);
        self.is(Spv::ExtInst) && functions.iter().any(|f| self.raw.operands[1] == called(f))
    }

    /// The definitions of the operands that are IDs, not counting an extended instruction set.
    pub fn arguments(self) -> impl Iterator<Item = Instruction<'a>> {
        let ids = self.raw.operands.iter().filter_map(Operand::id_ref_any);
        ids.skip(self.is(Spv::ExtInst).into())
            .map(|id| self.module.definition(id))
    }

    pub fn argument(self, index: usize) -> Self {
        self.arguments()
            .nth(index)
            .expect("the instruction has that many arguments")
    }

    /// The instructions that compute with this one's result.
    pub fn users(self) -> impl Iterator<Item = Instruction<'a>> {
        let result = Operand::IdRef(self.raw.result_id.expect("the instruction has a result"));
        let code = self
            .module
            .instructions()
            .filter(|i| !i.is(Spv::Name) && !i.is(Spv::Decorate));
        code.filter(move |user| user.raw.operands.contains(&result))
    }

    /// The declaration of the result's type.
    pub fn ty(self) -> Self {
        self.module
            .definition(self.raw.result_type.expect("the instruction has a result"))
    }

    pub fn is_vector(self) -> bool {
        self.ty().is(Spv::TypeVector)
    }

    /// The declaration of the result's type, or of its lanes' type.
    pub fn scalar(self) -> Self {
        if self.is_vector() {
            self.ty().argument(0)
        } else {
            self.ty()
        }
    }

    /// The bits in each lane of a numeric result.
    pub fn width(self) -> u32 {
        self.scalar().raw.operands[0].unwrap_literal_bit32()
    }

    pub fn is_u32(self) -> bool {
        self.is(Spv::TypeInt) && self.raw.operands == [32, 0].map(Operand::LiteralBit32)
    }

    pub fn is_zero(self) -> bool {
        self.is(Spv::ConstantNull)
            || self.is(Spv::Constant) && self.has(0u32)
            || self.is(Spv::ConstantComposite) && self.arguments().all(Self::is_zero)
    }

    pub fn has(self, operand: impl Into<Operand>) -> bool {
        self.raw.operands.contains(&operand.into())
    }

    /// Whether this type, or one inside it, passes `test`.
    pub fn holds(self, test: fn(Instruction) -> bool) -> bool {
        test(self) || self.arguments().any(|part| part.holds(test))
    }

    pub fn points_into(self, class: StorageClass) -> bool {
        self.ty().has(class)
    }

    /// Whether this points to a local or private variable.
    pub fn is_private(self) -> bool {
        self.points_into(StorageClass::Function) || self.points_into(StorageClass::Private)
    }

    /// The types that an access chain steps into, each with its index.
    pub fn indexed_types(self) -> impl Iterator<Item = (Self, Self)> {
        self.arguments()
            .skip(1)
            .scan(self.argument(0).ty().argument(0), |ty, index| {
                let member = if ty.is(Spv::TypeStruct) {
                    index.raw.operands[0].unwrap_literal_bit32()
                } else {
                    0
                };
                Some((std::mem::replace(ty, ty.argument(member as usize)), index))
            })
    }

    /// Whether this pointer steps, with a run-time index, into a type that passes `test`.
    pub fn has_run_time_index(self, test: fn(Instruction) -> bool) -> bool {
        self.is(Spv::AccessChain)
            && self
                .indexed_types()
                .any(|(ty, index)| test(ty) && !index.is_constant())
    }

    pub fn stores_through_run_time_index(self, test: fn(Instruction) -> bool) -> bool {
        self.is(Spv::Store) && self.argument(0).has_run_time_index(test)
    }

    /// The type of the image that this samples with a depth comparison.
    pub fn compared_image(self) -> Option<Self> {
        self.name()
            .starts_with("ImageSampleDref")
            .then(|| self.argument(0).ty().argument(0))
    }
}
