// Ink lines, as children of a mesh that move with its skin, morphs and instances.

import { BackSide, DoubleSide, InstancedMesh, Mesh, SkinnedMesh } from 'three';
import { hullOf, stripsOf } from './edges.js';
import { LOOK, LookMaterial, replaced } from './material.js';

/** @import { BufferGeometry, WebGLProgramParametersWithUniforms as Program } from 'three' */
/** @import { InkbandMaterial } from './material.js' */

const DECLARATIONS = /* glsl */ `
#ifdef INKBAND_STRIPS
  attribute vec3 inkband_corner;
#elif NUM_DIR_LIGHTS > 0
  struct DirectionalLight { vec3 direction; vec3 color; };
  uniform DirectionalLight directionalLights[NUM_DIR_LIGHTS];
#endif
varying float inkband_border;
`;

const WIDEN = /* glsl */ `
float pixel = 2.0 * gl_Position.w / (projectionMatrix[1][1] * inkband_viewport.w);
vec3 view = isPerspectiveMatrix(projectionMatrix) ? normalize(-mvPosition.xyz) : vec3(0.0, 0.0, 1.0);
#ifdef INKBAND_STRIPS
  inkband_border = inkband_corner.z;
  float width = inkband_corner.z > 0.5 ? inkband_border_width(inkband_viewport.w) : inkband_crease_width(inkband_viewport.w);
  vec4 way = vec4(objectNormal, 0.0);
  #ifdef USE_INSTANCING
    way = instanceMatrix * way;
  #endif
  vec3 side = normalize(cross(normalize((modelViewMatrix * way).xyz), view) + 1e-9);
  vec3 offset = 0.5 * width * (side * inkband_corner.x + 0.5 * cross(view, side) * inkband_corner.y);
  // Towards the eye, out of the faces that it lies between.
  offset += view * (2.0 * width + 1.0);
#else
  inkband_border = 0.0;
  vec3 outwards = normalize(-transformedNormal + 1e-9);
  float width = inkband_silhouette_width(inkband_viewport.w);
  #if NUM_DIR_LIGHTS > 0
    DirectionalLight key = directionalLights[0];
    for (int light = 1; light < NUM_DIR_LIGHTS; light++) {
      if (dot(directionalLights[light].color - key.color, INKBAND_LUMA) > 0.0) key = directionalLights[light];
    }
    width *= inkband_swelling(outwards, key.direction);
  #endif
  vec3 offset = inkband_hull_offset(outwards, view) * width;
#endif
mvPosition.xyz += offset * pixel;
gl_Position = width > 0.0 ? projectionMatrix * mvPosition : vec4(2.0, 2.0, 2.0, 1.0);
`;

const INK = /* glsl */ `
#ifdef INKBAND_STRIPS
  outgoingLight = inkband_border > 0.5 ? inkband_border_color(diffuseColor.rgb) : inkband_crease_color(diffuseColor.rgb);
#else
  outgoingLight = inkband_silhouette_color(diffuseColor.rgb);
#endif
`;

class LineMaterial extends LookMaterial {
  /** @param {InkbandMaterial} surface @param {boolean} strips */
  constructor(surface, strips) {
    super(surface, surface.look);
    Object.assign(this, { normalMap: null, bumpMap: null, emissiveMap: null, displacementMap: null, flatShading: false });
    this.defines = strips ? { INKBAND_STRIPS: '' } : {};
    this.side = strips ? DoubleSide : BackSide;
    // A hull would show through a blended surface, and fill it with ink.
    this.visible = surface.visible && (strips || !surface.transparent);
    this.forceSinglePass = true;
  }

  /** @override @param {Program} program */
  onBeforeCompile(program) {
    super.onBeforeCompile(program);
    const [main, project] = ['void main() {', '#include <project_vertex>'];
    program.vertexShader = replaced(replaced(program.vertexShader, main, LOOK + DECLARATIONS + main), project, project + WIDEN);
    const fragment = replaced(program.fragmentShader, main, `${LOOK}varying float inkband_border;\n${main}`);
    program.fragmentShader = replaced(fragment, '#include <envmap_fragment>', INK);
  }
}

/** What a line's mesh reads from the mesh that it outlines. */
const FOLLOWED = [
  'morphTargetInfluences', 'skeleton', 'bindMode', 'bindMatrix', 'bindMatrixInverse', 'instanceMatrix', 'instanceColor',
  'morphTexture', 'count', 'boundingBox', 'boundingSphere', 'layers', 'frustumCulled',
];

/** @type {(mesh: any, geometry: BufferGeometry, material: LineMaterial | LineMaterial[]) => Mesh} */
function follower(mesh, geometry, material) {
  const kind = mesh.isSkinnedMesh ? SkinnedMesh : Mesh;
  const line = mesh.isInstancedMesh ? new InstancedMesh(geometry, material, 0) : new kind(geometry, material);
  for (const name of FOLLOWED.filter((name) => name in mesh)) {
    Object.defineProperty(line, name, { get: () => mesh[name] });
  }
  for (const name of ['computeBoundingBox', 'computeBoundingSphere']) Object.assign(line, { [name]: () => mesh[name]() });
  line.raycast = () => {};
  line.userData.inkbandLines = true;
  mesh.add(line);
  return line;
}

/** @type {WeakMap<BufferGeometry, Map<number, BufferGeometry>>} A geometry's hull, under -1, and its strips by angle. */
const made = new WeakMap();

/** @type {(geometry: BufferGeometry, angle: number) => BufferGeometry} */
function geometryOf(geometry, angle) {
  if (!made.has(geometry)) {
    made.set(geometry, new Map());
    geometry.addEventListener('dispose', () => made.get(geometry)?.forEach((own) => own.dispose()));
  }
  const known = /** @type {Map<number, BufferGeometry>} */ (made.get(geometry));
  const found = known.get(angle) ?? (angle < 0 ? hullOf(geometry) : stripsOf(geometry, angle));
  known.set(angle, found);
  return found;
}

/** A mesh's lines. They are made when the look first has them. */
export class Lines {
  /** @param {Mesh} mesh @param {InkbandMaterial[]} materials */
  constructor(mesh, materials) {
    this.mesh = mesh;
    this.materials = materials;
    /** @type {Mesh[]} The hull and the strips. */
    this.drawn = [];
  }

  update() {
    const { mesh, materials } = this;
    const isOn = materials.some(({ look }) => look.inkband_lines_enabled.value);
    const angle = materials[0].look.inkband_lines_creases_angle.value;
    if (isOn && !this.drawn.length && mesh.geometry.attributes.position && !('isBatchedMesh' in mesh)) {
      const hulls = materials.map((material) => new LineMaterial(material, false));
      this.drawn = [
        follower(mesh, geometryOf(mesh.geometry, -1), Array.isArray(mesh.material) ? hulls : hulls[0]),
        follower(mesh, geometryOf(mesh.geometry, angle), new LineMaterial(materials[0], true)),
      ];
    } else if (isOn && this.drawn.length) {
      const [before, now] = [this.drawn[1].geometry, geometryOf(mesh.geometry, angle)];
      if (before !== now) before.dispose();
      this.drawn[1].geometry = now;
    }
    for (const line of this.drawn) line.visible = isOn;
  }

  remove() {
    for (const line of this.drawn.splice(0)) {
      line.removeFromParent();
      [line.material].flat().forEach((material) => material.dispose());
    }
  }
}
