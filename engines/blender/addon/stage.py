"""Keeps an inkband model in step with a depsgraph, and redoes only what has changed.

Moving, posing, relighting and hiding are changes to the model. Only a new mesh, material or object makes it anew, and
then from the meshes and textures that are kept here.
"""

from collections import Counter
from collections.abc import Hashable
from typing import Any

import bpy
import numpy as np
from inkband import Model, objects

from . import rigs
from .corners import Form, Paint
from .items import Item, Listing
from .looks import Needs
from .materials import Materials
from .shapes import Shape
from .spaces import Array, inverse
from .visibility import NO_SHADOW


class Stage:
    """It serves one viewport, whose `space` each update is given, or one still, or the frames of one animation."""

    def __init__(self) -> None:
        # None while there is nothing to draw.
        self.model: Model | None = None
        self.problems: list[str] = []
        self.needs = Needs()
        self.pencils: tuple[str, ...] = ()
        self._materials = Materials()
        # Those of the last update, and those that are hidden but still in the model.
        self._shapes: dict[Hashable, Shape] = {}
        self._hidden: dict[Hashable, Shape] = {}
        self._frame: float | None = None
        self._built: Built | None = None

    def update(self, depsgraph: Any, space: Any = None) -> None:
        reading = Reading(depsgraph, space is not None, self._frame, self._materials, self._shapes, self._hidden)
        listing = Listing(depsgraph, space, reading.shape_of)
        items = list(listing.items.values())
        users = Counter(item.shape for item in items if item.shape)
        for shape, count in users.items():
            shape.settle(self._materials, count)
        self._hidden = {key: own for key, own in (self._hidden | self._shapes).items() if key not in reading.shapes}
        surfaces = {surface for shape in users for surface in shape.surfaces}
        self._shapes, self._frame = reading.shapes, depsgraph.scene.frame_current_final
        shadowless = listing.shadowless_lamps if depsgraph.scene.inkband.use_lamps else set()
        has_shadows = not shadowless or any(item.lamp and item.name not in shadowless for item in items)
        has_non_casters = any(item.name == NO_SHADOW for item in items)
        self.needs = Needs(frozenset(surface.name for surface in surfaces), has_shadows, has_non_casters)
        self.pencils = tuple(sorted(listing.pencils))
        lighting = [f'Lamp "{name}" casts shadows, since another lamp does' for name in shadowless if has_shadows]
        painting = (problem for shape in users for problem in shape.paint.problems)
        self.problems = sorted(
            {*self._materials.problems(surfaces), *painting, *lighting, *listing.problems, *reading.problems}
        )
        if not users:
            self.model = None
            return
        if self._built is None or not self._built.holds(items):
            self._built, self._hidden = Built(items, None if space else self._built), {}
            self._materials.keep_only(surfaces)
        self.model = self._built.showing(items)


