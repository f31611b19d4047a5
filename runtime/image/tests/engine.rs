//! Checks that fusion, threads and the choice of processor change no pixel, and that work which
//! should share a pass does. What each operator means is checked from Python, against a reference.

use davit_image::{
    Binary, Depth, Engine, Error, Format, Image, Measure, Neighbourhood, Operand, Pick, Processor,
    files,
};
use fastrand::Rng;

const PICKS: [Pick; 2] = [Pick::Least, Pick::Greatest];
const CONNEXITIES: [Neighbourhood; 3] =
    [Neighbourhood::CROSS, Neighbourhood::HEXAGON, Neighbourhood::SQUARE];
const MEASURES: [Measure; 3] =
    [Measure::Volume, Measure::Extreme(Pick::Least), Measure::Extreme(Pick::Greatest)];

fn engine(defers: bool, threads: usize, processor: Processor) -> Engine {
    let mut engine = Engine::default();
    (engine.defers, engine.threads, engine.processor) = (defers, threads, processor);
    engine
}

fn noise(engine: &mut Engine, rng: &mut Rng, format: Format) -> Image {
    let mut data = vec![0; format.bytes()];
    rng.fill(&mut data);
    engine.from_bytes(&data, format).unwrap()
}

fn bytes(engine: &mut Engine, image: &Image) -> Vec<u8> {
    engine.pixels(image).unwrap().rows().collect::<Vec<_>>().concat()
}

fn random_format(rng: &mut Rng) -> Format {
    let width = rng.choice([1, 2, 15, 33, 63, 64, 65, 128, 129, 200, 700]).unwrap();
    let depth = rng.choice([Depth::Eight, Depth::Sixteen]).unwrap();
    Format::new(width, rng.choice([1, 2, 7, 31, 70]).unwrap(), depth).unwrap()
}

fn random_operator(engine: &mut Engine, rng: &mut Rng, images: &[Image]) -> Image {
    use Binary::*;
    let (a, b) = (&images[images.len() - 1 - rng.usize(..2)], rng.choice(images).unwrap());
    let (pick, depth) = (rng.choice(PICKS).unwrap(), a.format().depth);
    let other = if rng.bool() { b.into() } else { Operand::Constant(rng.i64(..20).max(0) + 2) };
    match rng.u8(..12) {
        0..3 => {
            let all = [Add, Sub, Mul, AddSat, SubSat, MulSat, Div, AbsDiff, Inf, Sup, And, Or, Xor];
            engine.binary(rng.choice(all).unwrap(), a.into(), other)
        }
        // Noise is mixed back in, as most operators flatten an image.
        3 | 4 => engine.binary(Xor, a.into(), (&images[0]).into()),
        5 => match rng.u8(..4) {
            0 => engine.log2(a),
            1 => engine.threshold(a, [rng.i64(0..100), rng.i64(100..400)], rng.bool()),
            2 => engine.select(a, other, b.into()),
            _ => {
                let other = if depth == Depth::Eight { Depth::Sixteen } else { Depth::Eight };
                engine.cast(a, other).and_then(|cast| engine.cast(&cast, depth))
            }
        },
        6 | 7 => engine.morph(pick, a, rng.choice(CONNEXITIES).unwrap(), rng.i64(0..4)),
        8 => engine.morph(pick, a, Neighbourhood::SQUARE, rng.i64(0..80)),
        9 => {
            let kernel: Vec<_> = (0..9).map(|_| rng.i64(0..2)).collect();
            engine.morph(pick, a, Neighbourhood::of_kernel(&kernel).unwrap(), rng.i64(1..3))
        }
        10 => {
            let (columns, rows) = (2 * rng.i64(0..4) + 1, 2 * rng.i64(0..4) + 1);
            let spread = rng.choice([0, 3, 200]).unwrap();
            let weights: Vec<_> =
                (0..columns * rows).map(|_| 1 + rng.i64(-spread..=spread)).collect();
            engine.convolve(a, &weights, [columns, rng.i64(1..60), rng.i64(-50..50)])
        }
        _ => engine.reconstruct(pick, a, b, rng.choice(CONNEXITIES).unwrap()),
    }
    .unwrap()
}

