// Plays packed.json as docs/sprites.md says to, and compares what PixiJS draws with the cells of grid.png.

import {
  AnimatedSprite,
  Assets,
  Container,
  Rectangle,
  RenderTexture,
  Sprite,
  Texture,
  Ticker,
  VERSION,
  WebGLRenderer,
} from "pixi.js";

/**
 * @typedef {{ scale: number, x: number, y: number }} Placing  How large a sprite is drawn, and where its anchor is.
 * @typedef {{ name: string, page: string, covered: number, moved: number, difference: number }} Drawn
 *   Pixels that show, pixels that differ from the frame before, and the largest difference from the grid in 255ths.
 */

const SIDE = 400;

/** @type {(a: Uint8ClampedArray, b: Uint8ClampedArray) => { pixels: number, most: number }} */
function compare(a, b) {
  let [pixels, most] = [0, 0];
  for (let at = 0; at < a.length; at += 4) {
    let apart = 0;
    for (let channel = at; channel < at + 4; channel++) apart = Math.max(apart, Math.abs(a[channel] - b[channel]));
    pixels += Number(apart > 0);
    most = Math.max(most, apart);
  }
  return { pixels, most };
}

/**
 * @param {Placing} placing
 * @param {string} [only] One animation, in place of all.
 * @returns {Promise<{ version: string, frames: Drawn[] }>}
 */
export async function play({ scale, x, y }, only) {
  const renderer = new WebGLRenderer();
  await renderer.init({ width: SIDE, height: SIDE });
  const [target, stage] = [RenderTexture.create({ width: SIDE, height: SIDE }), new Container({ scale, x, y })];
  /** @type {(child: Container) => Uint8ClampedArray} */
  const draw = (child) => {
    stage.removeChildren();
    stage.addChild(child);
    renderer.render({ container: stage, target, clearColor: [0, 0, 0, 0] });
    return renderer.extract.pixels(target).pixels;
  };

  const sheet = await Assets.load("packed.json");
  // The grid is cut by arithmetic. Of its description only the first frame's size and anchor are read.
  const grid = await Assets.load("grid.png");
  const { sourceSize, anchor } = Object.values((await (await fetch("grid.json")).json()).frames)[0];
  const corner = { x: -Math.round(anchor.x * sourceSize.w), y: -Math.round(anchor.y * sourceSize.h) };

  const [frames, nothing, ticker] = [/** @type {Drawn[]} */ ([]), draw(new Container()), new Ticker()];
  for (const [row, [animation, names]] of Object.entries(sheet.data.animations).entries()) {
    if (only && animation !== only) continue;
    const sprite = AnimatedSprite.fromFrames(names);
    sprite.animationSpeed = sheet.data.meta.frameRate / 60;
    sprite.autoUpdate = false;
    sprite.play();
    /** @type {(share: number) => void} */
    const wait = (share) => {
      ticker.deltaTime = share * sheet.data.frames[Object.keys(sheet.data.frames)[0]].duration * Ticker.targetFPMS;
      sprite.update(ticker);
    };
    // The clock runs by the frames' durations, and is read in the middle of each. It goes once round, and one further.
    wait(0.5);
    let before = nothing;
    for (let step = 0; step <= names.length; step++, wait(1)) {
      const column = step % names.length;
      const frame = new Rectangle(column * sourceSize.w, row * sourceSize.h, sourceSize.w, sourceSize.h);
      const cell = new Sprite({ texture: new Texture({ source: grid.source, frame }), ...corner });
      const drawn = draw(sprite);
      frames.push({
        name: names[column],
        page: sprite.texture.source.label,
        covered: compare(drawn, nothing).pixels,
        moved: compare(drawn, before).pixels,
        difference: compare(drawn, draw(cell)).most,
      });
      before = drawn;
    }
  }
  return { version: VERSION, frames };
}
