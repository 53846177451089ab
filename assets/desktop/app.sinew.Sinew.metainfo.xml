<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.sinew.Sinew</id>
  <name>Sinew</name>
  <summary>Paint skin weights on FBX and glTF characters</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Open a rigged character, pose it, and paint its skin weights on the deforming mesh, with locks, masks and
      Multi-Paint. Saving changes the weights and nothing else in the file.
    </p>
    <p>Sinew also finds and fixes bad deformation, and mirrors, binds, transfers and cleans up weights.</p>
  </description>
  <launchable type="desktop-id">sinew.desktop</launchable>
  <provides>
    <binary>sinew</binary>
    <mediatype>model/gltf+json</mediatype>
    <mediatype>model/gltf-binary</mediatype>
    <mediatype>model/x-fbx</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2027-01-09"/>
    <release version="0.1.0" date="2027-01-02"/>
  </releases>
</component>
