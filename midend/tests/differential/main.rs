//! Random programs must do the same before and after optimisation, and after a trip through text.
//! `DAVIT_SEEDS=FIRST..END` tries other programs than the usual ones.

mod generate;
mod interpret;

use davit_midend::passes::{Options, optimize, stages};
use davit_midend::text;

fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("DAVIT_SEEDS") else { return 0..300 };
    let (first, end) = range.split_once("..").expect("DAVIT_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn optimisation_changes_no_behaviour() {
    for seed in seeds() {
        let original = generate::program(seed);
        // No pass may rely on another, so some runs leave a few out.
        let mut random = fastrand::Rng::with_seed(seed);
        let dropped = stages().into_iter().filter(|_| seed % 3 == 0 && random.u8(..4) == 0);
        let switches = dropped.map(|stage| (stage.name.to_owned(), false)).collect();
        let options = Options { switches, ..Options::default() };
        let mut optimised = original.clone();
        optimize(&mut optimised, &options);
        for _ in 0..6 {
            let args = [generate::number(&mut random), generate::number(&mut random)];
            assert!(
                interpret::run(&original, args) == interpret::run(&optimised, args),
                "seed {seed} differs on {args:?} with {:?}\n{}\n; optimised\n{}",
                options.switches,
                text::print(&original),
                text::print(&optimised),
            );
        }
    }
}

#[test]
fn text_reads_back() {
    for seed in seeds().take(50) {
        let original = generate::program(seed);
        let printed = text::print(&original);
        let read = text::parse(&printed).unwrap_or_else(|error| panic!("{error:?} in\n{printed}"));
        assert_eq!(text::print(&read), printed, "seed {seed}");
        assert_eq!(
            interpret::run(&read, [3, -7]),
            interpret::run(&original, [3, -7]),
            "seed {seed}"
        );
    }
}

#[test]
fn damaged_text_is_refused_or_sound() {
    let mut random = fastrand::Rng::with_seed(0);
    for seed in seeds().take(200) {
        let printed = text::print(&generate::program(seed % 10));
        let (cut, from) = (random.usize(..printed.len() - 8), random.usize(..printed.len() - 8));
        let (inserted, rest) =
            (&printed[from..from + random.usize(..4)], &printed[cut + random.usize(..8)..]);
        let damaged = [&printed[..cut], inserted, rest].concat();
        match text::parse(&damaged) {
            Ok(mut module) => _ = optimize(&mut module, &Options::default()),
            Err(error) => assert!(damaged.get(error.span.clone()).is_some(), "{error:?}"),
        }
    }
}

#[test]
fn threads_change_no_output() {
    let optimised_by = |threads: usize, seed: u64| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut module = generate::program(seed);
        pool.install(|| optimize(&mut module, &Options::default()));
        text::print(&module)
    };
    seeds().take(10).for_each(|seed| assert_eq!(optimised_by(1, seed), optimised_by(4, seed)));
}
