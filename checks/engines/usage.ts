// The exported types, as a game uses them.

import { Group, PerspectiveCamera, Scene } from 'three';
import { createLights, restyle } from './exported/inkband.js';

const model = new Group();
const look = restyle(model, { overrides: [{ material: 'Skin*', settings: { 'halftone.enabled': false } }] });
look.set({ 'bands.count': look.get('bands.count') + 1, 'halftone.ink': 'grey', 'lines.color': '#203' });
new Scene().add(model, createLights(new PerspectiveCamera(), model));

// @ts-expect-error: no such key.
look.set({ 'bands.cuont': 4 });
// @ts-expect-error: no such pattern.
look.set({ 'halftone.pattern': 'stars' });

// three.js's own types name this, and TypeScript's do not have it yet.
declare global {
  interface GPUCanvasContext {}
}
