//! The native parts of the library modules for collections, iteration and the operating system.

use super::{NativeClass, NativeModule, members};
use crate::classes::BuiltinClass::*;

pub const MODULES: &[NativeModule] = &[
    NativeModule {
        name: "_collections",
        members: members! {
            Function count_elements -> None;
            Function move_to_end -> None;
            Function pop_end -> Any;
        },
        classes: &[Deque, DequeIterator, DequeReverseIterator],
    },
    NativeModule {
        name: "_heapq",
        members: members! {
            Function heapify -> None;
            Function heapify_max -> None;
            Function heappop -> Any;
            Function heappop_max -> Any;
            Function heappush -> None;
            Function heappush_max -> None;
            Function heappushpop -> Any;
            Function heappushpop_max -> Any;
            Function heapreplace -> Any;
            Function heapreplace_max -> Any;
        },
        classes: &[],
    },
    NativeModule {
        name: "bisect",
        members: members! {
            Function bisect -> Int;
            Function bisect_left -> Int;
            Function bisect_right -> Int;
            Function insort -> None;
            Function insort_left -> None;
            Function insort_right -> None;
        },
        classes: &[],
    },
    NativeModule {
        name: "itertools",
        members: members! {
            Function tee -> Any;
        },
        classes: &[
            Grouper,
            Tee,
            Accumulate,
            Batched,
            Chain,
            Combinations,
            Multisets,
            Compress,
            Count,
            Cycle,
            DropWhile,
            FilterFalse,
            GroupBy,
            IteratorSlice,
            Pairwise,
            Permutations,
            Product,
            Repeat,
            StarMap,
            TakeWhile,
            ZipLongest,
        ],
    },
    NativeModule {
        name: "_os",
        members: members! {
            Constant O_DIRECT -> Int;
            Constant O_DIRECTORY -> Int;
            Constant O_NOFOLLOW -> Int;
            Function block_signals -> Int;
            Function chdir -> Int;
            Function chroot -> Int;
            Function clock_settime -> Int;
            Function close -> Int;
            Function confstr -> Any;
            Function copy_file_range -> Int;
            Function cpu_count -> Int;
            Function dup2 -> Int;
            Function entries -> Any;
            Function environment -> Any;
            Function eventfd -> Int;
            Function execve -> Int;
            Function exit -> None;
            Function faccessat -> Int;
            Function fchdir -> Int;
            Function fchmod -> Int;
            Function fchmodat -> Int;
            Function fchownat -> Int;
            Function fcntl -> Int;
            Function fdatasync -> Int;
            Function fork -> Int;
            Function fspath -> Str;
            Function fstat -> Any;
            Function fstatat -> Any;
            Function fsync -> Int;
            Function ftruncate -> Int;
            Function getcwd -> Bytes;
            Function getegid -> Int;
            Function geteuid -> Int;
            Function getgid -> Int;
            Function getpgid -> Int;
            Function getpid -> Int;
            Function getppid -> Int;
            Function getpriority -> Int;
            Function getrandom -> Bytes;
            Function getsid -> Int;
            Function getuid -> Int;
            Function getxattr -> Bytes;
            Function grantpt -> Int;
            Function isatty -> Int;
            Function kill -> Int;
            Function linkat -> Int;
            Function listxattr -> Bytes;
            Function lockf -> Int;
            Function lremovexattr -> Int;
            Function lseek -> Int;
            Function memfd_create -> Int;
            Function mkdirat -> Int;
            Function mkfifoat -> Int;
            Function mknodat -> Int;
            Function mode_of -> Int;
            Function normalise -> Str;
            Function openat -> Int;
            Function pathconf -> Int;
            Function pidfd_open -> Int;
            Function pipe -> Any;
            Function poll -> Any;
            Function posix_fadvise -> None;
            Function posix_fallocate -> None;
            Function posix_openpt -> Int;
            Function pread -> Bytes;
            Function ptsname -> Bytes;
            Function pwrite -> Int;
            Function read -> Bytes;
            Function readlinkat -> Str;
            Function removexattr -> Int;
            Function renameat -> Int;
            Function sched_get_priority_max -> Int;
            Function sched_get_priority_min -> Int;
            Function sched_getaffinity -> Bytes;
            Function sched_getparam -> Int;
            Function sched_getscheduler -> Int;
            Function sched_rr_get_interval -> Int;
            Function sched_setaffinity -> Int;
            Function sched_setparam -> Int;
            Function sched_setscheduler -> Int;
            Function sched_yield -> Int;
            Function sendfile -> Int;
            Function setegid -> Int;
            Function setenv -> Int;
            Function seteuid -> Int;
            Function setgid -> Int;
            Function setgroups -> Int;
            Function setns -> Int;
            Function setpgid -> Int;
            Function setpriority -> Int;
            Function setregid -> Int;
            Function setresgid -> Int;
            Function setresuid -> Int;
            Function setreuid -> Int;
            Function setsid -> Int;
            Function setuid -> Int;
            Function setxattr -> Int;
            Function splice -> Int;
            Function statvfs -> Any;
            Function strerror -> Str;
            Function symlinkat -> Int;
            Function sync -> None;
            Function sysconf -> Int;
            Function system -> Int;
            Function take_terminal -> Int;
            Function tcgetpgrp -> Int;
            Function tcsetpgrp -> Int;
            Function terminal_size -> Any;
            Function timerfd_create -> Int;
            Function timerfd_gettime -> Any;
            Function timerfd_settime -> Any;
            Function times -> Any;
            Function truncate -> Int;
            Function umask -> Int;
            Function uname -> TupleOfStr;
            Function unlinkat -> Int;
            Function unlockpt -> Int;
            Function unsetenv -> Int;
            Function unshare -> Int;
            Function utimensat -> Int;
            Function wait4 -> Any;
            Function waitid -> Any;
            Function waitpid -> Any;
            Function write -> Int;
        },
        classes: &[],
    },
    NativeModule {
        name: "array",
        members: members! {
            Constant ArrayType -> Any;
            Constant typecodes -> Str;
        },
        classes: &[Array],
    },
    NativeModule {
        name: "_csv",
        members: members! {
            Constant Error -> Any;
            Function format_row -> Str;
            Function read_row -> ListOfStr;
        },
        classes: &[],
    },
    NativeModule {
        name: "_io",
        members: members! {
            Constant UnsupportedOperation -> Any;
        },
        classes: &[
            FileIo,
            BufferedReader,
            BufferedWriter,
            BufferedRandom,
            TextIoWrapper,
            StringIo,
            BytesIo,
        ],
    },
];

