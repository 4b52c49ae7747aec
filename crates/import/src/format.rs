//! Telling what a file is: by its first bytes where they say, and else by its extension.

use crate::error::Fault;
use crate::text::without_bom;
use inkband_codecs::LFS_POINTER;
use std::path::Path;

/// The formats that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Gltf,
    Obj,
    Stl,
    Ply,
    Fbx,
    ThreeMf,
}

/// A kind of file that people try, and that is not read.
struct UnsupportedFormat {
    signatures: &'static [&'static [u8]],
    extensions: &'static [&'static str],
    advice: &'static str,
}

const UNSUPPORTED: &[UnsupportedFormat] = &[
    UnsupportedFormat {
        signatures: &[LFS_POINTER],
        extensions: &[],
        advice: "a Git LFS pointer, not the model itself; run `git lfs pull`",
    },
    UnsupportedFormat {
        signatures: &[b"BLENDER"],
        extensions: &["blend", "blend1"],
        advice: "a Blender .blend file; in Blender, choose File > Export > glTF 2.0",
    },
    UnsupportedFormat {
        signatures: &[b"ISO-10303-21"],
        extensions: &["step", "stp"],
        advice: "a STEP file, which has surfaces but no triangles; convert it to GLB with cascadio, or export STL or 3MF",
    },
    UnsupportedFormat {
        signatures: &[b"LASF", b"ASTM-E57", b"# .PCD"],
        extensions: &["las", "laz", "e57", "pcd", "pts", "xyz", "splat", "spz"],
        advice: "a point cloud, which has no surface; make a mesh of it first, in MeshLab or CloudCompare",
    },
    UnsupportedFormat {
        signatures: &[b"PXR-USDC", b"#usda"],
        extensions: &["usd", "usda", "usdc", "usdz"],
        advice: "a USD file; convert it to glTF, in Blender for one",
    },
    UnsupportedFormat {
        signatures: &[],
        extensions: &["dae"],
        advice: "a COLLADA file; convert it to glTF, with assimp for one",
    },
    UnsupportedFormat {
        signatures: &[],
        extensions: &["max", "3ds", "ma", "mb", "c4d", "skp", "sldprt", "f3d", "iges", "igs", "3dm", "fcstd"],
        advice: "a modelling program's file; export glTF, FBX or STL from the program",
    },
    UnsupportedFormat { signatures: &[], extensions: &["vroid"], advice: "a VRoid Studio project; export it as VRM" },
    UnsupportedFormat {
        signatures: &[b"PMX "],
        extensions: &["pmx", "pmd"],
        advice: "a MikuMikuDance model; convert it to glTF, in Blender with MMD Tools for one",
    },
    UnsupportedFormat {
        signatures: &[],
        extensions: &["drc"],
        advice: "a bare Draco mesh; make PLY of it with draco_decoder",
    },
    UnsupportedFormat {
        signatures: &[],
        extensions: &["mtl"],
        advice: "an OBJ's material library; open the .obj beside it",
    },
    UnsupportedFormat {
        signatures: &[],
        extensions: &["zip", "7z", "rar", "gz"],
        advice: "an archive; unpack it first",
    },
    UnsupportedFormat {
        signatures: &[b"<!DOCTYPE html", b"<!doctype html", b"<html"],
        extensions: &[],
        advice: "a web page, not the model that it shows; download the raw file",
    },
    UnsupportedFormat {
        signatures: &[b"\xff\xfe", b"\xfe\xff"],
        extensions: &[],
        advice: "UTF-16 text; save it again as UTF-8",
    },
];

impl Format {
    pub fn of(bytes: &[u8], path: &Path) -> Result<Self, Fault> {
        if bytes.is_empty() {
            return Err(Fault::Empty("the file is empty".into()));
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let start = without_bom(bytes).trim_ascii_start();
        let starts = |signatures: &[&[u8]]| signatures.iter().any(|signature| start.starts_with(signature));
        // A binary STL may begin with anything.
        if crate::stl::is_exactly_binary(bytes) && !starts(&[b"glTF"]) {
            return Ok(Self::Stl);
        }
        if let Some(unsupported) = UNSUPPORTED
            .iter()
            .find(|unsupported| starts(unsupported.signatures) || unsupported.extensions.contains(&&*extension))
        {
            return Err(Fault::Unsupported(format!("it is {}", unsupported.advice)));
        }
        Ok(match &*extension {
            _ if starts(&[b"glTF"]) => Self::Gltf,
            _ if starts(&[b"Kaydara FBX", b"; FBX"]) => Self::Fbx,
            _ if starts(&[b"ply\n", b"ply\r"]) => Self::Ply,
            _ if starts(&[b"PK\x03\x04"]) => Self::ThreeMf,
            "gltf" | "glb" | "vrm" => Self::Gltf,
            "obj" => Self::Obj,
            "stl" => Self::Stl,
            "ply" => Self::Ply,
            "fbx" => Self::Fbx,
            "3mf" => Self::ThreeMf,
            _ if starts(&[b"{"]) => Self::Gltf,
            _ if starts(&[b"solid"]) => Self::Stl,
            _ => return Err(Fault::Unsupported("it is not glTF, GLB, VRM, OBJ, STL, PLY, FBX or 3MF".into())),
        })
    }
}
