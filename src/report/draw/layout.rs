//! Assembling strips into sheets that fit a page.

use super::canvas::Canvas;

/// What fits an A4 or US Letter page above a caption.
const TALLEST: f64 = 790.0;
const MARGIN: f64 = 6.0;

/// A figure as strips. Where it runs over a page, each sheet repeats the head, the foot and the current heading.
#[derive(Default)]
pub struct Layout {
    pub head: Canvas,
    /// Each heading with its strips.
    pub sections: Vec<(Canvas, Vec<Canvas>)>,
    pub foot: Canvas,
    /// Vertical lines behind the strips: position, colour and dashes.
    pub rules: Vec<(f64, &'static str, &'static str)>,
}

pub struct Sheet {
    pub svg: String,
    pub width: f64,
    pub height: f64,
}

impl Layout {
    pub fn of(strips: Vec<Canvas>) -> Self {
        Self { sections: vec![(Canvas::default(), strips)], ..Self::default() }
    }

    pub fn sheets(&self, width: f64, description: &str) -> Vec<Sheet> {
        let room = TALLEST - self.head.height - self.foot.height;
        let mut bodies = Vec::new();
        let mut body = Canvas::default();
        for (heading, strips) in &self.sections {
            let whole = heading.height + strips.iter().map(|strip| strip.height).sum::<f64>();
            for (index, strip) in strips.iter().enumerate() {
                // A section that fits a sheet of its own is not split.
                let needed = match index {
                    0 if whole <= room => whole,
                    0 => heading.height + strip.height,
                    _ => strip.height,
                };
                if body.height > 0.0 && body.height + needed > room {
                    bodies.push(std::mem::take(&mut body));
                }
                if index == 0 || body.height == 0.0 {
                    body.place(heading, (0.0, body.height));
                }
                body.place(strip, (0.0, body.height));
            }
        }
        bodies.push(body);
        bodies.iter().map(|body| self.sheet(body, width, description)).collect()
    }

    fn sheet(&self, body: &Canvas, width: f64, description: &str) -> Sheet {
        let mut canvas = Canvas::default();
        canvas.place(&self.head, (0.0, MARGIN));
        let top = canvas.height;
        for &(x, colour, dash) in &self.rules {
            canvas.line(&[(x, top), (x, top + body.height)], colour, 1.0, dash);
        }
        canvas.place(body, (0.0, top));
        canvas.place(&self.foot, (0.0, canvas.height));
        let height = (canvas.height + MARGIN).ceil();
        Sheet { svg: canvas.document((width, height), description), width, height }
    }
}
