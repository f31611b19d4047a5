"""For each format that davit reads, the words and phrases that `mutations` puts into it."""

from mutations import Grammar


def phrases(text):
    """Templates are separated by a backquote or a line's end, and `¶` is a line break in one."""
    parts = text.strip().replace("\n", "`").split("`")
    return tuple(part.strip().replace("¶", "\n") for part in parts)


COMPARISONS = "< <= > >="

LUSTRE = Grammar(
    comment=r"--(?!!).*|\(\*(?![!@])(?s:.*?)\*\)",
    families=[
        *("+ - * / div mod", f"{COMPARISONS} <> != =", "and or xor => && ||", "-> fby"),
        *("int real bool", "true false", "when whenot", "node function", "not pre current"),
        *("until unless", "restart resume"),
    ],
    keywords="returns var let tel if then else const type enum struct merge every automaton state"
    " assert clock open include condact fbyn",
    wrappers=phrases("""
        (pre $) ` ($ -> ?) ` (? fby $) ` ($ -> pre $) ` (if ? = ? then $ else ?) ` (-$) ` (not $)
        (if true then $ else ?) ` ($ + $) ` ($ * ?) ` ($ div ?) ` ($ mod 0) ` ($ / 0.0) ` ($ = $)
        ($^3)[1] ` [$, ?][?] ` ($^0) ` ($^70)[?] ` (($^20) | [?])[20] ` [$, $, ?][1 .. 2][0] ` $[?]
        $[0] ` $[? .. ?] ` $^? ` ($, ?) ` ($ when ?) ` (current ($ when ?)) ` ($ every ?) ` $.?
        (merge ? (true -> $ when ?) (false -> $ whenot ?)) ` fbyn($, 3, ?) ` fbyn($, 100, $) ` ?($)
        fbyn($, ?, $) ` condact(?, $, ?) ` int(real($)) ` real(int($)) ` floor($) ` (? { ? = $ })
        ((*! /inlining/: true; *) $) ` (($^20 -> pre ($^20)) + ?^20)[3] ` ($^2^2 = ?^2^2)
    """),
    lines=phrases("""
        assert $; ` assert $ = ?; ` $ = ?; ` ($, ?) = (?, ?); ` const $ = ?; ` const $ : int = ?;
        type $ = ?; ` type $ = enum { ? }; ` type $ = struct { ? : ? }; ` $ : int; ` $ : ?^?;
        --! /salsa/ranges/$/: (-1.0, 1e300); ` --! /salsa/ranges/$/: (?, ?); ` #open <conv>
        automaton extra state One: let $ = ?; tel until ? restart One ` unless ? resume $
        function $(x : real) returns (y : real) prototype C lib m; ` node $(x : ?) returns (y : ?);
    """),
)

HEPTAGON = Grammar(
    comment=LUSTRE.comment,
    families=[
        *("+ - * / %", "+. -. *. /.", f"{COMPARISONS} <> =", "<. >.", "and or xor => &", "-> fby"),
        *("int float bool", "true false", "when whenot", "on onot", "node fun", "not pre last"),
        *("until unless", "then continue", "map mapi fold foldi mapfold"),
    ],
    keywords="returns var let tel if else const type merge every automaton state do end switch"
    " present default reset with open inlined unsafe external split done in",
    wrappers=phrases("""
        (pre $) ` ($ -> ?) ` (? fby $) ` ($ -> pre $) ` (if ? = ? then $ else ?) ` (-$) ` (not $)
        (if true then $ else ?) ` ($ + $) ` ($ *. ?) ` ($ / ?) ` ($ % 0) ` ($ <<< ?) ` ($ = $)
        ($^3)[1] ` [$, ?][>?<] ` ($^0) ` (($^70).[?] default $) ` (($^20) @ [?])[20] ` $[0] ` $^?
        [$, $, ?][1 .. 2][0] ` $[? .. ?] ` $[>?<] ` [$ with [?] = ?] ` [$^40 with [?] = ?][>?<]
        ($, ?) ` ($ when ?) ` (merge ? ($ when ?) ($ whenot ?)) ` (split ? ($)) ` (last $) ` $.?
        { $ with .? = ? } ` (inlined $) ` ?($) ` ?<<?>>($) ` between($, ?) ` ($ :: . on ?)
        (fold<<70>> (+) (?^70, $)) ` (map<<3>> (+.) ($^3, ?^3))[1] ` (map<<?>> ?($^?))
        ($^20 fby ?^20)[3] ` (map<<2, 80>> (*) ($^2^80, ?^2^80))[1][1] ` Mathlib.float($)
    """),
    lines=phrases("""
        $ = ?; ` ($, ?) = (?, ?); ` const $ : int = ? ` type $ = ? ` type $ ` last $ : int = ?;
        reset $ = ? every ?; ` if ? then $ = ? else $ = ? end; ` do var $ : int; in $ = ? done;
        automaton state One do $ = ? until ? then One end; ` until ? continue $ ` | ? do $ = ?
        present | ? do $ = ? default do $ = ? end; ` switch ? | true do $ = ? | false do end;
        () = Iostream.printf("%d", $); ` () = exit(?); ` contract assume ? enforce ? ` open Mathlib
        external fun $(x : ?) returns (y : ?) ` --! /salsa/ranges/$/: (-1.0, 1e30);
    """),
)

