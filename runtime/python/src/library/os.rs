//! `_os`: the system calls beneath the `os` module, with C's names and order of arguments.
//!
//! Each first flushes what the program has written, since the call may look at it or wait.

use std::ffi::{CStr, CString, c_char, c_int};
use std::io;
use std::mem::zeroed;

use crate::containers::sequence::{Sequence, all_items};
use crate::exceptions::{self, raise_with};
use crate::io::{flush_all, path, with_descriptor};
use crate::numbers::Int;
use crate::prelude::*;
use crate::system::checked;
use crate::text::{Bytes, bytes_argument};

/// Repeats an interrupted call. An error names `files`.
fn system<T>(files: &[Option<Value>], mut call: impl FnMut() -> io::Result<T>) -> Outcome<T> {
    flush_all();
    loop {
        match with_descriptor(&mut call) {
            Ok(result) => return crate::signals::check().map(|()| result),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => crate::signals::check()?,
            Err(error) => return Err(failure(&error, files)),
        }
    }
}

#[cold]
fn failure(error: &io::Error, files: &[Option<Value>]) -> Raised {
    let mut files = files.iter().flatten().copied();
    match (files.next(), files.next(), error.raw_os_error()) {
        (Some(first), Some(second), Some(number)) => {
            let arguments = [number.into(), describe(number), first, Value::NONE, second];
            raise_with(BuiltinClass::OSError, &arguments)
        }
        (first, ..) => exceptions::raise_os_error(error, first),
    }
}

fn describe(number: c_int) -> Value {
    Value::from(&*crate::system::describe_error(number))
}

/// A Python value as an argument of a system call.
trait Argument: Sized {
    type Raw;

    fn read(value: Value) -> Outcome<Self>;
    fn raw(&self) -> Self::Raw;

    fn file_name(&self) -> Option<Value> {
        None
    }
}

macro_rules! integer_arguments {
    ($($type:ty)*) => {$(
        impl Argument for $type {
            type Raw = $type;

            fn read(value: Value) -> Outcome<$type> {
                let number = Int::index(value)?.fit();
                number.ok_or_else(|| raised!(OverflowError, "Python int too large to convert to C int"))
            }

            fn raw(&self) -> $type {
                *self
            }
        }
    )*};
}

integer_arguments!(i32 u32 i64 u64 usize);

struct Path(Value, CString);

impl Argument for Path {
    type Raw = *const c_char;

    fn read(value: Value) -> Outcome<Path> {
        let name = path::of(value)?;
        Ok(Path(name, path::encode(name)?))
    }

    fn raw(&self) -> *const c_char {
        self.1.as_ptr()
    }

    fn file_name(&self) -> Option<Value> {
        Some(self.0)
    }
}

impl Path {
    /// Gives a result of the same class as the path.
    fn answer(&self, bytes: &[u8]) -> Outcome {
        if self.0.cast::<Str>().is_some() {
            path::decode(bytes)
        } else {
            Ok(Bytes::new(bytes).into())
        }
    }
}

/// The directory that a path starts from; `None` is the current one.
struct Start(c_int);

impl Argument for Start {
    type Raw = c_int;

    fn read(value: Value) -> Outcome<Start> {
        value.unless_none().map_or(Ok(libc::AT_FDCWD), c_int::read).map(Start)
    }

    fn raw(&self) -> c_int {
        self.0
    }
}

fn read_link(start: c_int, path: &CStr) -> io::Result<Vec<u8>> {
    let mut target = vec![0; libc::PATH_MAX as usize];
    let (room, size) = (target.as_mut_ptr().cast(), target.len());
    // SAFETY: there is that much room.
    target.truncate(checked(unsafe { libc::readlinkat(start, path.as_ptr(), room, size) })?);
    Ok(target)
}

/// Exports functions whose arguments are read as the given types. A body gives an `io::Result`.
macro_rules! system_calls {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $body:block)*) => {
        natives! { "_os": $(
            fn $name(arguments) {
                let ([$($parameter),*], []) = arguments.unpack()?;
                $(let $parameter = <$type>::read($parameter)?;)*
                // SAFETY: every pointer is to a string that ends in a zero, or to room of the size
                // that the call expects; zeros are a valid value of each C structure.
                #[allow(unsafe_code, unused_unsafe)]
                system(&[$($parameter.file_name()),*], || unsafe { $body })
            }
        )* }
    };
}

