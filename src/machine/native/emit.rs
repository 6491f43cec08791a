//! The instructions of AVX2 and AVX-512 for each step. A mask is a vector in both.

use iced_x86::Register::{EAX, K1, K2, R8, R9D, R10, RAX, RCX, RDI, RDX, RSI};
use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

use super::steps::{VectorOperation, VectorStep};
use crate::rules::lanes::PACKING_ORDERS;

/// The first few vector registers hold no value from one step to the next.
pub(super) const SCRATCH_REGISTERS: usize = 3;
/// Of a constant or a spilled value, whatever the vectors' width.
pub(super) const BYTES_A_PLACE: usize = 64;

// The routine's arguments, in the order of the System V convention.
const SOURCE: Register = RDI;
const ROWS_LEFT: Register = RSI;
/// For each destination, the address of its first free row.
const CURSORS: Register = RDX;
const CONSTANTS: Register = RCX;
const SPILLS: Register = R8;

/// A bit for each lane that holds a row, and has taken no exit.
const REMAINING: Register = R9D;
const EVEN_LANES: Register = K2;
/// A shuffle that copies each pair's odd word over both.
const COPY_ODD: u32 = 0b11_11_01_01;
/// An exit with more outputs than this is jumped over where no row takes it.
const OUTPUTS_WORTH_A_BRANCH: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VectorSet {
    Avx2,
    Avx512,
}

impl VectorSet {
    pub fn width(self) -> usize {
        self.either(8, 16)
    }

    pub fn register_count(self) -> usize {
        self.either(16, 32)
    }

    fn either<T>(self, avx2: T, avx512: T) -> T {
        match self {
            Self::Avx2 => avx2,
            Self::Avx512 => avx512,
        }
    }

    fn vector(self, number: usize) -> Register {
        self.either(Register::YMM0, Register::ZMM0) + number as u32
    }

    fn lower_half(self, number: usize) -> Register {
        self.either(Register::XMM0, Register::YMM0) + number as u32
    }

