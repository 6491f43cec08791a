//! What native code does to vectors. Each step makes one value, which never changes.

/// A step's place among all of them.
pub(super) type ValueId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    Value(ValueId),
    Constant(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum VectorOperation {
    Add,
    Subtract,
    Min,
    Max,
    MulLow,
    /// Multiplies the even lanes, each into a pair of words.
    MulEven,
    And,
    /// The right, without the bits of the left.
    AndNot,
    Or,
    Xor,
    Greater,
    Equals,
    /// The odd words of the left in the even lanes, and those of the right in the odd ones.
    HighWords,
    /// It rounds down.
    Quotient,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum VectorStep {
    /// From the column that starts at this word of a table.
    Load(usize),
    Binary(VectorOperation, [Operand; 2]),
    ShiftLeft(Operand, u32),
    ShiftRight(Operand, u32),
    /// Each odd lane's word, in the even lane before it too.
    OddWords(Operand),
    /// The mask, then the value where it is set, and the value where it is clear.
    Select([Operand; 3]),
    XorOfThree([Operand; 3]),
}

impl VectorStep {
    pub fn operands(&self) -> &[Operand] {
        match self {
            Self::Load(_) => &[],
            Self::Binary(_, operands) => operands,
            Self::ShiftLeft(operand, _)
            | Self::ShiftRight(operand, _)
            | Self::OddWords(operand) => std::slice::from_ref(operand),
            Self::Select(operands) | Self::XorOfThree(operands) => operands,
        }
    }
}

/// Appends some of a vector's rows to a table, once every step is done.
pub(super) struct VectorExit {
    /// It is negative in the lanes that leave. Without one, all that are left do.
    pub test: Option<Operand>,
    /// Its place among the tables that the routine writes to.
    pub destination: usize,
    /// Each with the word at which its column starts.
    pub outputs: Vec<(usize, Operand)>,
}

pub(super) struct VectorCode {
    pub steps: Vec<VectorStep>,
    pub exits: Vec<VectorExit>,
    /// The numbers of the tables that it writes to.
    pub destinations: Vec<usize>,
}

impl VectorCode {
    /// The word at which the last column that it touches starts.
    pub fn last_column(&self) -> usize {
        let loaded = self.steps.iter().filter_map(|step| match step {
            VectorStep::Load(column) => Some(*column),
            _ => None,
        });
        let outputs = self.exits.iter().flat_map(|exit| &exit.outputs);
        let stored = outputs.map(|&(column, _)| column);
        loaded.chain(stored).max().unwrap_or(0)
    }
}
