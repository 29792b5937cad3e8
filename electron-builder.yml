appId: org.lirscope.Lirscope
icon: resources/icon.png
publish: null

files:
  - out/{main,preload,renderer}/**
  - resources/**
  - LICENSE
  - '!**/*.{map,d.ts,d.cts,d.mts}'

# A native module cannot be loaded from an archive, and the sample dump is watched like any folder.
asarUnpack:
  - node_modules/@koromix/**
  - resources/**

# koffi's binary uses Node-API, so it fits Electron as it is.
npmRebuild: false

# The fuse `runAsNode` must stay on: it starts the process that runs generated code.
electronFuses:
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: lir
    name: LIR program
    mimeType: text/x-lir

linux:
  target: AppImage
  category: Development
mac:
  category: public.app-category.developer-tools
win:
  target: nsis
nsis:
  # File associations need it.
  perMachine: true
