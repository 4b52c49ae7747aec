//! The keys written out for people and editors: a starter file, a JSON Schema and a reference page.

use crate::{
    Error, Look, VERSION, builtin,
    keys::ROOT,
    kind::{IMAGE_SIDE, Key, Kind},
    read::dotted,
    value::{Table, Value, conflicting_keys},
};
use serde_json::{Value as Json, json};

/// A built-in look as a file of its own, with every key explained. Keys at their default are commented out.
pub fn starter(name: &str) -> Result<String, Error> {
    let look = Look::named(name)?;
    let about = builtin::find(name, VERSION).map_or("", |look| look.about());
    let mut text = format!("# An inkband look, begun from `{name}`. {about}\n");
    text += "# Remove the # before a key to change it from its default, or before a [table] to turn it on.\n\n";
    text += &format!("version = {VERSION}\n");
    write_table(&mut text, ROOT, "", Some(&look.written), true);
    Ok(text)
}

/// Writes a table's plain keys and then its inner tables; unless `explained`, only what is set.
fn write_table(text: &mut String, keys: &[Key], path: &str, table: Option<&Table>, explained: bool) {
    let written = |name: &str| Some(&table?.get(name)?.value);
    for key in keys.iter().filter(|key| key.kind.keys().is_none() && !["version", "extends"].contains(&key.name)) {
        let displaced = conflicting_keys(key.name).any(|conflict| written(conflict).is_some());
        let preset = Value::of_preset(key.preset).filter(|_| !displaced).and_then(|preset| preset.toml());
        let line = match (written(key.name).and_then(Value::toml), preset) {
            (Some(value), _) => format!("{} = {value}", key.name),
            (None, _) if !explained => continue,
            (None, Some(preset)) => format!("# {} = {preset}", key.name),
            (None, None) => format!("# {} =", key.name),
        };
        let choices = match key.kind.words() {
            [] => String::new(),
            _ => format!(" It is {}.", key.kind.allowed()),
        };
        *text += &if explained { format!("{line:<32} # {}{choices}\n", key.about) } else { line + "\n" };
    }
    for key in keys {
        let Some(inner) = key.kind.keys() else { continue };
        let path = dotted(path, key.name);
        let header = header(key.kind, &path);
        let tables = match written(key.name) {
            Some(Value::Table(table)) => std::slice::from_ref(table),
            Some(Value::Tables(tables)) => tables,
            _ => &[],
        };
        // These repeat the keys of other tables.
        let explain_inner = explained && !["screens", "overrides"].contains(&key.name);
        if explained {
            *text += &format!("\n# {}\n", key.about);
        }
        for (index, table) in tables.iter().enumerate() {
            *text += &format!("{}{header}\n", if index > 0 { "\n" } else { "" });
            write_table(text, inner, &path, Some(table), explain_inner && index == 0);
        }
        if explained && tables.is_empty() {
            *text += &format!("# {header}\n");
            write_table(text, inner, &path, None, explain_inner);
        }
    }
}

fn header(kind: Kind, path: &str) -> String {
    if matches!(kind, Kind::Tables(..)) { format!("[[{path}]]") } else { format!("[{path}]") }
}

/// A JSON Schema of the look file, for editors.
pub fn schema() -> String {
    let mut definitions = serde_json::Map::new();
    let mut schema = object(ROOT, &mut definitions);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("inkband look");
    schema["definitions"] = definitions.into();
    format!("{schema:#}\n")
}

