// Loads a model with three.js, outside a browser.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Texture, TextureLoader } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// There is no browser here, and pictures do not matter.
globalThis.window = globalThis.self = globalThis;
globalThis.ProgressEvent = class {};
TextureLoader.prototype.load = (_url, loaded) => (loaded?.(new Texture()), new Texture());

export const beside = (path, uri) => readFileSync(join(dirname(path), decodeURIComponent(uri)));

export async function sceneOf(path) {
  const bytes = new Uint8Array(readFileSync(path));
  if (path.endsWith(".fbx")) return new FBXLoader().parse(bytes.buffer, "");
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  if (!path.endsWith(".gltf")) return (await loader.parseAsync(bytes.buffer, "")).scenes[0];
  const json = JSON.parse(readFileSync(path, "utf8"));
  for (const buffer of json.buffers.filter(({ uri }) => !uri.startsWith("data:"))) {
    buffer.uri = `data:application/octet-stream;base64,${beside(path, buffer.uri).toString("base64")}`;
  }
  return (await loader.parseAsync(JSON.stringify(json), "")).scenes[0];
}
