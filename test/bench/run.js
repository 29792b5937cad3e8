import { pathToFileURL } from 'node:url'
import { runnerImport } from 'vite'

// Node 20 runs no TypeScript, and the product is measured as it ships: bundled.
const { module: support } = await runnerImport('./test/support/bundle.ts')
const { main } = await import(pathToFileURL(await support.bundle('test/bench/index.ts')).href)
await main(process.argv.slice(2))
