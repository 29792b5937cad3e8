import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, net, protocol, session } from 'electron'
import { PAGE_FOLDER, PAGE_HEADERS } from '../page'

const SCHEME = 'lirscope'

/** Set by `npm run dev`. */
const DEV_SERVER = app.isPackaged ? undefined : process.env['ELECTRON_RENDERER_URL']

export const PAGE_URL: string = DEV_SERVER ?? `${SCHEME}://app/index.html`

/** The page gets its own files and nothing else: no navigation, windows, permissions or network. Call before `ready`. */
export function lockDown(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } }
  ])
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-frame-navigate', (event) => {
      if (!DEV_SERVER || event.url !== contents.getURL()) event.preventDefault()
    })
    contents.on('will-attach-webview', (event) => event.preventDefault())
  })
  app.once('ready', () => {
    const { defaultSession } = session
    defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
    defaultSession.setPermissionCheckHandler(() => false)
    defaultSession.setSpellCheckerLanguages([])
    defaultSession.webRequest.onBeforeRequest({ urls: ['*://*/*', 'ws://*/*', 'wss://*/*'] }, ({ url }, answer) =>
      answer({ cancel: !DEV_SERVER || new URL(url).host !== new URL(DEV_SERVER).host })
    )
    protocol.handle(SCHEME, servePageFile)
  })
}

async function servePageFile(request: Request): Promise<Response> {
  // URL parsing has removed every `..`, and the path is not decoded, so it cannot leave the folder.
  const file = join(PAGE_FOLDER, new URL(request.url).pathname)
  const found = await net.fetch(pathToFileURL(file).href).catch(() => null)
  if (!found) return new Response(null, { status: 404 })
  return new Response(found.body, { headers: { ...Object.fromEntries(found.headers), ...PAGE_HEADERS } })
}