    /// Of an operation that is one instruction, but for the masks of AVX-512.
    fn code_of(self, operation: VectorOperation) -> Code {
        use Code::*;
        let (avx2, avx512) = match operation {
            VectorOperation::Add => (
                VEX_Vpaddd_ymm_ymm_ymmm256,
                EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32,
            ),
            VectorOperation::Subtract => (
                VEX_Vpsubd_ymm_ymm_ymmm256,
                EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32,
            ),
            VectorOperation::Min => (
                VEX_Vpminsd_ymm_ymm_ymmm256,
                EVEX_Vpminsd_zmm_k1z_zmm_zmmm512b32,
            ),
            VectorOperation::Max => (
                VEX_Vpmaxsd_ymm_ymm_ymmm256,
                EVEX_Vpmaxsd_zmm_k1z_zmm_zmmm512b32,
            ),
            VectorOperation::MulLow => (
                VEX_Vpmulld_ymm_ymm_ymmm256,
                EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32,
            ),
            VectorOperation::MulEven => (
                VEX_Vpmuludq_ymm_ymm_ymmm256,
                EVEX_Vpmuludq_zmm_k1z_zmm_zmmm512b64,
            ),
            VectorOperation::And => (
                VEX_Vpand_ymm_ymm_ymmm256,
                EVEX_Vpandd_zmm_k1z_zmm_zmmm512b32,
            ),
            VectorOperation::AndNot => (
                VEX_Vpandn_ymm_ymm_ymmm256,
                EVEX_Vpandnd_zmm_k1z_zmm_zmmm512b32,
            ),
            VectorOperation::Or => (VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vpord_zmm_k1z_zmm_zmmm512b32),
            VectorOperation::Xor => (
                VEX_Vpxor_ymm_ymm_ymmm256,
                EVEX_Vpxord_zmm_k1z_zmm_zmmm512b32,
            ),
            VectorOperation::Greater => (
                VEX_Vpcmpgtd_ymm_ymm_ymmm256,
                EVEX_Vpcmpgtd_kr_k1_zmm_zmmm512b32,
            ),
            VectorOperation::Equals => (
                VEX_Vpcmpeqd_ymm_ymm_ymmm256,
                EVEX_Vpcmpeqd_kr_k1_zmm_zmmm512b32,
            ),
            VectorOperation::HighWords | VectorOperation::Quotient => {
                unreachable!("it takes several")
            }
        };
        self.either(avx2, avx512)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Register(usize),
    Spilled(usize),
    Constant(usize),
}

type Emitted<T = ()> = Result<T, IcedError>;

pub(super) struct Emitter {
    set: VectorSet,
    encoder: Encoder,
    length: u64,
}

fn at(base: Register, bytes: usize) -> MemoryOperand {
    MemoryOperand::with_base_displ(base, bytes as i64)
}

impl Place {
    fn register_or_memory(self, set: VectorSet) -> Result<Register, MemoryOperand> {
        match self {
            Self::Register(number) => Ok(set.vector(number)),
            Self::Spilled(number) => Err(at(SPILLS, number * BYTES_A_PLACE)),
            Self::Constant(number) => Err(at(CONSTANTS, number * BYTES_A_PLACE)),
        }
    }
}

/// Emits an instruction, of which one operand may be a place of either kind.
macro_rules! emit {
    ($emitter:ident.$with:ident($($before:expr),+; $place:expr $(; $after:expr)?)) => {{
        let instruction = match $place.register_or_memory($emitter.set) {
            Ok(register) => Instruction::$with($($before,)+ register $(, $after)?),
            Err(memory) => Instruction::$with($($before,)+ memory $(, $after)?),
        };
        $emitter.encode(instruction?)?
    }};
    ($emitter:ident.$with:ident($($operand:expr),+)) => {{
        let instruction = Instruction::$with($($operand),+)?;
        $emitter.encode(instruction)?
    }};
}

impl Emitter {
    pub fn new(set: VectorSet) -> Self {
        Self {
            set,
            encoder: Encoder::new(64),
            length: 0,
        }
    }

    pub fn position(&self) -> u64 {
        self.length
    }

    fn encode(&mut self, instruction: Instruction) -> Emitted {
        self.length += self.encoder.encode(&instruction, self.length)? as u64;
        Ok(())
    }

    fn encode_masked(&mut self, mut instruction: Instruction, mask: Register) -> Emitted {
        instruction.set_op_mask(mask);
        self.encode(instruction)
    }

    fn load_code(&self) -> Code {
        self.set.either(
            Code::VEX_Vmovdqu_ymm_ymmm256,
            Code::EVEX_Vmovdqu32_zmm_k1z_zmmm512,
        )
    }

    fn store(&mut self, to: MemoryOperand, from: Register) -> Emitted {
        let code = self.set.either(
            Code::VEX_Vmovdqu_ymmm256_ymm,
            Code::EVEX_Vmovdqu32_zmmm512_k1z_zmm,
        );
        emit!(self.with2(code, to, from));
        Ok(())
    }

    fn copy(&mut self, to: usize, from: Place) -> Emitted<Register> {
        let to = self.set.vector(to);
        emit!(self.with2(self.load_code(), to; from));
        Ok(to)
    }

    /// Its own, or else a scratch register.
    fn in_register(&mut self, place: Place, scratch: usize) -> Emitted<Register> {
        match place {
            Place::Register(number) => Ok(self.set.vector(number)),
            _ => self.copy(scratch, place),
        }
    }

    pub fn spill(&mut self, register: usize, number: usize) -> Emitted {
        self.store(
            at(SPILLS, number * BYTES_A_PLACE),
            self.set.vector(register),
        )
    }

