//! The types of samples.

/// Declares each type with its Rust type and its names, of which the first is written.
macro_rules! samples {
    ($($variant:ident $rust:ident $names:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Sample {
            $($variant,)*
        }

        impl Sample {
            const ALL: &[Sample] = &[$(Sample::$variant,)*];

            fn names(self) -> &'static [&'static str] {
                match self {
                    $(Sample::$variant => &$names,)*
                }
            }

            pub fn bytes(self) -> usize {
                match self {
                    $(Sample::$variant => size_of::<$rust>(),)*
                }
            }

            /// Fills `numbers` from little-endian samples.
            pub fn decode<T>(self, bytes: &[u8], numbers: &mut [T], convert: impl Fn(f64) -> T) {
                match self {
                    $(Sample::$variant => {
                        for (number, &bytes) in numbers.iter_mut().zip(bytes.as_chunks().0) {
                            *number = convert($rust::from_le_bytes(bytes) as f64);
                        }
                    })*
                }
            }

            /// Appends the sample that `word` spells, if it spells one.
            pub(crate) fn parse(self, word: &str, bytes: &mut Vec<u8>) -> Option<()> {
                match self {
                    $(Sample::$variant => bytes.extend(word.parse::<$rust>().ok()?.to_le_bytes()),)*
                }
                Some(())
            }
        }
    };
}

samples! {
    I8 i8 ["signed char", "int8", "int8_t"],
    U8 u8 ["unsigned char", "uchar", "uint8", "uint8_t"],
    I16 i16 ["short", "short int", "signed short", "signed short int", "int16", "int16_t"],
    U16 u16 ["unsigned short", "ushort", "unsigned short int", "uint16", "uint16_t"],
    I32 i32 ["int", "signed int", "int32", "int32_t"],
    U32 u32 ["unsigned int", "uint", "uint32", "uint32_t"],
    I64 i64 [
        "long long int", "longlong", "long long", "signed long long", "signed long long int",
        "int64", "int64_t",
    ],
    U64 u64 ["unsigned long long int", "ulonglong", "unsigned long long", "uint64", "uint64_t"],
    F32 f32 ["float"],
    F64 f64 ["double"],
}

impl Sample {
    pub(crate) fn named(name: &str) -> Option<Sample> {
        Sample::ALL.iter().copied().find(|sample| sample.names().contains(&name))
    }

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    pub fn is_float(self) -> bool {
        matches!(self, Sample::F32 | Sample::F64)
    }
}
