import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'electron-vite'

export default defineConfig({
  main: {
    build: {
      target: 'node20',
      rolldownOptions: {
        input: { index: 'src/main/index.ts', cli: 'src/main/cli.ts' },
        // Chunks lie beside the entries, so that `paths.ts` finds the package from any of them.
        output: { chunkFileNames: '[name]-[hash].js' }
      }
    }
  },
  // A sandboxed preload cannot be an ES module.
  preload: { build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } } },
  renderer: { plugins: [vue()], worker: { format: 'es' }, build: { minify: true, chunkSizeWarningLimit: 8000 } }
})
