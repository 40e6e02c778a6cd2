//! The dimensions of a class, beside every bound on them.

use std::fmt::{self, Formatter};

use serde_json::{Value, json};

use super::tree;
use crate::query::finite::{Bits, Class, Closure, Dimensions, Obstacle, Quantity, Ranges, Side};
use crate::report::numbers::counted;
use crate::report::{Table, count};

/// A taller mistake tree is left to the drawing and the JSON.
const PRINTED_HEIGHT: usize = 4;
/// Of the sets that ℋₘ adds, so many are printed, and so many are in the JSON.
const PRINTED_SETS: usize = 8;
const LISTED_SETS: usize = 10_000;

/// What `dims` found. It displays as text.
pub struct DimensionsReport<'a> {
    pub ranges: &'a Ranges,
    /// There are none for a class that is too large to list.
    pub witnesses: Option<Witnesses<'a>>,
}

/// A class, with what the searches found in it.
pub struct Witnesses<'a> {
    pub class: &'a Class,
    pub dimensions: &'a Dimensions,
    pub closure: &'a Closure,
}

fn name(quantity: Quantity) -> &'static str {
    match quantity {
        Quantity::Littlestone => "Littlestone dimension",
        Quantity::VapnikChervonenkis => "VC dimension",
        Quantity::Consistency => "Consistency dimension",
        Quantity::StrongConsistency => "Strong consistency dimension",
        Quantity::Threshold => "Consistency threshold",
        Quantity::Equivalence => "Optimal equivalence queries",
        Quantity::EquivalenceAndMembership => "Optimal queries of both kinds",
    }
}

impl DimensionsReport<'_> {
    /// Each quantity is a number if it is exact and null if not, with its limits under `ranges`.
    pub fn json(&self) -> Value {
        let mut data = json!({ "points": self.ranges.points, "concepts": self.ranges.concepts });
        let mut ranges = json!({});
        for quantity in Quantity::ALL {
            let (key, range) = (json!(quantity), self.ranges[quantity]);
            let key = key.as_str().expect("it serializes as its name");
            data[key] = json!(range.exact());
            ranges[key] = json!({ "lower": range.lower, "upper": range.upper, "exact": range.exact().is_some() });
        }
        data["ranges"] = ranges;
        data["bounds"] = json!(self.ranges.bounds());
        if let Some(witnesses) = &self.witnesses {
            witnesses.add_to(&mut data);
        }
        data
    }

    fn values(&self) -> Table {
        let mut table = Table::new(["Quantity", "Symbol", "Value", "Status"]);
        for quantity in Quantity::ALL {
            let range = self.ranges[quantity];
            let status = range.exact().map_or("proven bounds only", |_| "exact");
            table.row([
                name(quantity),
                quantity.symbol(),
                &range.to_string(),
                status,
            ]);
        }
        table
    }

    fn bounds(&self) -> Table {
        let mut table = Table::new(["Bound", "Source in the paper", "Gives", "Value"]);
        for bound in self.ranges.bounds() {
            let sign = if bound.side == Side::Lower {
                '≥'
            } else {
                '≤'
            };
            let gives = if bound.value == usize::MAX {
                "over 10¹⁹".to_owned()
            } else {
                count(bound.value)
            };
            let statement = format!("{} {sign} {}", bound.quantity.symbol(), bound.formula);
            table.row([
                statement,
                bound.source.to_owned(),
                format!("{sign} {gives}"),
                self.ranges[bound.quantity].to_string(),
            ]);
        }
        table
    }
}

impl fmt::Display for DimensionsReport<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let hypotheses = self
            .witnesses
            .as_ref()
            .map_or(self.ranges.concepts, |it| it.class.hypotheses().len());
        let [points, concepts, hypotheses] =
            [self.ranges.points, self.ranges.concepts, hypotheses].map(count);
        writeln!(
            out,
            "Points {points}, concepts N = {concepts}, hypotheses {hypotheses}\n"
        )?;
        write!(out, "{}\n{}", self.values(), self.bounds())?;
        self.witnesses
            .iter()
            .try_for_each(|witnesses| write!(out, "\n{witnesses}"))
    }
}

