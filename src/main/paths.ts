import { join } from 'node:path'

/** The package's top folder. This file is two levels below it, in the source as in the build. */
export const PACKAGE_ROOT: string = join(import.meta.dirname, '..', '..')

/** The desktop build keeps these beside its archive, as real files that can be watched. */
export const RESOURCES: string = join(PACKAGE_ROOT.replace(/\.asar$/, '.asar.unpacked'), 'resources')
