// In the browser: draws one job with the exported module.

import { AnimationMixer, Color, FloatType, PerspectiveCamera, Scene, WebGLRenderTarget, WebGLRenderer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const renderer = new WebGLRenderer({ antialias: true, alpha: true });
renderer.shadowMap.enabled = true;

/** Through a render target, whose samples are averaged in linear light as inkband's are. A canvas averages sRGB values. */
function inLinearLight(scene, camera, size, samples) {
  const target = new WebGLRenderTarget(size, size, { type: FloatType, samples: samples > 1 ? samples : 0 });
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  const light = new Float32Array(4 * size * size);
  renderer.readRenderTargetPixels(target, 0, 0, size, size, light);
  renderer.setRenderTarget(null);
  target.dispose();

  const image = new ImageData(size, size);
  for (let pixel = 0; pixel < size * size; pixel++) {
    const alpha = light[4 * pixel + 3];
    const color = new Color().fromArray(light, 4 * pixel).multiplyScalar(1 / (alpha || 1)).convertLinearToSRGB();
    const row = size - 1 - Math.floor(pixel / size);
    image.data.set([...color, alpha].map((part) => 255 * part), 4 * (row * size + (pixel % size)));
  }
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

function meshesOf(root) {
  const meshes = [];
  root.traverse((node) => node.isMesh && meshes.push(node.uuid, node.material.uuid));
  return meshes.join();
}

export async function draw({ name, size, eye, target, fov, clip, time, options, settings, canvas }) {
  const { createLights, restyle } = await import(`/${name}/inkband.js`);
  const { model } = await import(`/${name}/look.js`);
  const gltf = await new GLTFLoader().loadAsync(`/${name}/${model[0]}`);
  const before = meshesOf(gltf.scene);
  // A second call must replace the first.
  restyle(gltf.scene, { settings: { 'shading.tint': '#f00' } });
  const look = restyle(gltf.scene, options);
  look.set(settings);
  await look.ready;

  const far = 10 * Math.hypot(...eye.map((part, axis) => part - target[axis]));
  const camera = new PerspectiveCamera(fov, 1, far / 100, far);
  camera.position.fromArray(eye);
  camera.lookAt(...target);
  const scene = new Scene().add(gltf.scene, createLights(camera, gltf.scene));
  if (clip !== null) {
    const mixer = new AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations.find((animation) => animation.name === clip)).play();
    mixer.setTime(time);
  }
  renderer.setSize(size, size);
  if (canvas) renderer.render(scene, camera);
  const picture = (canvas ? renderer.domElement : inLinearLight(scene, camera, size, look.get('samples'))).toDataURL();

  look.restore();
  if (meshesOf(gltf.scene) !== before) throw new Error('restore() left the model changed');
  return picture;
}
