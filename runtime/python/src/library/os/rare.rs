//! The system calls that few programs make: for attributes, limits, scheduling, timers and the
//! details of a child's end.

use std::ptr::null_mut;

use super::*;

/// The most that an extended attribute, or the list of them, takes.
const ATTRIBUTE_SIZE: usize = 1 << 16;

plain_calls! {
    eventfd(start: u32, flags: i32);
    lremovexattr(path: Path, name: Name);
    removexattr(path: Path, name: Name);
    sched_get_priority_max(policy: i32);
    sched_get_priority_min(policy: i32);
    sched_getscheduler(process: i32);
    setns(descriptor: i32, kinds: i32);
    timerfd_create(clock: i32, flags: i32);
    unshare(flags: i32);
}

/// A string that an error does not mention.
struct Name(Path);

impl Argument for Name {
    type Raw = *const c_char;

    fn read(value: Value) -> Outcome<Name> {
        Path::read(value).map(Name)
    }

    fn raw(&self) -> *const c_char {
        self.0.raw()
    }
}

/// A place in a file; `None` is the descriptor's own, which then moves.
struct Offset(Option<i64>);

impl Argument for Offset {
    type Raw = Option<i64>;

    fn read(value: Value) -> Outcome<Offset> {
        value.unless_none().map(i64::read).transpose().map(Offset)
    }

    fn raw(&self) -> Option<i64> {
        self.0
    }
}

fn address(offset: &mut Option<i64>) -> *mut i64 {
    offset.as_mut().map_or(null_mut(), std::ptr::from_mut)
}

fn nanoseconds(time: libc::timespec) -> i128 {
    i128::from(time.tv_sec) * 1_000_000_000 + i128::from(time.tv_nsec)
}

fn describe_timer(timer: libc::itimerspec) -> Tuple {
    tuple![nanoseconds(timer.it_value), nanoseconds(timer.it_interval)]
}

system_calls! {
    fn getxattr(path: Path, name: Name, follows: i32) {
        let get = if follows != 0 { libc::getxattr } else { libc::lgetxattr };
        filled(ATTRIBUTE_SIZE, |room| get(path.raw(), name.raw(), room, ATTRIBUTE_SIZE))
    }

    fn listxattr(path: Path, follows: i32) {
        let list = if follows != 0 { libc::listxattr } else { libc::llistxattr };
        filled(ATTRIBUTE_SIZE, |room| list(path.raw(), room.cast(), ATTRIBUTE_SIZE))
    }

    fn setxattr(path: Path, name: Name, value: Data, flags: i32, follows: i32) {
        let set = if follows != 0 { libc::setxattr } else { libc::lsetxattr };
        checked(set(path.raw(), name.raw(), value.0.as_ptr().cast(), value.0.len(), flags))
    }

    fn confstr(name: i32) {
        let mut text = [0; 4096];
        *libc::__errno_location() = 0;
        let length = libc::confstr(name, text.as_mut_ptr(), text.len());
        numbered(*libc::__errno_location())?;
        Ok((length != 0).then(|| Bytes::new(CStr::from_ptr(text.as_ptr()).to_bytes())))
    }

    fn pathconf(path: Path, name: i32) {
        *libc::__errno_location() = 0;
        let value = libc::pathconf(path.raw(), name);
        numbered(if value == -1 { *libc::__errno_location() } else { 0 }).map(|()| value)
    }

    fn sendfile(target: i32, source: i32, offset: Offset, count: usize) {
        checked(libc::sendfile(target, source, address(&mut offset.raw()), count))
    }

    fn splice(source: i32, from: Offset, target: i32, to: Offset, count: usize, flags: u32) {
        checked(libc::splice(source, address(&mut from.raw()), target, address(&mut to.raw()), count, flags))
    }

    // These three are newer than some C libraries.
    fn copy_file_range(source: i32, from: Offset, target: i32, to: Offset, count: usize) {
        let (mut from, mut to) = (from.0, to.0);
        checked(libc::syscall(libc::SYS_copy_file_range, source, address(&mut from), target, address(&mut to), count, 0))
    }

    fn memfd_create(name: Name, flags: u32) {
        checked(libc::syscall(libc::SYS_memfd_create, name.raw(), flags))
    }

    fn pidfd_open(process: i32, flags: u32) {
        checked(libc::syscall(libc::SYS_pidfd_open, process, flags))
    }

    fn take_terminal(descriptor: i32) {
        checked(libc::ioctl(descriptor, libc::TIOCSCTTY, 0))
    }

    // The groups are machine integers in some bytes.
    fn setgroups(groups: Data) {
        checked(libc::setgroups(groups.0.len() / size_of::<libc::gid_t>(), groups.0.as_ptr().cast()))
    }

    fn sched_getparam(process: i32) {
        let mut it: libc::sched_param = zeroed();
        checked(libc::sched_getparam(process, &mut it)).map(|_| it.sched_priority)
    }

    fn sched_setparam(process: i32, priority: i32) {
        checked(libc::sched_setparam(process, &libc::sched_param { sched_priority: priority }))
    }

    fn sched_setscheduler(process: i32, policy: i32, priority: i32) {
        checked(libc::sched_setscheduler(process, policy, &libc::sched_param { sched_priority: priority }))
    }

    fn sched_rr_get_interval(process: i32) {
        let mut time = zeroed();
        checked(libc::sched_rr_get_interval(process, &mut time)).map(|_| nanoseconds(time))
    }

    fn clock_settime(clock: i32, time: Time) {
        checked(libc::clock_settime(clock, &time.0))
    }

    fn timerfd_gettime(descriptor: i32) {
        let mut timer = zeroed();
        checked(libc::timerfd_gettime(descriptor, &mut timer)).map(|_| describe_timer(timer))
    }

    fn timerfd_settime(descriptor: i32, flags: i32, first: Time, interval: Time) {
        let (timer, mut old) = (libc::itimerspec { it_value: first.0, it_interval: interval.0 }, zeroed());
        checked(libc::timerfd_settime(descriptor, flags, &timer, &mut old)).map(|_| describe_timer(old))
    }

    fn wait4(process: i32, options: i32) {
        let (mut status, mut it): (c_int, libc::rusage) = zeroed();
        let ended = checked(libc::wait4(process, &mut status, options, &mut it))?;
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 * 1e-6;
        let usage = tuple![
            seconds(it.ru_utime), seconds(it.ru_stime), it.ru_maxrss, it.ru_ixrss, it.ru_idrss,
            it.ru_isrss, it.ru_minflt, it.ru_majflt, it.ru_nswap, it.ru_inblock, it.ru_oublock,
            it.ru_msgsnd, it.ru_msgrcv, it.ru_nsignals, it.ru_nvcsw, it.ru_nivcsw,
        ];
        Ok(tuple![ended, status, usage])
    }

    fn waitid(kind: u32, id: u32, options: i32) {
        let mut it: libc::siginfo_t = zeroed();
        checked(libc::waitid(kind, id, &mut it, options))?;
        Ok(tuple![it.si_pid(), it.si_uid(), it.si_signo, it.si_status(), it.si_code])
    }

    // The signals are the bits of a word, from 1.
    fn block_signals(mask: u64) {
        checked(libc::syscall(libc::SYS_rt_sigprocmask, libc::SIG_SETMASK, &mask, 0usize, size_of::<u64>()))
    }
}