    pub fn begin(&mut self) -> Emitted {
        if self.set == VectorSet::Avx512 {
            emit!(self.with2(Code::Mov_r32_imm32, EAX, 0x5555));
            emit!(self.with2(Code::VEX_Kmovw_kr_r32, EVEN_LANES, EAX));
        }
        Ok(())
    }

    /// The result may be in the register of an operand, so only the last instruction writes to it.
    pub fn step(&mut self, step: &VectorStep, result: usize, operands: &[Place]) -> Emitted {
        use Code::*;
        let set = self.set;
        let to = set.vector(result);
        match (*step, operands) {
            (VectorStep::Load(column), _) => {
                emit!(self.with2(self.load_code(), to, at(SOURCE, 4 * column)));
            }
            (VectorStep::Binary(operation, _), &[left, right]) => {
                self.binary(operation, result, left, right)?
            }
            (VectorStep::ShiftLeft(_, bits), &[operand]) => {
                let code = set.either(VEX_Vpslld_ymm_ymm_imm8, EVEX_Vpslld_zmm_k1z_zmmm512b32_imm8);
                let operand = self.in_register(operand, 0)?;
                emit!(self.with3(code, to, operand, bits));
            }
            (VectorStep::ShiftRight(_, bits), &[operand]) => {
                let code = set.either(VEX_Vpsrld_ymm_ymm_imm8, EVEX_Vpsrld_zmm_k1z_zmmm512b32_imm8);
                let operand = self.in_register(operand, 0)?;
                emit!(self.with3(code, to, operand, bits));
            }
            (VectorStep::OddWords(_), &[operand]) => {
                emit!(self.with3(self.shuffle_code(), to; operand; COPY_ODD))
            }
            (VectorStep::Select(_), &[mask, chosen, other]) if set == VectorSet::Avx2 => {
                let mask = self.in_register(mask, 0)?;
                let other = self.in_register(other, 1)?;
                emit!(self.with4(VEX_Vblendvps_ymm_ymm_ymmm256_ymm, to, other; chosen; mask));
            }
            (VectorStep::XorOfThree(_), &[first, second, third]) if set == VectorSet::Avx2 => {
                self.binary(VectorOperation::Xor, 0, second, third)?;
                self.binary(VectorOperation::Xor, result, Place::Register(0), first)?;
            }
            (VectorStep::Select(_), &[mask, chosen, other]) => {
                self.logic(0xCA, result, [mask, chosen, other])?
            }
            (VectorStep::XorOfThree(_), &[first, second, third]) => {
                self.logic(0x96, result, [first, second, third])?
            }
            _ => unreachable!("a step has the places of its operands"),
        }
        Ok(())
    }

    fn shuffle_code(&self) -> Code {
        self.set.either(
            Code::VEX_Vpshufd_ymm_ymmm256_imm8,
            Code::EVEX_Vpshufd_zmm_k1z_zmmm512b32_imm8,
        )
    }

    /// Any function of three bits, by its truth table.
    fn logic(&mut self, table: u32, result: usize, [first, second, third]: [Place; 3]) -> Emitted {
        let first = self.copy(0, first)?;
        let second = self.in_register(second, 1)?;
        emit!(self.with4(Code::EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8, first, second; third; table));
        self.copy(result, Place::Register(0))?;
        Ok(())
    }

