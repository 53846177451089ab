// node pose_with_node.mjs REPORT FILE
// Lists where three.js puts the skinned vertices, in the file's units.
import { writeFileSync } from "node:fs";
import { Vector3 } from "three";
import { sceneOf } from "./three_scene.mjs";

const [out, path] = process.argv.slice(2);
const scene = await sceneOf(path);
scene.updateMatrixWorld(true);
const places = new Map();
scene.traverse((mesh) => {
  for (let i = 0; mesh.isSkinnedMesh && i < mesh.geometry.attributes.position.count; ++i) {
    const place = mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())).toArray();
    places.set(String(place), place);
  }
});
writeFileSync(out, JSON.stringify([...places.values()]));
