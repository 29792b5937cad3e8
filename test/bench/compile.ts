import type { Benchmark } from './measure.ts'

export const benchmark: Benchmark = async function* () {}
