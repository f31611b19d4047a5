//! The native parts of the library modules for collections and iteration.

mod deque;