/// The same for those that pass their arguments on as they are, and give a number.
macro_rules! plain_calls {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        system_calls! { $(
            fn $name($($parameter: $type),*) { checked(libc::$name($($parameter.raw()),*)) }
        )* }
    };
}

plain_calls! {
    chdir(path: Path);
    chroot(path: Path);
    close(descriptor: i32);
    dup2(old: i32, new: i32);
    faccessat(start: Start, path: Path, mode: i32, flags: i32);
    fchdir(descriptor: i32);
    fchmod(descriptor: i32, mode: u32);
    fchmodat(start: Start, path: Path, mode: u32, flags: i32);
    fchownat(start: Start, path: Path, user: u32, group: u32, flags: i32);
    fcntl(descriptor: i32, command: i32, argument: i32);
    fdatasync(descriptor: i32);
    fsync(descriptor: i32);
    ftruncate(descriptor: i32, length: i64);
    getegid();
    geteuid();
    getgid();
    getpgid(process: i32);
    getpid();
    getppid();
    getsid(process: i32);
    getuid();
    grantpt(descriptor: i32);
    isatty(descriptor: i32);
    kill(process: i32, signal: i32);
    linkat(old_start: Start, old: Path, new_start: Start, new: Path, flags: i32);
    lockf(descriptor: i32, command: i32, length: i64);
    lseek(descriptor: i32, offset: i64, whence: i32);
    mkdirat(start: Start, path: Path, mode: u32);
    mkfifoat(start: Start, path: Path, mode: u32);
    mknodat(start: Start, path: Path, mode: u32, device: u64);
    openat(start: Start, path: Path, flags: i32, mode: u32);
    posix_openpt(flags: i32);
    renameat(old_start: Start, old: Path, new_start: Start, new: Path);
    sched_yield();
    setegid(group: u32);
    setenv(name: Path, value: Path, overwrite: i32);
    seteuid(user: u32);
    setgid(group: u32);
    setpgid(process: i32, group: i32);
    setpriority(which: u32, who: u32, priority: i32);
    setregid(real: u32, effective: u32);
    setresgid(real: u32, effective: u32, saved: u32);
    setresuid(real: u32, effective: u32, saved: u32);
    setreuid(real: u32, effective: u32);
    setsid();
    setuid(user: u32);
    symlinkat(target: Path, start: Start, path: Path);
    system(command: Path);
    tcgetpgrp(descriptor: i32);
    tcsetpgrp(descriptor: i32, group: i32);
    truncate(path: Path, length: i64);
    umask(mask: u32);
    unlinkat(start: Start, path: Path, flags: i32);
    unlockpt(descriptor: i32);
    unsetenv(name: Path);
}

macro_rules! tuple {
    ($($item:expr),* $(,)?) => { Tuple::new(&[$(Value::from($item)),*]) };
}

// It comes after the macros, which it shares.
mod rare;

/// The items of a `stat_result`, and then its other attributes.
fn describe_status(status: &libc::stat) -> Tuple {
    let nanoseconds =
        |seconds: i64, rest: i64| i128::from(seconds) * 1_000_000_000 + i128::from(rest);
    let items = tuple![
        status.st_mode,
        status.st_ino,
        status.st_dev,
        status.st_nlink,
        status.st_uid,
        status.st_gid,
        status.st_size,
        status.st_atime,
        status.st_mtime,
        status.st_ctime,
    ];
    tuple![
        items,
        nanoseconds(status.st_atime, status.st_atime_nsec),
        nanoseconds(status.st_mtime, status.st_mtime_nsec),
        nanoseconds(status.st_ctime, status.st_ctime_nsec),
        status.st_blksize,
        status.st_blocks,
        status.st_rdev,
    ]
}

/// For a call that gives the number of its error.
fn numbered(error: c_int) -> io::Result<()> {
    if error == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(error)) }
}

/// # Safety
/// `fill` gives how many bytes it has written, of at most `most`, or else a negative number.
unsafe fn filled(most: usize, fill: impl FnOnce(*mut libc::c_void) -> isize) -> io::Result<Bytes> {
    let mut bytes = Vec::<u8>::new();
    bytes.try_reserve_exact(most)?;
    let count = checked(fill(bytes.as_mut_ptr().cast()))?;
    // SAFETY: the caller's promise.
    unsafe { bytes.set_len(count) };
    Ok(Bytes::new(&bytes))
}

