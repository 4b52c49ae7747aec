// The page: a model in the look, with orbit controls and a control for each parameter.

import {
  AnimationMixer, Box3, Color, HalfFloatType, LinearToneMapping, LoadingManager, PerspectiveCamera, Scene, Sphere, Timer,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { GUI } from 'three/addons/libs/lil-gui.module.min.js';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { background, createLights, parameters, restyle } from './inkband.js';
import { model } from './look.js';

/** @import { Restyled } from './inkband.js' */

/** Sliders end here, where the look allows far more than is of use. @type {Record<string, [number, number]>} */
const SLIDERS = {
  count: [1, 12], tiling: [10, 600], rotation: [0, 180], power: [1, 300], diffuse: [0, 2], intensity: [0, 2],
  saturation: [0, 3], softness: [0, 1], from: [0, 1], strength: [0, 2],
};

/** @type {(gui: GUI, look: Restyled, redraw: () => void) => void} */
function addControls(gui, look, redraw) {
  /** @type {Record<string, any>} */
  const values = {};
  const folders = new Map();
  for (const [key, { type, value, words, range, about }] of Object.entries(parameters)) {
    const [, group, name] = /^(screens\.\d+|\w+)\.(.*)$/.exec(key) ?? [];
    if (!group || type === 'box') continue;
    if (!folders.has(group)) folders.set(group, gui.addFolder(group).close());
    const folder = folders.get(group);
    values[key] = structuredClone(value);
    const [least, most] = (type === 'number' && SLIDERS[name.split('.').at(-1) ?? '']) || range || [];
    let controls;
    if (type === 'pair') {
      controls = ['solid', 'ends'].map((end, index) => folder.add(values[key], index, -3, 3, 0.01).name(`${name}: ${end}`));
    } else if (type === 'color') {
      controls = [folder.addColor(values, key).name(name)];
    } else if (least !== undefined && most !== undefined && !words) {
      const top = name.endsWith('width') && most === 100 ? 20 : most;
      const limits = [Math.min(least, values[key]), Math.max(top, values[key]), type === 'whole' ? 1 : 0.01];
      controls = [folder.add(values, key, ...limits).name(name)];
    } else {
      controls = [folder.add(values, key, words).name(name)];
    }
    for (const control of controls) {
      control.domElement.title = about;
      control.onChange(() => {
        if (type === 'pair' && values[key][0] === values[key][1]) return;
        look.set({ [key]: values[key] });
        // A colour or a count also changes which kind is used.
        for (const kind of Object.keys(values).filter((other) => other.endsWith('.kind'))) {
          values[kind] = look.get(/** @type {any} */ (kind));
        }
        gui.controllersRecursive().forEach((other) => other.updateDisplay());
        redraw();
      });
    }
  }
  folders.get('bands').open();
}

/**
 * The copy of a file that the model names. White stands in for an image that was missing, or not the model's own.
 * @param {string} url
 */
function copied(url) {
  if (/^(data|blob):/.test(url)) return url;
  const plain = (/** @type {string} */ path) => unescape(new URL(path.replaceAll('\\', '/'), location.href).pathname);
  const found = model.find((file) => plain(file) === plain(url));
  if (found) return found;
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
  canvas.getContext('2d')?.putImageData(new ImageData(new Uint8ClampedArray(4).fill(255), 1), 0, 0);
  return canvas.toDataURL();
}

async function show() {
  // With these two, edges are averaged in linear light, as inkband's are. The tone mapping changes no colour.
  const renderer = new WebGLRenderer({ antialias: true, outputBufferType: HalfFloatType });
  renderer.toneMapping = LinearToneMapping;
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  const loader = new GLTFLoader(new LoadingManager().setURLModifier(copied));
  loader.setDRACOLoader(new DRACOLoader()).setMeshoptDecoder(MeshoptDecoder);
  const gltf = await loader.setKTX2Loader(new KTX2Loader().detectSupport(renderer)).loadAsync(model[0]);

  // VRM 0 faces away, and names its MToon materials in a list of its own.
  const vrm = gltf.parser.json.extensions?.VRM;
  if (vrm) gltf.scene.rotateY(Math.PI);
  gltf.scene.traverse((/** @type {any} */ { material }) => {
    const listed = vrm?.materialProperties?.find((/** @type {any} */ { name }) => name === material?.name);
    if (material && listed?.shader === 'VRM/MToon') material.userData.gltfExtensions = { VRMC_materials_mtoon: {} };
  });

  const look = restyle(gltf.scene);
  await look.ready;

  const scene = new Scene().add(gltf.scene);
  scene.background = new Color(background ?? '#ffffff');
  scene.updateMatrixWorld(true);
  const { center, radius } = new Box3().setFromObject(gltf.scene).getBoundingSphere(new Sphere());
  const camera = new PerspectiveCamera(30, 1, radius / 20, radius * 50);
  camera.position.set(0.5, 0.35, 0.85).setLength(3.9 * radius * Math.max(innerHeight / innerWidth, 1)).add(center);
  scene.add(createLights(camera, gltf.scene));

  let isStale = true;
  const redraw = () => (isStale = true);
  const controls = new OrbitControls(camera, renderer.domElement);
  controls.target.copy(center);
  controls.addEventListener('change', redraw);
  controls.update();
  const resize = () => {
    renderer.setPixelRatio(devicePixelRatio);
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
    redraw();
  };
  addEventListener('resize', resize);
  resize();

  const gui = new GUI({ title: 'Look' });
  const [mixer, timer, playing] = [new AnimationMixer(gltf.scene), new Timer(), { clip: -1 }];
  if (gltf.animations.length) {
    // The panel takes a choice's label as HTML in some versions.
    const names = gltf.animations.map((clip, index) => [`${index}: ${clip.name.replace(/[<>&]/g, ' ')}`, index]);
    gui.add(playing, 'clip', Object.fromEntries([['none', -1], ...names])).onChange((index) => {
      mixer.stopAllAction();
      if (index >= 0) mixer.clipAction(gltf.animations[index]).play();
      redraw();
    });
  }
  addControls(gui, look, redraw);

  renderer.setAnimationLoop(() => {
    mixer.update(timer.update().getDelta());
    if (isStale || playing.clip >= 0) renderer.render(scene, camera);
    isStale = false;
  });
}

const status = /** @type {HTMLElement} */ (document.getElementById('status'));
show().then(() => status.remove(), (error) => (status.textContent = `The model cannot be shown: ${error.message ?? error}`));