/// All that a random program sees.
fn trace(mut engine: Engine, seed: u64, format: Format) -> (Vec<u64>, Vec<Vec<u8>>) {
    let (engine, rng) = (&mut engine, &mut Rng::with_seed(seed));
    let mut images = vec![noise(engine, rng, format), noise(engine, rng, format)];
    let (mut answers, mut pictures) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        for _ in 0..rng.usize(1..14) {
            images.push(random_operator(engine, rng, &images));
        }
        engine.keep(rng.choice(&images).unwrap());
        engine.request(rng.choice(&images).unwrap(), Measure::Volume);
        let last = images.last().unwrap();
        answers.extend(MEASURES.map(|measure| engine.measure(last, measure).unwrap()));
        pictures.push(bytes(engine, rng.choice(&images).unwrap()));
    }
    answers.extend(images.iter().map(|image| engine.measure(image, Measure::Volume).unwrap()));
    (answers, pictures)
}

#[test]
fn fusion_and_processors_change_nothing() {
    let processors = Processor::available();
    for seed in 0..150 {
        let format = random_format(&mut Rng::with_seed(seed));
        let expected = trace(engine(false, 1, processors[0]), seed, format);
        for &processor in &processors {
            let fused = trace(engine(true, 1, processor), seed, format);
            assert!(fused == expected, "seed {seed} differs on {format} with {processor:?}");
        }
    }
}

#[test]
fn threads_change_nothing() {
    let processor = Processor::available()[0];
    for seed in 0..4 {
        let format = Format::new(1024 + seed as i64, 1001, Depth::Sixteen).unwrap();
        let [one, three] =
            [1, 3].map(|threads| trace(engine(true, threads, processor), seed, format));
        assert!(one == three, "seed {seed} differs");
    }
}

fn geodesic_step(
    engine: &mut Engine,
    pick: Pick,
    images: [&Image; 2],
    shape: Neighbourhood,
) -> Image {
    let moved = engine.morph(pick, images[0], shape, 1).unwrap();
    let bound = if pick == Pick::Least { Binary::Sup } else { Binary::Inf };
    engine.binary(bound, (&moved).into(), images[1].into()).unwrap()
}

/// One bright path that winds through every other column, and a marker at its start.
fn serpentine(engine: &mut Engine, format: Format) -> [Image; 2] {
    let (width, height) = (format.width(), format.height());
    let is_path = |x: usize, y| x.is_multiple_of(2) || y == if x % 4 == 1 { height - 1 } else { 0 };
    let level = |index| if is_path(index % width, index / width) { 250 - index % width } else { 0 };
    let mask: Vec<_> = (0..width * height).map(|index| level(index) as u8).collect();
    let marker: Vec<_> =
        (0..width * height).map(|index| if index == 0 { 255 } else { 0 }).collect();
    [marker, mask].map(|data| engine.from_bytes(&data, format).unwrap())
}

#[test]
fn a_reconstruction_is_the_fixed_point_of_its_step() {
    for processor in Processor::available() {
        let (engine, rng) = (&mut engine(false, 1, processor), &mut Rng::with_seed(7));
        for round in 0..24 {
            let (shape, format) = (CONNEXITIES[round % 3], random_format(rng));
            let (pick, [marker, mask]) = match round {
                0..3 => {
                    (Pick::Greatest, serpentine(engine, Format::new(69, 40, Depth::Eight).unwrap()))
                }
                _ => (PICKS[round % 2], [0; 2].map(|_| noise(engine, rng, format))),
            };
            let bound = if pick == Pick::Least { Binary::Sup } else { Binary::Inf };
            let mut current = engine.binary(bound, (&marker).into(), (&mask).into()).unwrap();
            loop {
                let next = geodesic_step(engine, pick, [&current, &mask], shape);
                if engine.equal(&std::mem::replace(&mut current, next), &current).unwrap() {
                    break;
                }
            }
            let direct = engine.reconstruct(pick, &marker, &mask, shape).unwrap();
            assert!(engine.equal(&direct, &current).unwrap(), "round {round} with {processor:?}");
        }
    }
}