fn object(keys: &[Key], definitions: &mut serde_json::Map<String, Json>) -> Json {
    let mut properties = serde_json::Map::new();
    for key in keys {
        let mut schema = kind_schema(key.kind, definitions);
        schema["description"] = json!(key.about);
        if let Some(preset) = Value::of_preset(key.preset).and_then(|preset| preset.json()) {
            schema["default"] = preset;
        }
        // A table that stands in several places, as most do through overrides, is written once.
        if key.kind.keys().is_some() && *definitions.entry(key.name).or_insert(schema.clone()) == schema {
            schema = json!({ "$ref": format!("#/definitions/{}", key.name) });
        }
        properties.insert(key.name.into(), schema);
    }
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn kind_schema(kind: Kind, definitions: &mut serde_json::Map<String, Json>) -> Json {
    let words_or = |words: &[&str], other: Json| match words {
        [] => other,
        _ => json!({ "anyOf": [{ "enum": words }, other] }),
    };
    let path = json!({ "type": "string", "pattern": "[./\\\\]" });
    match kind {
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Number(least, most) => json!({ "type": "number", "minimum": least, "maximum": most }),
        Kind::Whole(choices) => json!({ "enum": choices }),
        Kind::Choice(words) => json!({ "enum": words }),
        Kind::Paint(words) => words_or(words, json!({ "type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$" })),
        Kind::Colors(most) => {
            json!({ "type": "array", "items": kind_schema(Kind::Paint(&[]), definitions), "minItems": 1, "maxItems": most })
        }
        Kind::Image([]) => json!({ "type": "string" }),
        Kind::Image(words) => words_or(words, path),
        Kind::Parent => words_or(&builtin::BUILT_IN.iter().map(|look| look.name).collect::<Vec<_>>(), path),
        Kind::Globs => json!({ "type": ["string", "array"], "items": { "type": "string" } }),
        Kind::Direction | Kind::Point | Kind::Span | Kind::Cone => {
            let (length, least, most) = kind.list().unwrap_or_default();
            let items = kind_schema(Kind::Number(least, most), definitions);
            json!({ "type": "array", "items": items, "minItems": length, "maxItems": length })
        }
        Kind::Table(keys) => object(keys, definitions),
        Kind::Tables(keys, fewest, most) => {
            json!({ "type": "array", "items": object(keys, definitions), "minItems": fewest, "maxItems": most })
        }
    }
}

/// Every key, as a page of Markdown.
pub fn reference() -> String {
    let mut page = format!(
        "# Look reference\n\n<!-- Written by `cargo xtask reference` from crates/look/src/keys.rs. -->\n\n\
         Every key of a look file. [Looks](looks.md) explains how files are put together, and\n\
         [Lighting](lighting.md) gives the equations. An effect is on where its table is present, unless\n\
         `enabled = false`. Images are in any [format of textures](formats.md), of at most {IMAGE_SIDE} pixels a side.\n\n\
         ## Top level\n\n"
    );
    write_section(&mut page, ROOT, "");
    page
}

fn write_section(page: &mut String, keys: &[Key], path: &str) {
    *page += "| Key | Default | Allowed | Meaning |\n| --- | --- | --- | --- |\n";
    for key in keys.iter().filter(|key| key.kind.keys().is_none()) {
        let preset = Value::of_preset(key.preset).and_then(|preset| preset.toml());
        let preset = preset.map_or(String::new(), |preset| format!("`{preset}`"));
        *page += &format!("| `{}` | {preset} | {} | {} |\n", key.name, key.kind.allowed(), key.about);
    }
    let tables = keys.iter().filter_map(|key| Some((key, key.kind.keys()?, dotted(path, key.name))));
    if path == "overrides" {
        let headers: Vec<_> = tables.map(|(key, _, path)| format!("`{}`", header(key.kind, &path))).collect();
        *page += &format!("\nIt takes these tables, with the keys above: {}.\n", headers.join(", "));
        *page += "Of the shadows' keys it takes `cast` and `receive`; `step_size` and `steps` come together.\n";
        return;
    }
    for (key, inner, inner_path) in tables {
        let level = if path.is_empty() { "##" } else { "###" };
        *page += &format!("\n{level} `{}`\n\n{}", header(key.kind, &inner_path), key.about);
        if let Kind::Tables(_, _, most) = key.kind {
            *page += &format!(" At most {most}.");
        }
        if key.name == "screens" {
            *page += " Each has the keys of `[halftone]`.\n";
        } else {
            *page += "\n\n";
            write_section(page, inner, &inner_path);
        }
    }
}
