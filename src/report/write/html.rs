//! One HTML file, with no script and nothing to fetch.

use crate::report::document::{Block, Span, plain_text};
use crate::report::draw::Sheet;
use crate::report::escape::escape;
use crate::report::grid::Grid;

pub fn html(blocks: &[Block], title: &str) -> String {
    let entry = |block: &Block| match block {
        Block::Heading { level: level @ (2 | 3), anchor: Some(anchor), text } => {
            Some(format!("<a class=\"level{level}\" href=\"#{}\">{}</a>\n", escape(anchor), escape(&plain_text(text))))
        }
        _ => None,
    };
    let (head, contents) = (html_head(title, include_str!("report.css"), false), blocks.iter().filter_map(entry));
    format!(
        "{head}\n<body>\n<nav aria-label=\"Contents\">\n{}</nav>\n<main>\n{}</main>\n</body>\n</html>\n",
        contents.collect::<String>(),
        all(blocks),
    )
}

/// The start of a page that can fetch and send nothing, up to its `</head>`.
pub fn html_head(title: &str, style: &str, runs_scripts: bool) -> String {
    let scripts = if runs_scripts { "; script-src 'unsafe-inline'; form-action 'none'; base-uri 'none'" } else { "" };
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:{scripts}">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
{style}</style>
</head>"#,
        escape(title)
    )
}

fn all(blocks: &[Block]) -> String {
    blocks.iter().map(|block| one(block) + "\n").collect()
}

fn one(block: &Block) -> String {
    let id = block.target().map_or_else(String::new, |(anchor, _)| format!(" id=\"{}\"", escape(&anchor)));
    let caption =
        |label: &str, text: &str| format!("<figcaption><strong>{label}.</strong> {}</figcaption>", escape(text));
    match block {
        Block::Heading { level, text, .. } => format!("<h{level}{id}>{}</h{level}>", spans(text)),
        Block::Paragraph(text) => format!("<p>{}</p>", spans(text)),
        Block::Gap(text) => format!("<p class=\"gap\">{}</p>", spans(text)),
        Block::List { start, items } => {
            let items: String = items.iter().map(|item| format!("<li>{}</li>\n", all(item))).collect();
            start.map_or_else(|| format!("<ul>\n{items}</ul>"), |start| format!("<ol start=\"{start}\">\n{items}</ol>"))
        }
        Block::Quote(inner) => format!("<blockquote>\n{}</blockquote>", all(inner)),
        Block::Code(code) => format!("<pre><code>{}</code></pre>", escape(code)),
        Block::Rule => "<hr>".to_owned(),
        Block::Grid(cells) => grid(cells, "Table"),
        Block::Table(label, table) => {
            let parts: String = table.parts.iter().map(|part| grid(part, label)).collect();
            let notes: String =
                table.notes.iter().map(|note| format!("<p class=\"note\">{}</p>\n", spans(note))).collect();
            format!("<figure class=\"table\"{id}>\n{}\n{parts}{notes}</figure>", caption(label, &table.caption))
        }
        Block::Figure(label, figure) => {
            let svg = |sheets: &[Sheet]| sheets.iter().map(|sheet| sheet.svg.as_str()).collect::<String>();
            let (wide, narrow, caption) = (svg(&figure.sheets), svg(&figure.narrow), caption(label, &figure.caption));
            format!(
                "<figure class=\"chart\"{id}>\n<div class=\"wide\">{wide}</div>\n<div class=\"narrow\">{narrow}</div>\n{caption}\n</figure>"
            )
        }
    }
}

fn grid(grid: &Grid, label: &str) -> String {
    let mut html =
        format!("<div class=\"scroll\" role=\"region\" aria-label=\"{label}\" tabindex=\"0\"><table>\n<thead>\n");
    let group = |(text, count): (&str, usize)| match text {
        "" => format!("<td colspan=\"{count}\"></td>"),
        _ => format!("<th colspan=\"{count}\" scope=\"colgroup\">{}</th>", escape(text)),
    };
    if !grid.groups().is_empty() {
        html += &format!("<tr class=\"groups\">{}</tr>\n", grid.groups().into_iter().map(group).collect::<String>());
    }
    let class = |index: usize| if grid.columns[index].numeric { " class=\"number\"" } else { "" };
    html += "<tr>";
    for (index, column) in grid.columns.iter().enumerate() {
        html += &format!("<th scope=\"col\"{}>{}</th>", class(index), escape(&column.heading));
    }
    html += "</tr>\n</thead>\n<tbody>\n";
    for row in &grid.rows {
        if let Some(section) = &row.section {
            html += &format!(
                "<tr class=\"section\"><th colspan=\"{}\">{}</th></tr>\n",
                grid.columns.len(),
                escape(section)
            );
        }
        let cells = row.cells.iter().enumerate().map(|(index, cell)| {
            let long = !grid.columns[index].numeric && plain_text(cell).len() > 24;
            format!("<td{}>{}</td>", if long { " class=\"long\"" } else { class(index) }, spans(cell))
        });
        html += &format!("<tr>{}</tr>\n", cells.collect::<String>());
    }
    html + "</tbody>\n</table></div>\n"
}

fn spans(spans: &[Span]) -> String {
    let span = |Span { text, style, link }: &Span| {
        let mut html = escape(text).replace('\n', "<br>");
        for (on, tag) in [(style.code, "code"), (style.raised, "sup"), (style.italic, "em"), (style.bold, "strong")] {
            if on {
                html = format!("<{tag}>{html}</{tag}>");
            }
        }
        if style.whole {
            html = format!("<span class=\"whole\">{html}</span>");
        }
        link.as_ref().map_or(html.clone(), |link| format!("<a href=\"{}\">{html}</a>", escape(link)))
    };
    spans.iter().map(span).collect()
}
