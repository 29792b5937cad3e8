import { cpSync, copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ROOT } from './support/build.ts'
import { eventually, launchDesktop, temporaryFolder } from './support/workbench.ts'

const GRAAL = join(ROOT, '../shared/corpus/graal11')

async function launch(...paths: string[]) {
  const workbench = await launchDesktop({ paths })
  onTestFinished(() => workbench.close())
  const findings = workbench.pane('findings').getByRole('option')
  return { ...workbench, findings, shown: (id: string) => eventually(() => workbench.pane(id).innerText()) }
}

test("a dump's findings jump to their places, and follow the folder", async () => {
  const folder = join(temporaryFolder(), 'dumps')
  cpSync(join(GRAAL, 'after'), folder, { recursive: true })
  const { page, pane, findings, shown, errors, screenshot } = await launch(folder)

  await findings.filter({ hasText: 'Workload.mega' }).click()
  await eventually(() => pane('profile').getByRole('option', { selected: true }).innerText()).toMatch(/megamorphic/i)
  await shown('machine-code').toContain('Workload.mega')
  await screenshot('findings-call')

  const spills = findings.filter({ hasText: 'Spills in a hot loop' })
  await spills.click()
  await eventually(async () =>
    (await pane('machine-code').locator('[aria-selected="true"]').allInnerTexts()).join()
  ).toContain('[rsp')
  await shown('statistics').toMatch(/Estimate: 251 .*per call/)

  copyFileSync(join(GRAAL, 'counters/after.csv'), join(folder, 'counters.csv'))
  await eventually(() => spills.innerText()).toContain('38,829 calls')
  await shown('statistics').toMatch(/Estimate: 9,736,225 .*in 38,829 measured calls/)
  await screenshot('findings-spills')

  await page.keyboard.press('ArrowDown')
  await eventually(() => findings.nth(1).getAttribute('aria-selected')).toBe('true')
  expect(errors).toEqual([])
})

test('a run of LIR brings findings, and recompiling shows both runs', async () => {
  const { page, pane, findings, shown, command, errors, screenshot } = await launch(
    join(ROOT, 'resources/examples/spills.lir')
  )
  await command('View: Findings')
  await shown('findings').toContain('No findings')

  await page.getByRole('textbox', { name: 'Arguments' }).fill('1000')
  await page.keyboard.press('Enter')
  await page.getByText('Findings (1)').click()
  await findings.first().click()
  await shown('findings').toMatch(/Spills in a hot loop\s+mix\s+block round\s+[\d,]+ of [\d,]+ executed/)
  await eventually(() => pane('editor').locator('.linked-line').count()).toBeGreaterThan(0)
  await screenshot('findings-lir')

  await page.getByRole('button', { name: 'Recompile with Profile' }).click()
  await shown('run').toMatch(/Before\s+With profile.*Bytes.*Executed.*Taken branches.*Time/s)
  await shown('profile').toMatch(/recompiled.*1 invocation/s)
  await screenshot('findings-pgo')
  expect(errors).toEqual([])
})
