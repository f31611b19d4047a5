//! The native parts of the library modules for collections and iteration.

mod deque;
mod functools;
mod lru_cache;
mod operator;
mod runtime;
mod signal;
mod weakref;
