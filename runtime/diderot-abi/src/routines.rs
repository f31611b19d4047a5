//! The functions that compiled code calls.

/// Passes the routines to a macro, as `Variant symbol(PARAMETERS) -> RESULT;`. The types are named
/// where it is used. A `place` is the text `FILE:LINE:COLUMN`. A routine that gives null or false
/// has reported a failure, and the caller must return at once.
#[macro_export]
macro_rules! routines {
    ($receiver:ident) => {
        $receiver! {
            Main davit_diderot_main(count: i32, arguments: *const *const c_char, program: *const Program) -> i32;
            Print davit_diderot_print(worker: *mut Worker, format: *const Format, value: *const u8) -> ();

            Fail davit_diderot_fail(worker: *mut Worker, place: *const c_char, message: *const c_char) -> ();
            FailIndex davit_diderot_fail_index(worker: *mut Worker, place: *const c_char, index: i64, length: i64) -> ();
            FailProbe davit_diderot_fail_probe(worker: *mut Worker, place: *const c_char, view: *const View, format: *const Format, position: *const u8) -> ();

            LoadImage davit_diderot_load_image(worker: *mut Worker, place: *const c_char, path: *const c_char, dimension: usize, format: *const Format) -> *const Image;
            LoadSequence davit_diderot_load_sequence(worker: *mut Worker, place: *const c_char, path: *const c_char, format: *const Format) -> Sequence;
            ImageSize davit_diderot_image_size(image: *const Image, axis: usize) -> usize;
            View davit_diderot_view(worker: *mut Worker, place: *const c_char, image: *const Image, border: Border, support: usize, beyond: *const u8) -> *const View;

            Join davit_diderot_join(worker: *mut Worker, elements: *mut u8, bytes: usize, more: *const u8, more_bytes: usize) -> *mut u8;
            Keep davit_diderot_keep(worker: *mut Worker, state: *mut u8) -> ();
            Release davit_diderot_release(worker: *mut Worker) -> ();

            AddExtent davit_diderot_add_extent(worker: *mut Worker, extent: i64) -> ();
            Birth davit_diderot_birth(worker: *mut Worker) -> *mut u8;
            Sphere davit_diderot_sphere(worker: *mut Worker, asker: *const u8, centre: *const u8, radius: f64) -> Sequence;
            Strands davit_diderot_strands(worker: *mut Worker, set: StrandSet) -> Sequence;
            Count davit_diderot_count(worker: *mut Worker, set: StrandSet) -> usize;
            EndAll davit_diderot_end_all(worker: *mut Worker, status: Status) -> bool;

            Eigen davit_diderot_eigen(format: *const Format, matrix: *const u8, wants_vectors: bool, result: *mut u8) -> ();
        }
    };
}
