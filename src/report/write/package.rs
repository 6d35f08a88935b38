//! The parts of a Word file, and the archive that holds them.

use std::io::{Cursor, Write};

use indexmap::{IndexMap, IndexSet};
use percent_encoding::utf8_percent_encode;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::report::escape::{NOT_IN_URI, escape};

const SCHEMAS: &str = "http://schemas.openxmlformats.org";

#[derive(Default)]
pub struct Package {
    pub body: String,
    /// The paths of the PNGs in the body.
    pub pictures: IndexSet<String>,
    pub links: IndexSet<String>,
    /// Each list's first number, unless it has bullets, and its depth.
    pub lists: Vec<(Option<u64>, usize)>,
}

fn relationship(id: &str, kind: &str, target: &str) -> String {
    let mode = if kind == "hyperlink" { " TargetMode=\"External\"" } else { "" };
    format!(
        r#"<Relationship Id="{id}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"{mode}/>"#
    )
}

fn relationships(inner: &str) -> String {
    format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{inner}</Relationships>"#)
}

/// Word refuses a whole file over one address that is not a valid URI.
fn uri(address: &str) -> String {
    escape(&utf8_percent_encode(address, NOT_IN_URI).to_string())
}

impl Package {
    pub fn zip(&self, title: &str, pictures: &IndexMap<String, Vec<u8>>) -> zip::result::ZipResult<Vec<u8>> {
        let options = SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT).system(zip::System::Dos);
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, xml) in self.parts(title) {
            archive
                .start_file(path, options.compression_method(CompressionMethod::Deflated).compression_level(Some(1)))?;
            archive.write_all(b"<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n")?;
            archive.write_all(xml.as_bytes())?;
        }
        for (index, path) in self.pictures.iter().enumerate() {
            archive.start_file(
                format!("word/media/picture{index}.png"),
                options.compression_method(CompressionMethod::Stored),
            )?;
            archive.write_all(&pictures[path])?;
        }
        Ok(archive.finish()?.into_inner())
    }

    fn parts(&self, title: &str) -> Vec<(String, String)> {
        let page = r#"<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1134" w:right="1133" w:bottom="1134" w:left="1133" w:header="567" w:footer="567" w:gutter="0"/></w:sectPr>"#;
        let footer = r#"<w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr><w:fldSimple w:instr=" PAGE "><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p>"#;
        let settings = r#"<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>"#;
        // Each part's name, root element and content.
        let own = [
            ("document", "document", format!("<w:body>{}{page}</w:body>", self.body)),
            ("styles", "styles", include_str!("styles.xml").to_owned()),
            ("numbering", "numbering", self.numbering()),
            ("settings", "settings", settings.to_owned()),
            ("footer", "ftr", footer.to_owned()),
        ];
        let namespaces = format!(
            r#"xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships" xmlns:wp="{SCHEMAS}/drawingml/2006/wordprocessingDrawing" xmlns:a="{SCHEMAS}/drawingml/2006/main" xmlns:pic="{SCHEMAS}/drawingml/2006/picture""#
        );

        let (mut parts, mut types, mut related) = (Vec::new(), String::new(), String::new());
        for (name, root, content) in own {
            let kind = if name == "document" { "document.main" } else { name };
            types += &format!(
                r#"<Override PartName="/word/{name}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>"#
            );
            if name != "document" {
                related += &relationship(name, name, &format!("{name}.xml"));
            }
            parts.push((format!("word/{name}.xml"), format!("<w:{root} {namespaces}>{content}</w:{root}>")));
        }
        related.extend(
            (0..self.pictures.len())
                .map(|index| relationship(&format!("picture{index}"), "image", &format!("media/picture{index}.png"))),
        );
        related.extend(
            self.links
                .iter()
                .enumerate()
                .map(|(index, link)| relationship(&format!("link{index}"), "hyperlink", &uri(link))),
        );
        let types = format!(
            r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="png" ContentType="image/png"/><Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>{types}</Types>"#
        );
        let root = relationship("document", "officeDocument", "word/document.xml")
            + &format!(
                r#"<Relationship Id="core" Type="{SCHEMAS}/package/2006/relationships/metadata/core-properties" Target="docProps/core.xml"/>"#
            );
        let core = format!(
            r#"<cp:coreProperties xmlns:cp="{SCHEMAS}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{}</dc:title></cp:coreProperties>"#,
            escape(title)
        );
        let first = [
            ("[Content_Types].xml", types),
            ("_rels/.rels", relationships(&root)),
            ("word/_rels/document.xml.rels", relationships(&related)),
            ("docProps/core.xml", core),
        ];
        first.into_iter().map(|(path, xml)| (path.to_owned(), xml)).chain(parts).collect()
    }

    /// Each list has a numbering of its own, so that it starts afresh.
    fn numbering(&self) -> String {
        let (mut definitions, mut uses) = (String::new(), String::new());
        for (&(start, depth), id) in self.lists.iter().zip(1..) {
            let levels = (0..=depth).map(|level| {
                let (format, text) = if start.is_some() { ("decimal", format!("%{}.", level + 1)) } else { ("bullet", "•".to_owned()) };
                let (start, left) = (start.unwrap_or(1), 340 * (level + 1));
                format!(r#"<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/><w:pPr><w:ind w:left="{left}" w:hanging="300"/></w:pPr></w:lvl>"#)
            });
            definitions +=
                &format!(r#"<w:abstractNum w:abstractNumId="{id}">{}</w:abstractNum>"#, levels.collect::<String>());
            uses += &format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>"#);
        }
        definitions + &uses
    }
}
