//! The node's ports, as columns of scalars, and the text of their values.
//!
//! The compiler describes a node in lines of words. Offsets are into the one buffer of ports, and
//! `FLAG` is that of a boolean which says whether the port is present, or `-` if it always is.
//!
//! ```text
//! NODE PORTS_SIZE STATE_SIZE
//! (in | out) FLAG NAME OFFSET (bool BYTES | (int | float | double) [LOW HIGH] | enum CONSTRUCTOR...)
//! ```

use std::fmt::Write;

pub struct Model<'a> {
    pub name: &'a str,
    pub ports_size: usize,
    pub state_size: usize,
    pub inputs: Vec<Column<'a>>,
    pub outputs: Vec<Column<'a>>,
}

pub struct Column<'a> {
    pub name: &'a str,
    pub ty: Type<'a>,
    offset: usize,
    size: usize,
    flag: Option<usize>,
    /// The ends of the range that the source promises.
    range: Option<[&'a str; 2]>,
}

pub enum Type<'a> {
    Bool,
    Int,
    Float,
    Double,
    Enum(Vec<&'a str>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Absent,
    Bits(u64),
}

impl<'a> Model<'a> {
    pub fn new(description: &'a str) -> Self {
        let number = |word: &str| word.parse::<usize>().expect("the description has a number here");
        let mut lines = description.lines().map(|line| line.split(' ').collect::<Vec<_>>());
        let first = lines.next().expect("the description names the node");
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for words in lines {
            let (ty, size) = match words[4] {
                "bool" => (Type::Bool, number(words[5])),
                "int" => (Type::Int, 4),
                "float" => (Type::Float, 4),
                "double" => (Type::Double, 8),
                _ => (Type::Enum(words[5..].to_vec()), 4),
            };
            let column = Column {
                name: words[2],
                range: words[5..].try_into().ok().filter(|_| !matches!(ty, Type::Enum(_))),
                ty,
                offset: number(words[3]),
                size,
                flag: words[1].parse().ok(),
            };
            if words[0] == "in" { &mut inputs } else { &mut outputs }.push(column);
        }
        Model {
            name: first[0],
            ports_size: number(first[1]),
            state_size: number(first[2]),
            inputs,
            outputs,
        }
    }
}

impl Column<'_> {
    pub fn is_present(&self, ports: &[u8]) -> bool {
        self.flag.is_none_or(|flag| ports[flag] != 0)
    }

    pub fn load(&self, ports: &[u8]) -> Value {
        let mut bytes = [0; 8];
        bytes[..self.size].copy_from_slice(&ports[self.offset..][..self.size]);
        if self.is_present(ports) { Value::Bits(u64::from_le_bytes(bytes)) } else { Value::Absent }
    }

    pub fn store(&self, ports: &mut [u8], value: Value) {
        let bits = if let Value::Bits(bits) = value { bits } else { 0 };
        ports[self.offset..][..self.size].copy_from_slice(&bits.to_le_bytes()[..self.size]);
    }

    pub fn has_range(&self) -> bool {
        self.range.is_some()
    }

    /// Says so if a value is outside the column's range.
    pub fn check_range(&self, value: Value) -> Option<String> {
        let (Value::Bits(bits), [low, high]) = (value, self.range?) else { return None };
        let number = match self.ty {
            Type::Float => f32::from_bits(bits as u32).into(),
            Type::Double => f64::from_bits(bits),
            _ => f64::from(bits as i32),
        };
        let end = |text: &str| match self.ty {
            Type::Float => text.parse::<f32>().ok().map(f64::from),
            _ => text.parse().ok(),
        };
        (!(end(low)?..=end(high)?).contains(&number)).then(|| {
            let mut text = format!("the input `{}` is ", self.name);
            self.write(value, &mut text);
            text + &format!(", outside its range ({low}, {high})")
        })
    }

    /// What a value must be, for messages.
    pub fn expectation(&self) -> String {
        match &self.ty {
            Type::Bool => "`true` or `false`".to_owned(),
            Type::Int => "a 32-bit integer".to_owned(),
            Type::Float => "a single-precision number".to_owned(),
            Type::Double => "a number".to_owned(),
            Type::Enum(cases) => format!("one of `{}`", cases.join("`, `")),
        }
    }

    pub fn parse(&self, text: &str) -> Option<Value> {
        if text.is_empty() || text == "." {
            return self.flag.map(|_| Value::Absent);
        }
        // A number that is too large is refused rather than taken as infinite.
        let is_word = !text.contains(|it: char| it.is_ascii_digit());
        Some(Value::Bits(match &self.ty {
            Type::Bool if text == "1" || text.eq_ignore_ascii_case("true") => 1,
            Type::Bool if text == "0" || text.eq_ignore_ascii_case("false") => 0,
            Type::Bool => return None,
            // A spreadsheet may write 3 as 3.00.
            Type::Int => text.parse().ok().filter(|&it: &f64| f64::from(it as i32) == it)? as i32
                as u32 as u64,
            Type::Float => {
                text.parse().ok().filter(|it: &f32| it.is_finite() || is_word)?.to_bits().into()
            }
            Type::Double => {
                text.parse().ok().filter(|it: &f64| it.is_finite() || is_word)?.to_bits()
            }
            Type::Enum(cases) => cases.iter().position(|&case| case == text)? as u64,
        }))
    }

    /// A float takes the fewest digits that read back as the same number.
    pub fn write(&self, value: Value, text: &mut String) {
        let Value::Bits(bits) = value else { return text.push('.') };
        let _ = match &self.ty {
            Type::Bool => write!(text, "{}", bits != 0),
            Type::Float => write!(text, "{:?}", f32::from_bits(bits as u32)),
            Type::Double => write!(text, "{:?}", f64::from_bits(bits)),
            Type::Enum(cases) if bits < cases.len() as u64 => {
                write!(text, "{}", cases[bits as usize])
            }
            Type::Int | Type::Enum(_) => write!(text, "{}", bits as i32),
        };
    }
}