DIDEROT = Grammar(
    comment=r"//.*",
    families=[
        *("+ - * / % ^", "* • × ⊗ : ⊛ ∘ @", f"{COMPARISONS} == !=", "&& ||", "= += -= *= /="),
        *(
            "int real bool string",
            "real vec2 vec3 vec4 mat2 mat3",
            "true false",
            "active all stable",
        ),
        *("tent ctmr bspln3 bspln5 c4hexic c2tent", "clamp wrap mirror", "stabilize die continue"),
        "sqrt exp log sin atan normalize trace transpose det inv evals evecs floor length",
        *("min max pow modulate atan2 fmod", "sum product mean min max all exists", "lerp clerp"),
        *("create_array create_collection", "update start initialize", "input const output"),
    ],
    keywords="strand function return if else foreach in new print field image tensor kernel version"
    " initially global load load_image load_sequence identity zeros sphere inside",
    wrappers=phrases("""
        (-$) ` (!$) ` |$| ` ($ + $) ` ($ * ?) ` ($ / 0) ` ($ % ?) ` ($ ^ ?) ` ($ if ? < ? else ?)
        ($ if true else ?) ` (∇$) ` (∇⊗$) ` (∇•$) ` (∇×$) ` (∇⊗∇$) ` ($ • ?) ` ($ ⊗ ?) ` ($ × ?)
        ($ : ?) ` ($ ∘ ?) ` (tent ⊛ $) ` border($, ?) ` [$, ?] ` [$, $][1] ` {$, ?}[?] ` $[0] ` $[?]
        $[:, 0] ` ({$} @ ?)[0] ` ($ @ {}) ` ($ .. ?) ` { $ | each in 0 .. ? } ` $(?) ` $.? ` size($)
        sum { $ | each in 0 .. ? } ` max { each | each in $ } ` lerp($, ?, ?) ` normalize($) ` {}
        identity[?] ` zeros[?, ?] ` (identity[3] • $) ` inside(?, $) ` length(sphere($)) ` real($)
        clamp(?, ?, $) ` evecs($ ⊗ $)[0] ` nan ` numActive() ` (modulate($, $)) ` (zeros[5, 5] * $)
    """),
    lines=phrases("""
        print($); ` $ = ?; ` $ += ?; ` real fresh = $; ` int[] fresh = {}; ` stabilize; ` die;
        continue; ` return $; ` new $(?, ?); ` if (? < ?) $ = ?; else $ = ?; ` if (true) die;
        foreach (int each in 0 .. ?) { $ = ?; } ` foreach (real each in $) print(each);
        output real[] fresh = {$}; ` input tensor[?, ?] fresh; ` const int fresh = $; ` start { }
        function real fresh(real x) = $; ` field(2)[] fresh(x) = $; ` field#1(2)[] fresh = $;
        stabilize { $ = ?; } ` update { $ = ?; } ` string fresh = "$"; ` output bool[?] fresh;
    """),
)

IR = Grammar(
    comment=r";.*",
    families=[
        "add sub mul and or xor sdiv udiv srem urem shl sshr ushr",
        *("neg not clz ctz popcount", "fadd fsub fmul fdiv copysign fmin fmax", "load call"),
        *("fneg fabs sqrt floor ceil trunc", "eq ne slt sle sgt sge ult ule ugt uge", "+ -"),
        *("feq fne flt fle fgt fge", "sext zext narrow stof utof ftos fresize bitcast fbits splat"),
        *("i8 i16 i32 i64", "i64 f32 f64 f32x4 f64x2", "any record immutable", "import export"),
        *("reads writes", "always never late", "allocates barrier", "return unreachable"),
        "start operator repeat check measure equal read converge keep discard request release",
    ],
    keywords="function data alias file slot align cold jump branch switch default select store",
    wrappers=phrases("""
        0 ` 1:i8 ` -1 ` -1:i32 ` 1.5 ` nan ` 2:f32 ` {1.0, 2.0} ` -0x8000000000000000 ` $+8 ` $, ?
        $+2147483647 ` $-2147483648 ` $: f64 ` $ cold ` $ inline.always ` $ align 64 ` $ allocates
    """),
    lines=phrases("""
        %fresh = add $, ? ` %fresh = select ?, $, ? ` %fresh, %flag: i8 = mul.overflow $, ?
        jump $ ` branch ?, $, ? ` switch ?, 0: $, 9: ?, default: ? ` return $ ` unreachable
        store $ ?, ? ` call $(?) ` call.indirect $(?) ` fresh: ` jump fresh¶fresh cold: ` file "a"
        alias fresh any within $ ` alias fresh record from 0 to ? ` data @fresh { zeros ?, $ }
    """),
)

