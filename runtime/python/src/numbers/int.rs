//! Integers.

use davit_python_abi::objects::BigInt;

use crate::heap::Contents;
use crate::prelude::*;

// SAFETY: an `int` that is an object has this layout.
unsafe impl Object for BigInt {
    const CLASS: BuiltinClass = BuiltinClass::Int;
}

pub fn from_i128(value: i128) -> Value {
    if let Some(small) = i64::try_from(value).ok().and_then(Value::small_int) {
        return small;
    }
    let limbs = [value.unsigned_abs() as u64, (value.unsigned_abs() >> 64) as u64];
    let aux = (value.signum() as i32 * if limbs[1] == 0 { 1 } else { 2 }) as u32;
    let object = BigInt { header: Header { aux, ..BigInt::HEADER }, limbs: [] };
    let big = Gc::allocate_with_tail(object, 16, Contents::PointerFree);
    // SAFETY: the tail has room.
    unsafe { big.tail::<[u64; 2]>().write(limbs) };
    big.into()
}
