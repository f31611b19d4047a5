//! The reconstruction kernels, which are even piecewise polynomials.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Tent,
    CatmullRom,
    CubicSpline,
    QuinticSpline,
    Hexic,
}

/// Each name, with the number of continuous derivatives that it claims.
pub const KERNELS: [(&str, Kernel, u32); 8] = [
    ("tent", Kernel::Tent, 0),
    ("ctmr", Kernel::CatmullRom, 1),
    ("bspln3", Kernel::CubicSpline, 2),
    ("bspln5", Kernel::QuinticSpline, 4),
    ("c4hexic", Kernel::Hexic, 4),
    ("c1tent", Kernel::Tent, 1),
    ("c2tent", Kernel::Tent, 2),
    ("c2ctmr", Kernel::CatmullRom, 2),
];

impl Kernel {
    pub fn name(self) -> &'static str {
        KERNELS.iter().find(|(_, kernel, _)| *kernel == self).expect("every kernel has a name").0
    }

    /// A denominator, and for each unit interval from 0 the numerators of 1, x, x² and so on.
    /// Whole numbers keep the algebra below exact.
    fn pieces(self) -> (i64, &'static [&'static [i64]]) {
        match self {
            Kernel::Tent => (1, &[&[1, -1]]),
            Kernel::CatmullRom => (2, &[&[2, 0, -5, 3], &[4, -8, 5, -1]]),
            Kernel::CubicSpline => (6, &[&[4, 0, -6, 3], &[8, -12, 6, -1]]),
            Kernel::QuinticSpline => (
                120,
                &[
                    &[66, 0, -60, 0, 30, -10],
                    &[51, 75, -210, 150, -45, 5],
                    &[243, -405, 270, -90, 15, -1],
                ],
            ),
            Kernel::Hexic => (
                480,
                &[
                    &[414, 0, -690, 0, 570, -280, 30],
                    &[9, 2100, -5115, 4800, -2205, 500, -45],
                    &[4617, -11340, 11205, -5760, 1635, -244, 15],
                ],
            ),
        }
    }

    /// It is zero from this far out.
    pub fn support(self) -> usize {
        self.pieces().1.len()
    }

    /// A derivative of the weight of each sample under the kernel, as a polynomial in the
    /// fractional part of the position. Every polynomial has the same number of coefficients.
    pub fn weights(self, derivative: usize) -> Vec<Vec<f64>> {
        let ((denominator, pieces), support) = (self.pieces(), self.support() as i64);
        let weight = |sample: i64| {
            // The distance to the sample is `offset + slope * fraction`.
            let (piece, offset, slope) =
                if sample > 0 { (sample - 1, sample, -1) } else { (-sample, -sample, 1) };
            let mut terms: Vec<i64> = Vec::new();
            for &coefficient in pieces[piece as usize].iter().rev() {
                let lower = [coefficient].into_iter().chain(terms.iter().map(|term| term * slope));
                terms = lower
                    .zip(terms.iter().chain(&[0]))
                    .map(|(lower, term)| lower + term * offset)
                    .collect();
            }
            for _ in 0..derivative {
                terms = terms.iter().zip(0..).skip(1).map(|(term, power)| term * power).collect();
            }
            terms.resize(terms.len().max(1), 0);
            terms.iter().map(|&term| term as f64 / denominator as f64).collect()
        };
        (1 - support..=support).map(weight).collect()
    }
}
