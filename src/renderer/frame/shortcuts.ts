const IS_MAC = navigator.platform.startsWith('Mac')

export function describeShortcut(shortcut = ''): string {
  return shortcut.replace('CmdOrCtrl', IS_MAC ? 'Cmd' : 'Ctrl')
}

export function matchesShortcut(event: KeyboardEvent, shortcut: string | undefined): boolean {
  const parts = describeShortcut(shortcut).split('+')
  const key = parts.at(-1)?.toLowerCase()
  // Where a modifier or the layout gives a character outside ASCII, the key's position stands in for it.
  const pressed = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^Key|^Digit/, '')
  return (
    shortcut !== undefined &&
    pressed.toLowerCase() === key &&
    event.ctrlKey === parts.includes('Ctrl') &&
    event.metaKey === parts.includes('Cmd') &&
    event.shiftKey === parts.includes('Shift') &&
    event.altKey === parts.includes('Alt')
  )
}
