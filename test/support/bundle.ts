import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { build, type Plugin } from 'vite'

const OUT = join(import.meta.dirname, '../../out')
const SUFFIX = '?modulePath'

/** Bundles one module of `src/main` for plain Node, into a folder that lasts as long as this process. */
export async function bundle(entry: string) {
  mkdirSync(OUT, { recursive: true })
  const outDir = mkdtempSync(join(OUT, 'test-'))
  process.setMaxListeners(0).once('exit', () => rmSync(outDir, { recursive: true, force: true }))
  await build({
    configFile: false,
    logLevel: 'warn',
    plugins: [modulePaths()],
    build: {
      ssr: entry,
      outDir,
      target: 'node20',
      rolldownOptions: { output: { entryFileNames: 'entry.js', chunkFileNames: '[name]-[hash].js' } }
    }
  })
  return join(outDir, 'entry.js')
}

/** Gives tests electron-vite's `?modulePath` imports, by which the source names its workers and child processes. */
export function modulePaths(): Plugin {
  return {
    name: 'module-paths',
    enforce: 'pre',
    async load(id) {
      if (id.endsWith(SUFFIX)) return `export default ${JSON.stringify(await bundle(id.slice(0, -SUFFIX.length)))}`
    }
  }
}
