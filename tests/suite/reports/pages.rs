//! The HTML report in a browser.

use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use super::fixture::{self, Report};
use crate::browser::Page;
use crate::project::Project;

const DEAD_LINKS: &str = "[...document.querySelectorAll('a[href^=\"#\"]')].map(link => link.getAttribute('href'))
    .filter(href => document.querySelectorAll(`[id=\"${href.slice(1)}\"]`).length != 1)";

/// Text in the figures on show that leaves its figure, or lies on other text.
const COLLISIONS: &str = "[...document.querySelectorAll('svg')].filter(svg => svg.checkVisibility()).flatMap(svg => {
    const edge = svg.getBoundingClientRect(), slack = edge.width / 200;
    const texts = [...svg.querySelectorAll('text')].map(text => [text.textContent, text.getBoundingClientRect()]);
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > slack / 3
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack;
    const leaves = box => box.left < edge.left - 1 || box.right > edge.right + 1 || box.top < edge.top - 1 || box.bottom > edge.bottom + 1;
    return texts.filter(([, box], index) => leaves(box) || texts.slice(0, index).some(([, other]) => meet(box, other)))
        .map(([words]) => `${svg.closest('figure').id}: ${words}`);
})";

fn assert_sound(folder: &Path) {
    let mut page = Page::open(&folder.join("report.html"), 1280);
    assert!(page.evaluate("document.links.length").as_u64().unwrap() > 100);
    assert_eq!(page.evaluate(DEAD_LINKS), json!([]));
    for width in [1280, 700, 400] {
        page.resize(width);
        let overhang = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth");
        assert_eq!(overhang, 0, "at {width} px");
        assert_eq!(page.evaluate(COLLISIONS), json!([]), "at {width} px");
    }
    // The text of an A4 page is 170 mm across, and paper cannot scroll.
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    page.resize(642);
    let cut = "[...document.querySelectorAll('table')].filter(table => table.offsetWidth > 643).map(table => table.innerText)";
    assert_eq!(page.evaluate(cut), json!([]));
    assert_eq!((page.errors(), page.requests()), (vec![], vec![]));
}

#[test]
#[ignore = "needs chromium"]
fn the_demo_is_sound() {
    let project = Project::experiment("demo");
    project.run("");
    assert_sound(&project.path("out"));
}

#[test]
#[ignore = "needs chromium"]
fn one_model_or_twelve_with_long_labels_is_sound() {
    let long = |label: &str| {
        format!("{label}, as measured on admission by the ward's own staff (Hydroxymethylglutaryl_CoA_reductase)")
    };
    for results in [fixture::results(1), fixture::labelled(12, &long)] {
        let folder = TempDir::new().unwrap();
        Report::of(&results).save(folder.path());
        assert_sound(folder.path());
    }
}
