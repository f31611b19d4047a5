pub mod hir;
