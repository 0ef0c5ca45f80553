//! The keeper: every file of results is replaced here, so that no better result is ever lost.
//!
//! [`Keeper::offer`] reads the file again under its lock, and weighs it against the new contents. Whichever of the
//! two does not end up in the file is kept in a copy, unless the other is as good in every way.

mod draft;
mod identity;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
pub(crate) use draft::spool;
pub(crate) use draft::{Draft, clear_drafts, sync_name};
#[cfg(feature = "cli")]
pub(crate) use identity::Identity;
pub(crate) use identity::resolve;

use crate::Input;

/// What a file of results is worth. In each measure more is better, and one that is left out is the worst.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Merit {
    /// The value of each plan, by what this run seeks.
    pub(crate) plans: Vec<i64>,
    /// What else must not be lost: bounds, and values by what an earlier run sought.
    pub(crate) extras: Vec<i64>,
}

impl Merit {
    /// The measure of something that a file lacks.
    pub(crate) const LACKING: i64 = i64::MIN;

    /// The merit of one plan.
    pub(crate) fn of(value: i64) -> Self {
        Self { plans: vec![value], extras: Vec::new() }
    }

    fn has_a_better_plan_than(&self, other: &Self) -> bool {
        any_exceeds(&self.plans, &other.plans)
    }

    fn adds_to(&self, other: &Self) -> bool {
        self.has_a_better_plan_than(other) || any_exceeds(&self.extras, &other.extras)
    }
}

fn any_exceeds(these: &[i64], those: &[i64]) -> bool {
    these.iter().zip(those.iter().chain(std::iter::repeat(&Merit::LACKING))).any(|(this, that)| this > that)
}

/// Which of two results belongs in the file itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prefer {
    /// This run's, for whoever named the file expects to read it there.
    Latest,
    /// The one with the better plans. The file's own wins a tie.
    Best,
    /// As `Best`, and a file that cannot be judged stays too: this run was cut short, and has only some results.
    #[cfg(feature = "cli")]
    Whole,
}

pub(crate) struct Keeper<'a> {
    pub(crate) path: &'a Path,
    pub(crate) prefer: Prefer,
    /// The folder for copies, if they are not to lie beside the file.
    pub(crate) copies: Option<&'a Path>,
}

/// What became of an offer.
#[derive(Debug, Default)]
pub(crate) struct Kept {
    /// Whether the file now holds the offer.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) is_written: bool,
    /// What the user must be told, which is where a copy lies.
    pub(crate) remark: Option<String>,
}

impl Keeper<'_> {
    /// Offers what `fill` writes. `judge` gives the merit of a file's contents, or `None` if they are no result for
    /// this puzzle. It is called only if there is something to compare.
    pub(crate) fn offer(
        &self,
        fill: impl FnOnce(&mut File) -> io::Result<()>,
        judge: impl Fn(Input) -> Option<Merit>,
    ) -> io::Result<Kept> {
        let mut draft = Draft::begin(self.path)?;
        fill(&mut draft.file)?;
        let present = match File::open(self.path) {
            Ok(file) if file.metadata()?.len() > 0 && !are_equal(&file, &draft.file)? => file,
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
            _ => return draft.commit().map(|()| Kept { is_written: true, remark: None }),
        };
        let shown = self.path.display();
        let merit = |mut file: &File| file.rewind().map(|()| judge(Input::reader(shown.to_string(), file)));
        let (old, new) = (merit(&present)?, merit(&draft.file)?.unwrap_or_default());
        drop(present);
        let stays = match &old {
            _ if self.prefer == Prefer::Latest => false,
            Some(old) => old.has_a_better_plan_than(&new) || !new.adds_to(old),
            None => self.prefer != Prefer::Best,
        };
        if stays {
            let copy = old.is_none_or(|old| new.adds_to(&old)).then(|| draft.commit_aside(&self.copy_name()));
            let remark = copy.transpose()?.map(|copy| {
                format!(
                    "{shown} stays, since it holds what this run lacks; this run's result is in {}",
                    copy.display()
                )
            });
            return Ok(Kept { is_written: false, remark });
        }
        let loss = match old {
            None => Some("something that this run cannot read as a result for its puzzle"),
            Some(old) if old.has_a_better_plan_than(&new) => Some("a better result"),
            Some(old) if old.adds_to(&new) => {
                Some("a better bound, or a plan for another objective or point table")
            }
            Some(_) => None,
        };
        let mut remark = None;
        if let Some(loss) = loss {
            let copy = draft.set_aside(&self.copy_name())?;
            remark = Some(format!("{shown} held {loss}, which is kept in {}", copy.display()));
        }
        draft.commit().map(|()| Kept { is_written: true, remark })
    }

    fn copy_name(&self) -> PathBuf {
        match self.copies.zip(self.path.file_name()) {
            Some((folder, name)) => folder.join(name),
            None => self.path.to_owned(),
        }
    }
}

/// Replaces a file that holds no results, such as a picture, by what `fill` writes.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut draft = Draft::begin(path)?;
    fill(&mut draft.file)?;
    draft.commit()
}

fn are_equal(mut one: &File, mut other: &File) -> io::Result<bool> {
    if one.metadata()?.len() != other.metadata()?.len() {
        return Ok(false);
    }
    one.rewind().and(other.rewind())?;
    let (mut one, mut other) = (BufReader::new(one), BufReader::new(other));
    loop {
        let (these, those) = (one.fill_buf()?, other.fill_buf()?);
        let count = these.len().min(those.len());
        if count == 0 || these[..count] != those[..count] {
            return Ok(count == 0);
        }
        one.consume(count);
        other.consume(count);
    }
}
