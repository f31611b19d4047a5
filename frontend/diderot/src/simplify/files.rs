//! The NRRD files that a program names. Their headers are checked now, and read again at run time.

use std::path::Path;
use std::rc::Rc;

use davit_diderot_abi::Border;
use davit_frontend::Diagnostic;
use davit_nrrd::{Header, MAX_HEADER_BYTES};

use super::{Image, Section, Simplifier, Term};
use crate::Result;
use crate::syntax::Expression;
use crate::tree::{Op, Source};
use crate::types::Type;

/// What the declaration that is being walked says of the files in it.
#[derive(Default)]
pub struct Expectation {
    declared: Option<Type>,
    /// That a file is not of the declared type, which is no error if the formula changes its type.
    misfit: Option<Box<Diagnostic>>,
}

impl<'a> Simplifier<'a, '_> {
    /// Walks the value of a variable of type `ty`.
    pub(super) fn expecting<T>(
        &mut self,
        ty: &Type,
        walk: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(
            &mut self.files,
            Expectation { declared: Some(ty.clone()), misfit: None },
        );
        let result = walk(self);
        let misfit = std::mem::replace(&mut self.files, outer).misfit;
        let is_about = |error: &Diagnostic| error.message.starts_with("expected");
        result.map_err(|error| misfit.filter(|_| is_about(&error)).unwrap_or(error))
    }

    pub(super) fn file_name(&mut self, name: &'a Expression<'a>) -> Result<Rc<str>> {
        if self.section != Section::Globals || self.call.is_some() {
            return self.fail("files can be loaded only as the globals are set up");
        }
        let Source::Text(path) = self.constant(name, &Type::String)?.source else {
            unreachable!("it is a string")
        };
        Ok(path)
    }

    /// Gives nothing, and a warning, for a file that may yet be there when the program runs.
    fn header(&mut self, path: &str) -> Result<Option<Header>> {
        match self.context.peek(Path::new(path), MAX_HEADER_BYTES) {
            Ok(bytes) => {
                Header::read(&mut &bytes[..]).map(Some).map_err(|fault| self.unfit(path, &fault))
            }
            Err(error) => {
                if self.warned.insert(self.span) {
                    let warning =
                        Diagnostic::warning(self.span, format!("cannot read `{path}`: {error}"));
                    self.context
                        .report(warning.note("its type will be checked when the program runs"));
                }
                Ok(None)
            }
        }
    }

    fn unfit(&self, path: &str, fault: &str) -> Box<Diagnostic> {
        Diagnostic::error(self.span, format!("cannot use `{path}`: {fault}")).into()
    }

    /// Checks the file that is the default of an input, or a sequence's value.
    pub(super) fn check_file(&mut self, path: &str, ty: &Type) -> Result<()> {
        let Some(header) = self.header(path)? else { return Ok(()) };
        let outcome = match ty {
            Type::Image(dimension, shape) => check_image(&header, *dimension, shape),
            _ => header.sequence_length(ty.extents().iter().product()).map(drop),
        };
        outcome.map_err(|fault| self.unfit(path, &fault))
    }

    pub(super) fn load_image(&mut self, name: &'a Expression<'a>) -> Result<Term> {
        let path = self.file_name(name)?;
        let declared = match self.files.declared.clone() {
            Some(Type::Image(dimension, shape) | Type::Field(_, dimension, shape)) => {
                Some((dimension, shape))
            }
            _ => None,
        };
        let (dimension, shape) = match (self.header(&path)?, declared) {
            (None, None) => {
                return self
                    .fail(format!("the type of `{path}` is unknown; declare an image for it"));
            }
            (None, Some(declared)) => declared,
            (Some(header), declared) => {
                match declared.map(|it| check_image(&header, it.0, &it.1).map(|()| it)) {
                    Some(Ok(declared)) => declared,
                    outcome => {
                        let misfit =
                            outcome.and_then(|it| it.err()).map(|fault| self.unfit(&path, &fault));
                        let (dimension, shape) = header.image_type();
                        if let Err(fault) = check_image(&header, dimension, &shape) {
                            return Err(misfit.unwrap_or_else(|| self.unfit(&path, &fault)));
                        }
                        self.files.misfit = self.files.misfit.take().or(misfit);
                        (dimension, shape)
                    }
                }
            }
        };
        let ty = Type::Image(dimension, shape);
        self.check_extents(&ty)?;
        let handle = self.compute(Op::LoadImage(path), Vec::new(), ty);
        Ok(Term::Image(Image { handle: self.capture(handle), border: Border::None, beyond: None }))
    }

    pub(super) fn load_sequence(&mut self, name: &'a Expression<'a>) -> Result<Term> {
        let path = self.file_name(name)?;
        let Some(ty) = self.files.declared.clone().filter(is_loadable) else {
            return self
                .fail("only a dynamic sequence of numbers, tensors or truths can be loaded");
        };
        self.check_file(&path, &ty)?;
        Ok(self.compute(Op::LoadSequence(path), Vec::new(), ty).into())
    }
}

pub fn is_loadable(ty: &Type) -> bool {
    ty.is_dynamic() && matches!(ty.innermost(), Type::Bool | Type::Int | Type::Tensor(_))
}

fn check_image(header: &Header, dimension: usize, shape: &[usize]) -> davit_nrrd::Result<()> {
    if dimension > 3 {
        return Err(format!(
            "its `dimension` and `kinds` give it {dimension} axes in space, and three is the most"
        ));
    }
    header.check_image(dimension, shape).and_then(|()| header.orientation(dimension).map(drop))
}
