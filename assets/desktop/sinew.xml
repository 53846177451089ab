<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <magic priority="50">
      <match type="string" offset="0" value="Kaydara FBX Binary"/>
    </magic>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/gltf-binary">
    <glob pattern="*.vrm"/>
  </mime-type>
</mime-info>
