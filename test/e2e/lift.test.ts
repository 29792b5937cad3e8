import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ROOT } from './support/build'
import { eventually, launchDesktop } from './support/workbench'

test('a Graal method opens as LIR, from its button and from the palette, and runs', async () => {
  const { page, pane, command, errors, screenshot, close } = await launchDesktop({
    paths: [join(ROOT, '../shared/corpus/graal11/before')]
  })
  onTestFinished(close)
  const show = async (search: string, label: string) => {
    await pane('methods').getByRole('searchbox').fill(search)
    await eventually(() => pane('methods').locator('.label').allTextContents()).toEqual([label])
    await page.keyboard.press('Enter')
    await eventually(() => pane('machine-code').innerText()).toContain(label.split('(')[0])
  }
  const editorText = async () => (await pane('editor').innerText()).replaceAll('\u00a0', ' ')
  const button = pane('machine-code').getByRole('button', { name: 'Open as LIR' })

  await show('Workload.gcd', 'Workload.gcd(int, int)')
  await screenshot('lift-button')
  await button.click()
  await eventually(editorText).toMatch(/gcd\.lir[^]*func gcd\(rsi: i32, rdx: i32\) -> i32/)
  // The panes now show the document, which is not Graal's.
  await eventually(() => button.count()).toBe(0)

  await page.getByPlaceholder('rsi: i32, rdx: i32').fill('1071, 462')
  await page.keyboard.press('Enter')
  await eventually(() => pane('run').innerText()).toMatch(/\b21\b/)
  await screenshot('lift-run')

  await show('Workload.mega', 'Workload.mega(Workload$Shape)')
  await command('Open as LIR')
  await eventually(editorText).toContain('func mega(')
  await page.getByText(/It became a trap/).waitFor()
  await screenshot('lift-warning')
  expect(errors).toEqual([])
})
