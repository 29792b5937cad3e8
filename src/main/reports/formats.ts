import type { Writer } from './writer'

export interface Format {
  title: string
  extension: string
  /** Whether it holds machine code, which must then be loaded for it. */
  showsCode: boolean
  /** Whether it can print one table by itself. */
  hasTables?: boolean
  /** A VM's own layout, which has no form for a comparison. */
  isLayout?: boolean
  load(): Promise<{ write: Writer }>
}

export const FORMATS = {
  text: { title: 'Text', extension: 'txt', showsCode: false, hasTables: true, load: () => import('./text/write') },
  json: { title: 'JSON', extension: 'json', showsCode: true, load: () => import('./json/write') },
  html: { title: 'HTML', extension: 'html', showsCode: true, load: () => import('./html/page') },
  csv: { title: 'CSV', extension: 'csv', showsCode: false, hasTables: true, load: () => import('./csv') },
  md: { title: 'Markdown', extension: 'md', showsCode: false, hasTables: true, load: () => import('./markdown') },
  'dart-stats': {
    title: "Dart's instruction statistics",
    extension: 'txt',
    showsCode: false,
    isLayout: true,
    load: () => import('./layouts/dart-stats')
  },
  'method-data': {
    title: "HotSpot's method data",
    extension: 'txt',
    showsCode: false,
    isLayout: true,
    load: () => import('./layouts/method-data')
  },
  'graal-counters': {
    title: "Graal's counters",
    extension: 'txt',
    showsCode: false,
    isLayout: true,
    load: () => import('./layouts/graal-counters')
  }
} satisfies Record<string, Format>

export type FormatName = keyof typeof FORMATS

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[]

export function formatOf(name: FormatName): Format {
  return FORMATS[name]
}
