import { createBirpc } from 'birpc'
import { parse, stringify } from 'devalue'
import type { WebSocket } from 'ws'

/** The page's side of the API: `client['files.open'](path)`. */
export function clientOn(socket: WebSocket) {
  const notices: string[] = []
  const client = createBirpc(
    { emit: (name, payload) => void (name === 'notice' && notices.push(payload.message)) },
    {
      post: (message) => socket.send(message),
      on: (receive) => socket.on('message', receive),
      serialize: (message) => stringify(message),
      deserialize: (message) => parse(String(message), { Error: ([text]) => new Error(text) }),
      timeout: -1
    }
  )
  socket.on('close', () => client.$close(new Error('The connection closed.')))
  return { client, notices }
}
