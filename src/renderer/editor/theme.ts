import { editor } from './monaco'

const SYNTAX = ['keyword', 'type', 'number', 'label', 'string', 'comment']

/** Colours the editor from the page's present tokens. */
export function applyTheme(dark: boolean): void {
  const style = getComputedStyle(document.documentElement)
  // Monaco wants six digits, and the minifier shortens #ffffff.
  const color = (token: string): string =>
    style
      .getPropertyValue(token)
      .trim()
      .replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3')
  editor.defineTheme('lirscope', {
    base: dark ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      { token: '', foreground: color('--text') },
      ...SYNTAX.map((token) => ({ token, foreground: color(`--syntax-${token}`) }))
    ],
    colors: {
      'editor.background': color('--bg'),
      'editor.foreground': color('--text'),
      'editor.lineHighlightBackground': color('--bg-raised'),
      'editorLineNumber.foreground': color('--syntax-comment'),
      'editorLineNumber.activeForeground': color('--text'),
      'editorCodeLens.foreground': color('--accent'),
      'editorWidget.background': color('--bg-raised'),
      'editorWidget.border': color('--border'),
      focusBorder: color('--accent')
    }
  })
  editor.setTheme('lirscope')
}
