import { shallowRef } from 'vue'

export interface MenuAction {
  title: string
  /** Dim text at the right, such as a shortcut. */
  hint?: string
  enabled?: boolean
  checked?: boolean
  run(): unknown
}

export type MenuItem = MenuAction | { heading: string } | 'separator'

export const openMenu = shallowRef<{ x: number; y: number; items: MenuItem[] } | null>(null)

/** Shows a menu at the pointer, or below an element. */
export function showMenu(at: MouseEvent | Element, items: MenuItem[]): void {
  if (at instanceof Element) {
    const { left, bottom } = at.getBoundingClientRect()
    openMenu.value = { x: left, y: bottom, items }
  } else {
    openMenu.value = { x: at.clientX, y: at.clientY, items }
  }
}
