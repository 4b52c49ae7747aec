//! Colours that were painted on in a slicer, which cut triangles into finer ones.
//!
//! A triangle's code is a tree in hexadecimal digits, read from the last. A digit's low two bits count the sides that
//! are halved. One more child than that follows, the last first, and the high two bits name the corner that they are
//! laid out from. In a leaf the high bits are the filament, where 3 means "add the next digit, and go on while that is
//! 15", and 0 means unpainted.

use super::slicer::Project;
use crate::assemble::MeshBuilder;
use crate::error::Fault;
use crate::import::Import;
use inkband_scene::Primitive;
use std::collections::HashMap;

/// The most bytes that a new triangle takes, with a new vertex.
const TRIANGLE_BYTES: usize = 64;

/// The vertex in the middle of each halved edge, by its ends, the lower first.
#[derive(Default)]
struct Midpoints(HashMap<[u32; 2], u32>);

impl Midpoints {
    fn find(&self, a: u32, b: u32) -> Option<u32> {
        self.0.get(&[a.min(b), a.max(b)]).copied()
    }

    fn make(&mut self, mesh: &mut Primitive, a: u32, b: u32) -> u32 {
        *self.0.entry([a.min(b), a.max(b)]).or_insert_with(|| {
            let (a, b) = (a as usize, b as usize);
            mesh.positions.push(mesh.positions[a].midpoint(mesh.positions[b]));
            mesh.colors.extend(mesh.colors.get(a).map(|color| color.midpoint(mesh.colors[b])));
            let uvs = &mut mesh.uvs[0];
            uvs.extend(uvs.get(a).map(|uv| uv.midpoint(uvs[b])));
            mesh.positions.len() as u32 - 1
        })
    }
}

/// Cuts and colours triangles by their codes, which are in the order of the triangles that they name.
pub(super) fn apply(
    builder: &mut MeshBuilder,
    codes: &[(usize, String)],
    project: &Project,
    import: &mut Import,
) -> Result<(), Fault> {
    let MeshBuilder { primitive: mesh, materials, .. } = builder;
    let (mut midpoints, mut codes) = (Midpoints::default(), codes.iter().peekable());
    let (mut leaves, mut waiting) = (Vec::with_capacity(materials.len()), Vec::new());
    for (number, (triangle, own)) in
        std::mem::take(&mut mesh.triangles).into_iter().zip(materials.drain(..)).enumerate()
    {
        let code = codes.next_if(|code| code.0 == number).map_or("", |code| &code.1);
        let mut digits = code.chars().rev().map_while(|digit| Some(digit.to_digit(16)? as usize));
        waiting.push(triangle);
        while let Some(corners) = waiting.pop() {
            let digit = digits.next().unwrap_or(0);
            let (halved, high) = (digit & 3, digit >> 2);
            if halved == 0 {
                leaves.push((corners, project.material(filament(high, &mut digits)).unwrap_or(own)));
                continue;
            }
            import.unpack(halved, TRIANGLE_BYTES)?;
            let [a, b, c] = [0, 1, 2].map(|corner| corners[(corner + high) % 3]);
            let mut middle = |a, b| midpoints.make(mesh, a, b);
            match halved {
                1 => waiting.extend([[a, b, middle(b, c)], [middle(b, c), c, a]]),
                2 => {
                    let (ab, ca) = (middle(a, b), middle(c, a));
                    waiting.extend([[a, ab, ca], [ab, b, ca], [b, c, ca]]);
                }
                _ => {
                    let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
                    waiting.extend([[a, ab, ca], [ab, b, bc], [bc, c, ca], [ab, bc, ca]]);
                }
            }
        }
    }
    // An edge that is halved from one side only would be a crack, and be inked.
    for (leaf, material) in leaves {
        waiting.push(leaf);
        while let Some([a, b, c]) = waiting.pop() {
            let halved = |[a, b, c]: [u32; 3]| Some((a, midpoints.find(a, b)?, b, c));
            if let Some((a, middle, b, c)) = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(halved) {
                import.unpack(1, TRIANGLE_BYTES)?;
                waiting.extend([[a, middle, c], [middle, b, c]]);
            } else {
                mesh.triangles.push([a, b, c]);
                materials.push(material);
            }
        }
    }
    Ok(())
}

fn filament(first: usize, digits: &mut impl Iterator<Item = usize>) -> usize {
    let (mut filament, mut goes_on) = (first, first == 3);
    while goes_on && let Some(digit) = digits.next() {
        (filament, goes_on) = (filament + digit, digit == 15);
    }
    filament
}
