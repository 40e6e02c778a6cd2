//! A folder of results that changes only when an experiment has finished.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::Page;
use crate::{files, random};

const MANIFEST: &str = "manifest.json";
const PAGE: &str = "report.html";
const STAGING_PREFIX: &str = ".unfinished-";
const FORMAT_VERSION: u32 = 1;

/// Why results cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error(
        "{0} holds the results of another experiment: choose another --out, or pass --overwrite"
    )]
    Occupied(PathBuf),
    #[error(
        "{0} is not from an earlier run of this experiment: choose another --out, or pass --overwrite"
    )]
    Foreign(PathBuf),
    #[error("cannot write results in {0}")]
    Io(PathBuf, #[source] io::Error),
}

/// Whose results a folder holds, and which of its files they are.
#[derive(Serialize, Deserialize)]
struct Manifest {
    format_version: u32,
    experiment: String,
    files: BTreeSet<String>,
}

/// The destination of one experiment's files.
///
/// They wait in a hidden subfolder until [`Folder::finish`], so an interruption or a full disk
/// leaves earlier results whole. Other files in the folder are never touched.
pub struct Folder {
    path: PathBuf,
    staging: PathBuf,
    experiment: String,
    overwrite: bool,
    is_new: bool,
    written: Mutex<BTreeSet<String>>,
}

impl Folder {
    /// Opens a folder, best before the work starts. `identity` is whatever tells this experiment
    /// from others: results with another identity are replaced only under `overwrite`.
    pub fn open(
        path: &Path,
        identity: &impl Serialize,
        overwrite: bool,
    ) -> Result<Folder, FolderError> {
        let failure = |error| FolderError::Io(path.to_owned(), error);
        let identity = serde_json::to_vec(identity).map_err(|error| failure(error.into()))?;
        let folder = Folder {
            path: path.to_owned(),
            staging: path.join(format!("{STAGING_PREFIX}{}", std::process::id())),
            experiment: format!("{:016x}", random::fingerprint(&identity)),
            overwrite,
            is_new: !path.exists(),
            written: Mutex::default(),
        };
        folder.earlier_files([PAGE])?;
        fs::create_dir_all(&folder.staging).map_err(failure)?;
        Ok(folder)
    }

    /// Where the page will be.
    pub fn page_path(&self) -> PathBuf {
        self.path.join(PAGE)
    }

    /// Writes the file `name`, which may lie in a subfolder, with what `fill` writes.
    pub fn write_with(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let path = self.staging.join(name);
        create_parent(&path)?;
        files::write_with(&path, fill)?;
        let mut written = self.written.lock().expect("no writer panics");
        written.insert(name.to_owned());
        Ok(())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> io::Result<()> {
        self.write_with(name, |file| file.write_all(contents.as_ref()))
    }

    pub fn write_json(&self, name: &str, data: &impl Serialize) -> io::Result<()> {
        self.write_with(name, |file| Ok(serde_json::to_writer_pretty(file, data)?))
    }

    /// Writes `results.json`: the fields of `results`, after the versions of the file and the program.
    pub fn write_results(&self, results: &impl Serialize) -> io::Result<()> {
        #[derive(Serialize)]
        struct Versioned<Results> {
            format_version: u32,
            version: &'static str,
            #[serde(flatten)]
            results: Results,
        }
        let version = env!("CARGO_PKG_VERSION");
        self.write_json(
            "results.json",
            &Versioned {
                format_version: FORMAT_VERSION,
                version,
                results,
            },
        )
    }

    /// Writes `report.html`, and each of its figures as an SVG file.
    pub fn write_page(&self, page: &Page) -> io::Result<()> {
        for (name, svg) in page.plots() {
            self.write(name, svg)?;
        }
        self.write(PAGE, page.to_string())
    }

    /// Moves the files into place, and removes what is left of the earlier results.
    pub fn finish(self) -> Result<(), FolderError> {
        let files = self.written.lock().expect("no writer panics").clone();
        let earlier = self.earlier_files(files.iter().map(String::as_str))?;
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            experiment: self.experiment.clone(),
            files,
        };
        self.replace(&earlier, &manifest)
            .map_err(|error| FolderError::Io(self.path.clone(), error))
    }

    /// The files of the results now in the folder, provided that they and `names` may be replaced.
    fn earlier_files<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<BTreeSet<String>, FolderError> {
        let manifest = fs::read(self.path.join(MANIFEST)).ok();
        let manifest = manifest.and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok());
        let earlier = match manifest {
            None => BTreeSet::new(),
            Some(manifest) if !self.repeats(&manifest) && !self.overwrite => {
                return Err(FolderError::Occupied(self.path.clone()));
            }
            Some(manifest) => &manifest.files | &BTreeSet::from([MANIFEST.to_owned()]),
        };
        let foreign = (names.into_iter().chain([MANIFEST]))
            .filter(|name| !self.overwrite && !earlier.contains(*name))
            .map(|name| self.path.join(name))
            .find(|path| path.exists());
        foreign.map_or(Ok(earlier), |path| Err(FolderError::Foreign(path)))
    }

    /// A newer release may have written more than this one knows how to repeat.
    fn repeats(&self, earlier: &Manifest) -> bool {
        earlier.experiment == self.experiment && earlier.format_version <= FORMAT_VERSION
    }

    fn replace(&self, earlier: &BTreeSet<String>, manifest: &Manifest) -> io::Result<()> {
        // Whatever needs room on the disk comes before the first change.
        self.write_json(MANIFEST, manifest)?;
        let names = || {
            [MANIFEST]
                .into_iter()
                .chain(manifest.files.iter().map(String::as_str))
        };
        // Another run that finished here in the meantime has swept away what was waiting.
        names().try_for_each(|name| self.staging.join(name).metadata().map(drop))?;
        names().try_for_each(|name| create_parent(&self.path.join(name)))?;
        names().try_for_each(|name| fs::rename(self.staging.join(name), self.path.join(name)))?;
        for name in earlier.difference(&manifest.files) {
            let path = self.path.join(name);
            if name != MANIFEST && stays_inside(name) && path.is_file() {
                fs::remove_file(path)?;
            }
        }
        // An interrupted run had no chance to remove its own.
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            if entry
                .file_name()
                .to_string_lossy()
                .starts_with(STAGING_PREFIX)
            {
                fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // After `finish` it is gone, and after a failure there is a better error to report.
        let _ = fs::remove_dir_all(&self.staging);
        if self.is_new {
            // This succeeds only if nothing was ever put there.
            let _ = fs::remove_dir(&self.path);
        }
    }
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// A manifest may have come from anyone, so its names must not lead out of the folder.
fn stays_inside(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    parts.all(|part| matches!(part, Component::Normal(_)))
}
