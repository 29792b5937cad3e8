import type { Driver } from './workbench.ts'

/** The editor as a user works it. */
export function editorOf({ page, pane }: Driver) {
  const root = pane('editor')

  async function goTo(line: number, column = 1) {
    await page.keyboard.press('Alt+1')
    await root.locator('.monaco-editor.focused').waitFor()
    await page.keyboard.press('Control+Home')
    for (let step = 1; step < line; step++) await page.keyboard.press('ArrowDown')
    for (let step = 1; step < column; step++) await page.keyboard.press('ArrowRight')
  }

  return {
    goTo,
    word: (text: string) => root.locator('.view-line').getByText(text, { exact: true }).first(),
    cursorLine: async () => Number(await root.locator('.active-line-number').innerText()),
    /** The lines in view, which Monaco keeps in no order. */
    text: () =>
      root.locator('.view-line').evaluateAll((lines) =>
        lines
          .sort((a, b) => a.offsetTop - b.offsetTop)
          .map((line) => line.textContent.replaceAll('\u00a0', ' '))
          .join('\n')
      ),
    costs: (line: number) => root.locator(`[data-line="${line}"] span`).allInnerTexts(),
    async replaceLine(line: number, text: string) {
      await goTo(line)
      await page.keyboard.press('Shift+End')
      await page.keyboard.insertText(text)
      await page.keyboard.press('Escape')
    }
  }
}
