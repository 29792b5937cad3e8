import type { Importer } from './importer'

/** Every format that can be read. Where two openings match at the same place, the earlier row has the record. */
export const IMPORTERS: readonly Importer[] = []
