/** Each folder of `src/main`, and the others that it may import. */
const LAYERS = {
  model: [],
  lir: ['model'],
  x64: ['model', 'lir', 'compiler'],
  compiler: ['model', 'lir'],
  runtime: ['model', 'lir', 'x64'],
  analysis: ['model', 'x64'],
  engine: ['model', 'lir', 'compiler', 'x64', 'runtime', 'analysis'],
  importers: ['model', 'x64', 'analysis'],
  lift: ['model', 'lir', 'x64', 'analysis', 'importers'],
  reports: ['model', 'analysis'],
  workspace: ['model', 'lir', 'engine', 'importers', 'lift', 'analysis', 'reports']
}

const onlyIn = (library, folder) => ({
  name: `${library}-stays-in-its-layer`,
  severity: 'error',
  from: { pathNot: folder },
  to: { path: `(^|node_modules/)${library}(/|$)` }
})

module.exports = {
  forbidden: [
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }
    },
    ...Object.entries(LAYERS).map(([layer, allowed]) => ({
      name: `layer-${layer}`,
      severity: 'error',
      from: { path: `^src/main/${layer}/` },
      to: { path: '^src/[^/]+/[^/]+/', pathNot: `^src/main/(${[layer, ...allowed].join('|')})/` }
    })),
    {
      name: 'model-imports-nothing',
      severity: 'error',
      from: { path: '^src/main/model/' },
      to: { pathNot: '^src/main/model/' }
    },
    {
      name: 'renderer-imports-only-types',
      severity: 'error',
      from: { path: '^src/renderer/' },
      to: { path: '^src/(main|preload)/', dependencyTypesNot: ['type-only'] }
    },
    {
      name: 'renderer-has-no-node',
      severity: 'error',
      from: { path: '^src/renderer/' },
      to: { dependencyTypes: ['core'] }
    },
    onlyIn('iced-x86', '^src/main/x64/'),
    onlyIn('koffi', '^src/main/runtime/'),
    onlyIn('electron', '^src/(preload/|main/index\\.ts|main/hosts/electron/)')
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } }
}