    fn binary(
        &mut self,
        operation: VectorOperation,
        result: usize,
        left: Place,
        right: Place,
    ) -> Emitted {
        let set = self.set;
        let to = set.vector(result);
        match (operation, set) {
            (VectorOperation::Quotient, _) => self.quotient(to, left, right)?,
            (VectorOperation::HighWords, VectorSet::Avx2) => {
                emit!(self.with3(self.shuffle_code(), set.vector(0); left; COPY_ODD));
                emit!(self.with4(Code::VEX_Vpblendd_ymm_ymm_ymmm256_imm8, to, set.vector(0); right; 0xAA));
            }
            (VectorOperation::HighWords, VectorSet::Avx512) => {
                let merged = self.copy(0, right)?;
                let left = self.in_register(left, 1)?;
                let shuffle = Instruction::with3(self.shuffle_code(), merged, left, COPY_ODD)?;
                self.encode_masked(shuffle, EVEN_LANES)?;
                self.copy(result, Place::Register(0))?;
            }
            (VectorOperation::Greater | VectorOperation::Equals, VectorSet::Avx512) => {
                let left = self.in_register(left, 0)?;
                emit!(self.with3(set.code_of(operation), K1, left; right));
                emit!(self.with2(Code::EVEX_Vpmovm2d_zmm_kr, to, K1));
            }
            _ => {
                let left = self.in_register(left, 0)?;
                emit!(self.with3(set.code_of(operation), to, left; right));
            }
        }
        Ok(())
    }

    /// In doubles, which are exact enough for any two words, half of the lanes at a time.
    fn quotient(&mut self, to: Register, left: Place, right: Place) -> Emitted {
        use Code::*;
        /// Rounds down, and raises no flag.
        const FLOOR: u32 = 0b1001;

        let set = self.set;
        let extract = set.either(
            VEX_Vextracti128_xmmm128_ymm_imm8,
            EVEX_Vextracti64x4_ymmm256_k1z_zmm_imm8,
        );
        let insert = set.either(
            VEX_Vinserti128_ymm_ymm_xmmm128_imm8,
            EVEX_Vinserti64x4_zmm_k1z_zmm_ymmm256_imm8,
        );
        let widen = set.either(
            VEX_Vcvtdq2pd_ymm_xmmm128,
            EVEX_Vcvtdq2pd_zmm_k1z_ymmm256b32_er,
        );
        let narrow = set.either(
            VEX_Vcvttpd2dq_xmm_ymmm256,
            EVEX_Vcvttpd2dq_ymm_k1z_zmmm512b64_sae,
        );
        let divide = set.either(
            VEX_Vdivpd_ymm_ymm_ymmm256,
            EVEX_Vdivpd_zmm_k1z_zmm_zmmm512b64_er,
        );
        let round = set.either(
            VEX_Vroundpd_ymm_ymmm256_imm8,
            EVEX_Vrndscalepd_zmm_k1z_zmmm512b64_imm8_sae,
        );

        let [dividend, divisor, first_half] = [0, 1, 2].map(|scratch| set.vector(scratch));
        for (half, result) in [(0, 2), (1, 0)] {
            for (scratch, operand) in [left, right].into_iter().enumerate() {
                let words = self.in_register(operand, scratch)?;
                emit!(self.with3(extract, set.lower_half(scratch), words, half));
                emit!(self.with2(widen, set.vector(scratch), set.lower_half(scratch)));
            }
            emit!(self.with3(divide, dividend, dividend, divisor));
            emit!(self.with3(round, dividend, dividend, FLOOR));
            emit!(self.with2(narrow, set.lower_half(result), dividend));
        }
        emit!(self.with4(insert, to, first_half, set.lower_half(0), 1));
        Ok(())
    }

    /// Notes which lanes hold a row, as all do but in the last vector.
    pub fn find_rows(&mut self) -> Emitted {
        emit!(self.with2(Code::Mov_r32_imm32, EAX, self.set.width() as u32));
        emit!(self.with2(Code::Cmp_r64_rm64, ROWS_LEFT, RAX));
        emit!(self.with2(Code::Cmovb_r64_rm64, RAX, ROWS_LEFT));
        emit!(self.with2(Code::Mov_r32_imm32, REMAINING, u32::MAX));
        emit!(self.with3(Code::VEX_Bzhi_r32_rm32_r32, REMAINING, REMAINING, EAX));
        Ok(())
    }

