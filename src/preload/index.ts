/// <reference lib="dom" />
import { ipcRenderer, webUtils } from 'electron'

window.addEventListener('message', ({ source, data, ports }) => {
  if (source === window && data === 'lirscope:port') ipcRenderer.postMessage('port', null, [...ports])
})

// Dropping a path opens it to the API, so the page, which could make one up, has no part in this.
window.addEventListener(
  'drop',
  ({ isTrusted, dataTransfer }) => {
    const paths = Array.from(dataTransfer?.files ?? [], (file) => webUtils.getPathForFile(file)).filter(Boolean)
    if (isTrusted && paths.length > 0) ipcRenderer.send('drop', paths)
  },
  { capture: true }
)