system_calls! {
    fn fstat(descriptor: i32) {
        let mut status = zeroed();
        checked(libc::fstat(descriptor, &mut status)).map(|_| describe_status(&status))
    }

    fn fstatat(start: Start, path: Path, flags: i32) {
        let mut status = zeroed();
        checked(libc::fstatat(start.0, path.raw(), &mut status, flags)).map(|_| describe_status(&status))
    }

    // Gives 0 in place of raising, which would take longer than the call.
    fn mode_of(path: Path, flags: i32) {
        let mut status: libc::stat = zeroed();
        let is_found = libc::fstatat(libc::AT_FDCWD, path.raw(), &mut status, flags) == 0;
        Ok(if is_found { status.st_mode } else { 0 })
    }

    fn statvfs(path: Path) {
        let mut it: libc::statvfs = zeroed();
        checked(libc::statvfs(path.raw(), &mut it))?;
        Ok(tuple![
            it.f_bsize, it.f_frsize, it.f_blocks, it.f_bfree, it.f_bavail, it.f_files, it.f_ffree,
            it.f_favail, it.f_flag, it.f_namemax, it.f_fsid,
        ])
    }

    fn utimensat(start: Start, path: Path, accessed: Time, modified: Time, flags: i32) {
        checked(libc::utimensat(start.0, path.raw(), [accessed.0, modified.0].as_ptr(), flags))
    }

    fn pipe() {
        let mut ends = [0; 2];
        checked(libc::pipe2(ends.as_mut_ptr(), libc::O_CLOEXEC)).map(|_| tuple![ends[0], ends[1]])
    }

    fn read(descriptor: i32, most: usize) {
        filled(most, |room| libc::read(descriptor, room, most))
    }

    fn write(descriptor: i32, data: Data) {
        checked(libc::write(descriptor, data.0.as_ptr().cast(), data.0.len()))
    }

    fn getrandom(most: usize) {
        let mut bytes = vec![0; most.min(1 << 24)];
        let count = checked(libc::getrandom(bytes.as_mut_ptr().cast(), bytes.len(), 0))?;
        Ok(Bytes::new(&bytes[..count]))
    }

    fn waitpid(process: i32, options: i32) {
        let mut status = 0;
        checked(libc::waitpid(process, &mut status, options)).map(|ended| tuple![ended, status])
    }

    fn execve(path: Path, arguments: Strings, environment: Strings) {
        let (arguments, environment) = (arguments.raw(), environment.raw());
        checked(libc::execve(path.raw(), arguments.as_ptr(), environment.as_ptr()))
    }

    fn terminal_size(descriptor: i32) {
        let mut size: libc::winsize = zeroed();
        checked(libc::ioctl(descriptor, libc::TIOCGWINSZ, &mut size))?;
        Ok(tuple![u32::from(size.ws_col), u32::from(size.ws_row)])
    }

    fn getcwd() {
        Ok(Bytes::new(std::env::current_dir()?.as_os_str().as_encoded_bytes()))
    }

    fn uname() {
        let mut it: libc::utsname = zeroed();
        checked(libc::uname(&mut it))?;
        let fields = [it.sysname, it.nodename, it.release, it.version, it.machine];
        let text = |field: &[c_char]| Value::from(&*CStr::from_ptr(field.as_ptr()).to_string_lossy());
        Ok(Tuple::new(&fields.map(|field| text(&field))))
    }

    fn times() {
        let mut it: libc::tms = zeroed();
        let elapsed = libc::times(&mut it);
        let ticks = [it.tms_utime, it.tms_stime, it.tms_cutime, it.tms_cstime, elapsed];
        let rate = libc::sysconf(libc::_SC_CLK_TCK) as f64;
        Ok(Tuple::new(&ticks.map(|ticks| (ticks as f64 / rate).into())))
    }

    fn pread(descriptor: i32, most: usize, offset: i64) {
        filled(most, |room| libc::pread(descriptor, room, most, offset))
    }

    fn pwrite(descriptor: i32, data: Data, offset: i64) {
        checked(libc::pwrite(descriptor, data.0.as_ptr().cast(), data.0.len(), offset))
    }

    // The set of processors is the bits of some bytes.
    fn sched_getaffinity(process: i32) {
        const SIZE: usize = size_of::<libc::cpu_set_t>();
        let mut set: libc::cpu_set_t = zeroed();
        checked(libc::sched_getaffinity(process, SIZE, &mut set))?;
        Ok(Bytes::new(&std::mem::transmute::<libc::cpu_set_t, [u8; SIZE]>(set)))
    }

    fn sched_setaffinity(process: i32, set: Data) {
        checked(libc::syscall(libc::SYS_sched_setaffinity, process, set.0.len(), set.0.as_ptr()))
    }

    // The kernel's own call counts down from 20, so that no answer looks like a failure.
    fn getpriority(which: u32, who: u32) {
        checked(libc::syscall(libc::SYS_getpriority, which, who)).map(|it| 20 - it as i64)
    }

    fn posix_fallocate(descriptor: i32, offset: i64, length: i64) {
        numbered(libc::posix_fallocate(descriptor, offset, length))
    }

    fn posix_fadvise(descriptor: i32, offset: i64, length: i64, advice: i32) {
        numbered(libc::posix_fadvise(descriptor, offset, length, advice))
    }

    fn ptsname(descriptor: i32) {
        let mut name = [0; 128];
        numbered(libc::ptsname_r(descriptor, name.as_mut_ptr(), name.len()))?;
        Ok(Bytes::new(CStr::from_ptr(name.as_ptr()).to_bytes()))
    }

    fn sync() {
        Ok(libc::sync())
    }

    fn sysconf(name: i32) {
        *libc::__errno_location() = 0;
        let value = libc::sysconf(name);
        numbered(if value == -1 { *libc::__errno_location() } else { 0 }).map(|()| value)
    }

    fn cpu_count() {
        checked(libc::sysconf(libc::_SC_NPROCESSORS_ONLN))
    }

    fn fork() {
        checked(libc::fork())
    }

    // Gives the descriptors that are ready. A negative time is for ever.
    fn poll(readers: Descriptors, writers: Descriptors, milliseconds: i32) {
        let mut requests = [readers.requests(libc::POLLIN), writers.requests(libc::POLLOUT)].concat();
        checked(libc::poll(requests.as_mut_ptr(), requests.len() as _, milliseconds))?;
        let ready = requests.iter().filter(|it| it.revents != 0).map(|it| Value::from(it.fd));
        Ok(Tuple::new(&ready.collect::<Vec<_>>()))
    }

    fn exit(status: i32) {
        let never: fn(c_int) -> io::Result<()> = |status| libc::_exit(status);
        never(status)
    }
}