class Reading:
    """One pass over a depsgraph's meshes, in which those that cannot have changed are not read."""

    def __init__(
        self,
        depsgraph: Any,
        is_live: bool,
        frame: float | None,
        materials: Materials,
        known: dict[Hashable, Shape],
        hidden: dict[Hashable, Shape],
    ) -> None:
        self.shapes: dict[Hashable, Shape] = {}
        self.problems: list[str] = []
        self._depsgraph, self._is_live, self._materials, self._known = depsgraph, is_live, materials, known
        self._hidden = hidden
        self._is_later = frame != depsgraph.scene.frame_current_final
        self._by_instance: dict[Hashable, Shape | None] = {}
        self._by_data: dict[Hashable, Shape | None] = {}
        self._counts: Counter[int] = Counter()
        self._updated: set[int] = set()
        # Each frame of an animation has a new depsgraph, which cannot tell what has changed.
        if not is_live:
            materials.forget_nodes()
        for update in depsgraph.updates if is_live else ():
            changed = update.id.original
            if isinstance(changed, bpy.types.Object) and update.is_updated_geometry:
                self._updated.add(changed.session_uid)
            elif isinstance(changed, bpy.types.Image):
                materials.forget_image(changed)
            if isinstance(changed, bpy.types.Material | bpy.types.NodeTree | bpy.types.Image):
                materials.forget_nodes()

    def shape_of(self, instance: Any, owner: Any) -> Shape | None:
        shown = instance.object
        pointer, identity = shown.data.as_pointer(), shown.original.session_uid
        if (pointer, identity) not in self._by_instance:
            override = self._depsgraph.view_layer.material_override
            slots = [slot.material for slot in shown.material_slots] or [None]
            surfaces = [self._materials.surface(override or material, tuple(shown.color)) for material in slots]
            if all(surface.is_volume for surface in surfaces):
                self.problems.append(f'Object "{shown.name}" has only a volume, which inkband does not draw')
                return None
            if (pointer, *surfaces) not in self._by_data:
                self._counts[identity] += owner is None
                key = (identity, None if owner else self._counts[identity])
                self._by_data[pointer, *surfaces] = self._read(key, instance, owner, surfaces)
            self._by_instance[pointer, identity] = self._by_data[pointer, *surfaces]
        return self._by_instance[pointer, identity]

    def _read(self, key: Hashable, instance: Any, owner: Any, surfaces: list[Any]) -> Shape | None:
        shown, shape = instance.object, self._known.get(key) or self._hidden.get(key)
        if shape and shape.rigging != rigs.rigging(owner, self._depsgraph):
            shape = None
        if shape is None or key in self._hidden or shape.surfaces != surfaces or self._may_differ(instance, owner):
            mesh = shown.to_mesh()
            try:
                if not mesh.polygons:
                    return None
                form = Form.read(mesh)
                paint = Paint.read(mesh, form, surfaces)
            finally:
                shown.to_mesh_clear()
            # In a viewport, a mesh that is being modelled gets new creases.
            is_posed = shape and shape.bends and shown.original.mode not in ("EDIT", "SCULPT")
            may_bend = not self._is_live or self._is_later or bool(is_posed)
            if shape is None or not shape.follow(form, paint, may_bend):
                shape = Shape(owner, form, paint, self._depsgraph)
            shape.surfaces = surfaces
        self.shapes[key] = shape
        return shape

    def _may_differ(self, instance: Any, owner: Any) -> bool:
        if self._is_live:
            sources = [instance.object, instance.parent] if owner is None else [owner]
            return any(source.original.session_uid in self._updated for source in sources)
        handlers = bpy.app.handlers.frame_change_pre or bpy.app.handlers.frame_change_post
        if owner is None or handlers or owner.modifiers or owner.parent_type in ("LATTICE", "ARMATURE"):
            return True
        data = owner.original.data
        return bool(getattr(data, "shape_keys", None) or data.animation_data)


