//! The machines that davit compiles for.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail};
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable, SettingKind};
use target_lexicon::{Aarch64Architecture, Architecture, Environment, OperatingSystem, Triple};

/// An architecture, running Linux with the GNU C library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    X86_64,
    Aarch64,
}

impl Target {
    #[cfg(target_arch = "x86_64")]
    pub const HOST: Target = Target::X86_64;
    #[cfg(target_arch = "aarch64")]
    pub const HOST: Target = Target::Aarch64;

    pub const fn architecture(self) -> &'static str {
        match self {
            Target::X86_64 => "x86_64",
            Target::Aarch64 => "aarch64",
        }
    }

    /// The triple as Rust spells it.
    pub fn full_triple(self) -> String {
        format!("{}-unknown-linux-gnu", self.architecture())
    }
}

/// The triple as Debian spells it, which starts the names of its cross tools.
impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-linux-gnu", self.architecture())
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_gnu_linux = |triple: &Triple| {
            triple.operating_system == OperatingSystem::Linux
                && matches!(triple.environment, Environment::Gnu | Environment::Unknown)
        };
        match text.parse().ok().filter(is_gnu_linux).map(|triple| triple.architecture) {
            Some(Architecture::X86_64) => Ok(Target::X86_64),
            Some(Architecture::Aarch64(Aarch64Architecture::Aarch64)) => Ok(Target::Aarch64),
            _ => bail!("the targets are {} and {}", Target::X86_64, Target::Aarch64),
        }
    }
}

/// A target, and the instructions that its processor may be assumed to have.
#[derive(Clone, Debug)]
pub struct Cpu {
    target: Target,
    features: Features,
}

#[derive(Clone, Debug)]
enum Features {
    Native,
    Baseline,
    /// One of Cranelift's settings.
    Preset(&'static str),
}

impl Cpu {
    /// The processor that `-march` names, or else the target's default.
    pub fn new(target: Target, name: Option<&str>) -> Result<Self> {
        let features = match (target, name) {
            (_, Some("native")) if target == Target::HOST => Features::Native,
            (_, Some("native")) => {
                bail!("`-march=native` means this machine, which is not {target}")
            }
            (Target::X86_64, name) => x86_features(name.unwrap_or("x86-64-v2"))?,
            (Target::Aarch64, name) => arm_features(name.unwrap_or("armv8-a"))?,
        };
        Ok(Cpu { target, features })
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// Whether a fused multiply-add is one instruction, and not a call.
    pub fn has_fma(&self) -> bool {
        let is_set =
            |flag: &settings::Value| flag.name == "has_fma" && flag.as_bool() == Some(true);
        self.target == Target::Aarch64
            || self.isa(&[]).is_ok_and(|isa| isa.isa_flags().iter().any(is_set))
    }

    /// A code generator with davit's settings, and then `choices`.
    pub(crate) fn isa(&self, choices: &[(&str, &str)]) -> Result<OwnedTargetIsa> {
        let fixed = [
            // With `is_pic` every address comes from the GOT. Without it, colocated symbols are
            // reached relative to the program counter, which is position-independent too.
            ("is_pic", "false"),
            ("use_colocated_libcalls", "true"),
            ("preserve_frame_pointers", "true"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            ("enable_multi_ret_implicit_sret", "true"),
            ("log2_min_function_alignment", "4"),
            // Cranelift's optimiser places each operation afresh, with no regard for cold blocks,
            // which undoes the midend's hoisting and sinking.
            ("opt_level", "none"),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ];
        let mut flags = settings::builder();
        for (name, value) in fixed.iter().chain(choices) {
            flags.set(name, value)?;
        }
        let mut builder = isa_builder(self.target)?;
        match self.features {
            Features::Native => {
                cranelift_native::infer_native_flags(&mut builder).map_err(Error::msg)?
            }
            Features::Baseline => {}
            Features::Preset(name) => builder.enable(name)?,
        }
        Ok(builder.finish(settings::Flags::new(flags))?)
    }
}

fn isa_builder(target: Target) -> Result<isa::Builder> {
    Ok(isa::lookup_by_name(&target.full_triple())?)
}

fn x86_features(name: &str) -> Result<Features> {
    let preset = isa_builder(Target::X86_64)?
        .iter()
        .find(|setting| setting.kind == SettingKind::Preset && setting.name == name);
    preset.map(|preset| Features::Preset(preset.name)).with_context(|| {
        format!(
            "unknown x86-64 processor `{name}`: use native, x86-64, x86-64-v2, x86-64-v3, \
             x86-64-v4, or a model such as skylake or znver3"
        )
    })
}

/// Nothing that the IR can express has a better instruction in a later version.
fn arm_features(name: &str) -> Result<Features> {
    let version = name.strip_prefix("armv").and_then(|rest| rest.strip_suffix("-a"));
    match version.map(str::as_bytes) {
        Some([b'8' | b'9'] | [b'8' | b'9', b'.', b'1'..=b'9']) => Ok(Features::Baseline),
        _ => {
            bail!("unknown aarch64 architecture `{name}`: use native, or a name such as armv8.2-a")
        }
    }
}
