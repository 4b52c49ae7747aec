import type { Camera, Group, Object3D } from 'three';
import type { Settings } from './look.js';

export type { Settings } from './look.js';
export { background, parameters } from './look.js';

/** Other settings for chosen surfaces. All that are given of the three names must match; `*` and `?` are wildcards. */
export interface Override {
  model?: string | string[];
  material?: string | string[];
  /** A node, with all below it. */
  node?: string | string[];
  settings: Partial<Settings>;
}

export interface Options {
  /** Changes to the look, by its keys. */
  settings?: Partial<Settings>;
  /** Applied in order, after the look's own. */
  overrides?: Override[];
  /** The name that an override's `model` is matched against. */
  model?: string;
}

export interface Restyled {
  /** Settles once the look's texture is loaded. Until then noise, images and `surface` screens are wrong. */
  readonly ready: Promise<void>;
  /** A value of the look, before overrides. */
  get<Key extends keyof Settings>(key: Key): Settings[Key];
  /** Changes the look. It throws on an unknown key or a value that is not allowed, and then changes nothing. */
  set(settings: Partial<Settings>): void;
  /** Gives the meshes their own materials back, and frees what was made. */
  restore(): void;
}

/** Gives the look to every mesh under `root`. */
export function restyle(root: Object3D, options?: Options): Restyled;

/** The look's own lights, to add to a scene. They follow `camera` as in inkband, and their shadows cover `subject`. */
export function createLights(camera: Camera, subject: Object3D): Group;
