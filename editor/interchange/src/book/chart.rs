//! The progress chart as SVG, in a file of its own or as a part of the book.

use std::collections::BTreeSet;
use std::time::Duration;

use throughline_check::Analysis;
use throughline_document::edits::graph::Link;
use throughline_prove::{Chart, Settings, Sort, Stop};
use throughline_schemas::problem::count;

use super::Book;
use super::diagram::{MARGIN, SIZE, places, write_lines};
use super::html::{Html, Text, put};
use crate::{Output, OutputError};

/// For the plays that find the points of no return.
const TIME_LIMIT: Duration = Duration::from_secs(30);
const LEGEND: &str = "Dashed: optional. Red: a point of no return. Faint: out of reach.";
const LEGEND_SIZE: [f32; 2] = [420.0, 28.0];

/// Or why there is none, as a clause.
pub fn chart_of(analysis: &Analysis) -> Result<Chart, String> {
    let Analysis { project, program, worlds, .. } = analysis;
    if let errors @ 1.. = analysis.blockers().count() {
        return Err(format!("the project has {}", count(errors, "error")));
    }
    let settings = Settings { time_limit: Some(TIME_LIMIT), ..Settings::default() };
    throughline_prove::chart(project, program, worlds, &settings, &|_| true).map_err(|limit| limit.to_string())
}

pub fn export_chart(output: Output, chart: &Chart) -> Result<(), OutputError> {
    let mut svg = Html::default();
    // The comment comes first, so that an export knows an earlier one from somebody's own picture.
    put!(svg, "<!--Progress chart by Throughline-->");
    draw(&mut svg, chart);
    output.write(svg.0.as_bytes())
}

impl Book<'_> {
    pub(super) fn chart_part(&self, html: &mut Html) {
        let Some(chart) = self.chart else { return };
        put!(
            html,
            r#"<h2 id="progress">Progress</h2><p class="notes">What unlocks what, from the start to each ending.</p>"#
        );
        put!(html, r#"<div class="diagram">"#);
        draw(html, chart);
        put!(html, "</div>");
        for warning in chart.stops.iter().filter_map(warning) {
            html.paragraph("notes", &warning);
        }
    }
}

fn warning(stop: &Stop) -> Option<String> {
    if !stop.lacks.is_empty() {
        Some(format!("Out of reach: {} needs {}.", stop.title, stop.lacks.join(", and ")))
    } else if !stop.closes.is_empty() {
        Some(format!("No return: {} closes {}.", stop.title, stop.closes.join(", ")))
    } else {
        None
    }
}

fn draw(svg: &mut Html, chart: &Chart) {
    let links = chart.unlocks.iter().enumerate();
    let links = Vec::from_iter(links.map(|(at, it)| Link {
        from: it.from,
        exit: 0,
        to: it.to,
        entrance: 0,
        stored: (it.from, at),
    }));
    let mut places = places(chart.stops.iter().map(|stop| stop.sort == Sort::Start), &links);
    places.iter_mut().for_each(|[_, top]| *top += LEGEND_SIZE[1]);
    let [width, height] =
        [0, 1].map(|axis| places.iter().map(|it| it[axis] + SIZE[axis]).fold(LEGEND_SIZE[axis], f32::max) + MARGIN);
    put!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 {width} {height}" width="{width}" height="{height}" role="img" aria-label="The progress chart">"#
    );
    put!(svg, "<style>\n{}</style>", include_str!("chart.css"));
    put!(
        svg,
        r#"<rect class="paper" width="100%" height="100%"/><text class="legend" x="{MARGIN}" y="{MARGIN}">{LEGEND}</text>"#
    );
    let mut given = vec![BTreeSet::new(); chart.stops.len()];
    for unlock in &chart.unlocks {
        let [[x1, y1], [x2, y2]] =
            [unlock.from, unlock.to].map(|stop| [places[stop][0] + SIZE[0] / 2.0, places[stop][1]]);
        let (y1, class) = (y1 + SIZE[1], if chart.stops[unlock.to].is_optional { "wire optional" } else { "wire" });
        put!(svg, r#"<path class="{class}" d="M{x1} {y1}C{x1} {} {x2} {} {x2} {}"/>"#, y1 + 60.0, y2 - 60.0, y2 - 7.0);
        put!(svg, r#"<path class="tip" d="M{x2} {y2}l-5 -9h10z"/>"#);
        given[unlock.from].extend(unlock.by.iter().map(String::as_str));
    }
    for ((stop, [x, y]), given) in chart.stops.iter().zip(places).zip(given) {
        let sort = match stop.sort {
            _ if !stop.closes.is_empty() => "no-return",
            Sort::Start => "start",
            Sort::Ending => "ending",
            Sort::Loss => "loss",
            Sort::Node => "goal",
            Sort::Deed | Sort::Talk | Sort::Place => "step",
        };
        let about = warning(stop).unwrap_or_else(|| stop.title.clone());
        let optional = if stop.is_optional { " optional" } else { "" };
        let reach = if stop.is_out_of_reach { r#" class="out-of-reach""# } else { "" };
        put!(svg, "<g{reach}><title>{}</title>", Text(&about));
        put!(
            svg,
            r#"<rect class="{sort}{optional}" x="{x}" y="{y}" width="{}" height="{}" rx="8"/>"#,
            SIZE[0],
            SIZE[1]
        );
        write_lines(svg, "name", &stop.title, [x + SIZE[0] / 2.0, y + SIZE[1] / 2.0]);
        if !given.is_empty() {
            let given = Vec::from_iter(given).join(", ");
            write_lines(svg, "label", &given, [x + SIZE[0] / 2.0, y + SIZE[1] + 18.0]);
        }
        put!(svg, "</g>");
    }
    put!(svg, "</svg>");
}
