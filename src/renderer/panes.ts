import type { Component } from 'vue'
import EditorPane from './editor/EditorPane.vue'

/**
 * Where a pane stands in the default layout. Panes of one area are tabs, the first in front.
 *
 *     methods | editor     | code
 *     results | statistics | profile
 */
export type Area = 'methods' | 'editor' | 'code' | 'results' | 'statistics' | 'profile'

export interface Pane {
  id: string
  title: string
  area: Area
  /** It has no props, fills its box, and is mounted only while its tab is in front. */
  component: Component
  /** Left out of the default layout, until the View menu or `showPane` asks for it. */
  onDemand?: boolean
}

export const PANES: readonly Pane[] = [{ id: 'editor', title: 'Editor', area: 'editor', component: EditorPane }]
