//! A wavy sheet, written in each format. Only the GLB has normals.

use bytemuck::bytes_of;
use serde_json::json;
use std::fs::File;
use std::io::{BufWriter, Result, Write};

type Out = BufWriter<File>;
type Writer = fn(&Sheet, &mut Out) -> Result<()>;

/// By the end of the file's name.
pub const FORMATS: [(&str, Writer); 8] = [
    ("glb", glb),
    ("stl", stl),
    ("text.stl", text_stl),
    ("ply", ply),
    ("text.ply", text_ply),
    ("obj", obj),
    ("fbx", fbx),
    ("3mf", threemf),
];

/// In squares of two triangles.
pub struct Sheet {
    columns: u32,
    rows: u32,
}

impl Sheet {
    /// About `triangles`, and then exactly `times` that.
    pub fn new(triangles: u32, times: u32) -> Self {
        let columns = (triangles / 2).clamp(1, 1000);
        Self { columns, rows: (triangles / 2 / columns).max(1) * times }
    }

    pub fn triangle_count(&self) -> u32 {
        self.columns * self.rows * 2
    }

    fn point_count(&self) -> u32 {
        (self.columns + 1) * (self.rows + 1)
    }

    /// Far enough from 0 that the numbers of both sizes have as many digits.
    fn point(&self, index: u32) -> [f32; 3] {
        let [x, y] = [index % (self.columns + 1), index / (self.columns + 1)].map(|step| (1000 + step) as f32);
        [x, y, ((x / 30.0).sin() * (y / 40.0).cos() * 2000.0).round() / 100.0]
    }

    fn points(&self) -> impl Iterator<Item = [f32; 3]> {
        (0..self.point_count()).map(|index| self.point(index))
    }

    fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let row = self.columns + 1;
        let corners = (0..self.rows).flat_map(move |y| y * row..y * row + self.columns);
        corners.flat_map(move |a| [[a, a + 1, a + row + 1], [a, a + row + 1, a + row]])
    }
}

fn glb(sheet: &Sheet, out: &mut Out) -> Result<()> {
    let (points, corners) = (sheet.point_count(), sheet.triangle_count() * 3);
    let length = points * 24 + corners * 4;
    let vectors =
        |offset| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": "VEC3", "count": points});
    let indices =
        json!({"bufferView": 0, "byteOffset": points * 24, "componentType": 5125, "type": "SCALAR", "count": corners});
    let json = json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "accessors": [vectors(0), vectors(points * 12), indices],
        "bufferViews": [{"buffer": 0, "byteLength": length}], "buffers": [{"byteLength": length}],
    });
    let json = format!("{:1024}", json.to_string());
    let header =
        [b"glTF", bytes_of(&[2, 28 + 1024 + length, 1024]), b"JSON", json.as_bytes(), bytes_of(&length), b"BIN\0"]
            .concat();
    out.write_all(&header)?;
    sheet
        .points()
        .chain((0..points).map(|_| [0.0, 0.0, 1.0]))
        .try_for_each(|vector| out.write_all(bytes_of(&vector)))?;
    sheet.triangles().try_for_each(|triangle| out.write_all(bytes_of(&triangle)))
}

fn stl(sheet: &Sheet, out: &mut Out) -> Result<()> {
    out.write_all(&[&[0; 80], bytes_of(&sheet.triangle_count())].concat())?;
    sheet.triangles().try_for_each(|triangle| {
        out.write_all(&[&[0; 12], bytes_of(&triangle.map(|corner| sheet.point(corner))), &[0; 2]].concat())
    })
}

fn text_stl(sheet: &Sheet, out: &mut Out) -> Result<()> {
    writeln!(out, "solid sheet")?;
    for triangle in sheet.triangles() {
        writeln!(out, "facet normal 0 0 0\nouter loop")?;
        for [x, y, z] in triangle.map(|corner| sheet.point(corner)) {
            writeln!(out, "vertex {x} {y} {z}")?;
        }
        writeln!(out, "endloop\nendfacet")?;
    }
    writeln!(out, "endsolid sheet")
}

fn ply_header(sheet: &Sheet, format: &str, out: &mut Out) -> Result<()> {
    writeln!(out, "ply\nformat {format} 1.0\nelement vertex {}", sheet.point_count())?;
    writeln!(out, "property float x\nproperty float y\nproperty float z\nelement face {}", sheet.triangle_count())?;
    writeln!(out, "property list uchar uint vertex_indices\nend_header")
}

fn ply(sheet: &Sheet, out: &mut Out) -> Result<()> {
    ply_header(sheet, "binary_little_endian", out)?;
    sheet.points().try_for_each(|point| out.write_all(bytes_of(&point)))?;
    sheet.triangles().try_for_each(|triangle| out.write_all(&[&[3], bytes_of(&triangle)].concat()))
}

fn text_ply(sheet: &Sheet, out: &mut Out) -> Result<()> {
    ply_header(sheet, "ascii", out)?;
    sheet.points().try_for_each(|[x, y, z]| writeln!(out, "{x} {y} {z}"))?;
    sheet.triangles().try_for_each(|[a, b, c]| writeln!(out, "3 {a} {b} {c}"))
}

fn obj(sheet: &Sheet, out: &mut Out) -> Result<()> {
    sheet.points().try_for_each(|[x, y, z]| writeln!(out, "v {x} {y} {z}"))?;
    sheet.triangles().try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))
}

/// As text, in which a polygon's last index is complemented.
fn fbx(sheet: &Sheet, out: &mut Out) -> Result<()> {
    writeln!(out, "; FBX 6.1.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 6100\n}}")?;
    write!(out, "Objects: {{\nModel: \"Model::sheet\", \"Mesh\" {{\nVertices: ")?;
    let comma = |i| if i == 0 { "" } else { "," };
    sheet.points().enumerate().try_for_each(|(i, [x, y, z])| writeln!(out, "{}{x},{y},{z}", comma(i)))?;
    write!(out, "PolygonVertexIndex: ")?;
    sheet.triangles().enumerate().try_for_each(|(i, [a, b, c])| writeln!(out, "{}{a},{b},-{}", comma(i), c + 1))?;
    writeln!(out, "}}\n}}\nConnections: {{\nConnect: \"OO\", \"Model::sheet\", \"Model::Scene\"\n}}")
}

fn threemf(sheet: &Sheet, out: &mut Out) -> Result<()> {
    let mut archive = zip::ZipWriter::new(out);
    archive.start_file("3D/3dmodel.model", zip::write::SimpleFileOptions::default().compression_level(Some(1)))?;
    let mut xml = BufWriter::new(&mut archive);
    writeln!(xml, r#"<model><resources><object id="1"><mesh><vertices>"#)?;
    sheet.points().try_for_each(|[x, y, z]| writeln!(xml, r#"<vertex x="{x}" y="{y}" z="{z}"/>"#))?;
    writeln!(xml, "</vertices><triangles>")?;
    sheet.triangles().try_for_each(|[a, b, c]| writeln!(xml, r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#))?;
    writeln!(xml, r#"</triangles></mesh></object></resources><build><item objectid="1"/></build></model>"#)?;
    xml.into_inner()?;
    archive.finish()?;
    Ok(())
}
