//! Makes a program's names and strings fit for a C header.

use std::collections::HashSet;

/// Those of C23 and of GNU C, and the macros of gcc and of the headers that ours include.
const RESERVED: &str = "alignas alignof asm auto bool break case char const constexpr continue \
    default do double else enum extern false float for goto if inline int long nullptr register \
    restrict return short signed sizeof static static_assert struct switch thread_local true \
    typedef typeof typeof_unqual union unsigned void volatile while linux unix NULL BIG_ENDIAN \
    BYTE_ORDER EXIT_FAILURE EXIT_SUCCESS FD_SETSIZE LITTLE_ENDIAN MB_CUR_MAX NFDBITS PDP_ENDIAN \
    RAND_MAX WCONTINUED WEXITED WNOHANG WNOWAIT WSTOPPED WUNTRACED _Alignas _Alignof _Atomic _Bool \
    _Complex _Generic _Imaginary _Noreturn _Pragma _Static_assert _Thread_local";

/// `<stdint.h>` has a `_MIN` or a `_MAX` of each, some with a number of bits before it.
const INTEGER_TYPES: &str =
    "INT INT_FAST INT_LEAST INTMAX INTPTR PTRDIFF SIG_ATOMIC SIZE WCHAR WINT";

/// `main`, and what the GNU C library's `<stdlib.h>` declares, less its families of types.
const DECLARED: &str = "a64l abort abs aligned_alloc alloca arc4random arc4random_buf \
    arc4random_uniform at_quick_exit atexit atof atoi atol atoll blkcnt_t blksize_t bsearch \
    caddr_t calloc clearenv clock_t clockid_t daddr_t dev_t div div_t drand48 ecvt erand48 exit \
    fcvt fd_mask fd_set free fsblkcnt_t fsfilcnt_t fsid_t gcvt getenv getloadavg getsubopt gid_t \
    id_t initstate ino_t intmax_t intptr_t jrand48 key_t l64a labs lcong48 ldiv ldiv_t llabs \
    lldiv lldiv_t loff_t lrand48 main malloc max_align_t mblen mbstowcs mbtowc mkdtemp mkstemp \
    mkstemps mktemp mode_t mrand48 nlink_t nrand48 off_t on_exit pid_t posix_memalign pselect \
    ptrdiff_t putenv qecvt qfcvt qgcvt qsort quad_t quick_exit rand random realloc reallocarray \
    realpath register_t rpmatch seed48 select setenv setstate sigset_t size_t srand srand48 \
    srandom ssize_t strtod strtof strtol strtold strtoll strtoq strtoul strtoull strtouq \
    suseconds_t system time_t timer_t timespec timeval u_char u_int u_long u_quad_t u_short uid_t \
    uint uintmax_t uintptr_t ulong unsetenv ushort valloc wchar_t wcstombs wctomb";

const CPP_KEYWORDS: &str = "and and_eq bitand bitor catch char8_t char16_t char32_t class \
    co_await co_return co_yield compl concept const_cast consteval constinit decltype delete \
    dynamic_cast explicit export friend mutable namespace new noexcept not not_eq operator or \
    or_eq private protected public reinterpret_cast requires static_cast template this throw try \
    typeid typename using virtual wchar_t xor xor_eq";

fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

/// Whether nothing in C can have this name.
pub fn is_reserved(name: &str) -> bool {
    let bounded = name.strip_suffix("_MIN").or_else(|| name.strip_suffix("_MAX"));
    let is_bound = bounded.is_some_and(|integer| {
        let integer = integer.strip_prefix('U').unwrap_or(integer);
        is_among(INTEGER_TYPES, integer.trim_end_matches(|it: char| it.is_ascii_digit()))
    });
    is_bound || is_among(RESERVED, name)
}

/// Whether a function, a type or a constant cannot have this name in one of our headers.
pub fn is_reserved_globally(name: &str) -> bool {
    let is_in_family = name.strip_suffix("_t").is_some_and(|stem| {
        let sized = ["8", "16", "32", "64"].iter().find_map(|bits| stem.strip_suffix(bits));
        let families = "int uint u_int int_fast uint_fast int_least uint_least";
        stem.starts_with("pthread") || sized.is_some_and(|family| is_among(families, family))
    });
    let first_form = name.strip_suffix("_r").unwrap_or(name);
    is_reserved(name) || is_in_family || is_among(DECLARED, first_form)
}

/// Whether a parameter cannot have this name in a header that C++ may include too.
pub fn is_reserved_in_cpp(name: &str) -> bool {
    is_reserved(name) || is_among(CPP_KEYWORDS, name)
}

/// Names for the things of one scope, given each as it is spelt in C. One that is taken, or that
/// came before, gains `_` until it is like no other.
pub fn distinct(names: Vec<String>, is_taken: impl Fn(&str) -> bool) -> Vec<String> {
    let mut used: HashSet<String> = names.iter().cloned().collect();
    let mut seen = HashSet::new();
    let choose = |mut name: String| {
        if is_taken(&name) || !seen.insert(name.clone()) {
            while is_taken(&name) || !used.insert(name.clone()) {
                name.push('_');
            }
        }
        name
    };
    names.into_iter().map(choose).collect()
}

/// A string literal.
pub fn string(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