pub const CLASSES: &[NativeClass] = &[
    NativeClass {
        class: Deque,
        members: members! {
            Method append -> None;
            Method appendleft -> None;
            Method clear -> None;
            Method copy -> Same;
            Method count -> Int;
            Method extend -> None;
            Method extendleft -> None;
            Method index -> Int;
            Method insert -> None;
            Getter maxlen -> Any;
            Method pop -> Any;
            Method popleft -> Any;
            Method remove -> None;
            Method reverse -> None;
            Method rotate -> None;
            Method __copy__ -> Same;
            Method __reduce__ -> Any;
            Method __reversed__ -> Any;
        },
    },
    NativeClass {
        class: Chain,
        members: members! {
            ClassMethod from_iterable -> Any;
        },
    },
    NativeClass {
        class: Tee,
        members: members! {
            Method __copy__ -> Same;
        },
    },
    NativeClass {
        class: Array,
        members: members! {
            Method append -> None;
            Method buffer_info -> Any;
            Method byteswap -> None;
            Method clear -> None;
            Method count -> Int;
            Method extend -> None;
            Method frombytes -> None;
            Method fromfile -> None;
            Method fromlist -> None;
            Method fromunicode -> None;
            Method index -> Int;
            Method insert -> None;
            Getter itemsize -> Int;
            Method pop -> Any;
            Method remove -> None;
            Method reverse -> None;
            Method tobytes -> Bytes;
            Method tofile -> None;
            Method tolist -> Any;
            Method tounicode -> Str;
            Getter typecode -> Str;
            Method __copy__ -> Same;
            Method __deepcopy__ -> Same;
        },
    },
    NativeClass {
        class: StringIo,
        members: members! {
            Method close -> None;
            Getter closed -> Bool;
            Method detach -> None;
            Getter encoding -> None;
            Getter errors -> None;
            Method fileno -> Int;
            Method flush -> None;
            Method getvalue -> Str;
            Method isatty -> Bool;
            Getter line_buffering -> Bool;
            Getter newlines -> Any;
            Method read -> Str;
            Method readable -> Bool;
            Method readline -> Str;
            Method readlines -> ListOfStr;
            Method seek -> Int;
            Method seekable -> Bool;
            Method tell -> Int;
            Method truncate -> Int;
            Method writable -> Bool;
            Method write -> Int;
            Method writelines -> None;
            Method __enter__ -> Same;
            Method __exit__ -> None;
        },
    },
    NativeClass {
        class: BytesIo,
        members: members! {
            Method close -> None;
            Getter closed -> Bool;
            Method detach -> None;
            Method fileno -> Int;
            Method flush -> None;
            Method getbuffer -> Any;
            Method getvalue -> Bytes;
            Method isatty -> Bool;
            Method read -> Bytes;
            Method read1 -> Bytes;
            Method readable -> Bool;
            Method readinto -> Int;
            Method readinto1 -> Int;
            Method readline -> Bytes;
            Method readlines -> Any;
            Method seek -> Int;
            Method seekable -> Bool;
            Method tell -> Int;
            Method truncate -> Int;
            Method writable -> Bool;
            Method write -> Int;
            Method writelines -> None;
            Method __enter__ -> Same;
            Method __exit__ -> None;
        },
    },
];