    /// `outputs` are each with the word at which its column starts.
    pub fn exit(
        &mut self,
        test: Option<Place>,
        destination: usize,
        outputs: &[(usize, Place)],
    ) -> Emitted {
        const BYTES_OF_A_BRANCH: u64 = 6;

        if let Some(test) = test {
            let test = self.in_register(test, 0)?;
            if self.set == VectorSet::Avx2 {
                emit!(self.with2(Code::VEX_Vmovmskps_r32_ymm, EAX, test));
            } else {
                emit!(self.with2(Code::EVEX_Vpmovd2m_kr_zmm, K1, test));
                emit!(self.with2(Code::VEX_Kmovw_r32_kr, EAX, K1));
            }
            emit!(self.with2(Code::And_r32_rm32, EAX, REMAINING));
        } else {
            emit!(self.with2(Code::Mov_r32_rm32, EAX, REMAINING));
        }
        emit!(self.with2(Code::Xor_r32_rm32, REMAINING, EAX));

        if test.is_some() && outputs.len() > OUTPUTS_WORTH_A_BRANCH {
            let mut trial = Self::new(self.set);
            trial.append_rows(destination, outputs)?;
            emit!(self.with2(Code::Test_rm32_r32, EAX, EAX));
            let past_rows = self.length + BYTES_OF_A_BRANCH + trial.length;
            emit!(self.with_branch(Code::Je_rel32_64, past_rows));
        }
        self.append_rows(destination, outputs)
    }

    /// Those whose bits are in `eax`. It clobbers a vector's worth of rows past the last.
    fn append_rows(&mut self, destination: usize, outputs: &[(usize, Place)]) -> Emitted {
        let set = self.set;
        let cursor = at(CURSORS, destination * size_of::<usize>());
        let [packed, order] = [0, 1].map(|scratch| set.vector(scratch));
        if set == VectorSet::Avx2 {
            let bytes_an_order = size_of_val(&PACKING_ORDERS[0]);
            let orders = PACKING_ORDERS.as_ptr().expose_provenance() as u64;
            emit!(self.with2(Code::Shl_rm32_imm8, EAX, bytes_an_order.ilog2()));
            emit!(self.with2(Code::Mov_r64_imm64, R10, orders));
            emit!(self.with2(
                self.load_code(),
                order,
                MemoryOperand::with_base_index(R10, RAX)
            ));
        } else {
            emit!(self.with2(Code::VEX_Kmovw_kr_r32, K1, EAX));
        }

        emit!(self.with2(Code::Mov_r64_rm64, R10, cursor));
        for &(column, value) in outputs {
            if set == VectorSet::Avx2 {
                emit!(self.with3(Code::VEX_Vpermd_ymm_ymm_ymmm256, packed, order; value));
            } else {
                self.copy(0, value)?;
                let pack =
                    Instruction::with2(Code::EVEX_Vpcompressd_zmmm512_k1z_zmm, packed, packed)?;
                self.encode_masked(pack, K1)?;
            }
            self.store(at(R10, 4 * column), packed)?;
        }
        emit!(self.with2(Code::Popcnt_r32_rm32, EAX, EAX));
        emit!(self.with2(
            Code::Lea_r64_m,
            R10,
            MemoryOperand::with_base_index_scale(R10, RAX, 4)
        ));
        emit!(self.with2(Code::Mov_rm64_r64, cursor, R10));
        Ok(())
    }

    /// Goes back to `top` while any row is left, and then returns.
    pub fn end(mut self, top: u64) -> Emitted<Vec<u8>> {
        let width = self.set.width() as i32;
        emit!(self.with2(Code::Add_rm64_imm8, SOURCE, 4 * width));
        emit!(self.with2(Code::Sub_rm64_imm8, ROWS_LEFT, width));
        emit!(self.with_branch(Code::Ja_rel32_64, top));
        self.encode(Instruction::with(Code::VEX_Vzeroupper))?;
        self.encode(Instruction::with(Code::Retnq))?;
        Ok(self.encoder.take_buffer())
    }
}
