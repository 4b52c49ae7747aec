"""A scene from memory, as a 3D program has it: objects with meshes, materials and lamps, which change over time.

>>> from inkband import objects
>>> sail = objects.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]], deformable=True)
>>> model = objects.build([objects.Object("sail", mesh=sail)])
>>> later = objects.change(model, vertices={0: ([[0, 0, 0], [2, 0, 0], [0, 1, 0]], [[0, 0, 1]] * 3)})

Colours here are linear light, +Y is up, and matrices are 4 x 4 by rows, as NumPy writes them. Arrays are copied.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._errors import ModelError
from ._meshes import _bytes, _floats, _indices, _numbers, _rows
from ._model import Model

__all__ = ["Lamp", "Material", "Mesh", "Object", "Texture", "build", "change"]


class Texture:
    """An sRGB image of height x width x 4 with its top row first, or another texture's pixels, and how they lie.

    `wrap` is `repeat`, `clamp` or `mirror`, along u and v. `transform` is a 2 x 3 matrix for (u, v, 1).
    """

    def __init__(
        self,
        image: ArrayLike | Texture,
        *,
        wrap: tuple[str, str] = ("repeat", "repeat"),
        nearest: bool = False,
        transform: ArrayLike = ((1, 0, 0), (0, 1, 0)),
    ) -> None:
        if isinstance(image, Texture):
            native = image._native
        else:
            pixels = _bytes("image", _numbers("image", image))
            if pixels.ndim != 3 or pixels.shape[2] != 4:
                raise ModelError(f"`image` must have the shape (height, width, 4), not {pixels.shape}")
            native = _native.Texture(pixels.shape[1], pixels.shape[0], pixels.tobytes())
        self._native: _native.Texture = native.laid(wrap, nearest, _rows("transform", transform, (3,), 2).T.tolist())


@dataclass(frozen=True)
class Material:
    """A surface, as glTF describes one. `alpha` is `opaque`, `blend`, or `mask` with its `cutoff`."""

    name: str = ""
    _: KW_ONLY
    color: Sequence[float] = (1, 1, 1, 1)
    texture: Texture | None = None
    alpha: str = "opaque"
    cutoff: float = 0.5
    emission: Sequence[float] = (0, 0, 0)
    emission_texture: Texture | None = None
    normal_texture: Texture | None = None
    normal_strength: float = 1.0
    double_sided: bool = True
    unlit: bool = False


class Mesh:
    """Triangles, which objects can share. `face_materials` gives each the index of one of `materials`.

    `normals`, `uvs`, RGBA `colors` and each of `morphs` have a row for each vertex. So has each of the pair `weights`:
    four indices among its object's `joints`, and how much each moves it. Only if it is `deformable` can `change` give
    it new vertices.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        materials: Sequence[Material] = (Material(),),
        face_materials: ArrayLike | None = None,
        weights: tuple[ArrayLike, ArrayLike] | None = None,
        morphs: Mapping[str, ArrayLike] | None = None,
        deformable: bool = False,
    ) -> None:
        count = len(_rows("vertices", vertices, (3,)))
        triangles = _indices(_rows("faces", faces, (3,)), count)
        slots = np.zeros(len(triangles), int) if face_materials is None else face_materials
        joints = b"" if weights is None else _whole("weights", _rows("weights", weights[0], (4,), count), np.uint16)
        arrays = [
            _packed("vertices", vertices, 3),
            triangles.tobytes(),
            _packed("normals", normals, 3, count),
            _packed("uvs", uvs, 2, count),
            _packed("colors", colors, 4, count),
            _whole("face_materials", slots, np.uint32),
            joints,
            _packed("weights", None if weights is None else weights[1], 4, count),
        ]
        offsets = [(name, _packed("morphs", own, 3, count)) for name, own in (morphs or {}).items()]
        self._native = _native.Mesh(arrays, materials, offsets, deformable)


@dataclass(frozen=True)
class Lamp:
    """A `sun` in lux, or a `point` or a `spot` in candelas, for a look with `model_lights`. Only ratios count.

    A spot is full within the first angle of `cone`, in degrees from its axis, and ends at the second.
    """

    kind: str = "sun"
    color: tuple[float, float, float] = (1, 1, 1)
    cone: tuple[float, float] = (0, 45)
    range: float | None = None


@dataclass(frozen=True, eq=False)
class Object:
    """A named place in a model. Its `matrix` is to the model's space, and its lamp shines along its -Z.

    `parent`, which is an earlier object, and `joints` are numbers among the model's objects. `bone` declares it one of
    VRM's humanoid bones: with a `head`, the model's face and hair are found.
    """

    name: str = ""
    _: KW_ONLY
    matrix: ArrayLike | None = None
    parent: int | None = None
    mesh: Mesh | None = None
    joints: Sequence[int] = ()
    lamp: Lamp | None = None
    bone: str | None = None


def build(objects: Sequence[Object] | Mapping[str, Sequence[Object]], *, flats_of: Model | None = None) -> Model:
    """A model of these objects, or a scene of named models.

    `flats_of` is the frame before, in an animation whose meshes change. A `Renderer` that drew it last keeps its flat
    colours and their tones, so that none jumps.
    """
    named = objects.items() if isinstance(objects, Mapping) else [(None, objects)]
    models = [(name, own, _matrices(one.matrix for one in own)) for name, own in named]
    return Model(_native.build_objects(models, flats_of._native if flats_of else None))


def change(
    model: Model,
    *,
    matrices: Mapping[int, ArrayLike] | None = None,
    vertices: Mapping[int, tuple[ArrayLike, ArrayLike]] | None = None,
    lamps: Mapping[int, Lamp] | None = None,
    hidden: Mapping[int, bool] | None = None,
) -> Model:
    """The model with changes on top of any that it has. A `Renderer` goes from one to the other without preparing again.

    Objects are numbered from 0, through each model of a scene in turn. Those below one that is moved follow it, unless
    they are given a matrix too. `vertices` are positions and normals.
    """
    moved = list(matrices or {}), _matrices((matrices or {}).values())
    bent = [(at, _packed("vertices", own[0], 3), _packed("normals", own[1], 3)) for at, own in (vertices or {}).items()]
    lit, switched = list((lamps or {}).items()), list((hidden or {}).items())
    return Model(_native.change_objects(model._native, moved, bent, lit, switched))


def _packed(name: str, values: ArrayLike | None, columns: int, count: int | None = None) -> bytes:
    return b"" if values is None else _floats(name, _rows(name, values, (columns,), count)).tobytes()


def _whole(name: str, values: ArrayLike, kind: type[np.uint16 | np.uint32]) -> bytes:
    array, most = _numbers(name, values), np.iinfo(kind).max
    if array.dtype.kind == "f" or array.min() < 0 or array.max() > most:
        raise ModelError(f"`{name}` must hold whole numbers from 0 to {most}")
    return array.astype(kind).tobytes()


def _matrices(matrices: Iterable[ArrayLike | None]) -> bytes:
    listed = [np.identity(4) if matrix is None else np.asarray(matrix) for matrix in matrices]
    if wrong := next((matrix.shape or "a number" for matrix in listed if matrix.shape != (4, 4)), None):
        raise ModelError(f"a matrix must have the shape (4, 4), not {wrong}")
    return _numbers("matrix", listed).astype(np.float64).transpose(0, 2, 1).tobytes() if listed else b""
