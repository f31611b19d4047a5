//! The start of a program.

pub fn arguments() -> impl Iterator<Item = &'static std::ffi::CStr> {
    std::iter::empty()
}
