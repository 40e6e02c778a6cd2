//! Results as tables, plots and pages, and the folder that holds them.
//!
//! Every function here takes plain text and escapes it for its own format.

mod contrast;
mod escape;
pub mod exact;
mod folder;
mod gold;
pub mod judgment;
mod learnability;
mod numbers;
mod page;
mod plot;
mod run;
mod surprisal;
mod sweep;
mod table;
mod theorem;

pub use contrast::ContrastReport;
pub use escape::{Escaped, shell_command};
pub use folder::{Folder, FolderError};
pub use gold::GoldReport;
pub use learnability::LearnabilityReport;
pub use numbers::{count, interval, number, percent};
pub use page::Page;
pub use plot::{Axis, Plot, Series};
pub use run::RunReport;
pub use surprisal::SurprisalRows;
pub use sweep::{SweepReport, failure_table};
pub use table::Table;
pub use theorem::TheoremReport;
