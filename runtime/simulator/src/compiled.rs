//! The calls between a compiled node and the simulator.

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::slice;

use crate::model::Model;

type Reset = unsafe extern "C" fn(state: *mut u64);
type Step = unsafe extern "C" fn(ports: *mut u64, state: *mut u64);

/// A node with its state and its ports, both in words, which are aligned for every value.
pub struct Node {
    step: Step,
    state: Vec<u64>,
    ports: Vec<u64>,
}

impl Node {
    pub fn ports(&mut self) -> &mut [u8] {
        // SAFETY: any bytes are a word.
        unsafe { self.ports.align_to_mut() }.1
    }

    pub fn step(&mut self) {
        // SAFETY: both have the sizes that the node's description gives.
        unsafe { (self.step)(self.ports.as_mut_ptr(), self.state.as_mut_ptr()) }
    }
}

/// # Safety
/// The first two arguments are those of `main`, and `description` is that of the two functions.
#[unsafe(no_mangle)]
unsafe extern "C" fn davit_simulate(
    count: c_int,
    arguments: *const *const c_char,
    description: *const c_char,
    reset: Reset,
    step: Step,
) -> c_int {
    // SAFETY: the caller's promise.
    let (arguments, description) = unsafe {
        let arguments = slice::from_raw_parts(arguments, count as usize).iter();
        let arguments = arguments.map(|&text| OsStr::from_bytes(CStr::from_ptr(text).to_bytes()));
        (arguments.collect::<Vec<_>>(), CStr::from_ptr(description).to_string_lossy())
    };
    let model = Model::new(&description);
    crate::main(&arguments, &model, || {
        let [mut state, ports] =
            [model.state_size, model.ports_size].map(|it| vec![0; it.div_ceil(8)]);
        // SAFETY: the state has the size that the description gives.
        unsafe { reset(state.as_mut_ptr()) };
        Node { step, state, ports }
    })
}

/// Called by a step that traps.
///
/// # Safety
/// `message` is a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn davit_simulator_fail(message: *const c_char) -> ! {
    // SAFETY: the caller's promise.
    crate::trap(&unsafe { CStr::from_ptr(message) }.to_string_lossy())
}