#[test]
fn the_widest_white_row_has_its_exact_volume() {
    for processor in Processor::available() {
        for depth in [Depth::Eight, Depth::Sixteen] {
            let (engine, white) = (&mut engine(true, 1, processor), depth.white());
            let row = engine.constant(Format::new(65535, 2, depth).unwrap(), white.into()).unwrap();
            assert_eq!(engine.measure(&row, Measure::Volume), Ok(2 * 65535 * u64::from(white)));
        }
    }
}

#[test]
fn a_chain_is_one_pass_and_stores_only_its_end() {
    let (engine, rng) = (&mut Engine::default(), &mut Rng::with_seed(1));
    let mut chain = vec![noise(engine, rng, Format::new(99, 50, Depth::Eight).unwrap())];
    for index in 0..15 {
        let next = geodesic_step(
            engine,
            PICKS[index % 2],
            [&chain[index], &chain[0]],
            CONNEXITIES[index % 3],
        );
        chain.push(next);
    }
    engine.request(&chain[15], Measure::Extreme(Pick::Least));
    engine.measure(&chain[15], Measure::Volume).unwrap();
    engine.measure(&chain[15], Measure::Extreme(Pick::Least)).unwrap();
    engine.pixels(&chain[15]).unwrap();
    assert_eq!(engine.passes_run(), 1);
    assert!(chain[1..15].iter().all(|image| image.stored().is_none()));
}

#[test]
fn visible_steps_share_passes_and_keep_their_volumes() {
    for round in 0..36 {
        let (pick, shape, is_binary) = (PICKS[round % 2], CONNEXITIES[round % 3], round % 9 != 0);
        let processors = Processor::available();
        let [(eager, eager_passes), (fused, passes)] = [false, true].map(|defers| {
            let engine = &mut engine(defers, 1, processors[round / 6 % processors.len()]);
            let format = Format::new([9, 64, 67][round / 12], 11, Depth::Eight).unwrap();
            let [mut marker, mask] = serpentine(engine, format).map(|image| {
                let image = engine.threshold(&image, [1, 255], is_binary).unwrap();
                let image =
                    if pick == Pick::Least { engine.invert(&image).unwrap() } else { image };
                engine
                    .cast(&image, if round % 5 == 0 { Depth::Sixteen } else { Depth::Eight })
                    .unwrap()
            });
            let mut volumes = vec![0, 1];
            while volumes[volumes.len() - 1] != volumes[volumes.len() - 2] {
                marker = geodesic_step(engine, pick, [&marker, &mask], shape);
                volumes.push(engine.measure(&marker, Measure::Volume).unwrap());
            }
            ((volumes, bytes(engine, &marker)), engine.passes_run())
        });
        assert_eq!(eager, fused, "round {round}");
        assert!(passes * 8 < eager_passes, "round {round}: {passes} passes against {eager_passes}");
    }
}

#[test]
fn files_read_back_and_every_truncation_is_refused() {
    let (engine, rng) = (&mut Engine::default(), &mut Rng::with_seed(2));
    for depth in [Depth::Eight, Depth::Sixteen] {
        let image = noise(engine, rng, Format::new(13, 5, depth).unwrap());
        let pixels = engine.pixels(&image).unwrap();
        for file in [files::encode_pgm(&pixels), files::encode_png(&pixels)] {
            let again = engine.decode(&file).unwrap();
            assert!(engine.equal(&image, &again).unwrap());
            for length in 0..file.len() {
                assert!(
                    matches!(engine.decode(&file[..length]), Err(Error::Invalid(_))),
                    "{length}"
                );
            }
        }
    }
}
