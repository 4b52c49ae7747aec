//! The ZIP archive of a 3MF file, and the XML in it.

use crate::error::{Fault, damaged};
use crate::import::Import;
use percent_encoding::percent_decode_str;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{BufReader, Cursor, Read};
use std::str::FromStr;
use zip::ZipArchive;

pub(super) struct Package {
    archive: ZipArchive<Cursor<Vec<u8>>>,
    /// Each entry's number, by its `normal` name.
    entries: HashMap<String, usize>,
}

/// Part names are URIs from the archive's top, in any letter case.
fn normal(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().replace('\\', "/").trim_start_matches('/').to_lowercase()
}

impl Package {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Fault> {
        let archive = ZipArchive::new(Cursor::new(bytes));
        let archive = archive.map_err(|error| damaged(format!("its archive is cut short or broken ({error})")))?;
        let named = |entry| Some((normal(&archive.name_for_index(entry)?.ok()?), entry));
        Ok(Self { entries: (0..archive.len()).filter_map(named).collect(), archive })
    }

    pub fn find(&self, name: &str) -> Result<usize, Fault> {
        self.entries.get(&normal(name)).copied().ok_or_else(|| damaged(format!("its archive lacks \"{name}\"")))
    }

    /// The model part that the package's relationships start from.
    pub fn start(&mut self, import: &mut Import) -> Result<usize, Fault> {
        let mut target = None;
        if let Ok(relationships) = self.find("_rels/.rels") {
            self.xml(relationships, import, |tag, _| {
                if let Tag::Open("Relationship", attributes) = tag
                    && attributes.text("Type").is_some_and(|kind| kind.ends_with("/3dmodel"))
                {
                    target = target.take().or(attributes.text("Target").map(Cow::into_owned));
                }
                Ok(())
            })?;
        }
        match target {
            Some(target) => self.find(&target),
            None => (self.find("3D/3dmodel.model"))
                .map_err(|_| Fault::Unsupported("it is a ZIP archive, but not 3MF; unpack it first".into())),
        }
    }

    /// An entry's bytes, as far as the size that it declares, which is checked against the limits first.
    fn entry(&mut self, entry: usize, import: &mut Import) -> Result<impl Read + use<'_>, Fault> {
        let file = self.archive.by_index(entry).map_err(damaged)?;
        let size = file.size();
        import.unpack(usize::try_from(size).unwrap_or(usize::MAX), 1)?;
        Ok(file.take(size))
    }

    pub fn bytes(&mut self, entry: usize, import: &mut Import) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        self.entry(entry, import)?.read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    }

    /// Streams an entry's tags to `take`. Entities that the file defines are never expanded.
    pub fn xml(
        &mut self,
        entry: usize,
        import: &mut Import,
        mut take: impl FnMut(Tag, &mut Import) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        const DEEPEST: usize = 256;
        let mut reader = quick_xml::Reader::from_reader(BufReader::with_capacity(1 << 16, self.entry(entry, import)?));
        let (mut buffer, mut depth) = (Vec::new(), 0_usize);
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).map_err(|error| damaged(format!("its XML is broken: {error}")))? {
                Event::Start(_) if depth == DEEPEST => return Err(damaged("its XML is nested too deeply")),
                Event::Start(tag) => {
                    depth += 1;
                    take(Tag::Open(local(tag.name().0), XmlAttributes(&tag)), import)?;
                }
                Event::Empty(tag) => {
                    take(Tag::Open(local(tag.name().0), XmlAttributes(&tag)), import)?;
                    take(Tag::Close(local(tag.name().0)), import)?;
                }
                Event::End(tag) => {
                    depth = depth.saturating_sub(1);
                    take(Tag::Close(local(tag.name().0)), import)?;
                }
                Event::Eof if depth > 0 => return Err(damaged("its XML is cut short")),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }
}

fn local(name: &str) -> &str {
    name.rsplit_once(':').map_or(name, |(_, local)| local)
}

/// An XML tag, named without its namespace's prefix.
pub(super) enum Tag<'a> {
    Open(&'a str, XmlAttributes<'a>),
    Close(&'a str),
}

pub(super) struct XmlAttributes<'a>(&'a BytesStart<'a>);

impl<'a> XmlAttributes<'a> {
    /// The values of several attributes, in one pass and with entities left as they are.
    pub fn raw<const N: usize>(&self, keys: [&str; N]) -> [Option<Cow<'a, str>>; N] {
        let mut values = [const { None }; N];
        for attribute in self.0.attributes().with_checks(false).map_while(Result::ok) {
            if let Some(place) = keys.iter().position(|key| *key == attribute.key.0) {
                values[place] = Some(attribute.value);
            }
        }
        values
    }

    /// An attribute with any prefix or none.
    pub fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        let mut all = self.0.attributes();
        let found = all.with_checks(false).map_while(Result::ok).find(|attribute| local(attribute.key.0) == key)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub fn optional<T: FromStr>(&self, key: &str) -> Result<Option<T>, Fault> {
        parsed(key, self.text(key))
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Result<T, Fault> {
        required(key, self.text(key))
    }
}

pub(super) fn parsed<T: FromStr>(key: &str, value: Option<Cow<str>>) -> Result<Option<T>, Fault> {
    let parse = |value: Cow<str>| value.trim().parse().map_err(|_| damaged(format!("{key}={value:?} is not usable")));
    value.map(parse).transpose()
}

pub(super) fn required<T: FromStr>(key: &str, value: Option<Cow<str>>) -> Result<T, Fault> {
    parsed(key, value)?.ok_or_else(|| damaged(format!("a tag lacks its `{key}`")))
}
