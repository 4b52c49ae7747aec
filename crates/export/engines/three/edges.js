// The geometry of ink lines: a hull for outlines, and a strip along each crease and border.

import { BufferAttribute, BufferGeometry, Vector3 } from 'three';

/** @import { InterleavedBufferAttribute } from 'three' */

/**
 * Each triangle that has an area, with its normal. Vertices at one position count as the first of them.
 * @param {BufferGeometry} geometry
 */
function facesOf(geometry) {
  const { index, attributes: { position } } = geometry;
  const firsts = new Map();
  const joined = Uint32Array.from({ length: position.count }, (_, vertex) => {
    const key = `${position.getX(vertex)} ${position.getY(vertex)} ${position.getZ(vertex)}`;
    if (!firsts.has(key)) firsts.set(key, vertex);
    return firsts.get(key);
  });
  const faces = [];
  for (let at = 0; at + 2 < (index ?? position).count; at += 3) {
    const corners = [at, at + 1, at + 2].map((corner) => index?.getX(corner) ?? corner);
    const points = corners.map((corner) => new Vector3().fromBufferAttribute(position, corner));
    const sides = points.map((point, side) => points[(side + 1) % 3].clone().sub(point));
    const normal = sides[0].clone().cross(sides[1]);
    if (normal.lengthSq() > 0) faces.push({ corners, sides, normal: normal.normalize() });
  }
  return { joined, faces };
}

/**
 * The same mesh with normals that agree across hard edges, so that it stays closed when it is enlarged.
 * @param {BufferGeometry} geometry
 */
export function hullOf(geometry) {
  const { joined, faces } = facesOf(geometry);
  const normals = new BufferAttribute(new Float32Array(3 * joined.length), 3);
  const sum = new Vector3();
  for (const { corners, sides, normal } of faces) {
    corners.forEach((corner, side) => {
      sum.fromBufferAttribute(normals, joined[corner]);
      sum.addScaledVector(normal, Math.PI - sides[side].angleTo(sides[(side + 2) % 3]));
      normals.setXYZ(joined[corner], sum.x, sum.y, sum.z);
    });
  }
  joined.forEach((first, vertex) => {
    sum.fromBufferAttribute(normals, first).normalize();
    normals.setXYZ(vertex, sum.x, sum.y, sum.z);
  });
  const hull = new BufferGeometry().setIndex(geometry.index);
  const { groups, drawRange, morphTargetsRelative, morphAttributes: { position } } = geometry;
  const attributes = { ...geometry.attributes, normal: normals };
  return Object.assign(hull, { groups, drawRange, morphTargetsRelative, attributes, morphAttributes: position ? { position } : {} });
}

/** @type {(attribute: BufferAttribute | InterleavedBufferAttribute, vertices: number[]) => BufferAttribute} */
function gathered(attribute, vertices) {
  const size = attribute.itemSize;
  const value = (/** @type {unknown} */ _, /** @type {number} */ at) => attribute.getComponent(vertices[Math.floor(at / size)], at % size);
  return new BufferAttribute(Float32Array.from({ length: vertices.length * size }, value), size);
}

/**
 * Two triangles for each border, and for each edge whose faces meet at over `angle` degrees. `normal` holds the edge's
 * direction, which a skin turns; `inkband_corner` holds the corner's side, its end, and 1 for a border.
 * @param {BufferGeometry} geometry
 * @param {number} angle
 */
export function stripsOf(geometry, angle) {
  const { joined, faces } = facesOf(geometry);
  const edges = new Map();
  for (const { corners, sides, normal } of faces) {
    corners.forEach((from, side) => {
      const to = corners[(side + 1) % 3];
      const key = Math.min(joined[from], joined[to]) * joined.length + Math.max(joined[from], joined[to]);
      const edge = edges.get(key);
      if (edge) edge.cosine = Math.max(edge.cosine ?? -1, edge.normal.dot(normal));
      else edges.set(key, { from, to, way: sides[side].normalize(), normal });
    });
  }
  const limit = Math.cos((angle * Math.PI) / 180);
  const drawn = [...edges.values()].filter(({ cosine }) => cosine === undefined || cosine < limit);
  const vertices = drawn.flatMap(({ from, to }) => [from, from, to, to]);

  const strips = new BufferGeometry();
  for (const [name, attribute] of Object.entries(geometry.attributes)) {
    const isShared = 'isInstancedBufferAttribute' in attribute;
    if (name !== 'tangent') strips.setAttribute(name, isShared ? attribute : gathered(attribute, vertices));
  }
  const morphs = geometry.morphAttributes.position?.map((morph) => gathered(morph, vertices));
  if (morphs) strips.morphAttributes.position = morphs;
  strips.morphTargetsRelative = geometry.morphTargetsRelative;
  const ways = drawn.flatMap(({ way }) => [...way, ...way, ...way, ...way]);
  const corners = drawn.flatMap(({ cosine }) => {
    const border = Number(cosine === undefined);
    return [-1, -1, border, 1, -1, border, -1, 1, border, 1, 1, border];
  });
  strips.setAttribute('normal', new BufferAttribute(new Float32Array(ways), 3));
  strips.setAttribute('inkband_corner', new BufferAttribute(new Float32Array(corners), 3));
  return strips.setIndex(drawn.flatMap((_, edge) => [0, 1, 2, 2, 1, 3].map((corner) => 4 * edge + corner)));
}
