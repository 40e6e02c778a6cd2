use std::path::PathBuf;

use anyhow::bail;

use super::input::{Subject, SubjectOptions};
use super::{Console, WrongCall, output};
use crate::files;
use crate::query::finite::{Class, Closure, Dimensions, Family, Quantity, Ranges};
use crate::report::exact::{DimensionsReport, Witnesses, draw_mistake_tree};

/// Find the dimensions of a finite concept class, and the fewest queries that learn it
#[derive(clap::Args)]
#[command(after_help = format!(
    "Families:\n  {}\n\nExamples:\n  idealect dims class.json --svg tree.svg\n  idealect dims dfa:2\n  idealect dims singletons:5 --hypotheses H2\n  idealect dims dyck nested palindromes even-a --max-length 6",
    Family::FORMS
))]
pub struct Args {
    /// A JSON file, a CSV matrix of 0 and 1, a family, or several grammars
    #[arg(value_name = "CLASS", required = true)]
    class: Vec<PathBuf>,
    /// Draw the mistake tree in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Which class H_m of Theorem 2.14 to find [default: the Littlestone dimension plus 1]
    #[arg(short, value_name = "M")]
    m: Option<usize>,
    #[command(flatten)]
    options: SubjectOptions,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        match self.options.load(&self.class, console)? {
            Subject::Class(class) => self.search(&class, console),
            Subject::Unlisted(points, concepts) => {
                console.warn("this class is too large to list, so there is no witness or tree to draw, and only the bounds that follow from its size");
                print(&Ranges::new(points, concepts), None, console)
            }
            Subject::Language(..) | Subject::Omega(_) => {
                bail!(WrongCall(
                    "this is one language; give a class, or several grammars".into()
                ))
            }
        }
    }

    fn search(&self, class: &Class, console: &Console) -> anyhow::Result<()> {
        self.svg.as_deref().map(output::reserve).transpose()?;
        let dimensions = &Dimensions::of(class, self.options.budget);
        let ranges = &dimensions.ranges;
        let m = self.m.unwrap_or(ranges[Quantity::Littlestone].upper + 1);
        let closure = &Closure::given(class, ranges, m, self.options.budget);
        let open = Quantity::ALL
            .into_iter()
            .filter(|&quantity| ranges[quantity].exact().is_none());
        let open: Vec<_> = open
            .map(Quantity::symbol)
            .chain((!closure.is_complete).then_some("H_m"))
            .collect();
        if !open.is_empty() {
            console.warn(format_args!(
                "the limit of work, which --budget raises, left only bounds on {}",
                open.join(", ")
            ));
        }
        if let Some(path) = &self.svg {
            files::write(path, draw_mistake_tree(&dimensions.mistake_tree, class))?;
        }
        print(
            ranges,
            Some(Witnesses {
                class,
                dimensions,
                closure,
            }),
            console,
        )
    }
}

fn print(ranges: &Ranges, witnesses: Option<Witnesses>, console: &Console) -> anyhow::Result<()> {
    let report = DimensionsReport { ranges, witnesses };
    console.print(&report.json(), &report)
}