struct Descriptors(Vec<c_int>);

impl Argument for Descriptors {
    type Raw = ();

    fn read(value: Value) -> Outcome<Descriptors> {
        Tuple::new(all_items(value)?)
            .iter()
            .map(c_int::read)
            .collect::<Outcome<_>>()
            .map(Descriptors)
    }

    fn raw(&self) {}
}

impl Descriptors {
    fn requests(&self, events: i16) -> Vec<libc::pollfd> {
        self.0.iter().map(|&fd| libc::pollfd { fd, events, revents: 0 }).collect()
    }
}

struct Data(&'static [u8]);

impl Argument for Data {
    type Raw = ();

    fn read(value: Value) -> Outcome<Data> {
        bytes_argument(value).map(Data)
    }

    fn raw(&self) {}
}

/// In nanoseconds; `None` is now.
struct Time(libc::timespec);

impl Argument for Time {
    type Raw = ();

    fn read(value: Value) -> Outcome<Time> {
        let time = value.unless_none().map(i64::read).transpose()?;
        let parts =
            time.map(|time| (time.div_euclid(1_000_000_000), time.rem_euclid(1_000_000_000)));
        let (tv_sec, tv_nsec) = parts.unwrap_or((0, libc::UTIME_NOW));
        Ok(Time(libc::timespec { tv_sec, tv_nsec }))
    }

    fn raw(&self) {}
}

struct Strings(Vec<CString>);

impl Argument for Strings {
    type Raw = Vec<*const c_char>;

    fn read(value: Value) -> Outcome<Strings> {
        let items = Tuple::new(all_items(value)?);
        items.iter().map(|item| path::encode(path::of(item)?)).collect::<Outcome<_>>().map(Strings)
    }

    fn raw(&self) -> Vec<*const c_char> {
        self.0.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
    }
}

/// The name, kind and inode of each entry but `.` and `..`.
fn read_directory(start: c_int, path: &CStr) -> io::Result<Vec<(CString, u8, u64)>> {
    let flags = libc::O_RDONLY | libc::O_DIRECTORY | libc::O_CLOEXEC;
    let mut entries = Vec::new();
    // SAFETY: an entry is valid until the next is read, and the directory owns its descriptor.
    unsafe {
        let directory =
            libc::fdopendir(checked(libc::openat(start, path.as_ptr(), flags))? as c_int);
        if directory.is_null() {
            return Err(io::Error::last_os_error());
        }
        *libc::__errno_location() = 0;
        while let Some(entry) = std::ptr::NonNull::new(libc::readdir(directory)) {
            let entry = entry.as_ptr();
            let name = CStr::from_ptr((&raw const (*entry).d_name).cast());
            if name != c"." && name != c".." {
                entries.push((name.to_owned(), (*entry).d_type, (*entry).d_ino));
            }
            *libc::__errno_location() = 0;
        }
        let error = io::Error::last_os_error();
        libc::closedir(directory);
        if error.raw_os_error() == Some(0) { Ok(entries) } else { Err(error) }
    }
}

natives! { "_os":
    fn entries(arguments) {
        let ([start, path, is_detailed], []) = arguments.unpack()?;
        let (start, path, list) = (Start::read(start)?, Path::read(path)?, List::new());
        for (name, kind, inode) in system(&[Some(path.0)], || read_directory(start.0, &path.1))? {
            let name = path.answer(name.as_bytes())?;
            list.push(if is_detailed == Value::TRUE { tuple![name, kind, inode].into() } else { name });
        }
        Ok(list)
    }

    fn readlinkat(arguments) {
        let ([start, path], []) = arguments.unpack()?;
        let (start, path) = (Start::read(start)?, Path::read(path)?);
        path.answer(&system(&[Some(path.0)], || read_link(start.0, &path.1))?)
    }

    fn environment(arguments) {
        arguments.none()?;
        let variables = Dict::new();
        for (name, value) in std::env::vars_os() {
            let name = path::decode(name.as_encoded_bytes())?;
            variables.get_or_insert(name, path::decode(value.as_encoded_bytes())?)?;
        }
        Ok(variables)
    }

    fn fspath(arguments) {
        let ([target], []) = arguments.bind(&["path"])?;
        path::of(target)
    }

    // `os.path.normpath`, for a string.
    fn normalise(arguments) {
        let path: Str = arguments.one()?.to();
        let units = path.units();
        // POSIX lets exactly two slashes mean something else than one.
        let root = Some(units.leading(|code| code == '/'.into())).filter(|it| *it <= 2).unwrap_or(1);
        let (mut names, mut climbs, mut start) = (smallvec::SmallVec::<[_; 16]>::new(), 0, root);
        while start < units.len() {
            let end = units.skip_until(start, |code| code == '/'.into());
            match (end - start, units.slice(start..end).all(|code| code == '.'.into())) {
                (0 | 1, true) => {}
                (2, true) if names.len() > climbs || root != 0 => _ = names.pop(),
                (length, are_dots) => {
                    climbs += usize::from(length == 2 && are_dots);
                    names.push(start..end);
                }
            }
            start = end + 1;
        }
        if names.iter().map(|name| name.len() + 1).sum::<usize>() + root == units.len() + 1 {
            return Ok(path);
        }
        let mut out = crate::text::StrBuilder::new();
        out.push_str(if root == 0 && names.is_empty() { "." } else { &"//"[..root] });
        for (index, name) in names.into_iter().enumerate() {
            out.push_str(if index == 0 { "" } else { "/" });
            out.push_units(units.slice(name));
        }
        Ok(out.finish())
    }

    fn strerror(arguments) {
        c_int::read(arguments.one()?).map(describe)
    }

    fn O_DIRECTORY(_) {
        Ok(libc::O_DIRECTORY)
    }

    fn O_DIRECT(_) {
        Ok(libc::O_DIRECT)
    }

    fn O_NOFOLLOW(_) {
        Ok(libc::O_NOFOLLOW)
    }
}
