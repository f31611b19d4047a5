//! Instances of the program's classes.

use crate::prelude::*;

pub fn payload(value: Value) -> Value {
    value
}
