// node read_with_node.mjs REPORT WEIGHT FILE...
// Counts each file's vertices in three.js, and those that have that weight; and lists the glTF validator's errors.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import validator from "gltf-validator";
import { Texture, TextureLoader } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// There is no browser here, and pictures do not matter.
globalThis.window = globalThis.self = globalThis;
globalThis.ProgressEvent = class {};
TextureLoader.prototype.load = (_url, loaded) => (loaded?.(new Texture()), new Texture());

const beside = (path, uri) => readFileSync(join(dirname(path), decodeURIComponent(uri)));

async function sceneOf(path) {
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

async function count(path, weight) {
  const result = { vertices: 0, marked: 0 };
  (await sceneOf(path)).traverse(({ geometry }) => {
    const weights = geometry?.attributes.skinWeight;
    for (let i = 0; i < (weights?.count ?? 0); ++i, ++result.vertices) {
      result.marked += [0, 1, 2, 3].some((k) => Math.abs(weights.getComponent(i, k) - weight) < 1e-5);
    }
  });
  return result;
}

async function errorsOf(path) {
  if (path.endsWith(".fbx")) return [];
  const options = { maxIssues: 0, externalResourceFunction: async (uri) => new Uint8Array(beside(path, uri)) };
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)), options);
  return [...new Set(issues.messages.filter(({ severity }) => severity === 0).map(({ code }) => code))];
}

const [out, weight, ...paths] = process.argv.slice(2);
const report = {};
for (const path of paths) {
  const counted = await count(path, Number(weight)).catch((error) => ({ failure: String(error) }));
  report[path] = { ...counted, errors: await errorsOf(path) };
}
writeFileSync(out, JSON.stringify(report));
