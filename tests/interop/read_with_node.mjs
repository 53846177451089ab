// node read_with_node.mjs REPORT WEIGHT FILE...
// Counts each file's vertices in three.js, and those that have that weight; and lists the glTF validator's errors.
import { readFileSync, writeFileSync } from "node:fs";
import validator from "gltf-validator";
import { beside, sceneOf } from "./three_scene.mjs";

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
