// For `node --import`: the process is killed halfway through the first write to a file that it does not wait for.

import fs from 'node:fs'

function writeHalfAndDie(descriptor, bytes) {
  fs.writeSync(descriptor, bytes.subarray(0, bytes.length >> 1))
  process.kill(process.pid, 'SIGKILL')
}

fs.write = (descriptor, data) => writeHalfAndDie(descriptor, Buffer.from(data))
fs.writev = (descriptor, buffers) => writeHalfAndDie(descriptor, Buffer.concat(buffers))
