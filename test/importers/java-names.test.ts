import { expect, test } from 'vitest'
import { javaClassName, parseJavaMethod } from '../../src/main/importers/java-names'

test.each([
  'demo.Workload$Rect.größe(double[][], Workload$Shape, int)',
  'demo.Workload$Rect.größe(double[][],demo.Workload$Shape,int)',
  'static final demo.Workload$Rect::gr\\u00f6\\u00dfe([[DLdemo/Workload$Shape;I)[J',
  'demo/Workload$Rect.gr\\u00f6\\u00dfe([[DLdemo/Workload$Shape;I)V',
  'demo.Workload$Rect gr\\u00f6\\u00dfe ([[DLdemo/Workload$Shape;I)V',
  "{method} {0x00007f4679c0e6d0} 'größe' '([[DLdemo/Workload$Shape;I)V' in 'demo/Workload$Rect'"
])('reads %s', (spelling) => {
  expect(parseJavaMethod(spelling)).toMatchObject({
    name: 'demo.Workload$Rect.größe(double[][], Workload$Shape, int)',
    language: 'java',
    package: 'demo',
    holder: 'Workload$Rect',
    member: 'größe',
    parameters: ['double[][]', 'Workload$Shape', 'int'],
    bytecodeBytes: null
  })
})

test.each([
  ['demo.Workload::sum', 'demo.Workload.sum'],
  ['Main::<init>()V', 'Main.<init>()'],
  ['demo.Spec::adds two numbers(LI;)V', 'demo.Spec.adds two numbers(I)'],
  ['demo.Spec adds two numbers ()V', 'demo.Spec.adds two numbers()'],
  ['demo.W$$Lambda$2/0x00007f1b58001ad8.run()', 'demo.W$$Lambda$2/0x00007f1b58001ad8.run()'],
  ["{method} {0x1} 'run' '()V' in 'demo/W$$Lambda+0x4e041478'", 'demo.W$$Lambda/0x4e041478.run()'],
  ['Stub<NewInstanceStub.newInstance>', undefined],
  ['demo.Workload::sum([Q)D', undefined],
  ['Reg2Reg', undefined]
])('names %s', (spelling, name) => {
  expect(parseJavaMethod(spelling)?.name).toBe(name)
})

test.each([
  ['p.A::f()V', 'void'],
  ['p.A f (I)[[J', 'long[][]'],
  ["{method} {0x1} 'f' '()Lp/A$B;' in 'p/A'", 'A$B'],
  ['p.A.f(int)', undefined]
])('the result of %s is %s', (spelling, result) => {
  expect(parseJavaMethod(spelling)?.result).toBe(result)
})

test.each([
  ['demo/Workload$Rect', 'demo.Workload$Rect'],
  ['[[Ljava.lang.String;', 'java.lang.String[][]'],
  ['[B', 'byte[]'],
  ['demo/W$$Lambda$1+0x00007fcf48001898', 'demo.W$$Lambda$1/0x00007fcf48001898']
])('names the class %s', (spelling, name) => {
  expect(javaClassName(spelling)).toBe(name)
})