impl Witnesses<'_> {
    fn names(&self, points: impl IntoIterator<Item = usize>) -> Vec<&str> {
        points
            .into_iter()
            .map(|point| &*self.class.points()[point])
            .collect()
    }

    fn added(&self) -> &[Bits] {
        &self.closure.sets[self.class.concepts().len()..]
    }

    fn add_to(&self, data: &mut Value) {
        let Witnesses {
            class,
            dimensions,
            closure,
        } = self;
        let obstacle = |obstacle: &Obstacle| {
            let entry = |&point: &usize| json!({ "point": class.points()[point], "is_member": obstacle.members.contains(point) });
            json!({
                "in": self.names(obstacle.members.iter()),
                "out": self.names(obstacle.domain.minus(&obstacle.members).iter()),
                "certificate": Vec::from_iter(obstacle.certificate.iter().map(entry)),
            })
        };
        data["hypotheses"] = json!(class.hypotheses().len());
        data["witnesses"] = json!({
            "mistake_tree": tree::data(&dimensions.mistake_tree, class),
            "shattered": self.names(dimensions.shattered.iter().copied()),
            "c": dimensions.obstacle.as_ref().map(obstacle),
            "sc": dimensions.strong_obstacle.as_ref().map(obstacle),
        });
        data["h_m"] = json!({
            "m": closure.m,
            "size": closure.sets.len(),
            "is_complete": closure.is_complete,
            "ldim": closure.littlestone.and_then(|range| range.exact()),
            "added": Vec::from_iter(self.added().iter().take(LISTED_SETS).map(|set| self.names(set.iter()))),
            "added_unlisted": self.added().len().saturating_sub(LISTED_SETS),
        });
    }

    fn write_obstacle(
        &self,
        out: &mut Formatter,
        symbol: &str,
        obstacle: &Obstacle,
    ) -> fmt::Result {
        let size = obstacle.certificate.len();
        let members = self.class.describe(&obstacle.members);
        let subject = match obstacle.domain.count() == self.class.points().len() {
            true => format!("{members} is no hypothesis"),
            false => format!(
                "no hypothesis holds all of {members} and none of {}",
                self.class
                    .describe(&obstacle.domain.minus(&obstacle.members))
            ),
        };
        let entry = |&point: &usize| {
            format!(
                "{} {}",
                self.class.points()[point],
                if obstacle.members.contains(point) {
                    "in"
                } else {
                    "out"
                }
            )
        };
        let certificate = Vec::from_iter(obstacle.certificate.iter().map(entry)).join(", ");
        writeln!(
            out,
            "{symbol} ≥ {size}: {subject}, yet any {} of those labels fit a concept.",
            size - 1
        )?;
        writeln!(out, "  Certificate: {certificate}")
    }

    fn write_closure(&self, out: &mut Formatter) -> fmt::Result {
        let Closure {
            m,
            sets,
            is_complete,
            littlestone,
        } = self.closure;
        let size = format!(
            "{}{}",
            if *is_complete { "" } else { "at least " },
            counted(sets.len(), "set")
        );
        let dimension = littlestone.map_or(String::new(), |range| {
            format!(", and Littlestone dimension {range}")
        });
        writeln!(out, "H_{m} (Theorem 2.14) has {size}{dimension}.")?;
        let shown: Vec<_> = self
            .added()
            .iter()
            .take(PRINTED_SETS)
            .map(|set| self.class.describe(set))
            .collect();
        match (self.added().len() - shown.len(), shown.join(" ")) {
            _ if shown.is_empty() => Ok(()),
            (0, shown) => writeln!(out, "  Beside the concepts: {shown}"),
            (more, shown) => writeln!(
                out,
                "  Beside the concepts: {shown} and {} more",
                count(more)
            ),
        }
    }
}

impl fmt::Display for Witnesses<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Dimensions {
            mistake_tree,
            shattered,
            obstacle,
            strong_obstacle,
            ..
        } = self.dimensions;
        match mistake_tree.height() {
            height @ ..=PRINTED_HEIGHT => write!(
                out,
                "d ≥ {height}, by this mistake tree:\n  {}",
                tree::outline(mistake_tree, self.class, "  ")
            )?,
            height => writeln!(out, "d ≥ {height}, by a mistake tree that --svg draws.")?,
        }
        writeln!(
            out,
            "VC ≥ {}: {{{}}} is shattered.",
            shattered.len(),
            self.names(shattered.iter().copied()).join(", ")
        )?;
        if let Some(obstacle) = obstacle {
            self.write_obstacle(out, "C", obstacle)?;
        }
        if let Some(strong) = strong_obstacle
            .as_ref()
            .filter(|_| strong_obstacle != obstacle)
        {
            self.write_obstacle(out, "SC", strong)?;
        }
        self.write_closure(out)
    }
}