PYTHON = Grammar(
    comment=r"(?m:^ *#.*)",
    families=[
        *("+ - * / // % ** << >> & | ^", f"{COMPARISONS} == != in is", "and or", "= += -= *="),
        *("True False None", "break continue pass return raise", "if while", "global nonlocal del"),
        *("return yield assert", "int float str bool list tuple dict set bytes", "else finally"),
        "len abs sum min max any all sorted range enumerate zip reversed iter next print round",
    ],
    keywords="def class for elif try except with as import from lambda not async await match case",
    wrappers=phrases("""
        (-$) ` (not $) ` ($ + ?) ` ($ * 1.5) ` ($ // 0) ` ($ ** ?) ` ($ << 70) ` ($ or ?) ` $[?]
        ($ if ? else ?) ` ($ if 0 else None) ` (? < $ < ?) ` $[?:?] ` $.? ` $(?) ` ?(*$, **?) ` ()
        [$, ?][0] ` ($, *?) ` {$: ?} ` f"{$!r:{?}}" ` ("%d" % $) ` (lambda: $)() ` (fresh := $)
        (lambda x=$, *a, **k: x)(?) ` [$ for each in ?] ` sum($ for each in range(?) if ?) ` *$
        any(each for each in $ for other in each) ` {each: $ for each, other in ?} ` (yield $)
        (yield from $) ` (await $) ` isinstance($, ?) ` divmod($, ?) ` super().$ ` locals() ` 2.5
        max(($ for each in ?), default=?) ` tuple(each for each in zip($, ?)) ` "$" ` ($ & 255)
    """),
    lines=phrases("""
        $ = ? ` $ += ? ` $, *fresh = ? ` $: int = ? ` del $ ` global $ ` nonlocal $ ` return $
        yield $ ` yield from $ ` raise $ from ? ` break ` continue ` assert $, ? ` $.? = ? ` @$
        if ?: return ` while $: ? ` while True: pass ` for $ in ?: break¶else: ? ` with ? as $: ?
        try: $¶except ? as fresh: ?¶finally: ? ` try: return $¶finally: continue ` type $ = ?
        try: $¶except* ?: ? ` def $(a, /, b=?, *, c): return ? ` class $(?): fresh = ? ` import $
        match $:¶ case [a, *b] | {1: a, **b} if ?: pass¶ case int(x=1): ? ` async for $ in ?: ?
        def fresh[T](a: $) -> ?: yield a ` for fresh in range(3): $ = ? ` from $ import *
    """),
)

NRRD = Grammar(
    comment=r"(?m:^#.*\n)",
    families=[
        "int8 uint8 short ushort int uint int64 uint64 float double block",
        *("raw ascii hex gzip", "little big", "space domain list vector none", "cell node"),
        "sizes spacings kinds centers",
    ],
    wrappers=phrases("$ $ ` -$ ` nan ` inf ` ($,?) ` ($,?,?) ` none ` ??? ` $.5 ` 1e-300 ` 1e300"),
    lines=phrases("""
        line skip: ? ` byte skip: ? ` byte skip: -1 ` data file: $ ` data file: LIST¶input.nrrd
        data file: input.nrrd ` data file: part%03d ? ? ? ` data file: . ` space dimension: ?
        spacings: ? ? ` spacings: ? ? ? ` axis mins: ? ?¶axis maxs: ? ? ` centers: node cell ` $:=?
        space origin: (?,?) ` space directions: (?,?) (?,?) ` space directions: none (?,?) (0,1)
        space directions: (?,0,0) (0,?,0) (0,0,?) ` space: RAS ` axis mins: ?¶axis maxs: ?
    """),
)

TRACE = Grammar(
    comment=r"(?m:^#.*\n)",
    families=[", ; \t", "true false TRUE 0 1 .", "inf NaN nan"],
    wrappers=phrases(
        '"$" ` "$,?" ` "$""" ` "$ ` $,5 ` 1,234 ` $.00 ` $e9 ` +$ ` -$ ` $[?] ` $.? ` .'
    ),
    lines=phrases("sep=; ` sep=é ` sep= ` # $ ` ¶ ` ,,, ` $ ` $;? ` $ ? ?"),
)
