import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Assembler } from '../../src/main/engine/assembler'

const INTEGERS = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h']
const FLOATS = ['p', 'q', 'r', 's', 't', 'u', 'v', 'w', 'x']

/** Enough values live at once to need the callee-saved registers and a frame. */
const LIVE = Array.from({ length: 18 }, (_, index) => ({ name: `k${index}`, of: INTEGERS[index % 8], by: index + 3 }))

const LIR = `
func other() -> f64 {
entry:
  return 0.125
}

func leaf(key: i32, ${INTEGERS.map((name) => `${name}: i64`)}, ${FLOATS.map((name) => `${name}: f64`)}, y: f32) -> f64 {
entry:
${LIVE.map(({ name, of, by }) => `  ${name} = mul ${of}, ${by}`).join('\n')}
  switch key, otherwise, 0: zero, 1: one, 2: two, 3: three, 4: four, 5: five, 7: one
zero:
  z = mul p, 2.5
  jump sum
one:
  z = neg x
  jump sum
two:
  z = abs w
  jump sum
three:
  half = add y, 0.5
  z = f2f half
  jump sum
four:
  quotient = div h, g
  z = i2f quotient
  jump sum
five:
  rounded: i64 = f2i x
  z = i2f rounded
  jump sum
otherwise:
  z = move 1e10
  jump sum
sum:
  n = move 0
${LIVE.map(({ name }) => `  n = mul n, 3\n  n = add n, ${name}`).join('\n')}
  total = i2f n
  total = add total, z
  return total
}`

const C = (code: Uint8Array) => `
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static const unsigned char code[] = {${code.join()}};

typedef double leaf(int, ${INTEGERS.map(() => 'long')}, ${FLOATS.map(() => 'double')}, float);

static double in_c(int key, ${INTEGERS.map((name) => `long ${name}`)}, ${FLOATS.map((name) => `double ${name}`)}, float y) {
  double z = key == 0 ? p * 2.5 : key == 1 || key == 7 ? -x : key == 2 ? __builtin_fabs(w) : key == 3 ? y + 0.5f
           : key == 4 ? (double)(h / g) : key == 5 ? (double)(long)x : 1e10;
  long n = 0;
  ${LIVE.map(({ of, by }) => `n = n * 3 + ${of} * ${by};`).join(' ')}
  return n + z;
}

register long pool __asm__("r15");

int main(int count, char **arguments) {
  /* The function must not need the pool. */
  long saved = pool;
  pool = 0;
  char *page = mmap(0, sizeof code + 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(page + count - 1, code, sizeof code);
  mprotect(page, sizeof code + 16, PROT_READ | PROT_EXEC);
  leaf *both[] = {(leaf *)(page + count - 1), in_c};
  for (int key = -1; key <= 8; key++)
    for (int which = 0; which < 2; which++)
      printf("%a%c", both[which](key, 1, -2, 3, key, 5, 6, -7, 800, 1.5, 2, 3, 4, 5, 6, 7, -8.25, 9.75, 10.25f), " \\n"[which]);
  pool = saved;
}`

test.each([0, 1])('a leaf function, copied out to byte %i of a page, gives what the same C gives', (misalignment) => {
  const { assembly, problems } = new Assembler().assemble('leaf.lir', LIR, {})
  expect(problems.filter(({ severity }) => severity === 'error')).toEqual([])
  const { code, spans } = assembly!.detail('leaf')
  expect(spans.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['data', 'spill']))

  const folder = mkdtempSync(join(tmpdir(), 'lirscope-oracle-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'main.c'), C(code))
  execFileSync('gcc', ['-O2', '-o', 'main', 'main.c'], { cwd: folder })
  // The number of its arguments is the offset.
  const output = execFileSync(join(folder, 'main'), Array(misalignment).fill('x'), { encoding: 'utf8' })

  const rows = output.trim().split('\n')
  expect(rows).toHaveLength(10)
  for (const [lir, c] of rows.map((row) => row.split(' '))) expect(lir).toBe(c)
})