class Built:
    """A model of items at rest. One for a later frame keeps the flat colours of the `earlier`."""

    def __init__(self, items: list[Item], earlier: "Built | None") -> None:
        models = _models(items)
        order = [item for members in models.values() for item in members]
        self._numbers = {item.key: number for number, item in enumerate(order)}
        self._contents = {item.key: _contents(item) for item in order}
        self._materials = {surface.name: surface for item in order if item.shape for surface in item.shape.surfaces}
        rests: dict[Hashable, Array] = {}
        for item in items:
            rests[item.key] = _rest(item, rests)
        # A colour that is animated has to be found anew, or it would change in steps.
        is_repainted = earlier and any(
            earlier._materials.get(name, own) != own for name, own in self._materials.items()
        )
        made = {name: _objects(members, rests) for name, members in models.items()}
        before = earlier._model if earlier and not is_repainted else None
        self._model: Model = objects.build(made if any(item.is_apart for item in items) else made[SET], flats_of=before)
        self._matrices: Array = np.full((len(order), 4, 4), np.nan)
        self._state: dict[int, Any] = {number: True for number in range(len(order))}

    def holds(self, items: list[Item]) -> bool:
        """Whether changes can make it show these."""

        def is_held(item: Item) -> bool:
            own, built = _contents(item), self._contents.get(item.key)
            return built is not None and (own == built or own[0] is None and own[1:] == built[1:])

        return all(map(is_held, items))

    def showing(self, items: list[Item]) -> Model:
        """The same model as last time, if nothing has changed."""
        numbers = np.array([self._numbers[item.key] for item in items])
        matrices = np.array([item.placed(item.matrix) for item in items])
        moved = np.flatnonzero((matrices != self._matrices[numbers]).any(axis=(1, 2)))
        # For each object that shows, its lamp or the form of its mesh.
        state = {self._numbers[item.key]: item.lamp or item.shape and item.shape.now for item in items}
        state = {number: own for number, own in state.items() if own}
        changed = [(number, item) for number, item in zip(numbers.tolist(), items, strict=True) if number in state]
        changed = [(number, item) for number, item in changed if self._state.get(number) != state[number]]
        bent = {item.shape for _, item in changed if item.shape and item.shape.bends}
        vertices = {shape: shape.vertices() for shape in bent}
        hidden = {number: number not in state for number in state.keys() ^ self._state.keys()}
        if len(moved) or changed or hidden:
            self._model = objects.change(
                self._model,
                matrices=dict(zip(numbers[moved].tolist(), matrices[moved], strict=True)),
                vertices={
                    number: vertices[item.shape] for number, item in changed if item.shape in bent and item.shape
                },
                lamps={number: item.lamp for number, item in changed if item.lamp},
                hidden=hidden,
            )
        self._matrices[numbers], self._state = matrices, state
        return self._model


# The name of the model that holds all but the figures that are apart.
SET = "Set"


def _contents(item: Item) -> tuple[Any, ...]:
    """What no change to a model can alter."""
    return item.shape and item.shape.mesh, item.name, item.parent and item.parent.key, item.is_apart, item.bone


def _models(items: list[Item]) -> dict[str, list[Item]]:
    models: dict[str, list[Item]] = {SET: []}
    names: dict[Hashable, str] = {}
    for item in items:
        name = names[item.parent.key] if item.parent else SET
        if item.is_apart:
            name = item.name if item.name not in models else f"{item.name} ({len(models)})"
        names[item.key] = name
        models.setdefault(name, []).append(item)
    # A model needs a mesh, so lamps that have none beside them join one that has.
    drawn = {name: members for name, members in models.items() if any(item.shape for item in members)}
    next(iter(drawn.values())).extend(item for name in models if name not in drawn for item in models[name])
    return drawn


def _rest(item: Item, rests: dict[Hashable, Array]) -> Array:
    if item.parent is None:
        return item.matrix if item.rest is None else item.rest
    above = rests[item.parent.key]
    if item.rest is not None:
        return above @ item.rest
    undone = None if above is item.parent.matrix else inverse(item.parent.matrix)
    return item.matrix if undone is None else above @ undone @ item.matrix


def _objects(items: list[Item], rests: dict[Hashable, Array]) -> list[objects.Object]:
    numbers = {item.key: number for number, item in enumerate(items)}

    def made(item: Item) -> objects.Object:
        carrier = item.parent.parent if item.parent and item.name == NO_SHADOW else item.parent
        bones = carrier.bones if carrier and item.shape and item.shape.skin else None
        return objects.Object(
            item.name,
            matrix=item.placed(rests[item.key]),
            parent=numbers[item.parent.key] if item.parent else None,
            mesh=item.shape.mesh if item.shape else None,
            joints=[numbers[bone.key] for bone in (bones or {}).values()],
            lamp=item.lamp,
            bone=item.bone,
        )

    return [made(item) for item in items]
